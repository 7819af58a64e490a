"""Language identification: whether a text is English, by naive Bayes over its words.

``scripts/language/identification.py`` builds the table of evidence from wordfreq's lists.
"""

from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sail._core.arrays import Bools, Ints, Record, Records
from sail._core.bundled import LEXICA
from sail._core.kernel import kernel, step
from sail.text.batch import Batch
from sail.text.characters import CODE, Chars
from sail.text.keys import MISSING, Index, build_index, find
from sail.text.language import Language
from sail.text.preprocess import preprocess
from sail.text.tokens import Flag, Kind, Tokens

EVIDENCE = LEXICA / "languages.npz"
N_LANGUAGES = 24  # a constant, so that the compiler adds a word's evidence in vector registers
NAT = 4  # evidence is a log-likelihood ratio against English, in quarters of a nat
THRESHOLD = 5 * NAT
PLAINLY_ENGLISH = 0.75  # the share of letters in English words, above which a text is English
# The evidence of words that the table lacks, for every other language alike.
RARE_ENGLISH_WORD = -1 * NAT
UNKNOWN_WORD = NAT // 2
MIN_SHARE_IN_TRAINING = 0.02  # English corpora stay below this, with their strays and our errors
MIN_TEXTS_IN_TRAINING = 500
_LOOK_BACK = 6  # tokens, within which a repeated word counts once


class Verdict(IntEnum):
    ENGLISH = 0
    NO_TEXT = 1
    LATIN_SCRIPT = 2  # another language in the Latin alphabet
    OTHER_SCRIPT = 3


_SCRIPTS = {Verdict.LATIN_SCRIPT: "Latin script", Verdict.OTHER_SCRIPT: "other scripts"}


def skip_reasons(tokens: Tokens, language: Language, known: list[str] | None) -> NDArray[Any]:
    """Why a model cannot judge each text, or None where it can.

    ``known`` comes from ``other_languages``. A model that has no record of it may know any.
    """
    reasons = np.array([None, "no text", "not English", "not English"], object)
    for verdict, name in _SCRIPTS.items():
        if known is None or name in known:
            reasons[verdict] = None
    return reasons[identify(tokens, language)]


def other_languages(batch: Batch, language: Language) -> list[str]:
    """The kinds of language besides English that a model learns from these training texts.

    Related languages are easily confused, so a model that has learned one in the Latin alphabet
    is trusted with all of them, and likewise for the other scripts.
    """
    counts = np.bincount(identify_texts(batch, language), minlength=len(Verdict))
    enough = min(MIN_SHARE_IN_TRAINING * batch.n_texts, MIN_TEXTS_IN_TRAINING)
    return [name for verdict, name in _SCRIPTS.items() if counts[verdict] > enough]


def identify_texts(batch: Batch, language: Language) -> Ints:
    chunks = (preprocess(chunk, language, tags=False) for _, chunk in batch.chunks())
    return np.concatenate([identify(tokens, language) for tokens in chunks])


def identify(tokens: Tokens, language: Language) -> Ints:
    """The ``Verdict`` on each text. ``language`` is the one that the tokens were looked up in."""
    verdicts, totals = np.empty(len(tokens.first) - 1, np.int8), np.empty(N_LANGUAGES, np.int32)
    _identify(
        tokens.items, tokens.first, tokens.chars, language.is_english, *_table(), totals, verdicts
    )
    return verdicts


@cache
def _table() -> tuple[Index, Ints]:
    """The index of the words, and their evidence: words x languages."""
    with np.load(EVIDENCE) as saved:
        return build_index(saved["keys"]), saved["evidence"]


@step
def _is_other_script(token: Record, chars: Chars) -> bool:
    """Single letters of any script serve in emoticons, and some blocks hold only styled Latin."""
    code = chars[token.start] & CODE
    styled = 0x1D00 <= code < 0x2C00
    return code >= 0x370 and not styled and token.end - token.start > 1


@step
def _is_repeat(words: Records, i: int) -> bool:
    """Whether the word has just been used. "La la la" is no more Spanish than "la" is."""
    repeated = False
    for earlier in range(max(0, i - _LOOK_BACK), i):
        repeated |= words[earlier].key == words[i].key
    return repeated


@step
def _is_prose(token: Record) -> bool:
    """Hashtags and masked names are left out, since people use English ones in every language."""
    return (token.kind == Kind.WORD) & (token.flags & (Flag.FROM_HASHTAG | Flag.NAME) == 0)


@step
def _is_plainly_english(words: Records, is_english: Bools) -> bool:
    """Most texts end here, which spares them the look-ups in the larger table."""
    letters = english_letters = 0
    for i in range(len(words)):
        token = words[i]
        size = (token.end - token.start) * _is_prose(token)
        letters += size
        english_letters += size * (token.word != MISSING) * is_english[max(token.word, 0)]
    return english_letters >= PLAINLY_ENGLISH * letters


@step
def _in_other_script(words: Records, chars: Chars) -> bool:
    """A letter of another script counts twice, as it often stands for a syllable."""
    letters = other_letters = 0
    for token in words:
        size = (token.end - token.start) * _is_prose(token)
        letters += size
        other_letters += size * _is_other_script(token, chars)
    return other_letters > 2 and 2 * other_letters > letters - other_letters


@step
def _best_evidence(words: Records, index: Index, evidence: Ints, totals: Ints) -> int:
    """The log-likelihood ratio against English of the likeliest other language."""
    totals[:] = 0
    shared, started = 0, False
    for i in range(len(words)):
        token = words[i]
        if not _is_prose(token) or _is_repeat(words, i):
            continue
        # A capital suggests a name, and English posts are full of foreign names.
        halved = 1 if started and token.flags & Flag.CAPITALISED else 0
        started = True
        row = find(index, token.key)
        if row == MISSING:
            shared += (UNKNOWN_WORD if token.word == MISSING else RARE_ENGLISH_WORD) >> halved
        else:
            for language in range(N_LANGUAGES):
                totals[language] += evidence[row, language] >> halved
    best = totals[0]
    for total in totals:
        best = max(best, total)
    return best + shared


@kernel
def _identify(
    items: Records,
    first: Ints,
    chars: Chars,
    is_english: Bools,
    index: Index,
    evidence: Ints,
    totals: Ints,
    verdicts: Ints,
) -> None:
    for text in range(len(verdicts)):
        words = items[first[text] : first[text + 1]]
        if len(words) == 0:
            verdicts[text] = Verdict.NO_TEXT
        elif _is_plainly_english(words, is_english):
            verdicts[text] = Verdict.ENGLISH
        elif _in_other_script(words, chars):
            verdicts[text] = Verdict.OTHER_SCRIPT
        elif _best_evidence(words, index, evidence, totals) >= THRESHOLD:
            verdicts[text] = Verdict.LATIN_SCRIPT
        else:
            verdicts[text] = Verdict.ENGLISH
