"""From the paths that a user types to streams of unpacked bytes."""

import errno
import glob
import io
import logging
import mimetypes
import os
import re
import select
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

from xopen import xopen

from sail._core.errors import SailError
from sail.io.limits import BLOCK_BYTES, CutShortError, check_ratio
from sail.io.rows import ReadLog

JSON = (".json", ".jsonl", ".ndjson", ".js")
SHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLES = (".csv", ".tsv", ".tab")
COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zstd")
ARCHIVED_TWEETS = re.compile(r"tweets?(-part\d+)?\.js")
JSON_START = re.compile(rb'\s*(window\.YTD\.|(\[\s*)?"?\{\s*\\?"[^"\n]*"\s*:|\[\s*"[^"\n]*"\s*,)')

_READABLE = {*JSON, *SHEETS, *TABLES, ".txt", ".parquet", ".pq", ".zip"} - {".js"}
_NO_POSTS = re.compile(
    r"(^|/)(\.[^./]|~\$|__macosx|(_success|readme|licen[cs]e|thumbs\.db|desktop\.ini)(\.|$))"
    r"|\.(py|pyc|ipynb|r|sh|md|html|sail|webp)$"
)
# A personal archive from X or Mastodon has one of the first files, and no posts in the second.
_ARCHIVE_MARKS = ("account.js", "manifest.js", "actor.json")
_ARCHIVE_EXTRAS = re.compile(r"(^|/)(assets/|(actor|likes|bookmarks)\.json$)|\.js$")
_PATIENCE = 0.02  # seconds to wait for more from a pipe before answering what has come
_STEP = 1 << 16  # a break in a compressed stream costs the step that it falls in

Paths = Iterable[str | os.PathLike[str]] | str | os.PathLike[str]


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

    def head(self) -> bytes:
        """The first bytes, or none if they cannot be read."""
        try:
            return next(self.chunks(_STEP), b"")
        except (SailError, OSError):
            return b""

    def chunks(self, least: int | None = None) -> Iterator[bytes]:
        """The unpacked bytes, a block at a time, or sooner when a pipe falls silent."""
        least = least or BLOCK_BYTES
        with ExitStack() as stack:
            file = self._open(stack)
            packed = _Counted(file)
            buffered = io.BufferedReader(packed, _STEP)
            stream: Any = stack.enter_context(xopen(buffered, "rb", threads=0))
            step = least if stream is buffered else _STEP
            is_pipe = stream is buffered and not file.seekable() and os.name != "nt"
            pieces: list[bytes] = []
            size = total = 0
            while True:
                try:
                    piece = stream.read1(step)
                except MemoryError:
                    raise
                except Exception as error:  # each decompressor raises errors of its own
                    yield from [b"".join(pieces)] if pieces else []
                    raise CutShortError(f"{self} cannot be read to its end ({error}).") from None
                pieces += [piece] if piece else []
                size, total = size + len(piece), total + len(piece)
                check_ratio(str(self), packed.count, total)
                ready = size >= least or not piece
                if pieces and (ready or (is_pipe and _is_silent(file))):
                    yield b"".join(pieces)
                    pieces, size = [], 0
                if not piece:
                    return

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


def _is_silent(pipe: IO[bytes]) -> bool:
    return not select.select([pipe], [], [], _PATIENCE)[0]


class _Counted(io.RawIOBase):
    """Counts the bytes that are read. It has no name, so xopen goes by the contents alone."""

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


def as_paths(paths: Paths) -> list[Path]:
    return list(map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths))


def find_sources(paths: Paths, log: ReadLog | None = None) -> list[Source]:
    """Expand globs, folders and zip files, each in the order of its names."""
    sources, log = [], log or ReadLog("")
    for path in as_paths(paths):
        matches = [path]
        if path != STDIN.path and not path.exists():
            matches = sorted(map(Path, glob.glob(str(path.expanduser()), recursive=True)))  # noqa: PTH207
        if not matches:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
        # A glob such as dumps/** matches a folder and also its files.
        found = list(dict.fromkeys(source for match in matches for source in _expand(match, log)))
        if not found:
            raise SailError(f"{path} holds no file of a kind that sail reads, such as .csv.")
        sources += found
    return sources


def _expand(path: Path, log: ReadLog) -> list[Source]:
    if path.is_dir():
        inside = (file for file in path.rglob("*") if file.is_file() or file.is_symlink())
        files = {file.relative_to(path).as_posix(): Source(file) for file in inside}
        return [inner for file in _with_posts(files, log) for inner in _expand(file.path, log)]
    if path.suffix.lower() != ".zip":
        return [Source(path)]
    with open_zip(path) as archive:
        files = {name: Source(path, name) for name in archive.namelist() if name[-1:] != "/"}
    return list(files.values()) if len(files) == 1 else list(_with_posts(files, log))


def _with_posts(files: dict[str, Source], log: ReadLog) -> Iterator[Source]:
    """The files of a folder that may hold posts. One of an unknown kind is reported."""
    in_archive = any(file.location.name.lower() in _ARCHIVE_MARKS for file in files.values())
    for name, file in sorted(files.items()):
        name, is_nested_zip = name.lower(), file.member and file.suffix == ".zip"
        is_media = re.match("image|audio|video|font", mimetypes.guess_type(name)[0] or "")
        if _NO_POSTS.search(name) or is_media:
            continue
        if ARCHIVED_TWEETS.fullmatch(plain_name(PurePath(name)).name):
            yield file
        elif in_archive and _ARCHIVE_EXTRAS.search(name):
            continue
        elif (file.suffix in _READABLE and not is_nested_zip) or JSON_START.match(file.head()):
            yield file
        elif file.member or file.path.lstat().st_size:
            advice = "unpack it first" if is_nested_zip else "name it by itself to have it read"
            log.note(f"{file}: left out, as its kind is unknown; {advice}.", logging.ERROR)
