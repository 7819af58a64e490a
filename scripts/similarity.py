"""Print the similarity measures' Pearson r on the STS-2012 test sets, beside TakeLab's."""

import numpy as np

from sail.features.similarity import sts
from sail.features.similarity.overlap import Overlap
from sail.features.similarity.regressor import REGRESSORS
from sail.lexicon.build.definitions import read_wordnet, with_definitions
from sail.text.batch import as_batch
from sail.text.language import english
from sail.text.preprocess import preprocess
from scripts.corpora import DATA
from scripts.lexica.vectors import vectors

# Each set, the regressor that stands for it, and TakeLab's published r. Two sets have no training
# part: the one of translations takes the regressor of translations, the other the overall one.
SETS = (
    ("MSRpar", "MSRpar", 0.73),
    ("MSRvid", "MSRvid", 0.88),
    ("SMTeuroparl", "SMTeuroparl", 0.48),
    ("surprise.OnWN", "overall", 0.68),
    ("surprise.SMTnews", "SMTeuroparl", 0.40),
)


def overlaps(rated: sts.SentencePairs) -> np.ndarray:
    a, b = (preprocess(as_batch(texts), english()) for texts in (rated.first, rated.second))
    return Overlap.of(a, english().vocabulary).values(b).diagonal()


def main() -> None:
    definitions = read_wordnet(DATA / "nltk_data/corpora/wordnet.zip")
    words = sts.read_words(DATA, with_definitions(vectors(), definitions))
    trained = sts.train_regressors(sts.training_sets(DATA), words)
    regressors = dict(zip(REGRESSORS, trained, strict=True))
    print("| Test set | Regressor | sail | TakeLab | Overall regressor | Word overlap |")
    print("|---|---|---|---|---|---|")
    for name, own, published in SETS:
        rated = sts.read_sts(DATA / "sts/test", name)
        features = rated.features(words)
        ratings = [regressors[own].rate(features), regressors["overall"].rate(features)]
        r, overall, cheap = np.corrcoef([rated.scores, *ratings, overlaps(rated)])[0, 1:]
        figures = " | ".join(f"{figure:.2f}" for figure in (r, published, overall, cheap))
        print(f"| {name.removeprefix('surprise.')} | {own} | {figures} |")


if __name__ == "__main__":
    main()
