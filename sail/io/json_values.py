"""The values in JSON text, one at a time, however large the array that holds them."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from sail._core.errors import SailError
from sail.io.limits import MAX_DEPTH, CutShortError, check_record
from sail.io.rows import ReadLog

_DECODER = json.JSONDecoder(parse_constant=lambda _: None)
_BETWEEN = re.compile(r"(?:[\s,;\[\]\ufeff]+|window\.YTD\.[\w.]+\s*=|(?://|#|```).*\n|```\Z)*+")
_TOO_DEEP = f"it nests deeper than the limit of {MAX_DEPTH} levels"


class JsonValue(NamedTuple):
    line: int
    text: str
    value: Any


def line_values(block: bytes, first_line: int, log: ReadLog) -> list[JsonValue]:
    """The sound lines of a block of JSON Lines."""
    values = []
    for line, text in enumerate(block.decode().split("\n"), first_line):
        text = text.strip(" \t\r,\ufeff")
        while text and not text.startswith(("//", "#", "```")):
            try:
                value, end = _DECODER.raw_decode(text)
            except (ValueError, RecursionError) as error:
                log.damage(f"line {line}", _cause(error))
                break
            values += _checked(JsonValue(line, text[:end], value), log)
            text = text[end:].lstrip()
    return values


def document_values(chunks: Iterator[bytes], log: ReadLog) -> Iterator[list[JsonValue]]:
    """The items of arrays, or objects that follow one another, a block at a time."""
    text, line, depth, ended, retry_at = "", 1, 0, False, 0
    while not ended:
        try:
            chunk = next(chunks, None)
        except CutShortError:
            log.damage("at its end", "the compressed file is cut short or damaged")
            chunk = None
        ended = chunk is None
        text += (chunk or b"").decode()
        if len(text) < retry_at and not ended:
            check_record(log.name, line, len(text))
            continue
        values, at = [], 0
        while True:
            between = _BETWEEN.match(text, at)[0]  # type: ignore[index]
            at, line = at + len(between), line + between.count("\n")
            depth += between.count("[") - between.count("]")
            if depth > MAX_DEPTH:
                raise SailError(f"{log.name}, line {line}: {_TOO_DEEP}.")
            if at == len(text):
                break
            try:
                value, end = _DECODER.raw_decode(text, at)
            except (ValueError, RecursionError) as error:
                end = _next_record(text, at)
                if end == len(text) and not ended:  # the rest of it is yet to come
                    break
                cause = _cause(error)
                if end == len(text):
                    cause, depth = f"{cause}, and no record can be told apart after it", 0
                log.damage(f"line {line}", cause)
            else:
                one_line = re.sub(r"[\r\n]\s*", "", text[at:end])
                values += _checked(JsonValue(line, one_line, value), log)
            at, line = end, line + text.count("\n", at, end)
        # Keep the indent, by which the next record is found after a damaged one.
        text = _indent(text, at) + text[at:]
        check_record(log.name, line, len(text))
        retry_at = 2 * len(text)  # so that a long record is parsed a few times, not once a block
        yield values
    if depth > 0:
        log.damage(f"after line {line}", "the file ends before its array does")


def _indent(text: str, at: int) -> str:
    before = text[max(0, at - 40) : at].rpartition("\n")[2]
    return "" if before.strip() else before


def _next_record(text: str, at: int) -> int:
    """Where a record next starts in the way of the one at ``at``: by its indent, or not at all."""
    found = text.find(f"\n{_indent(text, at)}{{", at)
    return len(text) if found < 0 else found


def _checked(found: JsonValue, log: ReadLog) -> list[JsonValue]:
    if found.text.count("{") + found.text.count("[") > MAX_DEPTH and _too_deep(found.value):
        log.damage(f"line {found.line}", _TOO_DEEP)
        return []
    return [found]


def _too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_DEPTH):
        inner = (item for v in level for item in (v.values() if isinstance(v, dict) else v))
        level = [item for item in inner if isinstance(item, dict | list)]
    return bool(level)


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return _TOO_DEEP
    detail = error.msg if isinstance(error, json.JSONDecodeError) else "a number is too long"
    return f"it is not valid JSON ({re.sub(r'( starting)? at$', '', detail)})"
