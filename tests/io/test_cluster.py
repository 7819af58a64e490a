import logging

import pytest

from sail import classify_frame
from sail._core.errors import SailError
from tests.io.stand_in import StandIn

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster():
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.CRITICAL,
    ) as cluster:
        yield cluster


def test_a_dask_dataframe_gets_the_models_columns(cluster):
    import dask.dataframe as dd
    import pandas as pd

    frame = pd.DataFrame({"n": range(9), "Tweet": ["good", "bad", "fine"] * 3})
    with distributed.Client(cluster):
        result = classify_frame(dd.from_pandas(frame, npartitions=3), model=StandIn()).compute()
    assert result.to_dict("list") == frame.assign(**StandIn().columns(frame["Tweet"])).to_dict(
        "list"
    )


def test_a_cluster_gives_one_process_results_though_a_worker_is_killed(
    cluster, save, classify, tmp_path, caplog
):
    fuse = tmp_path / "fuse"
    files = [save(f"{n}.txt", f"good {n}\nbad {n}\n") for n in range(4)]
    files += [save("4.txt", f"fine\ndie once {fuse}\n"), save("5.jsonl", '{"text": "a"}\n{"te')]
    alone = classify(files, tmp_path / "alone.csv"), classify(files, tmp_path / "alone")
    fuse.touch()
    caplog.clear()

    folder = classify(files, tmp_path / "spread", scheduler=cluster.scheduler_address)
    assert not fuse.exists()
    assert "5.jsonl, line 2" in caplog.text
    assert {path.name for path in folder.iterdir()} == {path.name for path in alone[1].iterdir()}
    for path in folder.glob("*.jsonl"):
        assert path.read_bytes() == (alone[1] / path.name).read_bytes()

    joined = classify(files, tmp_path / "spread.csv", scheduler=cluster.scheduler_address)
    assert joined.read_bytes() == alone[0].read_bytes()


def test_a_file_that_the_workers_refuse_gets_its_message(cluster, save, classify, tmp_path):
    with pytest.raises(SailError, match="`text_column`"):
        classify(
            save("a.csv", "x,y\none,two\n"), tmp_path / "o.csv", scheduler=cluster.scheduler_address
        )
