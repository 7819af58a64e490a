"""The stages of preprocessing in their order, and their results as keys and as strings."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from sail._core.arrays import Keys
from sail._core.errors import SailError
from sail._core.recording import Run, at_once
from sail.text.batch import Batch, Texts, as_batch
from sail.text.forms import normal_forms, number_keys
from sail.text.language import Language, english
from sail.text.matching import fold_keys
from sail.text.negation import renew_negation
from sail.text.tagger import mark_tags
from sail.text.tokens import Kind, Tokens


def preprocess(batch: Batch, language: Language, tags: bool = True, run: Run = at_once) -> Tokens:
    """Return the tokens of one chunk. Their ``tag`` is set only if ``tags`` is true."""
    tokens = language.reader.read(batch, run)
    if tags:
        run(mark_tags, tokens.items, tokens.first, tokens.chars, *language.tagger)
    return tokens


def negate(tokens: Tokens, language: Language, run: Run = at_once) -> None:
    items, first, chars, _ = tokens
    run(renew_negation, items, first, chars, language.vocabulary.roles, language.idiom_rows)


def split_hashtag(hashtag: str) -> list[str]:
    """Split a hashtag into words.

    Parameters
    ----------
    hashtag : str
        It may have its sign or not.

    Returns
    -------
    list of str
        The words as they were typed.

    Examples
    --------
    >>> split_hashtag("#bestdayever")
    ['best', 'day', 'ever']
    """
    if not isinstance(hashtag, str):
        raise SailError(f"split_hashtag takes one string, not {type(hashtag).__name__}.")
    text = "#" + hashtag.strip().lstrip("#＃")
    tokens = preprocess(as_batch([text]), english(), tags=False)
    kinds = tokens.items["kind"]
    spans = tokens.spans()[(kinds == Kind.WORD) | (kinds == Kind.NUMBER)].tolist()
    return [text[max(start, 1) : end] for start, end in spans]  # "#1" is a number


def term_keys(terms: Iterable[str], language: Language | None = None) -> Keys:
    """Return the key under which each entry of a lexicon is found, or 0 for a blank one."""
    return fold_keys(*(language or english()).term_words(terms))


def forms(texts: Texts | Batch, language: Language | None = None) -> Iterator[list[str]]:
    """Yield each text's tokens as strings, from which ``term_keys`` gives their keys.

    >>> list(forms(["@ann Looove it #bestday"]))
    [['@user', 'love', 'it', '#bestday', 'best', 'day']]
    """
    language = language or english()
    numbers: dict[int, int] = {}
    spellings: list[str] = []
    for _, chunk in as_batch(texts).chunks():
        tokens = language.reader.read(chunk)
        numbered, new = number_keys(tokens.items["key"], numbers)
        spellings += normal_forms(tokens, new)
        strings = list(map(spellings.__getitem__, numbered.tolist()))
        yield from (strings[start:end] for start, end in pairwise(tokens.first.tolist()))
