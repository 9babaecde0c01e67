"""The direction of imports. Those inside functions count, and so do those made only for annotations."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import kinescribe

ROOT = Path(kinescribe.__file__).parent
# A part imports only from itself and from the rows below its own. "*" is the modules that stand alone.
LAYERS = [
    ["__main__"],
    ["cli"],
    ["__init__"],
    ["library", "view"],
    ["api", "review"],
    ["export", "scoring.motion", "scoring.systems"],  # these two read data sets, while training uses the other scores
    ["training"],
    ["performer", "scoring"],
    ["motion", "film"],
    ["*"],
]
ROW_OF = {part: row for row, parts in enumerate(LAYERS) for part in parts}


def name_of(path):
    return ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__")


def part_of(module):
    names = [*module.split(".")[1:], "__init__"]
    part = next((part for part in (".".join(names[:2]), names[0]) if part in ROW_OF), "*")
    assert part != "*" or not (ROOT / names[0]).is_dir(), f"give {names[0]} a place in LAYERS"
    return part


@pytest.fixture(scope="module")
def imports():
    """For each module, those of the package that it imports."""
    paths = {name_of(path): path for path in ROOT.rglob("*.py")}
    graph = {}
    for name, path in paths.items():
        found = set()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                found |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{name} has a relative import"
                inner = (f"{node.module}.{alias.name}" for alias in node.names)
                found |= {one if one in paths else node.module for one in inner}
        graph[name] = found & paths.keys() - {name}
    return graph


def test_no_import_cycle(imports):
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports) > 100


def test_every_import_points_down(imports):
    pairs = [(one, other) for one, others in imports.items() for other in others if part_of(one) != part_of(other)]
    assert [(one, other) for one, other in pairs if ROW_OF[part_of(one)] >= ROW_OF[part_of(other)]] == []
