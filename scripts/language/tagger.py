"""Training the tagger on the Oct27 tweets of Gimpel et al. and Owoputi et al.

DiMSUM's coarser tags help: each says that the right tag is one of a few. A small network turns
what is known of a word into its rows of scores. It is run once over the vocabulary, and only the
rows are kept.
"""

import re
from typing import Any, NamedTuple, cast

import numpy as np

from sail._core.arrays import Bools, Floats, Ints, Records
from sail._core.kernel import kernel
from sail.text.batch import as_batch
from sail.text.characters import Chars
from sail.text.keys import MISSING
from sail.text.language import Language
from sail.text.preprocess import preprocess
from sail.text.tagger import N_TAGS, N_UNKNOWN_CLASSES, ROWS_A_WORD, WORDS, Tagger, evidence
from sail.text.tokens import TAGS, Flag, Kind, Tokens
from scripts.corpora import DATA
from scripts.language.phrases import dimsum

EPOCHS = 14
N_FITS = 3  # scores add up, so the mean of several taggers is as quick as one
HIDDEN = 256
OWN_CLASSES, SHARED_CLASSES = 2500, 3500
STEPS_PER_NAT = 8
RARE = 125  # a cost. Such words are also shown as unknown ones, of which there are few

# What each of DiMSUM's tags allows. The first stands in as the context of the next word.
COARSE = {
    **{"NOUN": "NS#", "PROPN": "^ZM#", "VERB": "V", "AUX": "V", "ADJ": "A", "ADV": "RTX"},
    **{"ADP": "PT", "SCONJ": "P", "PRON": "ODLX", "DET": "DOX", "CONJ": "&", "NUM": "$"},
    **{"PART": "PRT", "INTJ": "!", "PUNCT": ",~G"},
}

Tagged = list[tuple[str, ...]]  # each token and its tag


def conll(*names: str) -> list[Tagged]:
    blocks = [b for name in names for b in (DATA / "pos" / name).read_text("utf-8").split("\n\n")]
    tweets = [[tuple(line.split("\t")) for line in block.split("\n") if line] for block in blocks]
    return [tweet for tweet in tweets if tweet]


def coarsely_tagged() -> list[Tagged]:
    """DiMSUM's training sentences, with contractions joined again."""
    sentences = []
    for rows in dimsum("train"):
        tagged: Tagged = []
        for _, word, _, tag, *_ in rows:
            if tagged and re.fullmatch(r"n'?t|'(s|m|re|ll|ve|d)", word.lower()):
                before, tags = tagged.pop()
                tagged.append((before + word, {"O": "L", "^": "ZM", "N": "SL"}.get(tags[0], tags)))
            elif word not in ("URL", "NUMBER"):
                tagged.append((word, COARSE.get(tag, "@" * (word[0] == "@") or "G" + TAGS)))
        sentences += [tagged] * bool(tagged)
    return sentences


class Aligned(NamedTuple):
    tokens: Tokens  # of each tweet's words joined by spaces
    scored: Ints  # for each of the corpus's words, the token that holds its first character
    tags: Bools  # those words x the tags that each may have
    first_tags: Ints


def align(tweets: list[Tagged], language: Language, tags: bool) -> Aligned:
    texts = [" ".join(word for word, _ in tweet) for tweet in tweets]
    tokens = preprocess(as_batch(texts), language, tags)
    ends, typed = tokens.spans()[:, 1], tokens.items["flags"] & Flag.FROM_HASHTAG == 0
    scored = []
    for tweet, start, stop in zip(tweets, tokens.first, tokens.first[1:], strict=False):
        own = start + np.flatnonzero(typed[start:stop])
        starts = np.cumsum([0] + [len(word) + 1 for word, _ in tweet[:-1]])
        scored.append(own[np.searchsorted(ends[own], starts, "right").clip(max=len(own) - 1)])
    given = [tags for tweet in tweets for _, tags in tweet]
    allowed = np.array([[tag in tags for tag in TAGS] for tags in given])
    return Aligned(
        tokens, np.concatenate(scored), allowed, np.array([TAGS.index(t[0]) for t in given])
    )


def accuracy(language: Language, tweets: list[Tagged]) -> float:
    """From raw text, so a word that is tokenised otherwise may count as an error."""
    tokens, scored, _, tags = align(tweets, language, tags=True)
    return float(np.mean(tokens.items["tag"][scored] == tags))


@kernel
def _gather(items: Records, first: Ints, chars: Chars, classes: Ints, rows: Ints) -> None:
    for text in range(len(first) - 1):
        for i in range(first[text], first[text + 1]):
            for column, row in enumerate(
                evidence(items, chars, classes, first[text], first[text + 1], i)
            ):
                rows[i, column] = row


def _examples(tweets: list[Tagged], language: Language) -> tuple[Ints, Bools]:
    """Each word's evidence, with a class for every word of the vocabulary, and its tags."""
    (items, first, chars, _), scored, tags, first_tags = align(tweets, language, tags=False)
    items["tag"] = first_tags[np.searchsorted(scored, np.arange(len(items)), "right") - 1]
    costs = language.vocabulary.costs
    classes = N_UNKNOWN_CLASSES + np.arange(len(costs))
    as_they_are, as_unknown = np.empty((2, len(items), 8), np.int64)
    _gather(items, first, chars, classes, as_they_are)
    rare = (items["word"] != MISSING) & (costs[items["word"]] > RARE) & (items["kind"] == Kind.WORD)
    items["word"][rare] = MISSING
    _gather(items, first, chars, classes, as_unknown)
    again = rare[scored]
    return np.r_[as_they_are[scored], as_unknown[scored[again]]], np.r_[tags, tags[again]]


