"""From raw text to tokens with tags, negation, split hashtags and multi-word expressions."""
