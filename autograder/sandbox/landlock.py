"""Landlock: the kernel's list of the only files that a process may open."""

import os
import struct
from collections.abc import Iterable
from pathlib import Path

from autograder.sandbox.libc import syscall

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _RULE_PATH_BENEATH = 1

_WRITE_FILE, _READ_FILE, _READ_DIR = 1 << 1, 1 << 2, 1 << 3
_REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_FILE = 1 << 4, 1 << 5, 1 << 7, 1 << 8
_MAKE_SYMLINK, _REFER, _TRUNCATE = 1 << 12, 1 << 13, 1 << 14
_FILE_RIGHTS = _WRITE_FILE | _READ_FILE | _TRUNCATE
_READ = _READ_FILE | _READ_DIR
_WRITE = (
    _READ
    | _FILE_RIGHTS
    | _REMOVE_DIR
    | _REMOVE_FILE
    | _MAKE_DIR
    | _MAKE_FILE
    | _MAKE_SYMLINK
    | _REFER
)
# How many rights each version of Landlock knows. Later ones are covered by the seccomp filter.
_RIGHTS_KNOWN = {1: 13, 2: 14}


def restrict_files(readable: Iterable[Path], writable: Iterable[Path]) -> None:
    """Deny this process, for good, every path that is not at or beneath the given ones."""
    version = syscall(_CREATE_RULESET, None, 0, _ASK_VERSION)
    handled = (1 << _RIGHTS_KNOWN.get(version, 15)) - 1
    ruleset = syscall(_CREATE_RULESET, struct.pack("Q", handled), 8, 0)
    for paths, rights in ((readable, _READ), (writable, _WRITE)):
        for path in paths:
            try:
                descriptor = os.open(path, os.O_PATH)
            except OSError:
                continue
            allowed = rights & handled if path.is_dir() else rights & handled & _FILE_RIGHTS
            rule = struct.pack("=Qi", allowed, descriptor)
            syscall(_ADD_RULE, ruleset, _RULE_PATH_BENEATH, rule, 0)
            os.close(descriptor)
    syscall(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
