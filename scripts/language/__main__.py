"""Rebuild ``lexica/english.sail``: ``python -m scripts.language``.

With ``--development`` it saves nothing, and scores what choices may be made on. With ``--report``
it builds nothing, and scores the bundled file on the test sets. With ``--idioms`` it only adds the
listed idioms to the bundled file's expressions, which takes seconds.
"""

import argparse
from dataclasses import replace

import numpy as np

import sail
from sail._core import archive
from sail.text.keys import build_index
from sail.text.language import ENGLISH, Language, english
from sail.text.phrases import Phrases
from sail.text.preprocess import term_keys
from sail.text.tagger import Tagger
from scripts.language import hashtags, phrases, tagger, vocabulary, word_features, wordlists
from scripts.language.tweets import stream


def build(development: bool) -> Language:
    tweets = stream()
    known, words = vocabulary.build(tweets)
    splitter = hashtags.untuned(tweets, known, words)
    tuning = hashtags.stan("train") if development else hashtags.stan("train", "dev")
    splitter = hashtags.tuned(splitter, hashtags.scorer(tuning, known))
    # After the tuning, which would otherwise meet no unknown word.
    known, words = vocabulary.with_hashtag_words(known, words, hashtags.word_counts(tuning))
    no_keys, no_tagger = np.empty(0, np.uint64), Tagger(np.empty(0, int), np.empty(0, int))
    language = Language(known, splitter, no_keys, build_index(no_keys), Phrases.of({}), no_tagger)
    idioms = term_keys(wordlists.IDIOMS, language)
    bases = phrases.expressions(phrases.Association(tweets, words), words, language)
    language = replace(
        language,
        idioms=idioms,
        idiom_rows=build_index(idioms),
        phrases=phrases.with_idioms(phrases.build(bases, words, language), language),
    )
    tagged = tagger.conll("oct27.train", *["oct27.dev"] * (not development))
    measured = word_features.dense(tweets, known, words), list(map(word_features.affixes, words))
    return replace(language, tagger=tagger.train(tagged, language, *measured))


def report_development(language: Language) -> None:
    right = hashtags.scorer(hashtags.stan("dev"), language.vocabulary)(language.splitter)
    print(f"Tags, Oct27 dev: {tagger.accuracy(language, tagger.conll('oct27.dev')):.2%}")
    print(f"Hashtags, STAN-large dev: {right.mean():.2%}")
    report_expressions(language, "train")


def report_expressions(language: Language, part: str) -> None:
    precision, recall, f1 = phrases.link_scores(language, part)
    print(f"DiMSUM {part} tweets: precision {precision:.1%}, recall {recall:.1%}, F1 {f1:.1%}")


def report() -> None:
    for name in ("daily547.conll", "oct27.test"):
        print(f"Tags, {name}: {tagger.accuracy(english(), tagger.conll(name)):.2%}")
    accuracy = hashtags.accuracy(hashtags.stan("test"), sail.split_hashtag)
    print(f"Hashtags, STAN-large test: {accuracy:.2%}")
    report_expressions(english(), "test")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--report", action="store_true")
    parser.add_argument("--idioms", action="store_true")
    options = parser.parse_args()
    if options.report:
        report()
    elif options.idioms:
        extended = replace(english(), phrases=phrases.with_idioms(english().phrases, english()))
        archive.write(ENGLISH, "language", extended.pack())
    elif options.development:
        report_development(build(development=True))
    else:
        archive.write(ENGLISH, "language", build(development=False).pack())
