"""Keeping compiled kernels on disk, so that only the first run compiles."""

import hashlib
import logging
import os
import re
import stat
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core import config

_IMPORTED = re.compile(rb"^from (sail[\w.]+) import", re.MULTILINE)
_NO_CACHE = (
    "There is no safe folder for compiled code, so every run compiles it again. "
    "Set NUMBA_CACHE_DIR to a folder that only you can write to."
)

uncached: list[str] = []  # the kernels that found no folder


def cached(compiler: Callable[..., Any], function: Any) -> Any:
    """Compile a function with the first cache that can be written, or with none."""
    # Numba names the cache after the function, and notices a change only in the function's own
    # file. With the digest in the name, it notices a change in the steps that it imports too.
    function.__qualname__ += "_" + _source_digest(function.__module__)
    with suppress(RuntimeError):  # Numba can write neither beside the package nor in the home.
        return _quick_to_load(compiler(function, cache=True))
    usual, config.CACHE_DIR = config.CACHE_DIR, _private_folder()  # type: ignore[attr-defined]
    try:
        return _quick_to_load(compiler(function, cache=True))
    except RuntimeError:
        if not uncached:
            logging.getLogger("sail").warning(_NO_CACHE)
        uncached.append(function.__name__)
        return compiler(function)
    finally:
        config.CACHE_DIR = usual  # type: ignore[attr-defined]


def _quick_to_load(dispatcher: Any) -> Any:
    """Spare a cached kernel the import of all that Numba can compile, and of SciPy with it."""
    dispatcher._cache.load_overload = dispatcher._cache._load_overload
    return dispatcher


@cache
def _source_digest(module: str) -> str:
    """Return a hash of a module's source, and of that of all it imports from sail."""
    source = Path(str(sys.modules[module].__file__)).read_bytes()
    names = map(bytes.decode, _IMPORTED.findall(source))
    imported = "".join(_source_digest(name) for name in names if name in sys.modules)
    return hashlib.sha256(source + imported.encode()).hexdigest()[:12]


@cache
def _private_folder() -> str:
    """Return a temporary folder that only this user can write to, or "" if there is none.

    A cache holds code that sail will run, so a folder that another user made is never used.
    """
    if sys.platform != "win32":
        with suppress(OSError):
            folder = Path(tempfile.gettempdir(), f"sail-kernels-{os.geteuid()}")
            folder.mkdir(mode=stat.S_IRWXU, exist_ok=True)
            found, parent = folder.lstat(), folder.parent.stat()
            is_private = found.st_uid == os.geteuid() and not found.st_mode & 0o077
            can_be_swapped = parent.st_mode & 0o022 and not parent.st_mode & stat.S_ISVTX
            if stat.S_ISDIR(found.st_mode) and is_private and not can_be_swapped:
                return str(folder)
    return ""
