"""A seccomp filter: the only system calls that a worker may make.

It lists what is allowed, so a call that a later kernel adds is refused. The program is assembled
here because libseccomp would be a system package for every instructor to install.
"""

import ctypes
import errno
import os
import platform
import socket
import struct

from autograder.sandbox.libc import prctl
from autograder.sandbox.syscall_numbers import NUMBERS

# Machine name: its column in NUMBERS, and the kernel's AUDIT_ARCH value.
ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}

_LOAD, _AND, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x54, 0x15, 0x06
_NUMBER_AT, _ARCHITECTURE_AT, _ARGUMENTS_AT = 0, 4, 16
_ALLOW, _KILL, _ERRNO = 0x7FFF0000, 0x80000000, 0x00050000
_DENY = _ERRNO | errno.EPERM
_PR_SET_SECCOMP, _MODE_FILTER = 22, 2
_CLONE_THREAD, _CLONE_PARENT, _CLONE_NAMESPACES = 0x10000, 0x8000, 0x7E020000

# Landlock does not guard modes and times, yet shutil.copy must work: report success, do nothing.
_IGNORED = ("chmod", "fchmod", "fchmodat", "fchmodat2", "utimensat")
_NO_ATTRIBUTES = ("listxattr", "llistxattr", "flistxattr")
# A filter cannot read these calls' arguments. Told they are absent, libraries use older ones.
_ABSENT = ("clone3", "openat2", "sendfile", "copy_file_range")
# Duplicating and flags only: F_SETOWN would signal others, and a lock could stall them.
_FCNTL_COMMANDS = (0, 1, 2, 3, 4, 1030)
# TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX, FIOCLEX.
_IOCTL_REQUESTS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)
_PRCTL_NAME_OPTIONS = (15, 16)


def _instruction(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_true, if_false, value)


def _always(verdict: int) -> list[bytes]:
    return [_instruction(_RETURN, verdict)]


def _when(
    argument: int, values: tuple[int, ...], mask: int = 0xFFFFFFFF, verdict: int = _ALLOW
) -> list[bytes]:
    """`verdict` when the masked argument is one of `values`, and the opposite otherwise."""
    program = [_instruction(_LOAD, _ARGUMENTS_AT + 8 * argument), _instruction(_AND, mask)]
    for value in values:
        program += [_instruction(_JUMP_IF_EQUAL, value, 0, 1), *_always(verdict)]
    return program + _always(_DENY if verdict == _ALLOW else _ALLOW)


def _rules(may_fork: bool) -> dict[str, list[bytes]]:
    me = os.getpid()
    rules = {name: _always(_ALLOW) for name in NUMBERS}
    rules |= {name: _always(_ERRNO) for name in _IGNORED + _NO_ATTRIBUTES}
    rules |= {name: _always(_ERRNO | errno.ENOSYS) for name in _ABSENT}
    clone_kinds = (_CLONE_THREAD, 0) if may_fork else (_CLONE_THREAD,)
    # Before Linux 6.2, Landlock lets a file that is opened to be read be emptied.
    emptying = (os.O_TRUNC, os.O_TRUNC | os.O_ACCMODE)
    return rules | {
        "open": _when(1, emptying, os.O_TRUNC | os.O_ACCMODE, _DENY),
        "openat": _when(2, emptying, os.O_TRUNC | os.O_ACCMODE, _DENY),
        "clone": _when(0, clone_kinds, _CLONE_THREAD | _CLONE_PARENT | _CLONE_NAMESPACES),
        "fork": _always(_ALLOW if may_fork else _DENY),
        "vfork": _always(_DENY),
        "kill": _when(0, (me,)),
        "tgkill": _when(0, (me,)),
        "prlimit64": _when(0, (0,)),
        # A datagram pair could send to any named socket; a stream pair reaches only itself.
        "socketpair": _when(1, (socket.SOCK_STREAM,), 0xF),
        "fcntl": _when(1, _FCNTL_COMMANDS),
        "ioctl": _when(1, _IOCTL_REQUESTS),
        "prctl": _when(0, _PRCTL_NAME_OPTIONS),
    }


def restrict_calls(may_fork: bool) -> None:
    column, architecture = ARCHITECTURES[platform.machine()]
    program = [
        _instruction(_LOAD, _ARCHITECTURE_AT),
        _instruction(_JUMP_IF_EQUAL, architecture, 1, 0),
        *_always(_KILL),
        _instruction(_LOAD, _NUMBER_AT),
    ]
    for name, rule in _rules(may_fork).items():
        if (number := NUMBERS[name][column]) is not None:
            program += [_instruction(_JUMP_IF_EQUAL, number, 0, len(rule)), *rule]
    program += _always(_DENY)
    code = ctypes.create_string_buffer(b"".join(program))
    prctl(_PR_SET_SECCOMP, _MODE_FILTER, struct.pack("HP", len(program), ctypes.addressof(code)))
