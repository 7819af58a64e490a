"""How well lexica order a domain's texts: ``python -m scripts.lexica.domain``.

Each is built from 50 seeds and some of the texts, without labels, and scored on the others by
Spearman's correlation between a text's label and the sum of its listed words' ratings.
"""

import numpy as np
from scipy.stats import spearmanr

from sail.lexicon.build.corpus import Corpus
from sail.lexicon.build.domain import domain_lexicon
from sail.lexicon.build.emotiword import emotiword_lexicon, rated_words
from sail.lexicon.build.vectors import find_terms, train_vectors
from sail.lexicon.bundled import valence_lexicon
from sail.lexicon.lexicon import Lexicon
from sail.lexicon.readers import read_lexicon
from sail.text.keys import MISSING
from scripts import corpora

N_TEXTS = 4000


def correlation(lexicon: Lexicon, corpus: Corpus, labels: list[str]) -> float:
    terms, values = rated_words(lexicon)
    rows = find_terms(corpus.words, terms)
    ratings = np.where(rows == MISSING, 0, values[rows, 0])[corpus.ids]
    sums = np.bincount(corpus.texts, ratings, corpus.n_texts)
    return spearmanr(sums, [corpora.CLASSES.index(label) for label in labels]).statistic


def main() -> None:
    seeds = read_lexicon(corpora.ROOT / "samples/seeds.tsv")
    domains = {"airline": corpora.airline(), "SemEval 2016": corpora.semeval("train/*2016test*")}
    print("| Texts | Seeds | `emotiword` | Bundled valence | `expand` |\n|---|---|---|---|---|")
    for name, (texts, labels) in domains.items():
        order = np.random.default_rng(0).permutation(len(texts))
        own, scored = (Corpus.of([texts[at] for at in rows]) for rows in np.split(order, [N_TEXTS]))
        alone = emotiword_lexicon(seeds, train_vectors(own, min_count=2))
        lexica = (seeds, alone, valence_lexicon(), domain_lexicon(own, seeds))
        truth = [labels[at] for at in order[N_TEXTS:]]
        print(f"| {name} |", *(f"{correlation(one, scored, truth):.2f} |" for one in lexica))


if __name__ == "__main__":
    main()
