"""From tokens to ratings: lexicon tables, the distilled network, n-grams, characters, strength."""
