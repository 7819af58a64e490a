"""From chunks of bytes in any encoding to blocks of UTF-8 lines."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from sail._core.errors import SailError
from sail.io.limits import check_record
from sail.io.rows import ReadLog
from sail.io.sources import CutShortError

UNDECODED = re.compile("[\udc80-\udcff]")  # what surrogateescape makes of bad bytes
NOT_UTF8 = "it is not UTF-8 (name the file's encoding with --encoding)"
_USUAL = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def as_utf8(chunks: Iterator[bytes], encoding: str | None, tally: ReadLog) -> Iterator[bytes]:
    """Transcode. What is said to be UTF-8 passes unchecked, for the parser to judge by line."""
    while encoding is None:
        chunk = next(chunks, None)
        if chunk is None:
            return
        if chunk.isascii() and b"\0" not in chunk:  # the same in every usual encoding
            yield chunk
        else:
            encoding, chunks = _detect(chunk, tally), chain([chunk], chunks)
    try:
        "".encode(encoding)
    except LookupError:
        raise SailError(f"--encoding {encoding} is unknown: try utf-8, utf-16 or cp1252.") from None
    if not codecs.lookup(encoding).name.startswith("utf-8"):
        chunks = (text.encode() for text in codecs.iterdecode(chunks, encoding, "replace"))
    try:
        yield next(chunks, b"").removeprefix(codecs.BOM_UTF8)
        yield from chunks
    except UnicodeError as error:
        raise SailError(f"{tally.name} is not {encoding} ({error}): change --encoding.") from None


def _detect(chunk: bytes, tally: ReadLog) -> str:
    import chardet

    encoding = chardet.detect(chunk, include_encodings=_USUAL, max_bytes=len(chunk))["encoding"]
    if encoding is None:
        raise SailError(f"{tally.name} is not text. If it is, name its encoding with --encoding.")
    if not encoding.lower().startswith("utf"):
        tally.note(f"{tally.name}: read as {encoding}; --encoding overrides that.")
    return encoding


def count_byte(data: bytes, byte: bytes) -> int:
    """As ``bytes.count``, but faster, and without holding up the threads that score."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(byte)))


def whole_lines(chunks: Iterable[bytes], tally: ReadLog) -> Iterator[tuple[int, bytes]]:
    """Blocks that end with a line, each with the number of its first line."""
    line, size = 1, 0
    held: list[bytes] = []
    old_mac = None
    try:
        for chunk in chunks:
            if old_mac is None and (b"\n" in chunk or b"\r" in chunk[:-1]):
                old_mac = chunk.count(b"\r") > 2 * chunk.count(b"\n") + 1 or b"\n" not in chunk
            if old_mac:
                chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            end = chunk.rfind(b"\n") + 1
            if end:
                check_record(tally.name, line, size + chunk.find(b"\n"))
                yield line, b"".join([*held, memoryview(chunk)[:end]])
                line += count_byte(chunk, b"\n")
                held, size = [], 0
            held.append(chunk[end:])
            size += len(chunk) - end
            check_record(tally.name, line, size)
    except CutShortError:
        if line == 1:
            raise
        tally.damage(f"from line {line} on", "the compressed file is cut short or damaged")
    else:
        if size:
            yield line, b"".join(held)
