"""From tokens to numbers: statistics of ratings over selected tokens and spans."""
