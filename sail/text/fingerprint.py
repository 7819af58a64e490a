"""One key per text, shared by copies that differ in case, punctuation, mentions, links or "RT"."""

import numpy as np

from sail._core.arrays import Ints, Keys, Records
from sail._core.kernel import kernel
from sail.text.batch import Batch, as_batch
from sail.text.keys import EMPTY_KEY, Key, pair
from sail.text.tokenizer import scan
from sail.text.tokens import Kind


def fingerprints(batch: Batch) -> Keys:
    retweet = scan(as_batch(["RT"])).items["key"][0]
    keys = np.empty(batch.n_texts, np.uint64)
    for rows, chunk in batch.chunks():
        tokens = scan(chunk)
        _fingerprint(tokens.items, tokens.first, retweet, keys[rows])
    return keys


@kernel
def _fingerprint(items: Records, first: Ints, retweet: Key, keys: Keys) -> None:
    for text in range(len(keys)):
        keys[text] = EMPTY_KEY
        for token in items[first[text] : first[text + 1]]:
            says_something = token.kind <= Kind.CASHTAG or Kind.EMOTICON <= token.kind <= Kind.EMOJI
            if says_something and token.key != retweet:
                keys[text] = pair(keys[text], token.key)
