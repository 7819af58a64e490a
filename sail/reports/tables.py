"""Evaluations as tables for a terminal. Fractions are shown out of 100, as SemEval's are."""

from collections.abc import Iterator

from rich.console import RenderableType

from sail.evaluation.evaluation import Comparison, Evaluation
from sail.evaluation.measures import ERRORS, TITLES
from sail.evaluation.scores import Difference, Scores
from sail.evaluation.subtasks import Subtask
from sail.model.explanation.terminal import harmless, table


def points(value: float | None, measure: str = "", sign: str = "") -> str:
    if value is None:
        return "-"
    return f"{value:{sign}z.3f}" if measure in ERRORS else f"{100 * value:{sign}z.1f}"


def ranged(value: float, interval: tuple[float, float] | None, measure: str, sign: str = "") -> str:
    if interval is None:
        return points(value, measure, sign)
    return "{} ({} to {})".format(*(points(each, measure, sign) for each in (value, *interval)))


def measured(scores: Scores, name: str) -> str:
    if name not in scores.measures:
        return "-"
    return ranged(scores.measures[name], scores.intervals[name], name)


def gap(of: Difference, measure: str) -> str:
    return ranged(of.difference, (of.low, of.high), measure, "+")


def subtask_row(name: str, of: Subtask) -> tuple[str, str, str]:
    score = ranged(of.score, of.interval, of.measure)
    return f"{name}: {TITLES[of.measure]}", f"{of.n:,} {of.unit}", score


def p_value(of: Difference) -> str:
    return "<0.001" if of.p < 0.001 else f"{of.p:.3f}"


def evaluation_tables(name: str, evaluation: Evaluation) -> Iterator[RenderableType]:
    scores, calibration = evaluation.scores, evaluation.calibration
    yield harmless(f"{name}: {scores.n:,} texts", "bold")
    yield table(
        ["Measure", "Score (95% interval)"],
        [(TITLES[measure], measured(scores, measure)) for measure in scores.measures],
    )
    if evaluation.subtasks:
        yield table(
            ["SemEval-2017 subtask", "Over", "Score (95% interval)"],
            [subtask_row(*each) for each in evaluation.subtasks.items()],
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
        both = (points(each.measures[name], name) for each in (scores, other.scores))
        rows.append((TITLES[name], *both, gap(lead, name), p_value(lead)))
    return table([f"Against {other.name}", "Model", "Other", "Lead (95% interval)", "p"], rows)


def ablation_tables(
    name: str, scores: Scores, without: dict[str, dict[str, Difference]]
) -> Iterator[RenderableType]:
    yield harmless(f"{name}: {scores.n:,} texts", "bold")
    shown = ("f1_yes", "macro_recall", "f1_pn", "macro_mae")
    for measure in [each for each in shown if each in scores.measures]:
        whole = scores.measures[measure]
        changes = [(of[measure], part) for part, of in without.items()]
        rows = [
            (part, points(whole + of.difference, measure), gap(of, measure), p_value(of))
            for of, part in sorted(changes, reverse=measure in ERRORS)
        ]
        yield table(
            ["Without", TITLES[measure], "Change (95% interval)", "p"],
            [("nothing", points(whole, measure), "", ""), *rows],
        )
