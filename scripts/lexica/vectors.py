"""Train the context vectors that other scripts use: ``python -m scripts.lexica.vectors``."""

from gensim.models import KeyedVectors

from sail.lexicon.build.corpus import Corpus
from sail.lexicon.build.vectors import train_vectors
from scripts import corpora

CORPUS = corpora.BUILD / "tweets.corpus"
VECTORS = corpora.BUILD / "vectors.kv"


def tweets() -> Corpus:
    """The unlabelled tweets and the training texts, without their labels."""
    if not CORPUS.exists():
        corpora.BUILD.mkdir(exist_ok=True)
        Corpus.of(corpora.unlabelled() + corpora.training().texts).save(CORPUS)
    return Corpus.load(CORPUS)


def vectors() -> KeyedVectors:
    if not VECTORS.exists():
        main()
    return KeyedVectors.load(str(VECTORS))


def main() -> None:
    trained = train_vectors(tweets())
    trained.save(str(VECTORS), separately=[])
    print(f"{VECTORS}: {len(trained):,} words")


if __name__ == "__main__":
    main()
