"""A small WordNet in the real database format, which NLTK reads by byte offsets."""

import zipfile

PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}


def write_wordnet(path, synsets):
    """Each synset is a part of speech, its lemmas, its gloss, and its hypernym's first lemma."""
    files = {"lexnames": "00 all 0\n"}
    for part, name in PARTS.items():
        data, offsets, index = "", {}, ""
        for _, lemmas, gloss, hypernym in (synset for synset in synsets if synset[0] == part):
            offset = offsets[lemmas[0]] = f"{len(data):08d}"
            words = " ".join(f"{lemma} 0" for lemma in lemmas)
            pointers = f"001 @ {offsets[hypernym]} {part} 0000" if hypernym else "000"
            data += f"{offset} 00 {part} {len(lemmas):02x} {words} {pointers} | {gloss}\n"
            for lemma in lemmas:
                index += f"{lemma.lower().split('(')[0]} {part} 1 0 1 0 {offset}\n"
        files |= {f"data.{name}": data, f"index.{name}": index, f"{name}.exc": ""}
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(f"wordnet/{name}", text)
    return path
