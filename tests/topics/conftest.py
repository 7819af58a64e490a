import random
from datetime import datetime, timedelta

import pytest

# What the posts to an invented shop say, by the topic that each is planted for.
SAYINGS = {
    "parcel": ["my parcel never came", "the package was soaked", "where is my parcel?"],
    "battery life": ["the battery life is awful", "terrible battery life", "I hate this battery"],
    "keyboard": ["I love the keyboard", "what a lovely keyboard", "these keyboards are great"],
    "app": ["the app is awful", "I hate your app", "worst app ever"],
}
WEIGHTS = [8, 5, 4, 2]
OPENINGS = ["", "Hi,", "Hello guys,", "Second time today:", "Honestly", "Hey Zorbcom,", "So"]
ENDINGS = ["", "Thanks", "Just so you know", "That is all", "Two days now", "Over to you"]


@pytest.fixture(scope="session")
def dump():
    """A week of posts. On its sixth day, the app breaks in the north."""
    rng = random.Random(0)
    planned = [(rng.choices(list(SAYINGS), WEIGHTS)[0], rng.randrange(7)) for _ in range(700)]
    rows = [(topic, day, rng.choice(["north", "south"])) for topic, day in planned]
    rows += [("app", 5, "north")] * 60
    return [
        {
            "text": f"@ZorbcomHelp {rng.choice(OPENINGS)} {rng.choice(SAYINGS[topic])}. "
            f"{rng.choice(ENDINGS)} {number}",
            "date": (datetime(2025, 3, 3) + timedelta(day, hours=number % 24)).isoformat(),
            "region": region,
            "planted": topic,
        }
        for number, (topic, day, region) in enumerate(rows)
    ]
