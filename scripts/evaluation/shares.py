"""How close class shares come to people's, without labels and with a labelled sheet.

python -m scripts.evaluation.shares
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa

import sail
from sail._core.arrays import Floats, Ints, Keys
from sail.analysis.groups import Groups, group_sums
from sail.analysis.inference import wilson
from sail.analysis.sampling import Sampler, weights_for_shares
from sail.analysis.sheets import Sheet
from sail.analysis.summary import Summary
from sail.analysis.tally import text_keys
from scripts import corpora
from scripts.tables import table

N_LABELS = 200
DRAWS = 500
GROUP_DRAWS = 200
RARE = 0.02
COPIES = 500
WIDE_TESTS = ("financial", "goemotions", "sst", "valence-2018")


class Posts(NamedTuple):
    keys: Keys
    probabilities: Floats
    labels: Ints

    @classmethod
    def of(cls, model: sail.Model, labelled: corpora.Labelled) -> Self:
        labels = np.searchsorted(model.classes_, labelled.labels)
        return cls(text_keys(labelled.texts), model.predict_proba(labelled.texts), labels)

    def take(self, rows: Ints) -> "Posts":
        return Posts(self.keys[rows], self.probabilities[rows], self.labels[rows])


def prior_adjusted(probabilities: Floats, priors: Floats) -> Floats:
    """Find the priors under which the probabilities are likeliest (Saerens et al. 2002)."""
    shares = priors
    for _ in range(200):
        joint = probabilities * shares / priors
        shares = (joint / joint.sum(1, keepdims=True)).mean(0)
    return shares


def unlabelled_row(name: str, sets: Sequence[Posts], priors: Floats) -> list[str]:
    """Give each estimator's mean error in points, and the margin that holds nine times in ten."""
    errors = []
    for _, probabilities, labels in sets:
        truth, counted = (np.eye(3)[each].mean(0) for each in (labels, probabilities.argmax(1)))
        estimate = sail.class_shares(probabilities).share
        errors.append(100 * abs([estimate, counted, prior_adjusted(probabilities, priors)] - truth))
    figures = [*np.mean(errors, axis=(0, 2)), np.quantile(np.array(errors)[:, 0], 0.9)]
    return [name, *(f"{figure:.1f}" for figure in figures)]


def labelled_row(
    name: str,
    posts: Posts,
    by: Mapping[str, pa.Array] = {},
    stratified: bool = False,
    n: int = N_LABELS,
) -> list[object]:
    """Label many sheets as people labelled the posts, and compare with as many random labels."""
    summary, rng = Summary(corpora.CLASSES, list(by)), np.random.default_rng(0)
    summary.add(posts.keys, posts.probabilities, by)
    groups = Groups()
    numbers = groups.number(list(by.values()), len(posts.keys))
    names, places = groups.merged(lambda name: name)
    group, one_hot = places[numbers], np.eye(3)[posts.labels]
    sizes = np.bincount(group)[:, None]
    truth = group_sums(one_hot, group, len(names)) / sizes

    covered, widths, widths_alone, errors, worth = [], [], [], [], []
    for seed in range(GROUP_DRAWS if by else DRAWS):
        summary.correct(labelled_sheet(posts, n, seed, list(by.values()) if stratified else []))
        found = summary.shares(*by)
        share, low, high = found.posts
        covered.append(np.where(np.isnan(low), np.nan, (low <= truth) & (truth <= high)))
        widths.append(high - low)
        errors.append(abs(share - truth))
        worth.append(found.worth.sum())
        rows = rng.choice(len(group), n, replace=False)
        widths_alone.append(width_alone(group_sums(one_hot[rows], group[rows], len(names)), sizes))
    coverage = np.nanmean(covered, axis=0)
    return [
        name,
        len(posts.keys),
        f"{coverage.mean():.1%}",
        f"{coverage.mean(0).min():.1%}",
        f"{100 * np.mean(errors):.1f}",
        f"{50 * np.nanmean(widths):.1f}",
        f"{np.nanmean(widths) / np.nanmean(widths_alone):.2f}",
        "" if by else float(np.mean(worth)),
    ]


