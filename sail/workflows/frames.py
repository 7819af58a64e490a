"""sail's columns for a Dask DataFrame."""

from typing import Any

import pyarrow as pa

from sail.io.arrow import strings
from sail.io.columns import TEXT, choose, named
from sail.model import Model, load
from sail.text.batch import as_batch
from sail.text.targets import Target
from sail.workflows.about import About, about_columns, about_targets, check_task


def classify_frame(
    frame: Any,
    text_column: str | None = None,
    model: Model | None = None,
    *,
    target_column: str | None = None,
    about: About = (),
    scale: int | None = None,
) -> Any:
    """Add the columns of `Model.columns` to a Dask DataFrame, lazily.

    Parameters
    ----------
    frame : dask.dataframe.DataFrame
    text_column : str, optional
        By default it is found by its usual names.
    model : Model, optional
        The default is the bundled model, or with targets the bundled target model.
    target_column, about, scale : optional
        As for `classify_files`.

    Returns
    -------
    dask.dataframe.DataFrame
    """
    import dask

    targets = about_targets(about)
    has_targets = bool(targets) or target_column is not None
    model = model or load(task="target" if has_targets else "polarity")
    check_task(model, has_targets)
    columns = {str(column): column for column in frame.columns}
    texts_in = columns[choose(list(columns), TEXT, text_column, "The DataFrame")]
    targets_in = None
    if target_column is not None:
        targets_in = columns[named(list(columns), target_column, "The DataFrame")]
    options = {"texts_in": texts_in, "targets_in": targets_in, "about": targets, "scale": scale}
    meta = _with_columns(frame._meta_nonempty, model, **options).iloc[:0]
    # As a task of its own, the model travels to each worker once and not with each partition.
    shared = dask.delayed(model, name=f"sail-model-{model.digest}", traverse=False)
    return frame.map_partitions(_with_columns, shared, meta=meta, **options)


def _with_columns(
    partition: Any,
    model: Model,
    texts_in: Any,
    targets_in: Any,
    about: tuple[Target, ...],
    scale: int | None,
) -> Any:
    texts = partition[texts_in]
    if targets_in is None:
        columns = (model.whole_text or model).columns(texts, scale=scale)
    else:
        columns = model.columns(texts, targets=partition[targets_in], scale=scale)
    # Left to infer it, pandas would give a column that is all null in a partition another type.
    types = {"sail_skipped": "string"}
    if about:
        judged = ~columns["sail_skipped"].astype(bool)
        found = about_columns(model, about, strings(as_batch(texts).strings()), judged)
        columns |= {name: column.to_numpy(zero_copy_only=False) for name, column in found.items()}
        types |= {name: "string" for name, column in found.items() if column.type == pa.string()}
    return partition.assign(**columns).astype(types)
