import ast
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
