"""Build ``lexica/languages.npz`` from wordfreq's lists, and measure it on the development sets.

python -m scripts.language.identification
"""

from collections import Counter

import numpy as np
import wordfreq

import sail
from sail._core.arrays import Bools, Floats, Keys
from sail.io.labelled import read_labelled
from sail.text.batch import as_batch
from sail.text.identification import EVIDENCE, N_LANGUAGES, NAT
from sail.text.keys import MISSING, build_index, rows_of
from sail.text.language import english
from sail.text.tokenizer import scan
from sail.text.tokens import Kind
from scripts.corpora import DATA

# Those of wordfreq's languages that use the Latin alphabet. Their script gives the others away.
LANGUAGES = "ca cs da de es fi fil fr hu id is it lt lv ms nb nl pl pt ro sh sv tr vi".split()
# How many of a language's commonest words the table lists.
N_WORDS = dict.fromkeys(LANGUAGES, 2_000) | dict.fromkeys("de es fr it pt".split(), 10_000)
N_WORDS |= dict.fromkeys("fil id nl tr".split(), 5_000) | {"en": 10_000}
FLOOR = 3e-7  # the probability of a word that a list lacks
MAX_EVIDENCE = 6  # nats
# A word that English also uses, such as "die", stays below the threshold by itself.
ALSO_ENGLISH = 3e-6
MAX_EVIDENCE_IF_ALSO_ENGLISH = 4
# Spellings of dialects and chat that other languages also use. Written English undercounts them.
DIALECT = """af aight ain ama ann ar aye bae bam boi bout bru bruh bruv cah cos coz cuh cus cuz da
dae dah dat deh dem den dere dey di dis doe dun dutty em fam fe fer fi finna fo fr fu fae ga gal gon
gwan gyal ha haha hahaha hella ho hoe huh ih im ima imma inna ion ja jus kay ke ken lah lil lol ma
mah mi mo na nae nah naw ne ni nuh nuttin oga oi ol ova pon ppl se seh sha sho sis ta tae tha tho
ting tu ur uu wa wah wan wat weh wen wey wi wid wit wuz ya yah ye yeh yer yo yu yuh""".split()
DIALECT_PROBABILITY = 5e-4


def probabilities(shares: dict[str, float]) -> tuple[Keys, Floats]:
    """The keys of the words that are one token, commonest first. Keys ignore accents."""
    tokens = scan(as_batch(list(shares)))
    alone = np.flatnonzero(np.diff(tokens.first) == 1)
    items = tokens.items[tokens.first[alone]]
    is_word = items["kind"] == Kind.WORD
    totals: Counter[int] = Counter()
    listed = np.array(list(shares.values()))[alone]
    for key, share in zip(items["key"][is_word].tolist(), listed[is_word].tolist(), strict=True):
        totals[key] += share
    keys, values = zip(*totals.most_common(), strict=True)
    return np.array(keys, np.uint64), np.array(values)


def looked_up(keys: Keys, listed: Keys, values: Floats) -> Floats:
    rows = rows_of(build_index(listed), keys)
    return np.where(rows == MISSING, 0, values[rows])


def build() -> None:
    assert len(LANGUAGES) == N_LANGUAGES
    lists = {code: probabilities(wordfreq.get_frequency_dict(code, "small")) for code in N_WORDS}
    dialect = probabilities(dict.fromkeys(DIALECT, DIALECT_PROBABILITY))
    common = [keys[: N_WORDS[code]] for code, (keys, _) in lists.items()]
    keys = np.unique(np.concatenate([*common, dialect[0]]))
    # sail's own vocabulary has the words of English tweets as well as wordfreq's.
    vocabulary = english().vocabulary
    in_english = looked_up(keys, vocabulary.keys, np.exp(vocabulary.log_probabilities))
    in_english = np.maximum(in_english, looked_up(keys, *dialect))
    elsewhere = np.column_stack([looked_up(keys, *lists[code]) for code in LANGUAGES])
    ratios = np.log((elsewhere + FLOOR) / (in_english[:, None] + FLOOR))
    most = np.where(in_english >= ALSO_ENGLISH, MAX_EVIDENCE_IF_ALSO_ENGLISH, MAX_EVIDENCE)
    evidence = NAT * np.rint(ratios.clip(-MAX_EVIDENCE, most[:, None]))
    np.savez_compressed(EVIDENCE, keys=keys, evidence=evidence.astype(np.int8))


def not_english(texts: list[str]) -> Bools:
    return np.asarray(sail.load().columns(texts)["sail_skipped"] == "not English")


def measure() -> None:
    print("| Texts | Rows | Taken as not English |\n|---|---:|---:|")
    foreign = read_labelled(DATA / "languages/dev/umsab.tsv")
    languages = np.array(foreign.column("language"))
    found = not_english(foreign.texts)
    results = {str(name): found[languages == name] for name in np.unique(languages)}
    results["all but Hindi"] = found[languages != "hindi"]
    for name in ("polarity/train", "polarity/other/extraction-train.csv.xz", "wide/dev"):
        results[name] = not_english(read_labelled(DATA / name).texts)
    for name, found in results.items():
        print(f"| {name} | {len(found):,} | {found.mean():.2%} |")


if __name__ == "__main__":
    build()
    measure()
