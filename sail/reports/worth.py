"""What a sheet's labels achieved, and how many more a margin of error needs."""

import numpy as np

from sail.analysis.shares import GroupShares
from sail.analysis.summary import ABOUT, Summary
from sail.reports.prose import counted, in_words

ROUND_MARGINS = (10, 5, 3, 2, 1)  # points


def corrected_shares(summary: Summary) -> str:
    """Give the shares of all posts, or those towards each named target, with their intervals."""
    found, sentences = _headline(summary), []
    for name, *parts in zip(found.names, *(100 * part for part in found.posts), strict=True):
        figures = [
            f"{label} {share:.1f}%" + ("" if np.isnan(low) else f" ({low:.1f} to {high:.1f})")
            for label, share, low, high in zip(summary.classes, *parts, strict=True)
        ]
        subject = f"Towards {name[0]}" if name else "Corrected shares"
        sentences.append(f"{subject}: {', '.join(figures)}.")
    return " ".join(sentences)


def worth(summary: Summary, margin: float | None) -> str:
    """``margin`` is in points. The default is the next round one below the margin reached."""
    found, n_blank = _headline(summary), summary.sheet.n_blank if summary.sheet else 0
    n_labels, reached = found.n_labels.sum(), 100 * np.nanmax(found.margins)
    blank = [f"Blank rows left out: {n_blank:,}."] if n_blank else []
    if n_labels == found.n_texts.sum():
        return " ".join(["Every text has a label, so the shares are exact.", *blank])
    sentences = [
        f"With the model's help, your {counted(n_labels, 'label')} "
        f"{'is' if n_labels == 1 else 'are'} worth {found.worth.sum():,.0f}.",
        f"The margin of error is {'up to ' * (len(found.names) > 1)}{reached:.1f} points.",
        *blank,
    ]
    if wanted := margin or next((each for each in ROUND_MARGINS if each < 0.9 * reached), None):
        sentences.append(
            f"A margin of {wanted:g} point{'s' * (wanted != 1)} needs {_more(found, wanted)}."
        )
    if margin and (by := [name for name in summary.by if name != ABOUT]):
        needs = _more(summary.shares(*summary.by), margin)
        sentences.append(f"For each {in_words(by)}, it needs {needs}.")
    return " ".join(sentences)


def _headline(summary: Summary) -> GroupShares:
    return summary.shares(ABOUT) if ABOUT in summary.by else summary.shares()


def _more(found: GroupShares, margin: float) -> str:
    n_more = found.labels_needed(margin / 100)
    if not found.n_labels.all():  # Nothing tells how many a group without labels needs.
        return f"at least {counted(max(n_more, 1), 'more label')}"
    return f"about {counted(n_more, 'more label')}" if n_more else "no more labels"
