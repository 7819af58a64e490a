from datetime import datetime
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest
from scipy.special import softmax

from sail._core.errors import SailError
from sail.analysis.shares import class_shares
from sail.analysis.summary import SAMPLE, Summary
from sail.analysis.tally import MAX_GROUPS

EQUAL = np.full(3, 1 / 3)
UNEVEN = [0.08, 0.72, 0.2]
# A stand-in whose explanation of a text is the text.
MODEL = SimpleNamespace(classes_=np.array(list("abc")), priors=EQUAL, explain_many=lambda t, _: t)


def drawn(shares, n, seed=0, priors=EQUAL):
    """Exact probabilities under ``priors`` for overlapping Gaussian classes in these shares."""
    rng = np.random.default_rng(seed)
    points = 1.3 * rng.multinomial(1, shares, n) + rng.normal(size=(n, len(shares)))
    return softmax(1.3 * points + np.log(priors), axis=1)


@pytest.mark.parametrize("priors", [EQUAL, [0.6, 0.1, 0.3]])
def test_prior_adjustment_finds_shares_that_counting_misses(priors):
    probabilities = drawn(UNEVEN, 20_000, priors=priors)
    assert class_shares(probabilities, priors, 1).share == pytest.approx(UNEVEN, abs=0.015)
    assert class_shares(probabilities, priors).share[0] < np.mean(probabilities.argmax(1) == 0)
    assert np.mean(probabilities.argmax(1) == 0) > 0.16


def coverage(shares, target, *sharpness):
    found = [class_shares(drawn(shares, 400, seed), EQUAL, *sharpness) for seed in range(150)]
    return np.mean([(each.low < target) & (each.high > target) for each in found])


@pytest.mark.parametrize("shares", [EQUAL, UNEVEN])
def test_the_default_interval_covers_the_sampling_error(shares):
    """Its target is what endless texts would give, since it does not allow for any bias."""
    endless = class_shares(drawn(shares, 100_000, seed=999), EQUAL).share
    assert 0.92 < coverage(shares, endless) < 0.98


def test_the_default_interval_covers_the_truth_only_for_even_shares():
    """Sharpening moves the estimate towards counting, which is biased for uneven shares."""
    assert 0.92 < coverage(EQUAL, EQUAL) < 0.98
    assert coverage(UNEVEN, UNEVEN) < 0.5


def test_without_sharpening_the_interval_covers_the_truth():
    assert 0.92 < coverage(UNEVEN, UNEVEN, 1) < 0.98


def test_certain_labels_give_the_binomial_interval():
    found = class_shares(np.repeat(np.eye(2), [2000, 8000], axis=0), [0.5, 0.5])
    assert (found.low[0], found.high[0]) == pytest.approx((0.1922, 0.2078), abs=3e-4)


def test_texts_that_say_nothing_leave_the_shares_open():
    found = class_shares(np.tile(EQUAL, (500, 1)), EQUAL)
    assert (found.low < 0.1).all()
    assert (found.high > 0.8).all()


def summed(probabilities, size, **columns):
    summary = Summary(MODEL)
    for start in range(0, len(probabilities), size):
        rows = slice(start, start + size)
        texts = pa.array(map(str, range(len(probabilities))[rows]))
        summary.add(texts, probabilities[rows], **{k: v[rows] for k, v in columns.items()})
    return summary


def test_a_stream_gives_each_group_the_shares_of_its_own_texts():
    parts = {"2": drawn(UNEVEN, 3000), "10": drawn(UNEVEN[::-1], 500), None: drawn(EQUAL, 7)}
    groups = pa.array([name for name, part in parts.items() for _ in part])
    table = summed(np.concatenate(list(parts.values())), 300, groups=groups).shares("shop")
    assert (table["shop"], table["n"]) == (["2", "10", ""], [3000, 500, 7])
    for row, part in enumerate(parts.values()):
        for name, exact in class_shares(part, EQUAL)._asdict().items():
            assert [table[f"{name}_{c}"][row] for c in "abc"] == pytest.approx(exact, abs=0.003)
        assert table["counted_a"][row] == pytest.approx(np.mean(part.argmax(1) == 0), abs=1e-4)


def test_the_sample_is_bounded_even_and_the_same_for_any_batch_size():
    probabilities = drawn(UNEVEN, 10_000)
    small, large = (summed(probabilities, size) for size in (700, 10_000))
    assert small.explanations() == large.explanations()
    assert small.shares() == large.shares()
    rows = np.array(small.explanations(), int)
    assert len(set(rows)) == SAMPLE
    assert rows.mean() == pytest.approx(5000, abs=200)


@pytest.mark.parametrize(
    ("hours", "period", "first"),
    [
        (10, "hour", datetime(2025, 3, 5, 6)),
        (24 * 30, "day", datetime(2025, 3, 5)),
        (24 * 300, "week", datetime(2025, 3, 3)),
        (24 * 2000, "month", datetime(2025, 3, 1)),
        (24 * 9000, "year", datetime(2025, 1, 1)),
    ],
)
def test_the_period_suits_the_span_of_the_dates(hours, period, first):
    dates = np.datetime64("2025-03-05T06") + np.linspace(0, hours, 3000).astype(int)
    dates[5] = "NaT"
    found, groups = summed(drawn(UNEVEN, 3000), 500, dates=dates).times()
    assert (found, groups.names[0], groups.sizes.sum()) == (period, first, 2999)


def test_no_dates_make_no_timeline_and_no_texts_no_rows():
    assert summed(drawn(UNEVEN, 3), 3, dates=np.full(3, "NaT", "M8[s]")).times() is None
    assert Summary(MODEL).shares()["n"] == []


def test_too_many_groups_are_refused():
    n = MAX_GROUPS + 1
    with pytest.raises(SailError, match="fewer values"):
        summed(np.tile(EQUAL, (n, 1)), n, groups=np.arange(n))
