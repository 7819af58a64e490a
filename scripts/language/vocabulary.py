"""The vocabulary: wordfreq's English and the tweets' own, with equal weight."""

import unicodedata
from collections import Counter, defaultdict

import numpy as np
import wordfreq

from sail._core.arrays import Bools, Bytes, Floats
from sail.text.batch import as_batch
from sail.text.forms import normal_forms
from sail.text.keys import rows_of
from sail.text.tokenizer import scan
from sail.text.tokens import Kind
from sail.text.vocabulary import NAT, NegationRole, Vocabulary
from scripts.language import wordlists, wordnet
from scripts.language.tweets import Stream

SIZE = 170_000  # with the words of hashtags, about the most that a hash table of 4 MB takes
HASHTAG_SHARE = 0.1
FEWEST_USES = 15  # of a token that only the tweets have, so that no private name gets in
FEWEST_COMPOUND_USES = 40
NEIGHBOURS = ("es", "pt", "fr", "de", "it", "nl", "id", "tr", "fil", "sv", "pl")


def as_costs(probabilities: Floats) -> Bytes:
    return np.clip(np.rint(-NAT * np.log(probabilities)), 0, 255).astype(np.uint8)


def _written() -> Counter[str]:
    """wordfreq's words that are one token, by folded form. It writes every long number as 0s."""
    listed = list(wordfreq.get_frequency_dict("en").items())[: 2 * SIZE]
    tokens = scan(as_batch([word for word, _ in listed]))
    shares: Counter[str] = Counter()
    alone = np.flatnonzero(np.diff(tokens.first) == 1)
    alone = alone[tokens.items["kind"][tokens.first[alone]] == Kind.WORD]
    for text, form in zip(alone, normal_forms(tokens, tokens.first[alone]), strict=True):
        word, share = listed[text]
        if "00" not in word and (len(form) == len(word) or not word.isascii()):
            shares[form] += share
    return shares


def _probabilities(tweets: Stream) -> Counter[str]:
    counts, written = tweets.counts - tweets.elongated, _written()
    total = counts[tweets.kinds == Kind.WORD].sum()
    shares = Counter({word: share / 2 for word, share in written.items()})
    for form, kind, count in zip(tweets.forms, tweets.kinds.tolist(), counts.tolist(), strict=True):
        if not form or kind in (Kind.HASHTAG, Kind.CASHTAG):
            continue
        fewest = FEWEST_USES
        if kind == Kind.WORD and "-" in form:
            fewest = 2 if form in wordnet.senses() else FEWEST_COMPOUND_USES
            if set(form.split("-")[:-1]) & set(wordlists.NEGATORS) and form not in wordnet.senses():
                continue  # "not-so-good" must fall apart to be negated
        if count >= fewest or form in written:
            shares[form] += count / total / 2
    return shares


def _lemma(word: str, shares: Counter[str]) -> str:
    """The weightiest base form that is common enough to be one: "was" is not a plural of "wa"."""
    weights: Counter[str] = Counter()
    for (lemma, _), weight in wordnet.readings(word).items():
        if lemma == word or (shares[lemma] * 30 > shares[word] and len(lemma) > 1):
            weights[lemma] += weight
    return max(weights, key=weights.__getitem__, default=word)


def _is_english(words: list[str], shares: Counter[str]) -> Bools:
    """Unless a word is far commoner in a language that shares the alphabet, or is not in it."""
    elsewhere: dict[str, float] = defaultdict(float)
    for language in NEIGHBOURS:
        for word, share in wordfreq.get_frequency_dict(language, "small").items():
            plain = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode()
            elsewhere[plain] = max(elsewhere[plain], share)
    return np.array([word.isascii() and elsewhere[word] < 10 * shares[word] for word in words])


def _role(word: str) -> NegationRole:
    if word in wordlists.NEGATORS or "n't" in word:
        return NegationRole.NEGATOR
    if word in wordlists.CONTRASTS:
        return NegationRole.CONTRAST
    return NegationRole.PREFIX if word in wordlists.PREFIXES else NegationRole.NONE


def build(tweets: Stream) -> tuple[Vocabulary, list[str]]:
    """The vocabulary, and the form of each of its rows."""
    shares = _probabilities(tweets)
    rarest = shares.most_common(SIZE)[-1][1]
    for word in wordlists.NEGATORS:
        shares[word] = max(shares[word], 2 * rarest)
    words = [word for word, _ in shares.most_common(SIZE)]
    tokens = scan(as_batch(words))
    alone = np.flatnonzero(np.diff(tokens.first) == 1)
    keys, firsts = np.unique(tokens.items["key"][tokens.first[alone]], return_index=True)
    keys, words = keys[firsts.argsort()], [words[i] for i in alone[np.sort(firsts)]]
    rows = {word: row for row, word in enumerate(words)}
    vocabulary = Vocabulary.of(
        keys,
        as_costs(np.array([shares[word] for word in words])),
        np.array([_role(word) for word in words], np.uint8),
        np.array([rows.get(_lemma(word, shares), rows[word]) for word in words], np.int32),
        _is_english(words, shares),
    )
    return vocabulary, words


def with_hashtag_words(
    vocabulary: Vocabulary, words: list[str], counts: Counter[str]
) -> tuple[Vocabulary, list[str]]:
    """Make the words that people found in hashtags known, and likelier if they recur."""
    tokens = scan(as_batch(list(counts)))
    keys, firsts = np.unique(tokens.items["key"][tokens.first[:-1]], return_index=True)
    n_known, found = len(words), np.array(list(counts))[firsts]
    larger = vocabulary.with_keys(keys)
    rows = rows_of(larger.rows, keys)
    shares = np.pad(np.exp(vocabulary.log_probabilities), (0, len(larger.keys) - n_known))
    uses = np.array([counts[word] for word in found])
    shares[rows] += HASHTAG_SHARE * (uses - 0.97) / counts.total()
    return larger._replace(costs=as_costs(shares)), words + found[rows >= n_known].tolist()
