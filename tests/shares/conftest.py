import csv

import pytest

PRAISE = "I love the {} here, it is wonderful, visit {}"
BLAME = "I hate the {} here, it is awful, visit {}"


@pytest.fixture
def dump(tmp_path, monkeypatch):
    """Two shops over three days, in posts.csv. North is blamed, most for parking on the 5th."""
    monkeypatch.chdir(tmp_path)
    rows = []
    for day in (3, 4, 5):
        for shop, n_blaming in (("North", 30), ("South", 10)):
            posts = [(BLAME, "coffee")] * n_blaming + [(PRAISE, "music")] * (60 - n_blaming)
            posts += [(BLAME, "parking")] * (70 if (day, shop) == (5, "North") else 0)
            for wording, thing in posts:
                text = wording.format(thing, len(rows))
                rows.append({"date": f"2025-03-0{day}T10:00:00Z", "shop": shop, "text": text})
    with (tmp_path / "posts.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return rows
