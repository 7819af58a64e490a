"""Rebuild ``lexica/names.sail``: ``python -m scripts.build_names``.

Most names are found by their capitals. The model-labelled lists in ``teaching/names/`` correct
that, and add the groups of people and the names that are made of ordinary words.
"""

import json
import re
from collections import Counter

import numpy as np

from sail._core import archive
from sail.text.language import english
from sail.text.masking import NAMES, Names, Rule
from sail.text.preprocess import term_keys
from scripts import corpora

LISTS = corpora.ROOT / "teaching" / "names"
CAPITALISED = corpora.BUILD / "capitalised.json"
FEWEST_USES = 6
LEAST_SHARE = 0.6  # of a name's uses in the middle of a sentence, which have a capital
_MID_SENTENCE_WORD = re.compile(r"(?<=[^\W\d_] )[^\W\d_]+(?![\w/])")


def capitalised_words() -> list[str]:
    """The words that people usually capitalise. Headlines and shouted texts are passed over."""
    if CAPITALISED.exists():
        return list(json.loads(CAPITALISED.read_text()))
    texts = corpora.unlabelled()
    texts += [text for labelled in corpora.polarity_corpora().values() for text in labelled.texts]
    uses, with_capital = Counter[str](), Counter[str]()
    for text in texts:
        words = _MID_SENTENCE_WORD.findall(text)
        capitalised = [word.lower() for word in words if word[0].isupper()]
        if 2 * len(capitalised) <= len(words):
            uses.update(map(str.lower, words))
            with_capital.update(capitalised)
    # Spellings that share a key, as "III" and "i" do, are one word.
    spellings = [word for word, _ in uses.most_common()]
    _, commonest, which = np.unique(term_keys(spellings), return_index=True, return_inverse=True)
    totals = np.bincount(which, [uses[word] for word in spellings])
    shares = np.bincount(which, [with_capital[word] for word in spellings]) / totals
    found = [spellings[at] for at in commonest[(totals >= FEWEST_USES) & (shares >= LEAST_SHARE)]]
    CAPITALISED.write_text(json.dumps(found))
    return found


def listed(name: str) -> list[str]:
    lines = (LISTS / f"{name}.txt").read_text("utf-8").splitlines()
    terms = [term for line in lines if not line.startswith("#") for term in line.split()]
    return [term.replace("_", " ") for term in terms]


def build() -> Names:
    found = sorted(capitalised_words())
    is_ordinary = np.isin(term_keys(found), term_keys(listed("not-names")))
    always = [word for word, ordinary in zip(found, is_ordinary, strict=True) if not ordinary]
    always += listed("names") + listed("groups")
    rules = dict.fromkeys(always, Rule.MASK)
    rules |= dict.fromkeys(listed("capitalised"), Rule.MASK_IF_CAPITALISED)
    rules |= {f"{term}'s": rule for term, rule in rules.items()}
    rules |= dict.fromkeys(listed("kept"), Rule.KEEP)
    pairs = listed("gendered")
    return Names.of(rules, dict(zip(pairs[::2], pairs[1::2], strict=True)), english())


if __name__ == "__main__":
    archive.write(NAMES, "names", build().pack())
