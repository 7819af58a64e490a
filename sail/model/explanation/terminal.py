"""Tables for a terminal, in which nothing that a user wrote acts as markup or a control code."""

import io
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

WIDTH = 120
# Control codes, and the marks that reverse the direction of what follows. One character stands in
# for each, so offsets hold.
_UNSAFE = [*range(0x20), *range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A)]
_STAND_INS = dict.fromkeys([*_UNSAFE, *range(0xD800, 0xE000)], "\ufffd") | dict.fromkeys(
    b"\t\n\r", " "
)


def harmless(text: object, style: str = "") -> Text:
    """Return the text with its control codes replaced, so that a terminal only shows it."""
    return Text(str(text).translate(_STAND_INS), style)


def table(header: Sequence[object], rows: Iterable[Sequence[object]], names: int = 1) -> Table:
    """The first ``names`` columns are aligned left, and the rest, the numbers, right."""
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, title in enumerate(header):
        justify = "left" if column < names else "right"
        made.add_column(harmless(title), justify=justify, overflow="fold")  # type: ignore[arg-type]
    for row in rows:
        made.add_row(*(cell if isinstance(cell, Text) else harmless(cell) for cell in row))
    return made


def plain(part: RenderableType) -> str:
    """Render without colour, and at one width whatever the size of the terminal."""
    page = io.StringIO()
    Console(file=page, width=WIDTH, color_system=None, force_jupyter=False).print(part)
    return "\n".join(line.rstrip() for line in page.getvalue().splitlines())


def show(parts: Iterable[RenderableType]) -> None:
    """Print with an empty line between the parts."""
    console = Console()
    for number, part in enumerate(parts):
        if number:
            print()
        if console.is_terminal:
            console.print(part)
        else:
            print(plain(part))
