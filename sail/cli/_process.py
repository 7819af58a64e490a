"""What every command does as a process: notes, errors, signals and the exit status."""

import io
import logging
import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sail._core.errors import SailError

FAILED = 1
INCOMPLETE = 3  # 2 is a usage error
_NO_MEMORY_FOR_A_THREAD = "can't start new thread"

log = logging.getLogger("sail")


class _Notes(logging.Handler):
    """Print sail's log on standard error. An error in the log means that a record was left out."""

    incomplete = False

    def emit(self, record: logging.LogRecord) -> None:
        self.incomplete |= record.levelno >= logging.ERROR
        print(f"sail: {printable(with_options(record.getMessage()))}", file=sys.stderr)


def with_options(message: str) -> str:
    """A library's message with each parameter, which it puts in backticks, as the option.

    >>> with_options("Choose with `text_column`, `label_map='0=no'` or `force=True`.")
    "Choose with --text-column, --label-map '0=no' or --force."
    """

    def option(found: re.Match[str]) -> str:
        value = "" if found["value"] in (None, "True") else f" {found['value']}"
        return f"--{found['name'].replace('_', '-')}{value}"

    return re.sub(r"(?<![\w`])`(?P<name>[a-z_]+)(=(?P<value>[^`]+))?`", option, message)


def printable(text: str) -> str:
    """``text`` on one line, without the control codes that a terminal would obey."""
    return text.translate(dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " "))


@contextmanager
def running() -> Iterator[None]:
    notes = _Notes()
    log.addHandler(notes)
    log.setLevel(logging.INFO)
    log.propagate = False
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    # Unwinding, as on Ctrl-C, removes the unfinished output.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except SystemExit as done:
        sys.exit(done.code or INCOMPLETE * notes.incomplete)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except (SailError, OSError, MemoryError, ModuleNotFoundError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and str(error) != _NO_MEMORY_FOR_A_THREAD:
            raise
        if not isinstance(error, BrokenPipeError):
            log.error(_one_line(error))
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would flush, and fail, again
        sys.exit(FAILED)


def _one_line(error: Exception) -> str:
    if isinstance(error, MemoryError | RuntimeError):
        return "Out of memory: give sail more, or use fewer `jobs` or a smaller input."
    if isinstance(error, ModuleNotFoundError):
        package = (error.name or "").partition(".")[0]
        where = "; it has wheels for Python 3.13 and earlier" if package == "gensim" else ""
        return f"This command needs {package}: pip install {package}{where}."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)


@contextmanager
def hidden(module: str) -> Iterator[None]:
    """Keep a library from importing a slow module that it can do without."""

    class Refusal:
        @staticmethod
        def find_spec(name: str, *_: Any) -> None:
            if name == module:
                raise ModuleNotFoundError(f"sail does without {module}", name=name)

    sys.meta_path.insert(0, Refusal)
    try:
        yield
    finally:
        sys.meta_path.remove(Refusal)


def announce_compiling() -> None:
    """Explain the wait, once, if Numba has to compile."""
    from numba.core import event

    class Announcer(event.Listener):
        said = False

        def on_start(self, _: Any) -> None:
            from sail._core.kernel_cache import uncached

            if not self.said and not uncached:
                self.said = True
                log.info("compiling, first run only")

        def on_end(self, _: Any) -> None:
            pass

    event.register("numba:compile", Announcer())
