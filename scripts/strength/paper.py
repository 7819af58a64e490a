"""The paper's main results and rule ablations (its Tables 2 to 5), with its lists and protocol.

python -m scripts.strength.paper [RUNS]
"""

import sys

import numpy as np

from sail.strength.lists import WordLists
from sail.strength.measures import Agreement, agreements
from sail.strength.model import StrengthModel
from sail.strength.optimiser import IndexedTexts, SearchSettings, cross_validate
from sail.strength.rules import PRESETS, Rules
from scripts.strength.corpora import FOLDER, Rated, rated

N_FOLDS, N_RUNS = 10, 30
SPELLING = ("long_runs", "rare_doubles", "dictionary_doubles")
SWITCHED_OFF = {
    "No negation": ("negation",),
    "No boost from consecutive words": ("consecutive",),
    "No emoticons": ("emoticons",),
    "No boosters": ("boosters",),
    "Exclamation marks not given 2": ("exclamation",),
    "No spelling correction": SPELLING,
    "No boost from repeated letters": ("repeated_letters",),
    '"Miss" not positive': ("miss",),
    "No idioms": ("idioms",),
    "Emphasised neutral words not positive": ("emphasised_neutral",),
    "Negative words in questions count": ("questions",),
}


def variations() -> dict[str, tuple[Rules, SearchSettings]]:
    paper, search = PRESETS["paper"], SearchSettings()
    changes: dict[str, dict[str, object]]
    changes = {name: dict.fromkeys(rules, False) for name, rules in SWITCHED_OFF.items()}
    changes["All of these, and a minimum gain of 1"] = {
        rule: False for rules in SWITCHED_OFF.values() for rule in rules
    }
    changes["Mean over words"] = {"over_words": "mean"}
    changes["Mean over sentences"] = {"over_sentences": "mean"}
    changes = {"Standard": {}, "Minimum gain of 1": {}} | changes
    return {
        name: (
            paper.changed(switches),
            SearchSettings(min_gain=1) if "gain of 1" in name else search,
        )
        for name, switches in changes.items()
    }


def mean_agreement(
    model: StrengthModel, rated: Rated, search: SearchSettings, n_runs: int = N_RUNS
) -> tuple[Agreement, Agreement]:
    """Positive and negative, over several ten-fold cross-validations with the optimiser."""
    corpus = IndexedTexts.of(model, rated.texts)
    runs = [cross_validate(model, corpus, rated.sizes, search, N_FOLDS, n) for n in range(n_runs)]
    positive, negative = np.mean([[*agreements(run, rated.sizes).values()] for run in runs], axis=0)
    return Agreement(*positive), Agreement(*negative)


def main(n_runs: int = N_RUNS) -> None:
    lists, myspace = WordLists.read(FOLDER / "data-2010"), rated("MySpace")
    print("exact, within one, r, error; positive, then negative")
    for name, (rules, search) in variations().items():
        print(f"{name:40}", *mean_agreement(StrengthModel(lists, rules), myspace, search, n_runs))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
