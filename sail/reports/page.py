"""Writing a self-contained page, whose policy lets it load nothing and run only our script."""

import os
from base64 import b64encode
from hashlib import sha256
from typing import Any

from sail._core.atomic import replacing
from sail.model.explanation.markup import templates


def write_page(path: str | os.PathLike[str], template: str, **values: Any) -> None:
    environment = templates("model.explanation", "reports")
    script = environment.get_template("reports/filter.js").render()
    page = environment.get_template(f"reports/{template}").render(
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        **values,
    )
    with replacing(path) as file:
        file.write(page.encode(errors="replace"))
