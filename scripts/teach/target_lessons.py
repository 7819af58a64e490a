"""Everything that the target lexicon learns from: texts, each with a target and its answer."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.special import softmax
from sklearn.utils.class_weight import compute_sample_weight

from sail.text.targets import named
from scripts import corpora, target_corpora
from scripts.corpora import CLASSES
from scripts.target_corpora import Opinion
from scripts.teach.grades import THINGS
from scripts.teach.labels import teacher_target_labels
from scripts.teach.lessons import Lessons, from_grades, smoothed
from scripts.teach.posts import training_posts
from scripts.teach.retyping import retyped
from scripts.teach.target_posts import written_opinions
from scripts.teach.teacher import Output
from scripts.teach.unlabelled import collections

# Half of all tweets say nothing of their target, so their classes are left as common as they are.
TWEET_SHOWINGS = {"dong": 2.0, target_corpora.TOPICS: 0.6}
# Most texts that the teacher labelled are tweets, so these are shown more often.
SCARCE_COLLECTIONS, SCARCE_SHOWINGS = ("news", "reviews"), 4
COPIES_OF_POST = 3  # Each is typed in another way.
JOINED_POSTS = 25_000
MOST_JOINED_WORDS = 14
CONTRASTS = (" but ", ", but ", ". But ", ", while ", ", whereas ", ", though ", ". Meanwhile ")
JOINTS = (". ", ". ", ", ", "; ", " and ", ", and ", " - ", "... ", "\n")
# A post of these kinds, sent to a company, says what its writer thinks of that company.
ADDRESSED_KINDS = re.compile("thanks|sarcasm|complaint")


def target_lessons() -> list[Lessons]:
    rng = random.Random(0)
    kinds = written_opinions(held_back=False).values()
    written = [opinion for kind in kinds for opinion in kind if _is_for_student(opinion.text)]
    copies = [one._replace(text=retyped(one.text, rng)) for one in written * (COPIES_OF_POST - 1)]
    lessons = [
        *from_corpora(),
        from_teacher(),
        _lessons_of("posts", written + copies),
        _lessons_of("synthetic", [*_joined(written, rng), *_addressed(rng)]),
        _graded(),
    ]
    return [part.take(np.flatnonzero(named(part.texts, part.targets or []))) for part in lessons]


def _lessons_of(kind: str, opinions: list[Opinion]) -> Lessons:
    texts, targets, labels, ratings = map(list, zip(*opinions, strict=True))
    lessons = Lessons.of(kind, texts, smoothed(labels), intensity=np.array(ratings, float))
    return lessons._replace(targets=targets)


def _is_for_student(text: str) -> bool:
    return not (corpora.is_for_pipeline(text) or target_corpora.is_held_out(text))


def from_corpora() -> Iterator[Lessons]:
    """People's labels. In news and reviews, the classes are shown about equally often."""
    for name, opinions in target_corpora.training().items():
        kept = [opinion for opinion in opinions if _is_for_student(opinion.text)]
        if name in TWEET_SHOWINGS:
            showings = np.full(len(kept), TWEET_SHOWINGS[name])
        else:
            showings = compute_sample_weight("balanced", [one.label for one in kept]).clip(max=3)
        yield _lessons_of("corpora", kept)._replace(source=name, showings=showings)


def from_teacher() -> Lessons:
    """A text with many targets shows each of them less often."""
    texts, targets, answers = teacher_target_labels()
    polarity = softmax(answers[:, : len(CLASSES)], 1)
    lessons = Lessons.of("teacher", texts, polarity, intensity=answers[:, Output.INTENSITY])
    counts = Counter(texts)
    scarce = {text for name in SCARCE_COLLECTIONS for text in collections()[name]}
    showings = np.array([counts[text] ** -0.5 for text in texts])
    showings[[text in scarce for text in texts]] *= SCARCE_SHOWINGS
    allowed = set(filter(_is_for_student, counts))
    rows = np.flatnonzero([text in allowed for text in texts])
    return lessons._replace(targets=targets, showings=showings).take(rows)


def _joined(written: list[Opinion], rng: random.Random) -> Iterator[Opinion]:
    """Two short posts side by side. Each target keeps the opinion of its own post."""
    by_text = defaultdict(list)
    for opinion in written:
        by_text[opinion.text].append(opinion)
    short = [group for text, group in by_text.items() if text.count(" ") < MOST_JOINED_WORDS]
    for _ in range(JOINED_POSTS):
        left, right = (rng.choice(group) for group in rng.sample(short, 2))
        if left.target.lower() in right.text.lower() or right.target.lower() in left.text.lower():
            continue
        differ = left.label != right.label
        joint = rng.choice(CONTRASTS + JOINTS if differ else JOINTS)
        text = left.text.rstrip(".! ") + joint + right.text
        yield from (left._replace(text=text), right._replace(text=text))


def _addressed(rng: random.Random) -> Iterator[Opinion]:
    for post in training_posts():
        if ADDRESSED_KINDS.search(post.kind) and "@" not in post.text:
            text = rng.choice(("@company {}", "@company {}", "{} @company")).format(post.text)
            yield Opinion(text, "company", post.label)


def _graded() -> Lessons:
    """A graded sentence is about its thing. Those that have none are dropped later."""
    lessons = from_grades()
    things = [thing.split()[1] for thing in THINGS if " " in thing]
    targets = [next((t for t in things if f" {t}" in text), things[0]) for text in lessons.texts]
    lessons.answers[:, Output.SARCASM] = np.nan
    return lessons._replace(targets=targets, showings=lessons.showings / 2)
