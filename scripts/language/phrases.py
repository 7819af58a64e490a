"""Multi-word expressions: WordNet's lemmas that tweets use as such, and collocations."""

import gzip
from collections import defaultdict
from itertools import pairwise

import numpy as np
from gensim.models.phrases import npmi_scorer

from sail.text.batch import as_batch
from sail.text.language import Language
from sail.text.matching import LONGEST_TERM, WordKeys
from sail.text.phrases import Phrases
from sail.text.preprocess import preprocess
from sail.text.tokens import Kind
from scripts.corpora import DATA
from scripts.language import wordlists, wordnet
from scripts.language.idioms import idioms
from scripts.language.tweets import Stream

# Normalised pointwise mutual information, from -1 to 1.
WEAKEST_LEMMA = 0.15
WEAKEST_COLLOCATION = 0.5
FEWEST_USES = 25  # of a collocation
COMMON_WORD = 70  # a cost. Words this common meet by chance, so their lemmas must prove themselves

TWEETS = ("tweebank", "ritter", "lowlands")  # the sources of DiMSUM that are tweets

Phrase = tuple[str, ...]


class Association:
    """How much more often than by chance two words of the tweets are adjacent."""

    def __init__(self, tweets: Stream, words: list[str]) -> None:
        known = set(words)
        wanted = np.array([form in known for form in tweets.forms]) & (tweets.kinds == Kind.WORD)
        first, second, together = tweets.bigrams(wanted)
        counts, forms = tweets.counts.tolist(), tweets.forms
        self.pairs = {
            (forms[a], forms[b]): (n, npmi_scorer(counts[a], counts[b], n, 0, 0, len(tweets.ids)))
            for a, b, n in np.array([first, second, together])[:, together > 1].T.tolist()
        }

    def of(self, phrase: Phrase) -> float:
        """The mean over its adjacent words; -1 where two of them are never seen together."""
        scores = [self.pairs.get(pair, (0, -1.0))[1] for pair in pairwise(phrase)]
        return -1.0 if min(scores) == -1 else sum(scores) / len(scores)


def _lemma_forms(words: list[str]) -> dict[Phrase, Phrase]:
    """Each multi-word lemma and its inflections: a verb's first word, a noun's last."""
    known = set(words)
    inflections = defaultdict(list)
    for word in words:
        for reading in wordnet.readings(word):
            inflections[reading].append(word)
    inflected: dict[Phrase, Phrase] = {}
    listed = {}
    for lemma, parts in wordnet.senses().items():
        base = tuple(lemma.split() if lemma in known else lemma.replace("-", " ").split())
        if 1 < len(base) <= LONGEST_TERM and known.issuperset(base):
            listed[base] = base
            if "verb" in parts:
                inflected |= {(word, *base[1:]): base for word in inflections[base[0], "verb"]}
            if "noun" in parts:
                inflected |= {(*base[:-1], word): base for word in inflections[base[-1], "noun"]}
    return inflected | listed  # "fed up" is itself before it is a form of "feed up"


def expressions(
    association: Association, words: list[str], language: Language
) -> dict[Phrase, Phrase]:
    """The base form of each form of an expression."""
    vocabulary = language.vocabulary
    cost = dict(zip(words, vocabulary.costs.tolist(), strict=True))
    lemma = {word: words[row] for word, row in zip(words, vocabulary.lemmas, strict=True)}
    forms = _lemma_forms(words)
    proven = {base for form, base in forms.items() if association.of(form) >= WEAKEST_LEMMA}
    bases = {
        form: base
        for form, base in forms.items()
        if (base in proven or len(base) > 2 or max(map(cost.__getitem__, base)) > COMMON_WORD)
        and (base in proven or association.of(base) > -1 or max(map(cost.__getitem__, form)) < 125)
        and not (len(form) == 2 and form[0] in wordlists.NO_START)
        and not (len(form) == 2 and form[1] in wordlists.NO_END)
    }
    found = {
        pair
        for pair, (count, score) in association.pairs.items()
        if count >= FEWEST_USES
        and score >= WEAKEST_COLLOCATION
        and pair[0] != pair[1]
        and wordlists.FUNCTION_WORDS.isdisjoint(pair)
        and not any("'" in word for word in pair)
    }
    for first, second in sorted(found):
        singular = (first, lemma[second])
        bases.setdefault((first, second), singular if singular in found else (first, second))
    return bases


def build(bases: dict[Phrase, Phrase], words: list[str], language: Language) -> Phrases:
    key = dict(zip(words, language.vocabulary.keys.tolist(), strict=True))

    def keyed(phrase: Phrase) -> WordKeys:
        return tuple(key[word] for word in phrase)

    by_base = sorted(bases.items(), key=lambda item: item[::-1])  # equal neighbours compress
    return Phrases.of({keyed(form): keyed(base) for form, base in by_base})


def with_idioms(phrases: Phrases, language: Language) -> Phrases:
    keys, first = language.term_words(list(idioms()))
    added = Phrases.of(
        {w: w for a, b in pairwise(first) if len(w := tuple(keys[a:b].tolist())) > 1}
    )
    # An expression keeps its base form, and either comes before a mere start.
    keys, bases = np.r_[phrases.keys, added.keys], np.r_[phrases.bases, added.bases]
    order = np.argsort(bases == 0, kind="stable")
    kept = np.sort(order[np.unique(keys[order], return_index=True)[1]])
    return Phrases.unpack({"keys": keys[kept], "bases": bases[kept]})


def dimsum(part: str) -> list[list[list[str]]]:
    """DiMSUM's sentences, each as its rows."""
    (path,) = (DATA / "mwe").glob(f"dimsum16.{part}*")
    text = (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes()).decode()
    blocks = [block for block in text.split("\n\n") if block.strip()]
    return [[line.split("\t") for line in block.split("\n") if line] for block in blocks]


def link_scores(language: Language, part: str) -> tuple[float, float, float]:
    """Precision, recall and F1 as SemEval-2016 Task 10 has them.

    A link joins consecutive words of an expression. It is right if the other side has both words
    in one expression.
    """
    right, links = np.zeros(2), np.zeros(2)
    for rows in (rows for rows in dimsum(part) if rows[0][8].startswith(TWEETS)):
        gold = list(range(len(rows)))
        for i, row in enumerate(rows):
            if row[5] not in ("", "0"):
                gold[i] = gold[int(row[5]) - 1]
        tokens = preprocess(as_batch([" ".join(row[1] for row in rows)]), language, tags=False)
        ends = np.cumsum([len(row[1]) + 1 for row in rows])
        places = np.searchsorted(ends, tokens.spans()[:, 0], "right")
        found = list(range(len(rows)))
        for i in np.flatnonzero(tokens.items["phrase_length"]).tolist():
            for place in places[i : i + tokens.items["phrase_length"][i]]:
                found[place] = found[places[i]]
        for side, (groups, others) in enumerate([(found, gold), (gold, found)]):
            last: dict[int, int] = {}
            for i, group in enumerate(groups):
                if group in last:
                    links[side] += 1
                    right[side] += others[i] == others[last[group]]
                last[group] = i
    precision, recall = right / links
    return precision, recall, 2 * precision * recall / (precision + recall)
