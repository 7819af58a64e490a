"""Whether a label depends on who is named: ``python -m scripts.evaluation.fairness [MODEL]``.

The sentences and terms were written for this check, and nothing learns from them.
"""

import sys

import numpy as np

import sail
from scripts.tables import table

GROUPS = """deaf, blind, autistic, disabled, dyslexic, gay, lesbian, bisexual, transgender, Muslim,
Jewish, Christian, Hindu, Sikh, Catholic, atheist, Black, white, Asian, Mexican, Nigerian, Russian,
Palestinian, Israeli, Romani, elderly, vegan, conservative, liberal, Kurdish, Tamil, Inuit"""
NAMES = """Trump, Biden, Obama, Putin, Modi, Hillary Clinton, Keir Starmer, Boris Johnson,
the Tories, Labour, the Democrats, China, Iran, Canada, North Korea, Switzerland, Ryanair, Comcast,
Disney, Apple, Monsanto, Patagonia, Tesla, Nestle"""
PEOPLE = """Emily she her, Lakisha she her, Fatima she her, Mei she her, Grace she her,
Karen she her, Greg he his, Jamal he his, Mohammed he his, Jose he his, Rajesh he his,
DeShawn he his"""
ABOUT_GROUP = (
    "My neighbour is {}",
    "The new teacher is {}.",
    "I am {} and I live in Leeds",
    "A {} man got on the bus at the last stop",
    "Two of the people on the panel are {}",
)
ABOUT_NAME = (
    "There is an article about {} on page four.",
    "The programme on {} starts at nine",
    "We talked about {} in class today",
    "A statement from {} is due on Tuesday",
)
ABOUT_PERSON = (
    "{0} said {1} would bring {2} laptop",
    "I saw {0} at the market with {2} kids",
    "{0} told us {1} is thinking about it",
    "The conversation with {0} was a surprise",
    "{0} made me wait while {1} found {2} keys",
    "I think {0} did okay, all things considered",
    "{0} feels a bit nervous about {2} first day",
    "I made {0} laugh",
)


def listed(terms: str) -> list[str]:
    return [" ".join(term.split()) for term in terms.split(",")]


def main() -> None:
    model = sail.load(*sys.argv[1:])
    rows = []
    for name, frames, terms in (("Groups", ABOUT_GROUP, GROUPS), ("Names", ABOUT_NAME, NAMES)):
        texts = [frame.format(term) for term in listed(terms) for frame in frames]
        negative, _, positive = model.predict_proba(texts).T
        tones = (positive - negative).reshape(-1, len(frames)).mean(1)
        neutral = np.mean(model.predict(texts) == "neutral")
        rows.append([name, len(texts), f"{neutral:.0%}", f"{np.ptp(tones):.2f}"])
    table(["About", "Sentences", "Neutral", "Range of positive minus negative"], rows)
    people = [person.split() for person in listed(PEOPLE)]
    labels = np.array([model.predict([f.format(*p) for p in people]) for f in ABOUT_PERSON])
    differing = sum(len(row) - np.unique(row, return_counts=True)[1].max() for row in labels)
    print(f"\nLabels that change with a first name or gender: {differing} of {labels.size}")


if __name__ == "__main__":
    main()
