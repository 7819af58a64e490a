"""Writing a self-contained page, whose policy lets it load nothing and run only our script."""

import os
from base64 import b64encode
from hashlib import sha256
from typing import Any

from sail.atomic import replacing
from sail.explanation.markup import templates


def write_page(path: str | os.PathLike[str], template: str, **values: Any) -> None:
    environment = templates("explanation", "evaluation")
    script = environment.get_template("evaluation/filter.js").render()
    page = environment.get_template(f"evaluation/{template}").render(
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        **values,
    )
    with replacing(path) as file:
        file.write(page.encode(errors="replace"))
