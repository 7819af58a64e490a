"""From a stream of classified posts to their topics, in bounded memory."""

import tempfile
import weakref
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from joblib import Parallel, delayed

from sail._core.arrays import Floats
from sail.analysis.topics.catalogue import Catalogue, Found
from sail.analysis.topics.counts import GroupCounts
from sail.analysis.topics.examples import Examples
from sail.analysis.topics.result import Topic, Topics
from sail.analysis.topics.sample import distinct_sample
from sail.analysis.topics.sentiment import target_model, towards_topics
from sail.analysis.topics.trends import Trends, middle_date
from sail.io import spool
from sail.io.arrow import flat
from sail.model import Model
from sail.text.batch import as_batch

TOP = 30


class TopicFinder:
    """Sets posts aside on disk, learns topics from a sample of them, and then counts them all."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._target_model = target_model(model)
        self._n_classes = len(model.classes_)
        self._groupings: dict[str, None] = {}
        self._schema = pa.schema(
            {
                "text": pa.large_string(),
                "probabilities": pa.list_(pa.float32(), self._n_classes),
                "date": pa.timestamp("s"),
            }
        )
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def add(
        self,
        texts: pa.Array,
        probabilities: Floats,
        groups: Mapping[str, pa.Array] = {},
        dates: pa.Array | None = None,
    ) -> None:
        """Take some posts. ``groups`` has their groups, as strings, under each grouping's name."""
        if not len(texts):
            return
        self._groupings |= dict.fromkeys(groups)
        rows = pa.FixedSizeListArray.from_arrays(probabilities.ravel(), probabilities.shape[1])
        dates = pa.nulls(len(texts)) if dates is None else dates
        table = pa.table([texts, rows, dates], self._schema.names).cast(self._schema)
        for name, column in groups.items():
            table = table.append_column(f"by {name}", column)
        spool.write_table(self._file, table)

    def topics(self, top: int = TOP, n_jobs: int | None = 1) -> Topics:
        """Return the ``top`` most distinctive topics, those with the most negative posts first."""
        tables = (table.select(self._schema.names) for table in spool.read_tables(self._file))
        sample = distinct_sample(tables, self._schema)
        catalogue = Catalogue.learn(as_batch(sample["text"]), top)
        examples = Examples(sample, *self._find(catalogue, sample))
        trends, by = self._count(catalogue, middle_date(sample["date"]), n_jobs)
        topics = []
        for number, name in enumerate(catalogue.names):
            counts = np.sum(list(trends.halves.of_topic[number].values()), axis=0)
            topic: Topic = {"topic": name, "terms": catalogue.wordings[number]}
            topic |= self._figures(counts.tolist())
            topic |= {"trend": trends.direction(number), "peak": trends.peak(number)}
            topic["phrases"] = catalogue.phrases[number]
            topic["examples"] = examples.of(number, counts)
            if by:
                topic["by"] = {key: self._by_group(of, number) for key, of in by.items()}
            topics.append(topic)
        topics.sort(key=lambda topic: (-topic.get("n_negative", 0), -topic["n"]))
        return Topics(topics, catalogue, {key: of.sizes for key, of in by.items()})

    def _count(
        self, catalogue: Catalogue, middle: pa.Scalar, n_jobs: int | None
    ) -> tuple[Trends, dict[str, GroupCounts]]:
        """Count all the posts, over time and in each grouping."""
        trends = Trends(self._n_classes, middle)
        by = {name: GroupCounts(self._n_classes) for name in self._groupings}
        read = delayed(lambda table: (table, *self._find(catalogue, table)))
        threads = Parallel(n_jobs or -1, backend="threading", return_as="generator", batch_size=1)
        for table, found, probabilities in threads(map(read, spool.read_tables(self._file))):
            labels = probabilities.argmax(axis=1)
            trends.add(flat(table["date"]), found, labels)
            for name, counts in by.items():
                if f"by {name}" in table.column_names:
                    counts.add(flat(table[f"by {name}"]), found, labels)
        return trends, by

    def _find(self, catalogue: Catalogue, table: pa.Table) -> tuple[Found, Floats]:
        """Find the posts' topics, and the probability of each class towards each of those."""
        texts, values = flat(table["text"]), flat(table["probabilities"]).flatten().to_numpy()
        found, of_posts = catalogue.find(as_batch(texts)), values.reshape(-1, self._n_classes)
        return found, towards_topics(self._target_model, texts, of_posts, found, catalogue.targets)

    def _figures(self, counts: list[int]) -> dict[str, Any]:
        n, of_class = sum(counts), dict(zip(self.model.classes_.tolist(), counts, strict=True))
        return {
            "n": n,
            **{f"n_{label}": count for label, count in of_class.items()},
            **{f"share_{label}": round(count / n, 4) for label, count in of_class.items()},
        }

    def _by_group(self, counts: GroupCounts, topic: int) -> dict[str, dict[str, Any]]:
        return {group: self._figures(of) for group, of in sorted(counts.of_topic[topic].items())}
