"""Ten-fold correlation of each Emotiword with ANEW: ``python -m scripts.lexica.anew``.

No lexicon of ratings but the nine training folds of ANEW reaches an estimate.
"""

from gensim.models import KeyedVectors

from sail.lexicon.build.definitions import with_definitions
from sail.lexicon.build.emotiword import cross_validate
from sail.lexicon.build.paper import N_BIGRAMS, PaperLexiconBuilder
from sail.lexicon.build.vectors import train_vectors
from scripts import corpora


def main() -> None:
    builder = PaperLexiconBuilder(corpora.DATA)
    task = corpora.trainable(corpora.semeval("train/twitter-2013train*", "train/twitter-2013dev*"))

    def report(name: str, vectors: KeyedVectors) -> None:
        correlations = cross_validate(builder.anew, vectors).values()
        print(f"| {name} |", *(f"{r:.3f} |" for r in correlations), flush=True)

    print("| Vectors | Valence | Arousal | Dominance |\n|---|---|---|---|")
    plain = train_vectors(builder.tweets, bigrams=N_BIGRAMS)
    report(f"{builder.tweets.n_texts:,} tweets alone", plain)
    report("with WordNet's definitions", with_definitions(plain, builder.definitions))
    for name, part in zip(("perplexity", "keywords"), builder.selections(*task), strict=True):
        n_texts = part.holding(part.counts > 0).sum()
        report(f"with definitions, adapted by {name} ({n_texts:,} tweets)", builder.vectors(part))


if __name__ == "__main__":
    main()
