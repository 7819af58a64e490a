"""sail's binary files: a zip of NumPy arrays and one JSON document, with nothing that runs.

Whatever is saved has a ``pack()`` method, which gives nested dicts of arrays and JSON values, and
an ``unpack()`` class method, which passes every array through ``checked`` before a kernel sees it.

In the document, ``{"$array": member}`` stands for an array, and equal arrays share a member. A
bundled model adds ``"file"`` and ``"crc"`` where the member belongs to another bundled file.
"""

import hashlib
import io
import json
import lzma
import os
import tokenize
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from sail._core.atomic import replacing
from sail._core.bundled import LEXICA, MODELS, bundled_files
from sail._core.errors import SailError

# Each version only adds parts, which a reader of the one before would pass over in silence:
# 2 added the weights of shapes, and 3 masked names, stand-ins for users' words and shared arrays.
FORMAT_VERSION = 3
MAX_BYTES = 2 << 30
MAX_JSON_BYTES = 64 << 20
_DOCUMENT = "sail.json"
_TOO_LARGE = f"unpacks to more than the limit of {MAX_BYTES >> 30} GB."
# A smaller array is copied, so that bundled files do not depend on each other by coincidence.
_MIN_BORROWED_BYTES = 1 << 16
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, tokenize.TokenError, SyntaxError, EOFError),
    *(OSError, RuntimeError, MemoryError, ValueError, LookupError, TypeError, AttributeError),
    ArithmeticError,
)

Packed = dict[str, Any]
Saved = TypeVar("Saved")


def write(
    path: str | os.PathLike[str], kind: str, packed: Packed, lenders: Iterable[Path] = ()
) -> None:
    """Save atomically. Equal contents give equal bytes.

    The file is self-contained, but for the large arrays that the bundled files ``lenders`` hold.
    """
    references = _lent(lenders)
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:

        def add(name: str, data: bytes | str) -> None:
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)

        def store(value: NDArray[Any] | np.generic) -> object:
            if isinstance(value, np.generic):
                return value.item()
            np.save(buffer := io.BytesIO(), value, allow_pickle=False)
            data = buffer.getvalue()
            key = hashlib.sha256(data).digest()
            if key not in references:
                name = f"{len(archive.filelist)}.npy"
                add(name, data)
                references[key] = {"$array": name}
            return references[key]

        document = {"kind": kind, "format": FORMAT_VERSION, "contents": packed}
        add(_DOCUMENT, json.dumps(document, default=store))


def write_bundled_model(name: str, packed: Packed) -> None:
    """Save a model in ``models/``, borrowing arrays from the lexica and from the polarity model."""
    path, polarity = MODELS / f"{name}.sail", MODELS / "polarity.sail"
    lenders = sorted(LEXICA.glob("*.sail"))
    if path != polarity:
        lenders.append(polarity)
    write(path, "model", packed, lenders)


def _lent(lenders: Iterable[Path]) -> dict[bytes, Packed]:
    """Return a reference to each large array of these files, by the hash of its bytes."""
    references: dict[bytes, Packed] = {}
    for path in lenders:
        with zipfile.ZipFile(path) as archive:
            for info in archive.infolist():
                if info.file_size >= _MIN_BORROWED_BYTES:
                    reference = {"$array": info.filename, "file": path.name, "crc": info.CRC}
                    references.setdefault(hashlib.sha256(archive.read(info)).digest(), reference)
    return references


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
    too_long = archive.getinfo(_DOCUMENT).file_size > MAX_JSON_BYTES
    if too_long or sum(info.file_size for info in archive.infolist()) > MAX_BYTES:
        raise SailError(_TOO_LARGE)
    text = archive.read(_DOCUMENT)
    header = json.loads(text)
    if header["format"] > FORMAT_VERSION:
        raise SailError(f"was saved by a newer sail (format {header['format']:d}): upgrade sail.")
    if header["kind"] != kind:
        raise SailError(f"holds a {header['kind']!r:.30}, not a {kind}.")
    arrays: dict[tuple[str | None, str], NDArray[Any]] = {}
    n_bytes = 0

    def fetch(value: Packed) -> object:
        nonlocal n_bytes
        if "$array" not in value:
            return value
        key = value.get("file"), value["$array"]
        if key not in arrays:
            arrays[key] = _borrowed(value) if "file" in value else _array(archive, value["$array"])
        # Every use counts, since ``unpack`` may copy each, and a small file could fill the memory.
        n_bytes += arrays[key].nbytes
        if n_bytes > MAX_BYTES:
            raise SailError(_TOO_LARGE)
        return arrays[key]

    return dict(json.loads(text, object_hook=fetch)["contents"])


def _array(archive: zipfile.ZipFile, member: str) -> NDArray[Any]:
    with archive.open(member) as stream:
        return np.lib.format.read_array(stream, allow_pickle=False)


def _borrowed(reference: Packed) -> NDArray[Any]:
    """Read an array of a bundled file. The file's name is looked up, and never used as a path."""
    member, name = reference["$array"], reference["file"]
    if path := bundled_files().get(name):
        with zipfile.ZipFile(path) as lender:
            if member in lender.namelist() and reference["crc"] == lender.getinfo(member).CRC:
                return _array(lender, member)
    raise SailError(
        f"is a bundled model, made with another {name!r:.30} than this sail has. To keep a "
        "bundled model, load it and save it in the release that it came with."
    )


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
