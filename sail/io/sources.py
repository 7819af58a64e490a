"""From the paths that a user types to streams of unpacked bytes."""

import bz2
import errno
import glob
import gzip
import io
import lzma
import os
import re
import select
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

import pyarrow as pa

from sail._core.errors import SailError
from sail.io.limits import BLOCK_BYTES, check_ratio

JSON = (".json", ".jsonl", ".ndjson", ".js")
SHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLES = (".csv", ".tsv", ".tab")
COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zstd")
ARCHIVED_TWEETS = re.compile(r"tweets?(-part\d+)?\.js")

_READABLE = {*JSON, *SHEETS, *TABLES, ".txt", ".parquet", ".pq", ".zip"} - {".js"}
_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY|\x17rE)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd": lambda file: pa.CompressedInputStream(file, "zstd"),
}
_PATIENCE = 0.02  # seconds to wait for more from a pipe before answering what has come

Paths = Iterable[str | os.PathLike[str]] | str | os.PathLike[str]


class CutShortError(SailError):
    """A compressed stream broke off. What came before the break is sound."""


class Source(NamedTuple):
    """A file, a member of a zip file, or standard input."""

    path: Path
    member: str | None = None

    def __str__(self) -> str:
        return "standard input" if self == STDIN else str(self.location)

    @property
    def location(self) -> Path:
        return self.path / self.member.lstrip("/") if self.member else self.path

    @property
    def suffix(self) -> str:
        return plain_name(self.location).suffix.lower()

    def sibling(self, name: str) -> "Source | None":
        if self.member is None:
            return Source(path) if (path := self.path.with_name(name)).is_file() else None
        member = PurePath(self.member).with_name(name).as_posix()
        with zipfile.ZipFile(self.path) as archive:
            return Source(self.path, member) if member in archive.namelist() else None

    def chunks(self) -> Iterator[bytes]:
        """The unpacked bytes, a block at a time, or sooner when a pipe falls silent."""
        with ExitStack() as stack:
            file = self._open(stack)
            pipe = None if file.seekable() or os.name == "nt" else file
            packed = _Counted(file)
            stream: Any = io.BufferedReader(packed, 1 << 16)
            pieces: list[bytes] = []
            size, total, step = 0, 0, BLOCK_BYTES
            try:
                head = stream.peek()
                for magic, unpack in _UNPACKERS.items():
                    if re.match(magic, head):
                        stream, pipe = stack.enter_context(unpack(stream)), None
                        step = 1 << 16  # a break in the stream costs the step that it falls in
                while piece := stream.read1(step):
                    pieces.append(piece)
                    size, total = size + len(piece), total + len(piece)
                    check_ratio(str(self), packed.count, total)
                    if size >= BLOCK_BYTES or (
                        pipe and not select.select([pipe], [], [], _PATIENCE)[0]
                    ):
                        yield b"".join(pieces)
                        pieces, size = [], 0
            except (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
                if pieces:
                    yield b"".join(pieces)
                raise CutShortError(f"{self} cannot be read to its end ({error}).") from None
            if pieces:
                yield b"".join(pieces)

    def _open(self, stack: ExitStack) -> IO[bytes]:
        if self == STDIN:
            return stack.enter_context(io.FileIO(0, closefd=False))
        if self.member is None:
            return stack.enter_context(self.path.open("rb", buffering=0))
        try:
            return stack.enter_context(stack.enter_context(open_zip(self.path)).open(self.member))
        except (RuntimeError, zipfile.BadZipFile) as error:  # a password, or an unknown method
            cause = "it has a password" if "password" in str(error) else error
            raise SailError(f"{self} cannot be unpacked: {cause}.") from None


STDIN = Source(Path("-"))


class _Counted(io.RawIOBase):
    def __init__(self, file: Any) -> None:
        self.file, self.count = file, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = int(self.file.readinto(buffer))
        self.count += size
        return size


def plain_name(path: PurePath) -> PurePath:
    """``tweets.csv`` for ``tweets.csv.gz``."""
    return path.with_suffix("") if path.suffix.lower() in COMPRESSED else path


def open_zip(file: Path | IO[bytes], name: str | None = None) -> zipfile.ZipFile:
    name = name or str(file)
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise SailError(f"{name} is damaged, or is not what its extension says.") from None
    size = file.stat().st_size if isinstance(file, Path) else file.seek(0, os.SEEK_END)
    check_ratio(name, size, sum(info.file_size for info in archive.infolist()))
    return archive


def find_sources(paths: Paths) -> list[Source]:
    """Expand globs, folders and zip files, each in the order of its names."""
    sources = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        matches = [path]
        if path != STDIN.path and not path.exists():
            matches = sorted(map(Path, glob.glob(str(path.expanduser()), recursive=True)))  # noqa: PTH207
        if not matches:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
        # A glob such as dumps/** matches a folder and also its files.
        sources += list(dict.fromkeys(source for match in matches for source in _expand(match)))
    return sources


def _expand(path: Path) -> list[Source]:
    if path.is_dir():
        names = [file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file()]
        found = [source for name in _tweet_files(names) for source in _expand(path / name)]
    elif path.suffix.lower() == ".zip":
        with open_zip(path) as archive:
            names = [name for name in archive.namelist() if not name.lower().endswith(("/", "zip"))]
        found = [Source(path, name) for name in _tweet_files(names) or names[: len(names) == 1]]
    else:
        return [Source(path)]
    if not found:
        raise SailError(f"{path} holds no file of a kind that sail reads, such as .csv or .jsonl.")
    return found


def _tweet_files(names: list[str]) -> list[str]:
    """The files of a folder that may hold tweets. In a personal archive, only the tweets do."""
    paths = {
        name: plain_name(PurePath(name.lower()))
        for name in sorted(names)
        if not re.search(r"(^|/)(\.[^./]|~\$|__MACOSX|(readme|licen[cs]e)\.)", name, re.IGNORECASE)
    }
    archive = any(path.name in ("account.js", "manifest.js") for path in paths.values())
    return [
        name
        for name, path in paths.items()
        if ARCHIVED_TWEETS.fullmatch(path.name) or (path.suffix in _READABLE and not archive)
    ]
