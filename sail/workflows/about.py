"""``--about``: the sentiment towards each of some targets, in the posts that name it."""

import os
import re
from collections.abc import Iterable, Mapping

import numpy as np
import pyarrow as pa

from sail._core.arrays import Bools
from sail._core.errors import SailError
from sail._core.paths import FilePath
from sail.model import Model, load
from sail.text.targets import Target, named

About = str | Target | Iterable[str | Target] | Mapping[str, str | Iterable[str]]

# Names that differ only in these are found in the same places.
_IGNORED = re.compile(r"^[@#$]|[\s_.'’-]")


def about_targets(about: About | None) -> tuple[Target, ...]:
    """Read targets such as ``"United=@united,UAL"``, and check that no two share a name."""
    if isinstance(about, Mapping):
        about = [Target(name, aliases or ()) for name, aliases in about.items()]
    if about is None:
        return ()
    given = [about] if isinstance(about, str | Target) else about
    targets = tuple(each if isinstance(each, Target) else _one_target(each) for each in given)
    owners: dict[str, Target] = {}
    for target in targets:
        for name in (target.name, *target.aliases):
            if not (spelling := _IGNORED.sub("", name.strip().casefold())):
                raise SailError("`about` has an empty name: give NAME, or NAME=ALIAS,ALIAS.")
            if (owner := owners.setdefault(spelling, target)) is not target:
                raise SailError(
                    f"`about` gives {name!r} to two targets, {owner.name} and {target.name}: "
                    "keep it for one."
                )
    names = {target.name for target in targets}
    if clash := next((name for name in names if f"{name}_score" in names), None):
        raise SailError(f"The targets {clash} and {clash}_score would share a column: rename one.")
    return targets


def parsed_target(written: str) -> Target:
    """Read ``NAME`` or ``NAME=ALIAS,ALIAS``."""
    name, _, aliases = written.partition("=")
    return Target(name.strip(), filter(None, map(str.strip, aliases.split(","))))


def _one_target(written: object) -> Target:
    if not isinstance(written, str):
        raise SailError(f"`about` takes names, and {written!r} is not one.")
    if "," in written and "=" not in written:
        raise SailError(
            f"{written!r} looks like several names: give each target apart, and its aliases after "
            f"an equals sign. If it is one name, write {written + '='!r}."
        )
    return parsed_target(written)


def loaded_model(model: Model | FilePath | None, has_targets: bool) -> Model:
    """Return the model that is given or named. The default is the bundled one for the task."""
    if model is None or isinstance(model, str | os.PathLike):
        return load(model, "target" if has_targets else "polarity")
    return model


def check_task(model: Model, has_targets: bool) -> None:
    """A target model needs targets, and no other model takes them."""
    if has_targets and model.task != "target":
        raise SailError(
            f"Targets need a target model, and this one's task is {model.task}: use the bundled "
            "model, or train one with `target_column`."
        )
    if model.task == "target" and not has_targets:
        raise SailError("A target model needs targets: give `about` or `target_column`.")


def about_columns(
    model: Model, targets: tuple[Target, ...], texts: pa.Array, judged: Bools
) -> dict[str, pa.Array]:
    """Return each target's label and score, which are null where a text does not name it."""
    if len(targets) > 1:  # One search rules out the posts that name none of them.
        names = [name for target in targets for name in (target.name, *target.aliases)]
        judged = judged & named(texts, Target(names[0], names[1:]))
    rows = np.flatnonzero(judged)
    candidates = texts.take(rows)
    columns = {}
    for target in targets:
        is_named = named(candidates, target)
        answers = model.columns(candidates.filter(is_named), targets=target)
        places = np.full(len(texts), -1)
        places[rows[is_named]] = np.arange(is_named.sum())
        spread = pa.array(places, mask=places < 0)
        labels = pa.array(answers["sail_label"].astype(str), pa.string())
        columns[f"sail_about_{target.name}"] = labels.take(spread)
        if "sail_score" in answers:
            columns[f"sail_about_{target.name}_score"] = pa.array(answers["sail_score"]).take(
                spread
            )
    return columns
