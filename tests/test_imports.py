"""Which packages may depend on which. Imports inside functions count too."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                parent = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((path.name, f"{parent}{each.name}.") for each in node.names)


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("selector", "training torch stanza sklearn transformers"),
        ("selector/features", "selector.model"),
        ("training/fit", "training.evaluation training.deploy training.report"),
        ("training/evaluation", "training.deploy training.report"),
        ("training/deploy", "training.report training.commands"),
    ],
)
def test_a_stage_does_not_import_those_that_build_on_it(folder, forbidden):
    found, prefixes = list(imports(folder)), tuple(f"{name}." for name in forbidden.split())
    assert found
    assert [(file, name) for file, name in found if name.startswith(prefixes)] == []
