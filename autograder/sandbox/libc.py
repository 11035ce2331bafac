"""Calls into the C library that the standard library does not wrap."""

import ctypes
import os

_libc = ctypes.CDLL(None, use_errno=True)
Argument = int | bytes | ctypes.Array[ctypes.c_char] | None


def call(function: str, *args: Argument) -> int:
    words = [ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args]
    result: int = getattr(_libc, function)(*words)
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, os.strerror(code))
    return result


def syscall(number: int, *args: Argument) -> int:
    return call("syscall", number, *args)


def prctl(option: int, first: Argument, second: Argument = 0) -> None:
    call("prctl", option, first, second, 0, 0)
