"""An explanation as text, in colour, as JSON and as HTML."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from sail.model.explanation.colours import colours
from sail.model.explanation.parts import Contribution, ExplanationFields, Piece, Reason

if TYPE_CHECKING:
    from rich.console import RenderableType

MIN_CONTRIBUTION = 0.1  # a smaller contribution gets no colour
FULL_COLOUR = 1.0  # a contribution of this size gets the full colour
SHOWN = 8  # the number of features that are listed; ``to_dict`` has them all

_TableRow = tuple[str, str, Contribution]


class Explanation(ExplanationFields):
    """Why a text got its label. ``print`` it, ``rich.print`` it, or leave it last in a cell.

    Attributes
    ----------
    text, label, classes, probabilities
        The text and the model's answer.
    sarcasm : float or None
        The probability of sarcasm, if the model detects it.
    pieces : list of Piece
        Each word, expression, hashtag and emoji, in the order of the text. Its ``pull`` is its
        contribution to the log-odds of each class: the text's, less those without the piece.
    reasons : list of Reason
        Each feature with its value and its contribution, the strongest first.
    baseline : tuple of float
        Together with the contributions of the features, it adds up to the log-odds.
    contrast : Contrast or None
        The spans on either side of a turn from positive to negative, or the other way.
    path : list of str
        The tests on the way through the tree.
    strength
        The words and rules behind SentiStrength's two scores.

    Examples
    --------
    >>> import sail
    >>> why = sail.load().explain("the soup was awful")
    >>> print(why.label, why.ranked()[0].text)
    negative awful
    """

    __slots__ = ()

    def ranked(self) -> list[Piece]:
        """Return the pieces, starting with the one that contributes most to the label."""
        label = self.classes.index(self.label)
        return sorted(self.pieces, key=lambda piece: -piece.pull[label])

    def stretches(self) -> Iterator[tuple[str, Piece | None, str, float]]:
        """Yield the text in stretches, each with its piece, a colour and a depth from 0 to 1."""
        palette, done = colours(self.classes), 0
        for piece in self.pieces:
            yield self.text[done : piece.start], None, "", 0
            largest = max(piece.pull)
            depth = min(largest / FULL_COLOUR, 1) if largest >= MIN_CONTRIBUTION else 0
            colour = palette[piece.pull.index(largest)]
            yield self.text[max(done, piece.start) : piece.end], piece, colour, depth
            done = max(done, piece.end)
        yield self.text[done:], None, "", 0

    def probability_line(self) -> str:
        """Return the probabilities as one line of text."""
        named = list(zip(self.classes, self.probabilities, strict=True))
        if self.sarcasm is not None:
            named.append(("sarcasm", self.sarcasm))
        return ", ".join(f"{name} {probability:.2f}" for name, probability in named)

    def piece_rows(self) -> list[_TableRow]:
        """Return a table row for each piece: its text, a remark and its contribution."""
        return [(piece.text, _remark(piece), piece.pull) for piece in self.pieces]

    def reason_rows(self) -> list[_TableRow]:
        """Return table rows for the strongest features, the rest as one, and the baseline."""
        rows = [(_sentence(each), _value(each), each.pull) for each in self.reasons[:SHOWN]]
        if rest := [reason.pull for reason in self.reasons[SHOWN:]]:
            total = tuple(map(math.fsum, zip(*rest, strict=True)))
            rows.append((f"the other features ({len(rest)})", "", total))
        return [*rows, ("baseline", "", self.baseline)]

    def remarks(self) -> list[tuple[str, str]]:
        """Return the contrast, the path in the tree and the SentiStrength trace, with titles."""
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
        """Return everything for ``json.dumps``. Numbers that go with classes are keyed by class."""

        def by_class(values: Contribution) -> dict[str, float]:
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
