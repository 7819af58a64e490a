"""The plain sentences that open a report, made from its figures."""

from collections.abc import Sequence

from sail.analysis.findings import Findings, Ranking, UnusualDay
from sail.analysis.shares import GroupShares
from sail.analysis.topics.result import Topic
from sail.reports.prose import counted, in_words, long_date, percent

MAX_COMPLAINTS = 4
MAX_PRAISED = 3
MAX_TARGETS = 4  # Of more, only the worst and the best are named.
MAX_DAYS = 2  # for each class
MIN_COPY_EFFECT = 0.03
LONGEST_NAME = 60


def opening(found: Findings, has_targets: bool) -> list[str]:
    """``has_targets`` says that each post was judged towards a target of its own."""
    sentences = [_overall(found, has_targets), _copies(found)]
    if found.targets:
        sentences.append(_targets(found, found.targets))
    sentences += [_extremes(found, by, ranking) for by, ranking in found.rankings.items()]
    complaints = _topics(
        "The main complaints are about", found.complaints[:MAX_COMPLAINTS], "negative"
    )
    praise = _topics("The most praise is for", found.praise[:MAX_PRAISED], "positive")
    sentences.append(f"{complaints} {praise}".strip())
    for label in found.classes:
        days = [day for day in found.unusual_days if day.label == label]
        sentences += map(_unusual_day, days[:MAX_DAYS])
    if len(found.days.names) > 1 and not found.unusual_days:
        sentences.append("No day stands out beyond chance.")
    return [sentence for sentence in sentences if sentence]


def _overall(found: Findings, has_targets: bool) -> str:
    whole, days = found.whole, found.days.names
    when = ""
    if days:
        first, last = long_date(days[0][0]), long_date(days[-1][0])
        when = f" from {first}" + f" to {last}" * (first != last)
    others = [
        f"{percent(share)} are {_adjective(label)}"
        for c, (label, share) in enumerate(zip(found.classes, whole.posts.share[0], strict=True))
        if c != found.focus
    ]
    posts = (
        counted(whole.n_posts[0], "post") + when + ", each judged towards its target" * has_targets
    )
    return f"Of {posts}, about {_share(found, whole, 0, 'are')}. {in_words(others)}."


def _copies(found: Findings) -> str | None:
    whole, c = found.whole, found.focus
    if abs(whole.posts.share[0, c] - whole.texts.share[0, c]) < MIN_COPY_EFFECT:
        return None
    return (
        f"Copies, such as reposts, sway this. With each of the {whole.n_texts[0]:,} different "
        f"texts counted once, {percent(whole.texts.share[0, c])} are "
        f"{_adjective(found.classes[c])}."
    )


def _targets(found: Findings, targets: Ranking) -> str:
    if targets.n_ranked > MAX_TARGETS:
        return _extremes(found, "name", targets)
    if not targets.n_ranked:
        return "Too few posts name the targets to sum them up."
    groups = targets.groups
    each = [
        f"{_share(found, groups, row)} towards {group_name(groups.names[row])}"
        for row in range(targets.n_ranked)
    ]
    doubt = " The gap could be chance." if len(each) > 1 and not targets.differ else ""
    return f"The posts that name {'each' if len(each) > 1 else 'it'} are {in_words(each)}.{doubt}"


def _extremes(found: Findings, by: str, ranking: Ranking) -> str:
    if ranking.n_ranked < 2:
        return f"By {by}, there are too few posts or groups to compare."
    groups, last = ranking.groups, ranking.n_ranked - 1
    is_bad = found.classes[found.focus] == "negative"
    highest, lowest = ("does worst", "does best") if is_bad else ("is highest", "is lowest")
    doubt = "" if ranking.differ else " That gap could be chance."
    return (
        f"By {by}, {group_name(groups.names[0])} {highest}, with {_share(found, groups, 0)}, and "
        f"{group_name(groups.names[last])} {lowest}, with {_share(found, groups, last)}.{doubt}"
    )


def _topics(start: str, topics: list[Topic], label: str) -> str:
    if not topics:
        return ""
    counts = [format(topic[f"n_{label}"], ",") for topic in topics]
    counts[0] = counted(topics[0][f"n_{label}"], f"{label} post")
    each = [f"“{topic['topic']}” ({count})" for topic, count in zip(topics, counts, strict=True)]
    return f"{start} {in_words(each)}."


def _unusual_day(day: UnusualDay) -> str:
    topics = in_words([f"“{name}”" for name in day.topics])
    return (
        f"{day.day:%A} {long_date(day.day)} stands out: {percent(day.share)} of its posts are "
        f"{_adjective(day.label)}, against {percent(day.usual)} on the other days."
    ) + (f" The rise is in posts about {topics}." if topics else "")


def _share(found: Findings, groups: GroupShares, row: int, verb: str = "") -> str:
    """Say "62% negative", with the range if there is one."""
    share, low, high = (part[row, found.focus] for part in groups.posts)
    words = [percent(share), verb, _adjective(found.classes[found.focus])]
    if low < high:  # NaN fails this too
        words.append(f"(likely {percent(low)} to {percent(high)})")
    return " ".join(filter(None, words))


def _adjective(label: str) -> str:
    return label if label in ("negative", "neutral", "positive") else f"“{label}”"


def group_name(name: Sequence[str]) -> str:
    joined = ", ".join(part or "(blank)" for part in name)
    return joined[:LONGEST_NAME] + "…" * (len(joined) > LONGEST_NAME)
