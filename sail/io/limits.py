"""How much sail reads at a time, and the sizes beyond which it refuses."""

from sail._core.errors import SailError

BLOCK_BYTES = 2 << 20
MAX_RECORD_BYTES = 64 << 20
MAX_DEPTH = 200
MAX_COLUMNS = 2_000
MAX_RATIO = 500  # tweets pack about 3 to 1, and dumps 15 to 1
MAX_EMPTY_CELLS = 5_000_000  # in the rectangle around a worksheet's cells


class CutShortError(SailError):
    """A compressed stream broke off. What came before the break is sound."""


def check_record(name: str, line: int, size: int) -> None:
    if size > MAX_RECORD_BYTES:
        limit = f"{MAX_RECORD_BYTES >> 20} MB"
        raise SailError(f"{name}, line {line}: the record is longer than the limit of {limit}.")


def check_columns(name: str, count: int) -> None:
    if count > MAX_COLUMNS:
        raise SailError(f"{name} has more than the limit of {MAX_COLUMNS:,} columns.")


def check_area(name: str, last_column: str, last_row: int, n_filled: int) -> None:
    width = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(last_column[::-1]))
    if width * last_row > MAX_EMPTY_CELLS + 20 * n_filled:
        raise SailError(
            f"{name} has a sheet that reaches {last_column}{last_row} but is nearly empty: "
            "delete the stray cells far from its table, or save it as CSV."
        )


def check_ratio(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(MAX_RECORD_BYTES, MAX_RATIO * packed):
        raise SailError(
            f"{name} unpacks to more than the limit of {MAX_RATIO} times its size. "
            "If you trust it, unpack it first."
        )
