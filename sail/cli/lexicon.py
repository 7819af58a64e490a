"""``sail lexicon``: build a lexicon from texts, or convert a published one."""

import logging
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from sail._core.atomic import check_writable
from sail._core.errors import SailError
from sail.cli._options import EncodingOption, Files, LabelColumnOption, TextColumnOption
from sail.cli._progress import progress

if TYPE_CHECKING:
    from sail.lexicon.build.corpus import Corpus
    from sail.lexicon.lexicon import Lexicon

app = Typer(no_args_is_help=True, help="Build a lexicon from your texts, or convert one.")
_log = logging.getLogger("sail")

SeedsOption = Annotated[
    Path, Option("--seeds", metavar="FILE", help="Words with ratings: a table, or any lexicon.")
]
OutOption = Annotated[
    Path | None,
    Option("--output", "-o", metavar="OUT", help="A .tsv or .csv file. Default: standard output."),
]
MinCountOption = Annotated[
    int, Option("--min-count", metavar="N", min=1, help="Leave out terms seen less often.")
]
BigramsOption = Annotated[
    int, Option("--bigrams", metavar="N", min=0, help="The most bigrams to list.")
]


@app.command()
def expand(
    files: Files,
    seeds: SeedsOption,
    output: OutOption = None,
    neutral: Annotated[
        float | None, Option(metavar="RATING", help="The neutral rating, if it is not 0.")
    ] = None,
    text_column: TextColumnOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Make a lexicon for your domain from a few dozen seeds and a few thousand texts."""
    from sail.lexicon.build.domain import domain_lexicon
    from sail.lexicon.readers import read_lexicon

    _check(output, [*files, seeds])
    rated = read_lexicon(seeds)
    _write(domain_lexicon(_corpus(files, text_column, encoding), rated, neutral), output)


@app.command()
def emotiword(
    files: Files,
    seeds: SeedsOption,
    output: OutOption = None,
    wordnet: Annotated[
        Path | None, Option(metavar="PATH", help="wordnet.zip, whose definitions help the vectors.")
    ] = None,
    adapt: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Keep the half of the corpus that is most like these texts."),
    ] = None,
    keywords: Annotated[
        bool, Option("--keywords", help="Also require a word that tells the labels of --adapt.")
    ] = False,
    folds: Annotated[
        int, Option(metavar="N", min=0, help="Report the seeds' N-fold correlation; 0 skips it.")
    ] = 10,
    n_seeds: Annotated[
        int, Option(metavar="N", min=1, max=5000, help="How many of the rated words are seeds.")
    ] = 600,
    size: Annotated[int, Option(metavar="N", min=2, max=1000, help="Numbers in a vector.")] = 200,
    min_count: MinCountOption = 5,
    bigrams: BigramsOption = 30_000,
    text_column: TextColumnOption = None,
    label_column: LabelColumnOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Expand hundreds of rated words over a large corpus, by the paper's method."""
    from sail.io.labelled import read_labelled
    from sail.lexicon.build import adaptation
    from sail.lexicon.build import emotiword as method
    from sail.lexicon.build.corpus import Corpus
    from sail.lexicon.build.definitions import read_wordnet, with_definitions
    from sail.lexicon.build.vectors import train_vectors
    from sail.lexicon.readers import read_lexicon

    if keywords and not adapt:
        raise SailError("--keywords needs labelled texts: give them with --adapt.")
    _check(output, [*files, seeds, *(adapt or [])])
    rated = read_lexicon(seeds)
    definitions = read_wordnet(wordnet) if wordnet else None
    corpus = _corpus(files, text_column, encoding)
    if adapt and keywords:
        data = read_labelled(
            adapt, text_column=text_column, label_column=label_column, encoding=encoding
        )
        corpus = adaptation.adapted(corpus, Corpus.of(data.texts), data.labels.tolist())
    elif adapt:
        corpus = adaptation.adapted(corpus, _corpus(adapt, text_column, encoding))
    with progress("Training vectors"):
        vectors = train_vectors(corpus, size, min_count, bigrams)
        if definitions:
            vectors = with_definitions(vectors, definitions)
    _write(method.expand(rated, vectors, n_seeds=n_seeds), output)
    if folds:
        try:
            for name, r in method.cross_validate(rated, vectors, folds, n_seeds).items():
                _log.info(f"{name}: r = {r:.3f} with held-out words, in {folds} folds.")
        except SailError as error:
            _log.warning(f"Not cross-validated: {error}")


@app.command()
def pmi(
    files: Files,
    output: OutOption = None,
    positive: Annotated[
        list[str] | None,
        Option(metavar="MARKERS", help="Emoji, emoticons or hashtags: '#win :) 🎉'."),
    ] = None,
    negative: Annotated[
        list[str] | None,
        Option(metavar="MARKERS", help="Likewise. Default for each: common emoji and emoticons."),
    ] = None,
    min_count: MinCountOption = 5,
    bigrams: BigramsOption = 30_000,
    text_column: TextColumnOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Rate terms by the emoji, emoticons or hashtags of the texts that they are in."""
    from sail.lexicon.build.pmi import pmi_lexicon

    _check(output, files)
    corpus = _corpus(files, text_column, encoding)
    _write(pmi_lexicon(corpus, positive, negative, min_count, bigrams), output)


@app.command()
def convert(
    source: Annotated[
        Path,
        Argument(help="A lexicon's file, nltk:sentiwordnet, bundled:valence or bundled:pmi."),
    ],
    output: OutOption = None,
    by_tag: Annotated[
        bool, Option("--by-tag", help="Keep SentiWordNet's parts of speech apart.")
    ] = False,
    encoding: EncodingOption = None,
) -> None:
    """Write any lexicon as sail's table, to read or edit it."""
    from sail.lexicon.readers import read_lexicon

    _check(output, [source])
    _write(read_lexicon(source, by_tag=by_tag, encoding=encoding), output)


def _check(output: Path | None, inputs: Iterable[Path]) -> None:
    """Refuse now what would fail, or do harm, after the work."""
    from sail.io.sources import find_sources
    from sail.lexicon.tsv import separator_for

    if output is None or str(output) == "-":
        return
    separator_for(output)
    check_writable(output)
    if output.exists():
        files = [path for path in inputs if not str(path).lower().startswith(("nltk:", "bundled:"))]
        if any(s.path.exists() and output.samefile(s.path) for s in find_sources(files)):
            raise SailError(f"{output} is an input: give another name to -o.")


def _corpus(files: list[Path], text_column: str | None, encoding: str | None) -> "Corpus":
    from sail.io.reader import read_texts
    from sail.lexicon.build.corpus import Corpus

    with progress("Reading"):
        return Corpus.of_batches(read_texts(files, text_column, encoding))


def _write(lexicon: "Lexicon", output: Path | None) -> None:
    from sail.lexicon.tsv import as_table, write_lexicon

    if output is None or str(output) == "-":
        sys.stdout.buffer.write(as_table(lexicon).encode())
    else:
        write_lexicon(lexicon, output)
        _log.info(f"Wrote {len(lexicon.terms):,} entries to {output}.")
