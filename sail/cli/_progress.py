"""Progress bars, on standard error and only on a terminal."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path


@contextmanager
def progress(
    description: str, total: float | None = None, hidden: bool = False
) -> Iterator[Callable[[float], None]]:
    """A function that advances the bar. Without a total, the bar pulses and shows a count."""
    if hidden or not sys.stderr.isatty():
        yield lambda steps: None
        return

    from rich import progress as bars
    from rich.console import Console

    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(text_format_no_percentage="{task.completed:,.0f}"),
        bars.TimeRemainingColumn() if total else bars.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda steps: bar.advance(task, steps)


def stream_progress(
    files: list[Path] | None, texts: list[str] | None, output: str | None, scheduler: str | None
) -> AbstractContextManager[Callable[[float], None]]:
    """A bar for a run over files, unless the user is typing or the results fill the terminal."""
    from_stdin = not texts and (not files or Path("-") in files)
    typed = from_stdin and sys.stdin is not None and sys.stdin.isatty()
    if typed:
        logging.getLogger("sail").info("Type one text a line. Ctrl-D ends.")
    on_screen = output in (None, "-") and sys.stdout.isatty()
    return progress("Files" if scheduler else "Posts", hidden=typed or on_screen or bool(texts))
