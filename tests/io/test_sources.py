import bz2
import gzip
import lzma
import random
import zipfile

import pyarrow as pa
import pytest

from sail._core.errors import SailError

PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}


@pytest.mark.parametrize("suffix", PACKERS)
def test_compressed_files_are_read_whatever_they_are_called(save, read, suffix):
    packed = PACKERS[suffix](b"id,text\n1,a\n") + PACKERS[suffix](b"2,b\n")
    assert read(save(f"a.csv.{suffix}", packed)).texts == ["a", "b"]
    assert read(save("a", packed)).texts == ["a", "b"]


@pytest.mark.parametrize("suffix", ["gz", "xz", "zst"])
def test_a_compressed_file_cut_short_gives_what_it_has_and_says_so(save, read, suffix):
    numbers = random.Random(0)
    lines = [numbers.randbytes(40).hex() for _ in range(6000)]
    packed = PACKERS[suffix]("\n".join(lines).encode())
    result = read(save(f"a.txt.{suffix}", packed[: len(packed) * 3 // 4]))
    assert len(result.texts) > 1000
    assert result.texts == lines[: len(result.texts)]
    assert f"from line {len(result.texts) + 1} on" in result.errors[0]


def test_folders_globs_and_zips_give_their_files_in_order(save, read, tmp_path):
    for name in ("b.txt", "a.txt", "sub/c.txt", ".hidden.txt", "photo.png", "README.txt"):
        save(f"in/{name}", name)
    with zipfile.ZipFile(tmp_path / "in/z.zip", "w") as archive:
        archive.writestr("d.csv", "text\nzipped\n")
        archive.writestr("__MACOSX/._d.csv", "\0")
    assert read(tmp_path / "in").texts == ["a.txt", "b.txt", "sub/c.txt", "zipped"]
    assert read(tmp_path / "in/**/?.txt").texts == ["a.txt", "b.txt", "sub/c.txt"]
    assert read(save("[x].txt", "brackets")).texts == ["brackets"]
    with pytest.raises(FileNotFoundError):
        read(tmp_path / "in/*.jsonl")


def test_a_text_past_the_limit_is_reported_and_the_rest_is_read(save, read):
    result = read(save("a.jsonl", [{"text": "a"}, {"text": "b" * 1_000_001}, {"text": "c"}]))
    assert result.texts == ["a", "c"]
    assert "record 2" in result.errors[0]


@pytest.mark.parametrize(
    ("name", "start"), [("a.txt", ""), ("a.jsonl", '{"text": "'), ("a.json", '["')]
)
def test_a_record_past_the_limit_is_refused(save, read, monkeypatch, small_blocks, name, start):
    monkeypatch.setattr("sail.io.limits.MAX_RECORD_BYTES", 10_000)
    with pytest.raises(SailError, match="line 1: the record is longer than the limit"):
        read(save(name, start + "a" * 20_000))


def test_decompression_bombs_are_refused(save, read, monkeypatch, tmp_path):
    monkeypatch.setattr("sail.io.limits.MAX_RECORD_BYTES", 1 << 20)
    blank = b"\n" * (4 << 20)
    for name in ("a.zip", "a.xlsx"):
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.txt", blank)
    for path in (save("a.txt.gz", gzip.compress(blank)), tmp_path / "a.zip", tmp_path / "a.xlsx"):
        with pytest.raises(SailError, match="500 times its size"):
            read(path)


def test_nesting_and_width_have_limits(save, read):
    deep = '{"text": "a", "x": ' + "[" * 300 + "]" * 300 + "}\n"
    assert "deeper than the limit" in read(save("a.jsonl", deep)).errors[0]
    with pytest.raises(SailError, match="deeper than the limit"):
        read(save("a.json", "[" * 100_000))
    with pytest.raises(SailError, match="2,000 columns"):
        read(save("a.jsonl", [{"text": "a", str(n): 1} for n in range(3000)]))
