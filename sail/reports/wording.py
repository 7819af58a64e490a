"""The plain sentences that open a report, made from its figures."""

from collections.abc import Sequence
from datetime import datetime

from sail.analysis.findings import Findings, Ranking, UnusualDay
from sail.analysis.shares import GroupShares

MAX_COMPLAINTS = 4
MAX_DAYS = 2  # for each class
MIN_COPY_EFFECT = 0.03
LONGEST_NAME = 60


def opening(found: Findings) -> list[str]:
    sentences = [_overall(found), _copies(found)]
    if found.targets:
        sentences.append(_targets(found, found.targets))
    sentences += [_extremes(found, by, ranking) for by, ranking in found.rankings.items()]
    sentences.append(_complaints(found))
    for label in found.classes:
        days = [day for day in found.unusual_days if day.label == label]
        sentences += map(_unusual_day, days[:MAX_DAYS])
    if len(found.days.names) > 1 and not found.unusual_days:
        sentences.append("No day stands out beyond chance.")
    return [sentence for sentence in sentences if sentence]


def _overall(found: Findings) -> str:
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
    return (
        f"Of {counted(whole.n_posts[0], 'post')}{when}, about {_share(found, whole, 0, 'are')}. "
        f"{in_words(others)}."
    )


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
    groups = targets.groups
    each = [
        f"{_share(found, groups, row)} towards {group_name(name)} in {counted(n, 'post')}"
        for row, (name, n) in enumerate(zip(groups.names, groups.n_posts, strict=True))
    ]
    return f"Among the posts that name each, sail finds {in_words(each)}."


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


def _complaints(found: Findings) -> str | None:
    topics = found.complaints[:MAX_COMPLAINTS]
    if not topics:
        return None
    each = [f"“{topic['topic']}” ({topic['n_negative']:,})" for topic in topics]
    each[0] = f"“{topics[0]['topic']}” ({counted(topics[0]['n_negative'], 'negative post')})"
    return f"The main complaints are about {in_words(each)}."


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


def percent(share: float) -> str:
    return f"{share:.0%}"


def counted(n: float, noun: str) -> str:
    return f"{n:,.0f} {noun}" + "s" * (int(n) != 1)


def long_date(date: datetime) -> str:
    return f"{date.day} {date:%B %Y}"


def in_words(items: Sequence[str]) -> str:
    """Join items as in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
