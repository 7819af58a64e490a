"""sail's binary files: a zip of NumPy arrays and one JSON document, with nothing that runs.

Whatever is saved has a ``pack()`` method, which gives nested dicts of arrays and JSON values, and
an ``unpack()`` class method, which passes every array through ``checked`` before a kernel sees it.
"""

import hashlib
import json
import lzma
import os
import tokenize
import zipfile
import zlib
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from sail._core.atomic import replacing
from sail._core.errors import SailError

# Each version only adds parts, which a reader of the one before would pass over in silence:
# 2 added the weights of shapes, and 3 the masked names and the stand-ins for users' words.
FORMAT_VERSION = 3
MAX_BYTES = 2 << 30
MAX_JSON_BYTES = 64 << 20
_DOCUMENT = "sail.json"
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, tokenize.TokenError, SyntaxError, EOFError),
    *(OSError, RuntimeError, MemoryError, ValueError, LookupError, TypeError, AttributeError),
    ArithmeticError,
)

Packed = dict[str, Any]
Saved = TypeVar("Saved")


def write(path: str | os.PathLike[str], kind: str, packed: Packed) -> None:
    """Save atomically. Equal contents give equal bytes."""
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:

        def member(name: str) -> zipfile.ZipInfo:
            info = zipfile.ZipInfo(name)
            info.compress_type = zipfile.ZIP_DEFLATED
            return info

        def store(value: NDArray[Any] | np.generic) -> object:
            if isinstance(value, np.generic):
                return value.item()
            name = f"{len(archive.filelist)}.npy"
            with archive.open(member(name), "w") as stream:
                np.save(stream, value, allow_pickle=False)
            return {"$array": name}

        document = {"kind": kind, "format": FORMAT_VERSION, "contents": packed}
        archive.writestr(member(_DOCUMENT), json.dumps(document, default=store))


def digest(packed: Packed) -> str:
    """Return a hash of the contents."""
    arrays = hashlib.sha256()
    document = json.dumps(packed, default=lambda array: arrays.update(array.tobytes()))
    arrays.update(document.encode())
    return arrays.hexdigest()


def read(path: str | os.PathLike[str], kind: str, unpack: Callable[[Packed], Saved]) -> Saved:
    """Open a saved ``kind`` of thing, or say in one line why the file is not one."""
    with open(path, "rb") as file:  # noqa: PTH123
        try:
            with zipfile.ZipFile(file) as archive:
                return unpack(_contents(archive, kind))
        except SailError as error:
            raise SailError(f"{path} {error}") from None
        except DAMAGE as error:
            cause = " ".join(str(error).split())[:100]
            raise SailError(f"{path} is damaged, or is not a sail {kind} ({cause}).") from None


def is_saved(path: str | os.PathLike[str]) -> bool:
    """Say whether ``write`` made this file."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return _DOCUMENT in archive.namelist()


def _contents(archive: zipfile.ZipFile, kind: str) -> Packed:
    unread = set(archive.namelist())
    too_long = archive.getinfo(_DOCUMENT).file_size > MAX_JSON_BYTES
    if too_long or sum(info.file_size for info in archive.infolist()) > MAX_BYTES:
        raise SailError(f"unpacks to more than the limit of {MAX_BYTES >> 30} GB.")
    text = archive.read(_DOCUMENT)
    header = json.loads(text)
    if header["format"] > FORMAT_VERSION:
        raise SailError(f"was saved by a newer sail (format {header['format']:d}): upgrade sail.")
    if header["kind"] != kind:
        raise SailError(f"holds a {header['kind']!r:.30}, not a {kind}.")

    def fetch(value: Packed) -> object:
        if "$array" not in value:
            return value
        unread.remove(value["$array"])  # once each, or a small file could fill the memory
        with archive.open(value["$array"]) as stream:
            return np.lib.format.read_array(stream, allow_pickle=False)

    return dict(json.loads(text, object_hook=fetch)["contents"])


def checked(
    array: object,
    dtype: DTypeLike,
    shape: tuple[int | None, ...],
    within: tuple[float, float] | None = None,
) -> NDArray[Any]:
    """Check an array's type, shape and range, and return it. None in ``shape`` is any size."""
    if not isinstance(array, np.ndarray) or array.dtype != dtype or array.ndim != len(shape):
        raise ValueError("an array has the wrong type")
    if any(want not in (None, have) for want, have in zip(shape, array.shape, strict=True)):
        raise ValueError("an array has the wrong shape")
    if within and array.size and not within[0] <= array.min() <= array.max() <= within[1]:
        raise ValueError("an array holds a value out of range")
    return np.ascontiguousarray(array)
