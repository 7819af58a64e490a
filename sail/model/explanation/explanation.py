"""An explanation as text, in colour, as JSON and as HTML."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from sail.model.explanation.colours import colours
from sail.model.explanation.parts import Contrast, Contribution, Piece, Reason
from sail.model.explanation.tables import Tables
from sail.strength.trace import Trace

if TYPE_CHECKING:
    from rich.console import RenderableType

MIN_CONTRIBUTION = 0.1  # a smaller contribution gets no colour
FULL_COLOUR = 1.0  # a contribution of this size gets the full colour
# Only so much is shown, though ``to_dict`` has everything.
SHOWN = 8  # features
SHOWN_PIECES = 100
SHOWN_CHARACTERS = 5000

_TableRow = tuple[str, str, Contribution]


class Explanation:
    """Why a text got its label. ``print`` it, ``rich.print`` it, or leave it last in a cell.

    Attributes
    ----------
    text, label, classes, probabilities
        The text and the model's answer.
    sarcasm : float or None
        The probability of sarcasm, if the model detects it.
    pieces : sequence of Piece
        Each word, expression, hashtag and emoji, in the order of the text. Its ``pull`` is its
        contribution to the log-odds of each class.
    reasons : sequence of Reason
        Each feature with its value and its contribution, the strongest first.
    baseline : tuple of float
        What no piece accounts for. With the contributions of the pieces, or with those of the
        features, it adds up to the log-odds.
    contrast : Contrast or None
        The spans on either side of a turn from positive to negative, or the other way.
    path : list of str
        The tests on the way through the tree.

    Examples
    --------
    >>> import sail
    >>> why = sail.load().explain("the soup was awful")
    >>> print(why.label, why.ranked()[0].text)
    negative awful
    """

    __slots__ = ("_row", "_tables", "classes", "label", "text")

    def __init__(self, tables: Tables, row: int) -> None:
        self._tables, self._row = tables, row
        self.text, self.label, self.classes = tables.texts[row], tables.labels[row], tables.classes

    @property
    def probabilities(self) -> tuple[float, ...]:
        return tuple(self._tables.probabilities[self._row].tolist())

    @property
    def sarcasm(self) -> float | None:
        return None if self._tables.sarcasm is None else float(self._tables.sarcasm[self._row])

    @property
    def baseline(self) -> Contribution:
        return tuple(self._tables.baselines[self._row].tolist())

    @property
    def pieces(self) -> Sequence[Piece]:
        return self._tables.pieces(self._row)

    @property
    def reasons(self) -> Sequence[Reason]:
        return self._tables.reasons(self._row)

    @property
    def contrast(self) -> Contrast | None:
        return self._tables.contrast(self._row)

    @property
    def path(self) -> list[str]:
        return self._tables.path(self._row)

    @property
    def strength(self) -> Trace:
        """The words and rules behind SentiStrength's two scores."""
        return self._tables.traces[self._row]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Explanation) and self.to_dict() == other.to_dict()

    def ranked(self) -> list[Piece]:
        """Return the pieces, starting with the one that contributes most to the label."""
        label = self.classes.index(self.label)
        return sorted(self.pieces, key=lambda piece: -piece.pull[label])

    def stretches(self) -> Iterator[tuple[str, Piece | None, str, float]]:
        """Yield the text in stretches, each with its piece, a colour and a depth from 0 to 1.

        A very long text is cut short.
        """
        palette, done = colours(self.classes), 0
        for piece in self.pieces:
            if piece.end > SHOWN_CHARACTERS:
                break
            yield self.text[done : piece.start], None, "", 0
            largest = max(piece.pull)
            depth = min(largest / FULL_COLOUR, 1) if largest >= MIN_CONTRIBUTION else 0
            colour = palette[piece.pull.index(largest)]
            yield self.text[max(done, piece.start) : piece.end], piece, colour, depth
            done = max(done, piece.end)
        ellipsis = " …" if len(self.text) > SHOWN_CHARACTERS else ""
        yield self.text[done:SHOWN_CHARACTERS] + ellipsis, None, "", 0

    def probability_line(self) -> str:
        """Return the probabilities as one line of text."""
        named = list(zip(self.classes, self.probabilities, strict=True))
        if self.sarcasm is not None:
            named.append(("sarcasm", self.sarcasm))
        return ", ".join(f"{name} {probability:.2f}" for name, probability in named)

    def piece_rows(self) -> list[_TableRow]:
        """Return table rows for the pieces and the baseline. A long text lists its strongest."""
        pieces = sorted(self.pieces, key=lambda piece: -max(map(abs, piece.pull)))
        listed = sorted(pieces[:SHOWN_PIECES], key=lambda piece: piece.start)
        rows = [(_clipped(piece.text), _remark(piece), piece.pull) for piece in listed]
        return rows + self._closing_rows("pieces", pieces[SHOWN_PIECES:])

    def reason_rows(self) -> list[_TableRow]:
        """Return table rows for the strongest features that played a part, and the baseline."""
        reasons = [reason for reason in self.reasons if any(reason.pull)]
        rows = [(_clipped(_sentence(each)), _value(each), each.pull) for each in reasons[:SHOWN]]
        return rows + self._closing_rows("features", reasons[SHOWN:])

    def _closing_rows(self, name: str, rest: list[Piece] | list[Reason]) -> list[_TableRow]:
        """Return the rows with which a table adds up to the log-odds."""
        total = tuple(map(math.fsum, zip(*(each.pull for each in rest), strict=True)))
        others = [(f"the other {name} ({len(rest):,})", "", total)] if rest else []
        return [*others, ("baseline", "", self.baseline)]

    def remarks(self) -> list[tuple[str, str]]:
        """Return the contrast, the path in the tree and the SentiStrength trace, with titles."""
        remarks = []
        if contrast := self.contrast:
            before = f"“{self.text[slice(*contrast.before)]}” ({contrast.valence_before:+.2f})"
            after = f"“{self.text[slice(*contrast.after)]}” ({contrast.valence_after:+.2f})"
            remarks.append(("Contrast", f"{_clipped(before)} against {_clipped(after)}"))
        remarks.append(("Tree", " → ".join(self.path) or "a single leaf"))
        return [*remarks, ("SentiStrength", _clipped(str(self.strength)))]

    def to_dict(self) -> dict[str, Any]:
        """Return everything for ``json.dumps``. Numbers that go with classes are keyed by class."""
        names = list(map(str, self.classes))

        def by_class(values: Contribution) -> dict[str, float]:
            return dict(zip(names, values, strict=True))

        def record(part: Piece | Reason) -> dict[str, Any]:
            fields = {name: getattr(part, name) for name in part.__slots__}
            return fields | {"pull": by_class(part.pull)}

        return {
            "text": self.text,
            "label": self.label,
            "classes": self.classes,
            "probabilities": by_class(self.probabilities),
            "sarcasm": self.sarcasm,
            "baseline": by_class(self.baseline),
            "pieces": list(map(record, self.pieces)),
            "reasons": list(map(record, self.reasons)),
            "contrast": self.contrast and asdict(self.contrast),
            "path": list(self.path),
            "strength": self.strength.to_dict(),
        }

    def __rich__(self) -> "RenderableType":
        from rich.console import Group
        from rich.text import Text

        from sail.model.explanation.terminal import harmless, table

        palette = colours(self.classes)

        def tabulate(title: str, about: str, rows: list[_TableRow]) -> "RenderableType":
            lines = [
                [name, remark, *map(Text, map("{:+z.2f}".format, values), _styles(values, palette))]
                for name, remark, values in rows
            ]
            return table([title, about, *self.classes], lines, names=2)

        text = Text()
        for stretch, _, colour, depth in self.stretches():
            style = f"{'bold reverse ' if depth > 0.5 else ''}{colour}" if depth else ""
            text.append(harmless(stretch, style))
        label = harmless(self.label, f"bold {palette[self.classes.index(self.label)]}")
        return Group(
            text,
            Text.assemble(label, "  (", harmless(self.probability_line()), ")\n"),
            tabulate("Piece", "", self.piece_rows()),
            "",
            tabulate("Feature", "Value", self.reason_rows()),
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


def _clipped(text: str) -> str:
    """Leave out the middle of a very long text."""
    half = SHOWN_CHARACTERS // 2
    return text if len(text) <= SHOWN_CHARACTERS else f"{text[:half]} … {text[-half:]}"


def _styles(contribution: Contribution, palette: list[str]) -> list[str]:
    pairs = zip(contribution, palette, strict=True)
    return [colour if value >= MIN_CONTRIBUTION else "" for value, colour in pairs]


def _remark(piece: Piece) -> str:
    remarks = [piece.kind] if piece.kind != "word" else []
    if len(piece.words) > 1:
        remarks = [f"split: {' '.join(piece.words)}"]
    return ", ".join([*remarks, "negated"] if piece.negated else remarks)


def _sentence(reason: Reason) -> str:
    return f"{reason.feature}: {reason.source}" if reason.source else reason.feature


def _value(reason: Reason) -> str:
    return "none" if reason.value is None else f"{reason.value:.3g}"
