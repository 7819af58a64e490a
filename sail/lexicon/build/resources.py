"""The outside files that the paper recipe reads, and where to get one that is missing."""

import os
from enum import Enum
from pathlib import Path

from sail._core.errors import SailError

_NRC = "http://www.purl.com/net/lexicons"


class Resource(Enum):
    """What it is, where to get it, and the patterns that find it; the first to match counts."""

    SENTIWORDNET = (
        "SentiWordNet 3.0",
        "http://sentiwordnet.isti.cnr.it, or NLTK's downloader",
        ("lexica/sentiwordnet/SentiWordNet*.txt*", "nltk_data/corpora/sentiwordnet*"),
    )
    HASHTAG_UNIGRAMS = (
        "the NRC Hashtag Sentiment Lexicon's unigrams",
        _NRC,
        ("lexica/nrc-hashtag/unigrams-pmilexicon.txt*",),
    )
    HASHTAG_BIGRAMS = (
        "the NRC Hashtag Sentiment Lexicon's bigrams",
        _NRC,
        ("lexica/nrc-hashtag/bigrams-pmilexicon.txt*",),
    )
    S140_UNIGRAMS = (
        "the Sentiment140 Lexicon's unigrams",
        _NRC,
        ("lexica/sentiment140/unigrams-pmilexicon.txt*",),
    )
    S140_BIGRAMS = (
        "the Sentiment140 Lexicon's bigrams",
        _NRC,
        ("lexica/sentiment140/bigrams-pmilexicon.txt*", "lexica/sentiment140/S140*bigrams.txt*"),
    )
    ANEW = ("ANEW", "https://csea.phhp.ufl.edu/media/anewmessage.html", ("lexica/anew/anew.*",))
    WORDNET = (
        "WordNet 3.0",
        "python -m nltk.downloader -d nltk_data wordnet",
        ("nltk_data/corpora/wordnet.zip", "nltk_data/corpora/wordnet"),
    )
    TWEETS = (
        "unlabelled tweets",
        "any collection of about a million, such as Kaggle's Tweets With Emoji",
        ("unlabelled/[!.]*",),
    )


def locate(folder: str | os.PathLike[str]) -> dict[Resource, list[Path]]:
    """Find the files of every resource, or name all that are missing in one message."""
    if not Path(folder).is_dir():
        raise SailError(f"The resources folder {folder} does not exist.")
    found, missing = {}, []
    for resource in Resource:
        what, source, patterns = resource.value
        matches = (sorted(Path(folder).glob(pattern)) for pattern in patterns)
        found[resource] = next(filter(None, matches), [])
        if not found[resource]:
            place = patterns[0].replace("[!.]", "").rstrip("*")
            missing.append(f"{what} as {place} (from {source})")
    if missing:
        raise SailError(f"{folder} needs {'; '.join(missing)}.")
    return found
