"""Topics as tables for a terminal."""

import html
from collections import Counter
from collections.abc import Iterator

from rich.console import RenderableType

from sail.analysis.topics.result import Topic, Topics
from sail.model.explanation.terminal import harmless, table

N_EXAMPLES = 5  # topics whose first example is shown
N_IN_GROUP = 5  # topics that are named for each group
MAX_GROUPS = 60
MAX_EXAMPLE = 280  # characters


def topic_tables(topics: Topics) -> Iterator[RenderableType]:
    if not topics:
        yield harmless("No topic stands out in these posts.")
        return
    classes = [key.removeprefix("share_") for key in topics[0] if key.startswith("share_")]
    header = ["Topic", "Often said", "Trend", "Peak", "Posts", *map(str.capitalize, classes)]
    rows = [
        [topic["topic"], "".join(topic["phrases"][:1]), topic["trend"] or "", topic["peak"] or ""]
        + [f"{topic['n']:,}"]
        + [f"{topic[f'share_{label}']:.0%}" for label in classes]
        for topic in topics
    ]
    shown = [column for column in range(len(header)) if any(row[column] for row in rows)]
    yield table(
        [header[column] for column in shown],
        [[row[column] for column in shown] for row in rows],
        names=shown.index(header.index("Posts")),
    )
    examples = [(topic["topic"], _example(topic)) for topic in topics[:N_EXAMPLES]]
    yield table(["Topic", "Example"], examples, names=2)
    for by in topics.sizes:
        yield from _groups(topics, by)


def _example(topic: Topic) -> str:
    text = html.unescape(topic["examples"][0])
    return text if len(text) <= MAX_EXAMPLE else f"{text[:MAX_EXAMPLE]}…"


def _groups(topics: Topics, by: str) -> Iterator[RenderableType]:
    """A row for each of the largest groups, which names its leading topics."""
    sizes = topics.sizes[by]
    key, title = ("n_negative", "Negative posts") if "n_negative" in topics[0] else ("n", "Posts")
    rows = []
    for group, size in sorted(sizes.most_common(MAX_GROUPS)):
        counts = Counter({t["topic"]: t["by"][by].get(group, {}).get(key, 0) for t in topics})
        leading = (f"{name} {n:,}" for name, n in counts.most_common(N_IN_GROUP) if n)
        rows.append([group or "(none)", ", ".join(leading), f"{size:,}"])
    yield table([by, f"{title} by topic", "All posts"], rows, names=2)
    if len(sizes) > MAX_GROUPS:
        yield harmless(f"These are the largest of {len(sizes):,} groups. --json has them all.")
