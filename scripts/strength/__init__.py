"""Building SentiStrength's bundled word lists, and reproducing its paper."""
