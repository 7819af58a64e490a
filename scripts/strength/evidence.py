"""What the open lexica, SemEval's tweets and our written ratings say of each candidate term.

Nothing here sees the three strength corpora.
"""

import csv
import gzip
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from wordfreq import top_n_list, zipf_frequency

from scripts.corpora import DATA, training

LEXICA = DATA / "lexica"
MIN_ZIPF = 2.0  # once in ten million words
MIN_TWEETS = 12
_STRETCHED = {"yess", "noo", "nooo", "soo", "mee", "aaas"}  # WordNet takes them for words
SOURCES = ("written", "vader", "afinn", "bing liu", "sentiwordnet", "tweets")

Ratings = dict[str, float]


@cache
def wordnet() -> Any:
    import nltk
    from nltk.corpus import wordnet

    nltk.data.path.append(str(DATA / "nltk_data"))
    return wordnet


def _table(path: Path) -> Ratings:
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    return {row[0]: float(row[1]) for row in rows if len(row) > 1}


def written() -> Ratings:
    ratings: Ratings = {}
    for line in Path(__file__).with_name("ratings.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            strength, entries = line.split(":", 1)
            valence = float(strength) - np.sign(float(strength))
            ratings |= {entry.replace("_", " "): valence for entry in entries.split()}
    return ratings


def bing_liu() -> Ratings:
    return {
        word: sign
        for name, sign in (("positive", 1.0), ("negative", -1.0))
        for word in (LEXICA / f"bing-liu/{name}-words.txt").read_text("latin-1").splitlines()
        if word[:1].isalpha()
    }


def sentiwordnet() -> Ratings:
    """The mean over a word's senses, the nth weighing 1/n."""
    senses = defaultdict(list)
    with gzip.open(LEXICA / "sentiwordnet/SentiWordNet_3.0.0.txt.gz", "rt") as file:
        for row in (line.split("\t") for line in file if line[0].isalpha()):
            for word, rank in (term.rsplit("#", 1) for term in row[4].split()):
                senses[word].append((float(row[2]) - float(row[3]), 1 / int(rank)))
    return {
        word: 4 * sum(score * weight for score, weight in own) / sum(weight for _, weight in own)
        for word, own in senses.items()
    }


def tweets() -> Ratings:
    """How far a word makes a tweet positive or negative rather than neutral, in log-odds."""
    texts, labels = training()
    counter = CountVectorizer(
        binary=True, min_df=MIN_TWEETS, token_pattern=r"(?<![@#/\w])[a-z]+(?:'[a-z]+)?\b"
    )
    model = LogisticRegression(C=0.3, max_iter=300).fit(counter.fit_transform(texts), labels)
    negative, neutral, positive = model.coef_
    pull = np.maximum(np.maximum(positive, negative) - neutral, 0)
    valence = np.sign(positive - negative) * np.minimum(pull, np.abs(positive - negative))
    return dict(zip(counter.get_feature_names_out(), valence.tolist(), strict=True))


def _bases(word: str) -> list[str]:
    """The word, then the forms that it may be an inflection of."""
    return [word, *(base for tag in "van" for base in wordnet()._morphy(word, tag))]


def evidence() -> tuple[list[str], np.ndarray]:
    """The candidate terms, and a column for each of ``SOURCES``: its valence, or NaN."""
    own = written()
    lexica = [_table(LEXICA / "vader/vader_lexicon.txt"), _table(LEXICA / "afinn/AFINN-en-165.txt")]
    sources = [own, *lexica, bing_liu(), sentiwordnet(), tweets()]
    listed = set().union(*sources[:4])
    terms = set(own) | {term for term in lexica[1] if " " in term and not _is_compositional(term)}
    stems = tuple(term[:-1] for term in own if term.endswith("*"))
    for word in listed.union(top_n_list("en", 40_000)):
        is_word = word.isalpha() or ("-" in word and wordnet().synsets(word))
        if not (is_word and word.isascii() and len(word) > 2) or word.startswith(stems):
            continue
        if listed.intersection(_bases(word)) and zipf_frequency(word, "en") >= MIN_ZIPF:
            terms.add(word)
    rows = []
    for term in sorted(terms):
        bases = _bases(term)
        rows.append([next((s[b] for b in bases if b in s), np.nan) for s in sources])
    return sorted(terms), np.array(rows)


def _is_compositional(phrase: str) -> bool:
    return phrase.split()[0] in ("not", "no", "dont", "does", "can't", "some", "damn", "fucking")


def dictionary(terms: set[str]) -> list[str]:
    """Standard words: the commonest, and those that spelling correction could spoil."""
    ranked = [w for w in top_n_list("en", 80_000) if w.isascii() and w.replace("'", "").isalpha()]
    words = set(ranked[:2_000]) | {w for w in ranked[:8_000] if len(w) > 2 and wordnet().synsets(w)}
    known = words | terms
    for rank, word in enumerate(ranked):
        shrunk = {word[:i] + word[i + 1 :] for i in range(len(word) - 1) if word[i] == word[i + 1]}
        wanted = shrunk if rank < 20_000 else shrunk & known
        if wanted and len(word) > 2 and wordnet().synsets(word):
            words.add(word)
    return sorted(words - _STRETCHED)


def emoji_ranking() -> Ratings:
    """Mean tweet sentiment from -1 to 1, for the emoji seen often enough."""
    path = LEXICA / "emoji-sentiment-ranking/Emoji_Sentiment_Data_v1.0.csv"
    with path.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if int(row["Occurrences"]) >= 30]
    return {
        row["Emoji"]: (int(row["Positive"]) - int(row["Negative"])) / (int(row["Occurrences"]) + 10)
        for row in rows
    }
