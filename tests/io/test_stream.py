import json
from pathlib import Path

import pytest

from sail._core.errors import SailError
from tests.io.stand_in import StandIn


class Counting:
    """The stand-in's scorer, which remembers its texts and fails on a given one."""

    def __init__(self, fails_on=None, error=KeyboardInterrupt):
        self.seen, self.fails_on, self.error = [], fails_on, error

    def __call__(self, texts, spans, **options):
        if self.fails_on in texts.to_pylist():
            raise self.error
        self.seen += texts.to_pylist()
        return StandIn().columns(texts)


def texts_of(path):
    return [json.loads(line)["text"] for line in path.read_text().splitlines()]


def test_the_thread_count_changes_nothing(save, classify, small_blocks, tmp_path):
    path = save("a.txt", "".join(f"{'good' if n % 3 else 'bad'} {n}\n" for n in range(1500)))
    one, many = (classify(path, tmp_path / f"{jobs}.csv", n_jobs=jobs) for jobs in (1, 5))
    assert one.read_bytes() == many.read_bytes()
    assert len(one.read_text().splitlines()) == 1501


@pytest.mark.parametrize("error", [KeyboardInterrupt, OSError(28, "No space left on device")])
@pytest.mark.parametrize("name", ["o.jsonl", "o.parquet", "o.csv"])
def test_a_failure_leaves_the_earlier_result(save, classify, small_blocks, tmp_path, error, name):
    path, earlier = save("a.txt", "fine\n" * 500 + "stop\n" + "fine\n" * 500), save(name, "earlier")
    with pytest.raises((KeyboardInterrupt, OSError)):
        classify(path, earlier, Counting("stop", error), force=True)
    assert earlier.read_text() == "earlier"
    assert set(tmp_path.iterdir()) == {path, earlier}


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full device")
@pytest.mark.parametrize("format", ["jsonl", "csv", "parquet", "xlsx"])
def test_a_full_disk_is_an_error(save, classify, format):
    with pytest.raises(OSError, match="No space"):
        classify(save("a.txt", "fine\n" * 500), "/dev/full", format=format)


def test_the_next_run_removes_what_a_killed_one_left(save, classify, tmp_path):
    draft, other = save(".o.csv.0a1b2c3d.part", "half"), save(".p.csv.0a1b2c3d.part", "half")
    classify(save("a.txt", "a"), tmp_path / "o.csv")
    assert (draft.exists(), other.exists()) == (False, True)


def test_an_output_never_replaces_an_input(save, classify, tmp_path):
    path = save("in/a.jsonl", [{"text": "a"}])
    (tmp_path / "link.jsonl").symlink_to(path)
    for output in (path, tmp_path / "link.jsonl", path.parent):
        with pytest.raises(SailError, match="never replaces an input"):
            classify(path.parent, output, force=True)
    assert path.read_text() == '{"text": "a"}\n'


def test_a_folder_mirrors_the_inputs(save, classify, tmp_path):
    for name in ("a.txt", "a.csv", "2024/b.v2.txt"):
        save(f"in/{name}", name.replace(".", " "))
    for _ in range(2):  # the second run does not take the first's results for inputs
        folder = classify(tmp_path / "in", tmp_path / "in/out")
    found = {str(path.relative_to(folder)): texts_of(path) for path in folder.rglob("*.jsonl")}
    assert found == {
        "a.txt.jsonl": ["a txt"],
        "a.csv.jsonl": ["a csv"],
        "2024/b.v2.jsonl": ["2024/b v2 txt"],
    }


def test_a_second_run_does_only_what_has_changed(save, classify, tmp_path):
    files = [save(f"{name}.txt", name) for name in "abc"]

    def redone(**options):
        classify(files, tmp_path / "out", score := Counting(), **options)
        return score.seen

    assert redone() == ["a", "b", "c"]
    assert redone() == []
    save("b.txt", "new")
    save("out/c.jsonl", [{"text": "edited", "sail_label": "neutral"}])
    assert redone() == ["new", "c"]
    assert len(redone(digest="another model")) == 3
    assert len(redone(digest="another model", drop_retweets=True)) == 3


def test_a_skipped_file_still_reports_its_damage(save, classify, tmp_path, caplog):
    files = [
        save("a.jsonl", '{"text": "a"}\n{"te'),
        save("b.csv", "x,y\none,two\n"),
        save("c.txt", "c"),
    ]
    for _ in range(2):
        caplog.clear()
        folder = classify(files, tmp_path / "out")
        assert "a.jsonl, line 2" in caplog.text
        assert "b.csv has no text column" in caplog.text
    assert sorted(path.name for path in folder.glob("[!.]*")) == ["a.jsonl", "c.jsonl"]


def test_an_interrupted_run_into_one_file_goes_on_where_it_stopped(save, classify, tmp_path):
    files = [save("a.jsonl", [{"text": "a"}]), save("b.txt", "b"), save("c.txt", "c")]
    with pytest.raises(OSError, match="stopped"):
        classify(files, tmp_path / "o.jsonl", Counting("c", OSError(5, "stopped")))
    assert not (tmp_path / "o.jsonl").exists()
    output = classify(files, tmp_path / "o.jsonl", score := Counting())
    assert (score.seen, texts_of(output)) == (["c"], ["a", "b", "c"])
    assert set(tmp_path.iterdir()) == {*files, output}


@pytest.mark.parametrize("name", ["o.csv", "o.jsonl.gz", "o.json", "o.parquet", "o.xlsx"])
@pytest.mark.parametrize("content", ["", "good\n"])
def test_an_earlier_result_is_replaced(save, classify, read, tmp_path, name, content):
    classify(save("a.txt", content), tmp_path / name)
    assert read(classify(save("b.txt", "bad"), tmp_path / name)).texts == ["bad"]


@pytest.mark.parametrize(
    "content",
    ["id,text\n1,mine\n", "text,sail_label,checked\ngood,positive,yes\n", "on sail_label\n", "\0"],
)
def test_another_file_is_replaced_only_by_force(save, classify, read, content):
    path, other = save("a.txt", "good"), save("o.csv", content)
    with pytest.raises(SailError, match="`force=True`"):
        classify(path, other)
    assert other.read_text() == content
    assert read(classify(path, other, force=True)).texts == ["good"]


def test_a_folder_keeps_a_dump_and_the_result_of_another_input(save, classify, tmp_path):
    dump = save("dumps/week.jsonl", [{"text": "raw"}])
    with pytest.raises(SailError, match="not a result"):
        classify(save("week.csv", "text\nnew\n"), dump.parent)
    classify(save("a/tweets.csv", "text\nfirst\n"), dump.parent)
    second = save("b/tweets.csv", "text\nsecond\n")
    with pytest.raises(SailError, match="result of another input"):
        classify(second, dump.parent)
    assert (texts_of(dump), texts_of(tmp_path / "dumps/tweets.jsonl")) == (["raw"], ["first"])
    assert texts_of(classify(second, dump.parent, force=True) / "tweets.jsonl") == ["second"]


def test_a_folders_earlier_results_are_not_read_again(save, classify, read, tmp_path):
    folder = save("in/a.csv", "text\ngood\n").parent
    for output in (folder, folder / "all.parquet", folder / "all.csv", folder / "all.csv"):
        classify(folder, output)
    assert read(folder / "all.csv").texts == ["good"]
    assert read(classify(folder / "*.csv", tmp_path / "o.csv")).texts == ["good"]
    (folder / "a.csv").unlink()  # results alone are what the user means
    assert read(classify(folder, tmp_path / "o.csv")).texts == ["good"] * 3