def labelled_sheet(posts: Posts, n: int, seed: int, strata: list[pa.Array]) -> Sheet:
    sampler, weights = Sampler(n, seed), weights_for_shares(posts.probabilities)
    sampler.add(pa.table({"label": posts.labels}), posts.keys, weights, strata)
    rows, drawn, one_in = sampler.draw()
    keys = np.array(drawn, np.uint64)
    order = np.argsort(keys)
    labels = rows["label"].to_numpy()
    return Sheet("", keys[order], labels[order], one_in[order], sampler.n_posts, 0)


def width_alone(counts: Floats, sizes: Ints) -> Floats:
    """Return the width of Wilson's interval, with the correction for a finite population."""
    n = counts.sum(1, keepdims=True)
    n = np.where(n, n, np.nan)
    low, high = wilson(counts / n, n / np.maximum(1 - n / sizes, 1e-9))
    return high - low


def towards_topics() -> Posts:
    rows = corpora.tab_separated("target/test/semeval2017-five-point")
    texts, targets = ([row[name] for row in rows] for name in ("text", "target"))
    probabilities = sail.load(task="target").predict_proba(texts, targets=targets)
    labels = 1 + np.sign([int(row["label"]) for row in rows])
    return Posts(text_keys(texts, targets), probabilities, labels)


def with_rare_class(posts: Posts) -> Posts:
    is_positive = posts.labels == 2
    n_kept = round(RARE / (1 - RARE) * np.sum(~is_positive))
    kept = np.random.default_rng(0).choice(np.flatnonzero(is_positive), n_kept, replace=False)
    return posts.take(np.concatenate([np.flatnonzero(~is_positive), kept]))


def with_copies(posts: Posts) -> Posts:
    """Repeat one post that the model gets wrong."""
    wrong = np.argmax(posts.probabilities.argmax(1) != posts.labels)
    return posts.take(np.append(np.arange(len(posts.keys)), np.full(COPIES, wrong)))


def with_many_copies(posts: Posts) -> Posts:
    """Repeat every post by Zipf's law, as retweets do."""
    copies = np.random.default_rng(0).zipf(2.1, len(posts.keys)).clip(max=COPIES)
    return posts.take(np.repeat(np.arange(len(copies)), copies))


def main() -> None:
    model = sail.load()
    development = [Posts.of(model, corpora.wide("dev", name)) for name in corpora.WIDE_DEVELOPMENT]
    labelled = {"Airlines": corpora.airline(), "Extraction": corpora.extraction("test")}
    for name in ("Twitter2013", "Twitter2014", "Twitter2017", "SMS2013"):
        labelled[name] = corpora.semeval(f"test/{name}.*")
    labelled |= {name: corpora.wide("test", name) for name in WIDE_TESTS}
    tests = {name: Posts.of(model, each) for name, each in labelled.items()}
    table(
        ["Sets", "Mean probability", "Counting labels", "Prior adjustment", "Margin for 9 in 10"],
        [
            unlabelled_row("Six development sets", development, model.priors),
            unlabelled_row("The ten test sets below", list(tests.values()), model.priors),
            unlabelled_row("Airlines", [tests["Airlines"]], model.priors),
        ],
    )

    records = sail.read_labelled(corpora.DATA / "polarity/other/airline.csv.xz")
    airline = {"airline": pa.array(records.column("airline"))}
    day = {"day": pa.array([date[:10] for date in records.column("tweet_created")])}
    airlines, twitter = tests["Airlines"], tests["Twitter2013"]
    cases: list[tuple[Any, ...]] = [
        *tests.items(),
        ("SemEval-2017, towards topics", towards_topics()),
        (f"Twitter2013, {RARE:.0%} positive", with_rare_class(twitter)),
        (f"Twitter2013, {COPIES} copies of an error", with_copies(twitter)),
        ("Twitter2013, copied by Zipf's law", with_many_copies(twitter)),
        ("Airlines, 50 labels", airlines, {}, False, 50),
        ("Airlines, by airline", airlines, airline),
        ("The same, drawn `--by airline`", airlines, airline, True),
        ("Airlines, by day", airlines, day),
        ("Airlines, by airline and day", airlines, airline | day),
    ]
    table(
        ["Test set", "Posts", "Covered", "Worst class", "Error", "Margin", "Width", "Worth"],
        (labelled_row(*case) for case in cases),
    )


if __name__ == "__main__":
    main()
