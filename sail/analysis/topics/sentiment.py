"""The sentiment of a post towards each of its topics."""

from functools import cache

import numpy as np
import pyarrow as pa

from sail._core.arrays import Floats
from sail.analysis.topics.catalogue import Found
from sail.model import Model, load
from sail.text.targets import Target


def target_model(model: Model) -> Model | None:
    """The model that tells the sentiment towards a topic, for posts that ``model`` classified.

    The bundled one knows nothing of a user's own classes, words or priors, so it goes only with
    the bundled polarity model.
    """
    if model.task == "target":
        return model
    digest, bundled = _bundled()
    return bundled if model.digest == digest else None


@cache
def _bundled() -> tuple[str, Model]:
    return load().digest, load(task="target")


def towards_topics(
    model: Model | None, texts: pa.Array, of_posts: Floats, found: Found, targets: list[Target]
) -> Floats:
    """Return the probabilities of the classes for each row of ``found``.

    A target model tells "love the screen" from "but the battery is awful". Alone, it takes many
    an implied complaint for neutral. So it is averaged with the post's own probabilities, and
    weighs as many times as much as the post has topics.
    """
    of_post = of_posts[found.texts]
    if model is None:
        return of_post
    names = np.array(targets, object)[found.topics]
    of_target = model.predict_proba(texts.take(found.texts), targets=names)
    weights = np.bincount(found.texts)[found.texts, None]
    return (of_post + weights * of_target) / (1 + weights)
