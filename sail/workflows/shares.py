"""The shares table for texts in memory."""

from typing import Any

from sail.analysis.sheets import SheetLike, read_sheet
from sail.analysis.summary import Summary
from sail.model import Model, load
from sail.text.batch import Texts
from sail.workflows.judged import By, judged_texts


def shares(
    texts: Texts,
    labels: SheetLike | None = None,
    *,
    by: By | None = None,
    targets: Texts | None = None,
    model: Model | None = None,
) -> dict[str, list[Any]]:
    """Estimate the share of each class, as ``sail classify --shares`` does.

    Parameters
    ----------
    texts : list or column of str
        Empty ones, and those that are not English, take no part.
    labels : path, dict or data frame, optional
        A sheet from `sample` with your labels. They correct the shares, and give intervals.
    by : dict of columns, optional
        Each text's groups, as in ``{"shop": shops, "day": days}``.
    targets : str or column of str, optional
        One name, or one for each text. The shares are then of the sentiment towards them.
    model : Model, optional
        The default is the bundled model, or with targets the bundled target model.

    Returns
    -------
    dict
        The columns of the shares table, with a row for each group. Pass them to
        ``pandas.DataFrame``.

    Examples
    --------
    >>> import sail
    >>> texts = ["what a great match", "so fed up with this printer"]
    >>> sheet = sail.sample(texts) | {"label": ["neutral", "neutral"]}
    >>> shares(texts, sheet)["share_neutral"]
    [1.0]
    """
    model = model or load(task="polarity" if targets is None else "target")
    classes = model.classes_.tolist()
    sheet = None if labels is None else read_sheet(labels, classes, model.task)
    judged, groups = judged_texts(model, texts, targets, by or {})
    summary = Summary(classes, list(groups))
    summary.add(judged.keys, judged.probabilities, groups)
    if sheet:
        summary.correct(sheet)
    return summary.table()
