"""``sail lexicon``: build a lexicon from texts, or convert a published one."""

import logging
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from sail.cli._options import (
    EncodingOption,
    Files,
    ForceOption,
    LabelColumnOption,
    TextColumnOption,
)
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
    force: ForceOption = False,
) -> None:
    """Make a lexicon for your domain from a few dozen seeds and a few thousand texts."""
    from sail.lexicon.build.domain import domain_lexicon
    from sail.lexicon.readers import read_lexicon

    _check(output, [*files, seeds], force)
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
    force: ForceOption = False,
) -> None:
    """Expand hundreds of rated words over a large corpus, by the paper's method."""
    from sail.lexicon.readers import read_lexicon
    from sail.workflows.lexicon import emotiword_from_files

    _check(output, [*files, seeds, *(adapt or [])], force)
    with progress("Building"):
        lexicon = emotiword_from_files(
            files,
            read_lexicon(seeds),
            wordnet=wordnet,
            adapt=adapt or (),
            keywords=keywords,
            folds=folds,
            n_seeds=n_seeds,
            size=size,
            min_count=min_count,
            bigrams=bigrams,
            text_column=text_column,
            label_column=label_column,
            encoding=encoding,
        )
    _write(lexicon, output)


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
    force: ForceOption = False,
) -> None:
    """Rate terms by the emoji, emoticons or hashtags of the texts that they are in."""
    from sail.lexicon.build.pmi import pmi_lexicon

    _check(output, files, force)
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
    score_column: Annotated[
        str | None, Option(metavar="COLUMN", help="The column of scores: a name, or a number.")
    ] = None,
    encoding: EncodingOption = None,
    force: ForceOption = False,
) -> None:
    """Write any lexicon as sail's table, to read or edit it."""
    from sail.lexicon.readers import read_lexicon

    _check(output, [source], force)
    _write(
        read_lexicon(source, by_tag=by_tag, encoding=encoding, score_column=score_column), output
    )


def _check(output: Path | None, inputs: Iterable[Path], force: bool) -> None:
    """Refuse now what would fail, or do harm, after the work."""
    from sail.io.ownership import check_output
    from sail.io.rows import ReadLog
    from sail.io.sources import find_sources
    from sail.lexicon.tsv import separator_for

    if output is None or str(output) == "-":
        return
    separator_for(output)
    files = [path for path in inputs if not str(path).lower().startswith(("nltk:", "bundled:"))]
    sources = find_sources(files, ReadLog("", quiet=True))
    check_output(output, "lexicon", force, [source.path for source in sources])


def _corpus(files: list[Path], text_column: str | None, encoding: str | None) -> "Corpus":
    from sail.io.reader import read_texts
    from sail.lexicon.build.corpus import Corpus

    with progress("Reading"):
        return Corpus.of_batches(read_texts(files, text_column, encoding))


def _write(lexicon: "Lexicon", output: Path | None) -> None:
    from sail.io.output import safe_on_terminal
    from sail.lexicon.tsv import as_table, write_lexicon

    if output is None or str(output) == "-":
        safe_on_terminal(sys.stdout.buffer).write(as_table(lexicon).encode())
    else:
        write_lexicon(lexicon, output)
        _log.info(f"Wrote {len(lexicon.terms):,} entries to {output}.")
