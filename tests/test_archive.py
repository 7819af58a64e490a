import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import sail
from sail._core import archive
from sail._core.atomic import replacing
from sail._core.bundled import LEXICA, MODELS

RELEASED = Path(__file__).parent / "released"


def test_a_saved_model_is_the_same_model(model, labelled, tmp_path):
    model.save(tmp_path / "m.sail")
    again = sail.load(tmp_path / "m.sail")
    assert again.digest == model.digest
    np.testing.assert_array_equal(
        again.predict_proba(labelled[0]), model.predict_proba(labelled[0])
    )


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.sail")), ids=lambda path: path.stem)
def test_a_model_from_an_earlier_release_gives_what_it_gave(path, tmp_path):
    """Each was saved, with its tables cut short, by the release that also wrote its answers."""
    answers = json.loads(path.with_suffix(".json").read_text("utf-8"))
    sail.load(path).save(tmp_path / "again.sail")
    for model in map(sail.load, (path, tmp_path / "again.sail")):
        np.testing.assert_allclose(
            model.predict_proba(list(answers)), [*answers.values()], atol=1e-5
        )


def zipped(path, document, **arrays):
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("sail.json", document if isinstance(document, str) else json.dumps(document))
        for name, array in arrays.items():
            np.save(buffer := io.BytesIO(), array)
            file.writestr(name, buffer.getvalue())
    return path


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"format": archive.FORMAT_VERSION + 1}, "newer sail"),
        ({"format": 1, "kind": "lexicon"}, "not a model"),
        ({"format": 1, "kind": "model", "contents": {}}, "damaged"),
        ({"format": 1, "kind": "model", "contents": {"a": {"$array": "code"}}}, "allow_pickle"),
        ("[" * 100_000, "damaged"),
    ],
    ids=["newer", "other kind", "empty", "pickle", "nested"],
)
def test_a_wrong_file_is_refused_in_one_line(tmp_path, document, message):
    path = zipped(tmp_path / "m.sail", document, code=np.array([print], object))
    with pytest.raises(sail.SailError, match=message) as refusal:
        sail.load(path)
    assert "\n" not in str(refusal.value)
    assert "m.sail" in str(refusal.value)


def test_an_array_that_occurs_twice_is_stored_and_loaded_once(tmp_path):
    path, numbers = tmp_path / "m.sail", np.arange(6)
    alike = {"other shape": numbers.reshape(2, 3), "other type": numbers.view(np.uint64)}
    archive.write(path, "model", {"a": numbers, "b": [numbers.copy()], **alike})
    with zipfile.ZipFile(path) as file:
        assert len(file.namelist()) == 4
    loaded = archive.read(path, "model", dict)
    assert loaded["a"] is loaded["b"][0]
    for name, array in alike.items():
        np.testing.assert_array_equal(loaded[name], array, strict=True)


def test_each_use_of_an_array_counts_towards_the_limit(tmp_path):
    archive.write(tmp_path / "m.sail", "model", {"a": [np.zeros(1 << 10)] * 20})
    with pytest.MonkeyPatch.context() as patch, pytest.raises(sail.SailError, match="limit"):
        patch.setattr(archive, "MAX_BYTES", 1 << 16)
        archive.read(tmp_path / "m.sail", "model", dict)


@pytest.mark.parametrize("path", sorted(MODELS.glob("*.sail")), ids=lambda path: path.stem)
def test_a_bundled_model_borrows_the_lexica_and_its_saved_copy_does_not(
    path, tmp_path, monkeypatch
):
    assert path.stat().st_size < (LEXICA / "english.sail").stat().st_size
    model = sail.load(path)
    model.save(tmp_path / "m.sail")
    monkeypatch.setattr(archive, "bundled_files", dict)
    assert sail.load(tmp_path / "m.sail").digest == model.digest


def test_only_an_unchanged_bundled_file_can_lend_an_array(tmp_path):
    lender, contents = tmp_path / "lender.sail", {"a": np.arange(1 << 14)}
    archive.write(lender, "model", contents)
    with zipfile.ZipFile(lender) as file:
        crc = file.getinfo("0.npy").CRC
    for name in (str(lender), "lender.sail", "../lexica/english.sail", "english.sail"):
        borrowed = {"a": {"$array": "0.npy", "file": name, "crc": crc}}
        path = zipped(tmp_path / "m.sail", {"format": 3, "kind": "model", "contents": borrowed})
        with pytest.raises(sail.SailError, match="made with another"):
            archive.read(path, "model", dict)


def test_every_cut_or_changed_byte_is_noticed_or_harmless(tmp_path):
    path, contents = tmp_path / "m.sail", {"a": np.arange(20)}
    archive.write(path, "model", contents)
    whole = path.read_bytes()
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            try:
                assert archive.read(path, "model", archive.digest) == archive.digest(contents)
            except sail.SailError as error:
                assert "m.sail" in str(error)


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "m.sail"
    path.write_bytes(b"earlier")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [(p, p.read_bytes()) for p in tmp_path.iterdir()] == [(path, b"earlier")]
