"""Printing results as the Markdown tables that the docs hold."""

from collections.abc import Iterable, Sequence


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("\n| " + " | ".join(header) + " |\n|" + "---|" * len(header), flush=True)
    for row in rows:
        cells = (f"{cell:,.0f}" if isinstance(cell, float | int) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)
