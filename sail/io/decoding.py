"""From chunks of bytes to blocks of UTF-8 lines."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import pyarrow as pa

from sail._core.errors import SailError
from sail.io.limits import CutShortError, check_record
from sail.io.rows import ReadLog

# An error handler that reads each invalid byte as Windows-1252. One decoder thus reads UTF-8 and
# Excel's files, and a stray byte harms nothing else. Windows leaves five bytes as control codes.
STRAY_BYTES = "sail-windows-1252"
WINDOWS_1252 = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
_MARKS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
    "utf-8": (codecs.BOM_UTF8,),
}


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return WINDOWS_1252[error.object[error.start]], error.start + 1


codecs.register_error(STRAY_BYTES, _as_windows_1252)


def as_utf8(chunks: Iterator[bytes], encoding: str | None, log: ReadLog) -> Iterator[bytes]:
    """Valid UTF-8. The encoding is the byte-order mark's, or else the one given, or else UTF-8."""
    head = next(chunks, b"")
    encoding = next((name for name, marks in _MARKS.items() if head.startswith(marks)), encoding)
    if encoding is None:
        _check_is_text(head[:4096], log.name)
    try:
        "".encode(encoding := encoding or "utf-8")
    except LookupError:
        raise SailError(f"`encoding={encoding}` is unknown: try utf-16-le or cp1251.") from None
    is_utf8 = codecs.lookup(encoding).name.startswith("utf-8")
    decoder = codecs.getincrementaldecoder(encoding)(STRAY_BYTES if is_utf8 else "replace")
    try:
        for chunk in chain([head.removeprefix(codecs.BOM_UTF8)], chunks):
            size = len(decoder.getstate()[0]) + len(chunk)
            if not (is_utf8 and size == len(chunk) and _is_valid(chunk)):
                chunk = decoder.decode(chunk).encode().removeprefix(codecs.BOM_UTF8)
            if is_utf8 and len(chunk) + len(decoder.getstate()[0]) > size:
                note = "bytes that are not UTF-8 are read as Windows-1252"
                log.note(f"{log.name}: {note}; `encoding` names another.")
            yield chunk
        yield decoder.decode(b"", final=True).encode()
    except UnicodeError as error:
        raise SailError(f"{log.name} is not {encoding} ({error}): change `encoding`.") from None


def _is_valid(chunk: bytes) -> bool:
    """Arrow checks UTF-8 ten times as fast as Python decodes and encodes it."""
    try:
        offsets = pa.py_buffer(np.array([0, len(chunk)], np.int32))
        pa.StringArray.from_buffers(1, offsets, pa.py_buffer(chunk)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _check_is_text(head: bytes, name: str) -> None:
    n_controls = len(re.findall(rb"[\0-\x08\x0e-\x1f]", head))
    if head.count(0) < 2 or n_controls < 0.05 * len(head):
        return
    for encoding, zeros in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if zeros.count(0) > len(zeros) / 2:
            cause = "seems to be UTF-16 without a byte-order mark"
            raise SailError(f"{name} {cause}: say so with `encoding={encoding}`.")
    raise SailError(f"{name} is not text. If it is, name its encoding with `encoding`.")


def count_byte(data: bytes, byte: bytes) -> int:
    """As ``bytes.count``, but faster, and without holding up the threads that score."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(byte)))


def whole_lines(chunks: Iterable[bytes], log: ReadLog) -> Iterator[tuple[int, bytes]]:
    """Blocks that end with a line, each with the number of its first line."""
    line, size = 1, 0
    held: list[bytes] = []
    old_mac = None  # whether lines end in a carriage return alone
    try:
        for chunk in chunks:
            if old_mac is None and (b"\n" in chunk or b"\r" in chunk[:-1]):
                old_mac = chunk.count(b"\r") > 2 * chunk.count(b"\n") + 1 or b"\n" not in chunk
            if old_mac:
                chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            end = chunk.rfind(b"\n") + 1
            if end:
                check_record(log.name, line, size + chunk.find(b"\n"))
                yield line, b"".join([*held, memoryview(chunk)[:end]])
                line += count_byte(chunk, b"\n")
                held, size = [], 0
            held.append(chunk[end:])
            size += len(chunk) - end
            check_record(log.name, line, size)
    except CutShortError:
        if line == 1:
            raise
        log.damage(f"from line {line} on", "the compressed file is cut short or damaged")
    else:
        if size:
            yield line, b"".join(held)


def text_lines(block: bytes) -> list[str]:
    """The lines with their ends. ``splitlines`` would also break at characters within tweets."""
    return re.findall(r"[^\n]*\n|[^\n]+", block.decode())
