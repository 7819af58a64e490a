"""Evaluations as tables for a terminal. Measures are shown out of 100, as SemEval's are."""

from collections.abc import Iterator

from rich.console import RenderableType

from sail.evaluation.evaluation import Comparison, Evaluation
from sail.evaluation.measures import TITLES
from sail.evaluation.scores import Difference, Scores
from sail.model.explanation.terminal import harmless, table


def points(fraction: float | None) -> str:
    return "-" if fraction is None else f"{100 * fraction:.1f}"


def measured(scores: Scores, name: str) -> str:
    if name not in scores.measures:
        return "-"
    low, high = map(points, scores.intervals[name])
    return f"{points(scores.measures[name])} ({low} to {high})"


def gap(of: Difference) -> str:
    return f"{100 * of.difference:+z.1f} ({100 * of.low:+z.1f} to {100 * of.high:+z.1f})"


def p_value(of: Difference) -> str:
    return "<0.001" if of.p < 0.001 else f"{of.p:.3f}"


def evaluation_tables(name: str, evaluation: Evaluation) -> Iterator[RenderableType]:
    scores, calibration = evaluation.scores, evaluation.calibration
    yield harmless(f"{name}: {scores.n:,} texts", "bold")
    yield table(
        ["Measure", "Score (95% interval)"],
        [(TITLES[measure], measured(scores, measure)) for measure in scores.measures],
    )
    yield table(
        ["Class", "Texts", "Precision", "Recall", "F1"],
        [
            (label, of["n"], points(of["precision"]), points(of["recall"]), points(of["f1"]))
            for label, of in scores.per_class.items()
        ],
    )
    yield table(
        ["True \\ predicted", *scores.classes],
        [(label, *row) for label, row in zip(scores.classes, scores.confusion, strict=True)],
    )
    yield harmless(
        f"Calibration error {calibration.ece:.3f}, Brier score {calibration.brier:.3f}, "
        f"log loss {calibration.log_loss:.3f}"
    )
    if evaluation.slices:
        shown = (scores.headline, "accuracy")
        yield table(
            ["Slice", "Texts", *map(TITLES.get, shown)],
            [
                (title, within.n, *(measured(within, measure) for measure in shown))
                for title, within in evaluation.slices.items()
            ],
        )
    for other in evaluation.comparisons:
        yield _comparison(scores, other)


def _comparison(scores: Scores, other: Comparison) -> RenderableType:
    rows = []
    for name, lead in other.differences.items():
        both = (points(each.measures[name]) for each in (scores, other.scores))
        rows.append((TITLES[name], *both, gap(lead), p_value(lead)))
    return table([f"Against {other.name}", "Model", "Other", "Lead (95% interval)", "p"], rows)


def ablation_tables(
    name: str, scores: Scores, without: dict[str, dict[str, Difference]]
) -> Iterator[RenderableType]:
    yield harmless(f"{name}: {scores.n:,} texts", "bold")
    for measure in [
        each for each in ("f1_yes", "macro_recall", "f1_pn") if each in scores.measures
    ]:
        whole = scores.measures[measure]
        changes = sorted((of[measure], part) for part, of in without.items())
        rows = [(part, points(whole + of.difference), gap(of), p_value(of)) for of, part in changes]
        yield table(
            ["Without", TITLES[measure], "Change (95% interval)", "p"],
            [("nothing", points(whole), "", ""), *rows],
        )
