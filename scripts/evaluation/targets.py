"""Print the tables on targets and scores: ``python -m scripts.evaluation.targets``.

With ``--development`` it scores what choices may be made on, and with ``--teacher`` it adds the
teacher, which needs the rebuild extra.
"""

import argparse
from collections.abc import Callable

import numpy as np
from scipy.stats import pearsonr
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import sail
from sail._core.arrays import Floats
from sail.evaluation.measures import TITLES
from sail.evaluation.scores import score
from sail.reports.tables import measured, ranged
from scripts import corpora, target_corpora
from scripts.corpora import CLASSES
from scripts.tables import table
from scripts.target_corpora import Opinion
from scripts.teach.development import target_development_sets
from scripts.teach.target_posts import written_opinions

TargetLabeller = Callable[[list[str], list[str]], object]
# The best entry in each of SemEval-2017's subtasks (Rosenthal et al. 2017).
WINNERS = {"B": "88.2", "C": "0.481", "D": "0.036", "E": "0.245"}


def systems(with_teacher: bool) -> dict[str, TargetLabeller]:
    target, polarity = sail.load(task="target"), sail.load()
    found: dict[str, TargetLabeller] = {
        "sail": lambda texts, names: target.predict(texts, targets=names),
        "The whole text's label": lambda texts, _: polarity.predict(texts),
    }
    if with_teacher:
        from scripts.teach.label import towards
        from scripts.teach.teacher import Teacher

        teacher = Teacher().load()
        found["The teacher"] = lambda texts, names: np.take(
            CLASSES, towards(teacher, texts, names)[:, : len(CLASSES)].argmax(1)
        )
    return found


def three_classes(sets: dict[str, list[Opinion]], labellers: dict[str, TargetLabeller]) -> None:
    rows = []
    for name, opinions in sets.items():
        texts, targets, labels, _ = map(list, zip(*opinions, strict=True))
        scores = (score(labels, np.asarray(label(texts, targets))) for label in labellers.values())
        rows.append([name, len(texts), *(measured(each, "macro_f1") for each in scores)])
    table(["Set", "Targets", *labellers], rows)


def praise_and_blame() -> None:
    """The written posts that were held back, in which one target is praised and another blamed."""
    model, rows = sail.load(task="target"), []
    for kind, opinions in written_opinions(held_back=True).items():
        polar = [opinion for opinion in opinions if opinion.label != "neutral"]
        praising = {opinion.text for opinion in polar if opinion.label == "positive"}
        mixed = praising & {opinion.text for opinion in polar if opinion.label == "negative"}
        chosen = [opinion for opinion in polar if opinion.text in mixed]
        texts, targets, labels, _ = map(list, zip(*chosen, strict=True))
        scores = score(labels, model.predict(texts, targets=targets))
        rows.append([kind, len(texts), measured(scores, "accuracy")])
    table(["Posts that praise and blame", "Targets", "Accuracy"], rows)


def semeval(rated: list[Opinion]) -> None:
    """Subtasks B and D have the tweets that are not neutral, and C and E have them all."""
    model = sail.load(task="target")
    texts, targets, labels, ratings = map(list, zip(*rated, strict=True))
    found = sail.evaluate(model, texts, labels, targets=targets).subtasks
    found |= sail.evaluate(model, texts, ratings, targets=targets).subtasks
    rows = []
    for name, winner in WINNERS.items():
        of = found[name]
        rows.append([name, TITLES[of.measure], ranged(of.score, of.interval, of.measure), winner])
    table(["Subtask", "Measure", "sail", "The winner"], rows)


def intensity(part: str) -> None:
    rated = corpora.tab_separated(f"wide/{part}/valence-2018")
    texts, wanted = [row["text"] for row in rated], [float(row["score"]) for row in rated]
    model, vader = sail.load(), SentimentIntensityAnalyzer()
    scores: dict[str, Floats] = {
        "`sail_score`": model.scores(texts),
        "Positive minus negative probability": model.predict_proba(texts) @ [-1, 0, 1],
        "VADER": np.array([vader.polarity_scores(text)["compound"] for text in texts]),
    }
    rows = []
    for name, given in scores.items():
        correlation = pearsonr(given, wanted)
        low, high = correlation.confidence_interval()
        rows.append([name, f"{correlation.statistic:.3f} ({low:.3f} to {high:.3f})"])
    table(["Score", "Pearson's r"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--teacher", action="store_true")
    options = parser.parse_args()
    if options.development:
        sets = target_development_sets()
        rated = sets[target_corpora.TOPICS]
    else:
        sets = {name: target_corpora.read(f"test/{name}") for name in target_corpora.TESTS}
        rated = target_corpora.read("test/semeval2017-five-point")
    three_classes(sets, systems(options.teacher))
    praise_and_blame()
    semeval(rated)
    intensity("dev" if options.development else "test")


if __name__ == "__main__":
    main()
