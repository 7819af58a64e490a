"""An explanation as text, in colour, as JSON and as HTML."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from sail.model.explanation.colours import colours
from sail.model.explanation.parts import Account, Piece, Pull, Reason

if TYPE_CHECKING:
    from rich.console import RenderableType

FAINT = 0.1  # a smaller pull gets no colour
STRONG = 1.0  # a pull that gets the full colour
SHOWN = 8  # features listed; to_dict has them all


class Explanation(Account):
    """Why a text got its label. ``print`` it, ``rich.print`` it, or leave it last in a cell."""

    __slots__ = ()

    def ranked(self) -> list[Piece]:
        """The pieces, from the one that pulls hardest towards the label."""
        label = self.classes.index(self.label)
        return sorted(self.pieces, key=lambda piece: -piece.pull[label])

    def stretches(self) -> Iterator[tuple[str, Piece | None, str, float]]:
        """The whole text in order: each stretch, its piece, its colour and a depth from 0 to 1."""
        palette, done = colours(self.classes), 0
        for piece in self.pieces:
            yield self.text[done : piece.start], None, "", 0
            pull = max(piece.pull)
            depth = min(pull / STRONG, 1) if pull >= FAINT else 0
            colour = palette[piece.pull.index(pull)]
            yield self.text[max(done, piece.start) : piece.end], piece, colour, depth
            done = max(done, piece.end)
        yield self.text[done:], None, "", 0

    def chances(self) -> str:
        named = list(zip(self.classes, self.probabilities, strict=True))
        named += [] if self.sarcasm is None else [("sarcasm", self.sarcasm)]
        return ", ".join(f"{name} {probability:.2f}" for name, probability in named)

    def piece_rows(self) -> list[tuple[str, str, Pull]]:
        """Each piece, what is worth saying of it, and its pull."""
        return [(piece.text, _remark(piece), piece.pull) for piece in self.pieces]

    def reason_rows(self) -> list[tuple[str, str, Pull]]:
        """The strongest features with their values, the rest as one, and the baseline.

        The pulls add up to the log-odds.
        """
        rows = [(_sentence(each), _value(each), each.pull) for each in self.reasons[:SHOWN]]
        if rest := [reason.pull for reason in self.reasons[SHOWN:]]:
            pull = tuple(map(math.fsum, zip(*rest, strict=True)))
            rows.append((f"the other features ({len(rest)})", "", pull))
        return [*rows, ("baseline", "", self.baseline)]

    def remarks(self) -> list[tuple[str, str]]:
        """The contrast, the path through the tree and the SentiStrength trace, with titles."""
        remarks = []
        if contrast := self.contrast:
            before = f"“{self.text[slice(*contrast.before)]}” ({contrast.valence_before:+.2f})"
            after = f"“{self.text[slice(*contrast.after)]}” ({contrast.valence_after:+.2f})"
            remarks.append(("Contrast", f"{before} against {after}"))
        remarks.append(("Tree", " → ".join(self.path) or "a single leaf"))
        if self.strength is not None:
            remarks.append(("SentiStrength", str(self.strength)))
        return remarks

    def to_dict(self) -> dict[str, Any]:
        """Everything, ready for ``json.dumps``. Probabilities and pulls are keyed by class."""

        def by_class(values: Pull) -> dict[str, float]:
            return dict(zip(map(str, self.classes), map(float, values), strict=True))

        whole = asdict(self)
        for part in (*whole["pieces"], *whole["reasons"]):
            part["pull"] = by_class(part["pull"])
        return whole | {
            "probabilities": by_class(self.probabilities),
            "baseline": by_class(self.baseline),
        }

    def __rich__(self) -> "RenderableType":
        from rich.console import Group
        from rich.text import Text

        from sail.model.explanation.terminal import harmless, table

        palette = colours(self.classes)

        def pulls(title: str, about: str, rows: list[tuple[str, str, Pull]]) -> "RenderableType":
            lines = [
                [name, said, *map(Text, map("{:+z.2f}".format, pull), _inks(pull, palette))]
                for name, said, pull in rows
            ]
            return table([title, about, *self.classes], lines, names=2)

        text = Text()
        for stretch, _, colour, depth in self.stretches():
            style = f"{'bold reverse ' if depth > 0.5 else ''}{colour}" if depth else ""
            text.append(harmless(stretch, style))
        label = harmless(self.label, f"bold {palette[self.classes.index(self.label)]}")
        return Group(
            text,
            Text.assemble(label, "  (", harmless(self.chances()), ")\n"),
            pulls("Piece", "", self.piece_rows()),
            "",
            pulls("Feature", "Value", self.reason_rows()),
            "",
            *(Text.assemble((f"{title}: ", "bold"), harmless(t)) for title, t in self.remarks()),
        )

    def __str__(self) -> str:
        from sail.model.explanation.terminal import plain

        return plain(self)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from sail.model.explanation.markup import templates

        return templates("model.explanation").get_template("explanation/cell.html").render(it=self)


def _inks(pull: Pull, palette: list[str]) -> list[str]:
    return [colour if value >= FAINT else "" for value, colour in zip(pull, palette, strict=True)]


def _remark(piece: Piece) -> str:
    remarks = [piece.kind] if piece.kind != "word" else []
    if len(piece.words) > 1:
        remarks = [f"split: {' '.join(piece.words)}"]
    return ", ".join([*remarks, "negated"] if piece.negated else remarks)


def _sentence(reason: Reason) -> str:
    return f"{reason.feature}: {reason.source}" if reason.source else reason.feature


def _value(reason: Reason) -> str:
    return "none" if reason.value is None else f"{reason.value:.3g}"
