"""Choose the taught lexicon's words and expressions."""

from collections import Counter

import numpy as np

from sail.text.batch import as_batch
from sail.text.language import english
from sail.text.masking import Rule, bundled_names
from sail.text.preprocess import forms, preprocess, term_keys
from scripts import corpora
from scripts.language.idioms import idioms
from scripts.teach.posts import training_posts
from scripts.teach.queue import QUEUE
from scripts.teach.ratings import open_ratings, slang
from scripts.teach.unlabelled import texts_of

N_WORDS = 40_000
N_HASHTAGS = 300
FEWEST_USES, FEWEST_USES_OF_NUMBER, FEWEST_USES_OF_EXPRESSION = 3, 40, 4


def vocabulary() -> dict[int, str]:
    """The key and the spelling of each term: words, the commonest first, then expressions."""
    texts = texts_of(np.load(QUEUE)) + FEWEST_USES * [post.text for post in training_posts()]
    texts += [text for labelled in corpora.polarity_corpora().values() for text in labelled.texts]
    words, sayings = _words(texts), list(idioms())
    terms = dict(zip(term_keys(words).tolist(), words, strict=True)) | _expressions(texts)
    terms |= dict(zip(term_keys(sayings).tolist(), sayings, strict=True))
    names = bundled_names()
    never_read = set(names.keys[np.isin(names.rules, [Rule.MASK, Rule.REPLACE])].tolist())
    return {key: term for key, term in terms.items() if key not in never_read}


def _words(texts: list[str]) -> list[str]:
    """A word that an open lexicon or the slang list rates gets in, however rare it is."""
    counts = Counter(word for text in forms(texts) for word in set(text) if word)
    hashtags = [word for word, _ in counts.most_common() if word[0] == "#"][:N_HASHTAGS]
    rated = {word for table in open_ratings() for word in table if word.isalpha()} | set(slang())
    common = [
        word
        for word, count in counts.most_common()
        if word[0] != "#" and count >= (FEWEST_USES_OF_NUMBER if word[0].isdigit() else FEWEST_USES)
    ]
    words = sorted({*common[:N_WORDS], *hashtags, *rated}, key=lambda word: (-counts[word], word))
    return [words[i] for i in np.sort(np.unique(term_keys(words), return_index=True)[1])]


def _expressions(texts: list[str]) -> dict[int, str]:
    """The key of each expression that holds no name, and its commonest spelling."""
    counts: Counter[tuple[int, str]] = Counter()
    for _, chunk in as_batch(texts).chunks():
        tokens = bundled_names().mask(preprocess(chunk, english(), tags=False))
        keys, sizes = tokens.items["phrase"].tolist(), tokens.items["phrase_length"].tolist()
        starts = np.flatnonzero(sizes)
        rows, spans = np.searchsorted(tokens.first, starts, "right") - 1, tokens.spans().tolist()
        strings = chunk.strings()
        for at, row in zip(starts.tolist(), rows.tolist(), strict=True):
            counts[keys[at], strings[row][spans[at][0] : spans[at + sizes[at] - 1][1]].lower()] += 1
    found: dict[int, str] = {}
    for (key, spelling), count in counts.most_common():
        if count >= FEWEST_USES_OF_EXPRESSION:
            found.setdefault(key, spelling)
    return found
