"""What a model is made of: its card, its features (as the paper's Table 2) and its trees."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from rich.console import Group, RenderableType

from sail.model import Model
from sail.model.explanation.terminal import harmless, table
from sail.nbtree.nodes import Leaf, Node

TITLES = {
    "family": "Family",
    "lexicon": "Lexicon",
    "selector": "Tag",
    "statistic": "Statistic",
    "span": "Span",
    "ngram": "N-gram",
}


def inspection(model: Model) -> dict[str, Any]:
    """Describe a model: its card, its selected features and its trees.

    Returns
    -------
    dict
        What ``sail inspect --json`` prints.

    Examples
    --------
    >>> import sail
    >>> sail.inspection(sail.load())["task"]
    'polarity'
    """
    fields = ("name", *TITLES, "normalised")
    features = [{field: getattr(each, field) for field in fields} for each in model.features]
    names = [each.name for each in model.features]
    return {
        "task": model.task,
        "classes": model.classes_.tolist(),
        "priors": list(map(float, model.priors)),
        "card": model.card,
        "counts": {
            field: dict(Counter(each[field] for each in features if each[field]).most_common())
            for field in TITLES
        },
        "features": features,
        "trees": [_tree(root, names) for root in model.forest.trees()],
    }


def inspection_tables(found: dict[str, Any], features: bool) -> Iterator[RenderableType]:
    priors = ", ".join(
        f"{name} {prior:.2f}" for name, prior in zip(found["classes"], found["priors"], strict=True)
    )
    facts = {"task": found["task"], "priors": priors} | found["card"]
    rows = [(key.replace("_", " "), line) for key, value in facts.items() for line in _lines(value)]
    yield table(["Model card", ""], _once(rows), names=2)
    counted = [(TITLES[by], *row) for by, of in found["counts"].items() for row in of.items()]
    yield table(["Features by", "", f"Of {len(found['features'])}"], _once(counted), names=2)
    if features:
        yield table(["Feature"], [[each["name"]] for each in found["features"]])
    for number, tree in enumerate(found["trees"], 1):
        title = harmless(f"Tree {number} of {len(found['trees'])}", "bold")
        yield Group(title, *map(harmless, _branches(tree, "")))


def _tree(node: Node, names: list[str]) -> dict[str, Any]:
    if isinstance(node, Leaf):
        return {"rows": node.rows, "features": [names[each.feature] for each in node.tables]}
    sides = zip(node.tests(), (node.below, node.above), strict=True)
    name = names[node.feature]
    return {"branches": [{"test": t.describe(name), **_tree(child, names)} for t, child in sides]}


def _branches(tree: dict[str, Any], indent: str) -> Iterator[str]:
    if "branches" not in tree:
        yield f"{indent}Naive Bayes on {len(tree['features'])} features, {tree['rows']:,.0f} rows"
    for branch in tree.get("branches", ()):
        yield f"{indent}{branch['test']}"
        yield from _branches(branch, indent + "│  ")


def _lines(value: Any) -> list[str]:
    """Format an entry of the card, on one line if it is short."""
    if isinstance(value, dict):
        items = [f"{key}: {'; '.join(_lines(item))}" for key, item in value.items()]
    elif isinstance(value, list):
        items = ["; ".join(_lines(item)) for item in value]
    else:
        items = [f"{value:.3g}" if isinstance(value, float) else str(value)]
    return [", ".join(items) or "none"] if sum(map(len, items)) < 60 else items


def _once(rows: list[Any]) -> Iterator[list[Any]]:
    """Blank a first cell that repeats the one above."""
    for number, (first, *rest) in enumerate(rows):
        yield ["" if number and first == rows[number - 1][0] else first, *rest]