def _fit(
    fine: tuple[Ints, Bools],
    coarse: tuple[Ints, Bools],
    dense: Floats,
    affixes: list[list[str]],
    seed: int,
) -> tuple[Floats, Floats]:
    """The rows before ``WORDS``, and the rows of each class side by side."""
    import torch
    from torch import nn

    torch.manual_seed(seed)
    (rows, tags), n_fine = map(np.concatenate, zip(fine, coarse, strict=True)), len(fine[0])
    classes, roles = np.divmod(rows[:, -3:] - WORDS, ROWS_A_WORD)
    unknown = [[f"?{i}"] + [""] * (len(affixes[0]) - 1) for i in range(N_UNKNOWN_CLASSES)]
    affixes = unknown + affixes
    seen = sorted({""} | {affix for i in np.unique(classes) for affix in affixes[i]})
    numbers = {affix: i for i, affix in enumerate(seen)}
    named = torch.tensor([[numbers.get(affix, 0) for affix in word] for word in affixes])
    measured = torch.tensor(np.pad(dense, ((N_UNKNOWN_CLASSES, 0), (0, 0))))

    contexts = nn.EmbeddingBag(WORDS, N_TAGS, mode="sum")
    names = nn.Embedding(len(seen), 32, padding_idx=0)
    nn.init.zeros_(contexts.weight)
    nn.init.zeros_(names.weight)
    network = nn.Sequential(
        *(nn.Dropout(0.2), nn.Linear(dense.shape[1] + 32, HIDDEN), nn.GELU()),
        *(nn.Dropout(0.3), nn.Linear(HIDDEN, ROWS_A_WORD * N_TAGS)),
    )

    def word_scores(words: torch.Tensor) -> torch.Tensor:
        kept = named[words]
        if network.training:
            kept = kept * ((torch.rand(kept.shape) > 0.3) | (words < N_UNKNOWN_CLASSES)[:, None])
        return network(torch.cat([measured[words], names(kept).sum(1)], 1))

    parameters = [{"params": part.parameters()} for part in (contexts, names, network)]
    optimiser = torch.optim.AdamW(parameters, weight_decay=0.1, fused=True)
    n_batches = n_fine // 160
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [0.01, 0.01, 0.01], total_steps=EPOCHS * n_batches, pct_start=0.1
    )
    others, classes, roles, tags = cast(
        Any, map(torch.tensor, (rows[:, :-3], classes, roles, tags))
    )
    for epoch in range(EPOCHS):
        # Ever fewer coarse examples, since their corpus has conventions of its own.
        n_coarse = int(n_fine * (1.6 - 1.3 * epoch / EPOCHS))
        drawn = torch.cat(
            [torch.arange(n_fine), n_fine + torch.randperm(len(coarse[0]))[:n_coarse]]
        )
        for batch in drawn[torch.randperm(len(drawn))].tensor_split(n_batches):
            words, which = classes[batch].unique(return_inverse=True)
            scores = word_scores(words).view(-1, N_TAGS)
            of_words = nn.functional.embedding(which * ROWS_A_WORD + roles[batch], scores).sum(1)
            chances = (contexts(others[batch]) + of_words).log_softmax(1)
            optimiser.zero_grad()
            chances.masked_fill(~tags[batch], -1e4).logsumexp(1).mean().neg().backward()
            optimiser.step()
            schedule.step()
    network.eval()
    with torch.no_grad():
        return contexts.weight.numpy(), word_scores(torch.arange(len(named))).numpy()


def _share_classes(scores: Floats) -> tuple[Ints, Floats]:
    """The class of each row and the scores of each class. Common words keep their own."""
    from sklearn.cluster import BisectingKMeans

    n_own = N_UNKNOWN_CLASSES + OWN_CLASSES
    # A tag that is out of the running may as well be equally so for all.
    own_tags = scores[n_own:, : 2 * N_TAGS].reshape(-1, 2, N_TAGS)
    contenders = np.maximum(own_tags - own_tags.max(2, keepdims=True), -5).reshape(-1, 2 * N_TAGS)
    clusters = BisectingKMeans(SHARED_CLASSES, random_state=0, max_iter=10).fit(
        np.c_[contenders, scores[n_own:, 2 * N_TAGS :] / 2]
    )
    sums = np.zeros((SHARED_CLASSES, scores.shape[1]))
    np.add.at(sums, clusters.labels_, scores[n_own:])
    means = sums / np.bincount(clusters.labels_, minlength=SHARED_CLASSES).clip(1)[:, None]
    return np.r_[np.arange(n_own), n_own + clusters.labels_], np.r_[scores[:n_own], means]


def _rounded(scores: Floats) -> Ints:
    """A constant added to a row changes no choice, so each is set to end at the highest byte."""
    steps = STEPS_PER_NAT * (scores - scores.max(1, keepdims=True))
    return (np.rint(steps).clip(-255, 0) + 127).astype(np.int8)


def train(
    tweets: list[Tagged], language: Language, dense: Floats, affixes: list[list[str]]
) -> Tagger:
    examples = _examples(tweets, language), _examples(coarsely_tagged(), language)
    fits = [_fit(*examples, dense, affixes, seed) for seed in range(N_FITS)]
    contexts, words = (np.mean(part, axis=0) for part in zip(*fits, strict=True))
    classes, words = _share_classes(words)
    scores = _rounded(np.r_[contexts, words.reshape(-1, N_TAGS)])
    return Tagger.of(classes[N_UNKNOWN_CLASSES:].astype(np.int16), scores)
