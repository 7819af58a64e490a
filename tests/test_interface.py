import ast
import re
from pathlib import Path

import sail


def test_type_checkers_see_the_names_that_python_does():
    imports = [
        node
        for node in ast.walk(ast.parse(Path(sail.__file__).read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("sail")
    ]
    typed = {name.asname: node.module for node in imports for name in node.names}
    assert typed == sail._MODULES
    assert all(callable(getattr(sail, name)) for name in sail.__all__)


def test_every_public_name_has_a_docstring_and_is_in_the_reference():
    reference = (Path(__file__).parents[1] / "docs/api.md").read_text("utf-8")
    assert set(sail.__all__) - set(re.findall(r"`(\w+)", reference)) == set()
    assert [name for name in sail.__all__ if not getattr(sail, name).__doc__] == []
