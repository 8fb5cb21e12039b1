"""Paths for C libraries that open files by narrow names, as the speech engines do."""

import ctypes
import os
import sys

from puppet.errors import PuppetError

_UTF_8, _LONGEST = 65001, 32768


def plain_path(path: str | os.PathLike[str]) -> str:
    """Return a name for something that exists. On Windows, it may have to be the short one."""
    name = os.fspath(path)
    if sys.platform == "win32" and not name.isascii() and ctypes.windll.kernel32.GetACP() != _UTF_8:
        short = ctypes.create_unicode_buffer(_LONGEST)
        ctypes.windll.kernel32.GetShortPathNameW(name, short, _LONGEST)
        if not (short.value and short.value.isascii()):
            raise PuppetError(f"{name}: the speech engines need a path in plain English letters")
        return short.value
    return name
