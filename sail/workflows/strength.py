"""``sail strength`` over files."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow.compute as pc

from sail.batch.job import SKIPPED, Job
from sail.io.arrow import mask
from sail.io.rows import Posts, ReadOptions
from sail.strength.model import StrengthModel


def strength_job(
    model: StrengthModel, scales: Sequence[str], trace: bool, options: ReadOptions, exact: bool
) -> Job:
    settings = (model, scales, trace)
    return Job(partial(_columns, *settings), settings, options, exact)


def _columns(
    model: StrengthModel, scales: Sequence[str], trace: bool, posts: Posts
) -> dict[str, Any]:
    """Word lists may be in any language, so only empty texts are skipped."""
    is_empty = mask(pc.or_(pc.equal(posts.texts, ""), pc.utf8_is_space(posts.texts)))
    reasons = np.full(len(is_empty), None, object)
    reasons[is_empty] = "no text"
    return {**model.columns(posts.texts, scales=scales, trace=trace), SKIPPED: reasons}
