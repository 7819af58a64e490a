"""``sail lexicon emotiword`` as one call."""

import logging
from pathlib import Path

from sail._core.errors import SailError
from sail.io.labelled import read_labelled
from sail.io.reader import read_texts
from sail.io.sources import Paths
from sail.lexicon.build import adaptation, emotiword
from sail.lexicon.build.corpus import Corpus
from sail.lexicon.build.definitions import read_wordnet, with_definitions
from sail.lexicon.build.vectors import train_vectors
from sail.lexicon.lexicon import Lexicon

_logger = logging.getLogger("sail")


def emotiword_from_files(
    files: Paths,
    seeds: Lexicon,
    *,
    wordnet: Path | None = None,
    adapt: Paths = (),
    keywords: bool = False,
    folds: int = 10,
    n_seeds: int = emotiword.N_SEEDS,
    size: int = 200,
    min_count: int = 5,
    bigrams: int = 30_000,
    text_column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
) -> Lexicon:
    """Expand rated words over the texts of some files. The parameters are the command's options."""
    if keywords and not adapt:
        raise SailError("`keywords` needs labelled texts: give them with `adapt`.")
    definitions = read_wordnet(wordnet) if wordnet else None
    corpus = Corpus.of_batches(read_texts(files, text_column, encoding))
    if keywords:
        data = read_labelled(
            adapt, text_column=text_column, label_column=label_column, encoding=encoding
        )
        corpus = adaptation.adapted(corpus, Corpus.of(data.texts), data.labels.tolist())
    elif adapt:
        domain = Corpus.of_batches(read_texts(adapt, text_column, encoding))
        corpus = adaptation.adapted(corpus, domain)
    vectors = train_vectors(corpus, size, min_count, bigrams)
    if definitions:
        vectors = with_definitions(vectors, definitions)
    lexicon = emotiword.emotiword_lexicon(seeds, vectors, n_seeds=n_seeds)
    if folds:
        try:
            for name, r in emotiword.cross_validate(seeds, vectors, folds, n_seeds).items():
                _logger.info(f"{name}: r = {r:.3f} with held-out words, in {folds} folds.")
        except SailError as error:
            _logger.warning(f"Not cross-validated: {error}")
    return lexicon
