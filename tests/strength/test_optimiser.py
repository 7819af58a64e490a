import numpy as np
import pytest
from sklearn.model_selection import cross_val_score

import sail
from sail.strength.lists import WordLists
from sail.strength.measures import agreement
from sail.strength.model import StrengthModel
from sail.strength.optimiser import IndexedTexts, SearchSettings, cross_validate, optimise
from sail.strength.rules import PRESETS

TEXTS = ["love it", "love you", "so nice", "I hate it", "hate this", "hate that", "sad"]
RATINGS = [[5, -1], [5, -1], [3, -1], [1, -3], [1, -3], [1, -3], [1, -3]]


def test_a_step_is_kept_when_it_gains_the_minimum(folder):
    ratings = [[4, -1], [4, -1], *RATINGS[2:]]
    scorer = sail.SentiStrength(folder, "paper")
    assert scorer.fit(TEXTS, ratings).changes_ == {"love": (3, 4), "hate": (-4, -3)}
    scorer.set_params(min_gain=1).fit(TEXTS, np.abs(ratings))
    assert scorer.changes_["nice"] == (2, 3)
    assert scorer.predict(TEXTS).tolist() == ratings


def test_correlation_moves_terms_that_no_single_step_would_make_exact(folder):
    assert "love" not in sail.SentiStrength(folder, "paper").fit(TEXTS, RATINGS).changes_
    scorer = sail.SentiStrength(folder, "paper", objective="correlation")
    assert 4 < scorer.fit(TEXTS * 20, RATINGS * 20).changes_["love"][1] < 5


@pytest.mark.parametrize("seed", range(3))
def test_the_search_ends_where_rescoring_everything_finds_no_better_step(paper, seed):
    model, rng = paper(), np.random.default_rng(seed)
    words = ["love", "nice", "sad", "hate", "not", "very", "it", "!!", ":)"]
    texts = [" ".join(rng.choice(words, 3)) for _ in range(150)]
    targets = rng.integers(1, 5, (150, 2)).astype(float)
    found = optimise(
        IndexedTexts.of(model, texts),
        targets,
        model.valences,
        model.settings,
        SearchSettings(),
        rng,
    )

    def exact(valences):
        return (np.abs(model.with_valences(valences).predict(texts)) == targets).sum()

    assert exact(found) > exact(model.valences)
    for term in map(model.terms.index, ["love", "nice", "sad", "hate", ":)"]):
        for step in (-1, 1):
            moved = found.copy()
            moved[term] += step
            assert not 1 <= abs(moved[term]) <= 4 or exact(moved) < exact(found) + 2


def test_cross_validation_never_learns_from_the_text_it_rates(paper):
    model, texts = paper(), ["love", "nice", "sad", "hate"]
    targets = np.array([[4.0, 1], [3, 1], [1, 4], [1, 3]])
    held_out = cross_validate(
        model, IndexedTexts.of(model, texts), targets, SearchSettings(min_gain=1), 4, 0
    )
    assert held_out.tolist() == model.predict(texts).tolist()


def test_fitted_lists_are_saved_and_leave_the_bundled_ones_alone(tmp_path):
    texts, before = ["superb"] * 30, sail.SentiStrength().predict(["superb"]).tolist()
    ratings = [[before[0][0] - 1, -1]] * 30
    sail.SentiStrength().fit(texts, ratings).save(tmp_path / "new")
    assert sail.SentiStrength(tmp_path / "new").predict(texts).tolist() == ratings
    assert sail.SentiStrength().predict(["superb"]).tolist() == before


def test_it_works_as_a_scikit_learn_estimator(folder):
    scorer = sail.SentiStrength(folder, "paper")
    assert cross_val_score(scorer, ["love", "sad"] * 2, [[4, -1], [1, -3]] * 2, cv=2).mean() == 0.75
    assert scorer.predict(["not good", None], "summed").tolist() == [-1, 0]
    assert scorer.set_params(rules={"negation": False}).trace("not good").positive == 2
    assert scorer.predict([]).shape == (0, 2)


@pytest.mark.parametrize(
    "ratings", [[3, 1], [[0, -1], [1, -1]], [[-2, 3], [1, 1]], [["a", "b"]] * 2]
)
def test_ratings_off_the_scales_are_refused(ratings):
    with pytest.raises(sail.SailError, match="strengths"):
        sail.SentiStrength().fit(["a", "b"], ratings)


def test_the_measures_are_the_papers():
    found = agreement(np.array([-1, -2, -5, -4]), np.array([1, 3, 2, 4]))
    assert found == pytest.approx((0.5, 0.75, 3 / 50**0.5, (1 / 3 + 3 / 2) / 4))


def test_the_paper_is_reproduced_on_myspace(data):
    from scripts.strength.corpora import rated
    from scripts.strength.paper import mean_agreement

    model = StrengthModel(WordLists.read(data / "sentistrength/data-2010"), PRESETS["paper"])
    positive, negative = mean_agreement(model, rated("MySpace"), SearchSettings())
    assert positive.exact >= 0.606 and positive.r >= 0.599
    assert negative.exact >= 0.728 and negative.r >= 0.564
