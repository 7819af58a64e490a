import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import sail
from sail._core import archive
from sail._core.atomic import replacing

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
