"""One result file per input, each with a stamp that says what it was made from."""

import hashlib
import json
import os
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from sail._core.errors import SailError
from sail.io.ownership import is_empty, kind_of
from sail.io.rows import ReadLog
from sail.io.sources import STDIN, Source, plain_name


class Part(NamedTuple):
    source: Source
    path: Path
    format: str
    recipe: str | None  # a digest of the input and the settings; None for a pipe

    def stamp(self, log: ReadLog | None = None) -> None:
        """Record the input and, with its log, that the result is finished."""
        stamp: dict[str, object] = {"input": self._input()}
        if log:
            stamp["made"] = self._made()
            stamp["log"] = [log.kept, log.skipped, log.unlabelled, log.notes]
        stamp_of(self.path).write_text(json.dumps(stamp))

    def done(self) -> ReadLog | None:
        """What was said of the input, if its result is there, untouched and up to date."""
        try:
            if self.recipe and (stamp := self._stamp())["made"] == self._made():
                kept, skipped, unlabelled, notes = stamp["log"]
                return ReadLog(
                    str(self.source),
                    kept,
                    skipped=Counter(skipped),
                    unlabelled=Counter(unlabelled),
                    notes=[(int(level), str(note)) for level, note in notes],
                )
        except (OSError, ValueError, LookupError, TypeError):
            pass
        return None

    def check_replaceable(self) -> None:
        """A result replaces only an earlier result of the same input."""
        if is_empty(self.path) or self.done():
            return
        is_ours = kind_of(Source(self.path)) == "result"
        if not (is_ours and self.recipe and self._stamp().get("input") == self._input()):
            what = f"the result of another input than {self.source}" if is_ours else "not a result"
            raise SailError(
                f"{self.path} exists, and is {what}: choose another folder, "
                "or replace it with `force=True`."
            )

    def _stamp(self) -> dict[str, Any]:
        try:
            return dict(json.loads(stamp_of(self.path).read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def _input(self) -> list[str | None]:
        return [str(self.source.path.resolve()), self.source.member]

    def _made(self) -> list[object]:
        result = self.path.stat()
        return [self.recipe, result.st_size, result.st_mtime_ns]


def stamp_of(result: Path) -> Path:
    return result.with_name(f".{result.name[-200:]}.done")


def plan(sources: list[Source], folder: Path, format: str, settings: str) -> list[Part]:
    """The folder mirrors the inputs' own, with ``a.jsonl`` for ``a.csv.gz``."""
    places = [Path(os.path.abspath("stdin" if s == STDIN else s.location)) for s in sources]  # noqa: PTH100
    root = os.path.commonpath([place.parent for place in places])
    names = [place.relative_to(root) for place in places]
    stems = [plain_name(name).with_suffix("") for name in names]
    shared = Counter(str(stem).casefold() for stem in stems)
    parts, taken = [], set()
    for source, name, stem in zip(sources, names, stems, strict=True):
        base = str(name if shared[str(stem).casefold()] > 1 else stem)
        while base.casefold() in taken:
            base += "_"
        taken.add(base.casefold())
        parts.append(Part(source, folder / f"{base}.{format}", format, _recipe(source, settings)))
    return parts


def _recipe(source: Source, settings: str) -> str | None:
    if source == STDIN or not source.path.is_file():
        return None
    found = source.path.stat()
    input_ = (source.path.resolve(), source.member, found.st_size, found.st_mtime_ns)
    return hashlib.sha256(ascii((settings, input_, found.st_ctime_ns)).encode()).hexdigest()


def remove_drafts(results: list[Path]) -> None:
    """Remove what a killed process had begun of these results."""
    names = {path.with_name(path.name[:100]) for path in results}
    for folder in {path.parent for path in results}:
        for draft in folder.glob(f".*.{'[0-9a-f]' * 8}.part"):
            if folder / draft.name[1 : -len(".12345678.part")] in names:
                draft.unlink(missing_ok=True)
