"""Rebuild the bundled models: ``python -m scripts.build_models [polarity] [phrase] [target]``.

With ``--development`` it saves nothing, and scores what choices may be made on.
"""

import argparse

from sail._core import archive
from scripts.build_models import phrase, polarity, target

# The target model holds the polarity model, so it comes after it.
BUILDERS = {"polarity": polarity.build, "phrase": phrase.build, "target": target.build}
LICENCE = "CC BY-SA 4.0; models/README.md credits each source"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=list(BUILDERS))
    parser.add_argument("--development", action="store_true")
    options = parser.parse_args()
    for name, build in BUILDERS.items():
        if name in options.models:
            model = build(options.development)
            model.card["licence"] = LICENCE
            if not options.development:
                archive.write_bundled_model(name, model.pack())


if __name__ == "__main__":
    main()
