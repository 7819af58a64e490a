"""What ``sail sample --for training`` saves against random rows, on the airline tweets.

python -m scripts.evaluation.sampling
"""

import numpy as np

import sail
from scripts import corpora
from scripts.tables import table

SIZES = (100, 300, 1000)
SEEDS = 10


def main() -> None:
    label_of = dict(corpora.airline().rows())
    pool, test = list(label_of)[::2], list(label_of)[1::2]
    truth, bundled = [label_of[text] for text in test], sail.load()

    def scores(model: sail.Model) -> list[float]:
        measures = sail.score(truth, model.predict(test)).measures
        return [measures["macro_recall"], measures["accuracy"]]

    def trained_on(texts: list[str]) -> list[float]:
        return scores(sail.SailClassifier().fit(texts, [label_of[text] for text in texts]).model_)

    def row(n: int) -> list[object]:
        random, chosen = [], []
        for seed in range(SEEDS):
            rows = np.random.default_rng(seed).choice(len(pool), n, replace=False)
            random.append(trained_on([pool[row] for row in rows]))
            sheet = sail.sample(pool, n, purpose="training", seed=seed, model=bundled)
            chosen.append(trained_on(sheet["text"]))
        gains = 100 * np.subtract(chosen, random)
        errors = gains.std(0, ddof=1) / np.sqrt(SEEDS)
        gain = " / ".join(map("{:+.1f} ± {:.1f}".format, gains.mean(0), errors))
        return [n, printed(random), printed(chosen), gain]

    def printed(runs: list[list[float]]) -> str:
        return "{:.1f} / {:.1f}".format(*100 * np.mean(runs, axis=0))

    table(["Labels", "Random rows", "`--for training`", "Gain"], map(row, SIZES))
    print(f"\nThe bundled model: {printed([scores(bundled)])}")


if __name__ == "__main__":
    main()
