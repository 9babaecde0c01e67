"""The direction of imports. Those inside functions count, and so do those made only for annotations."""

import ast
import pkgutil
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import kinescribe

ROOT = Path(kinescribe.__file__).parent
# A part imports only from itself and from the rows below its own. "*" is the modules that stand alone.
LAYERS = [
    ["__main__"],
    ["cli", "view"],
    ["__init__", "browse"],
    ["library", "review", "plots"],
    ["api"],
    ["export", "scoring"],
    ["training"],
    ["performer"],
    ["film"],
    ["motion"],
    ["speech"],
    ["english"],
    ["models"],
    ["storage"],
    ["*"],
]
ROW_OF = {part: row for row, parts in enumerate(LAYERS) for part in parts}


def name_of(path):
    return ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__")


def part_of(module):
    names = [*module.split(".")[1:], "__init__"]
    part = names[0] if names[0] in ROW_OF else "*"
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


def test_no_folders_import_each_other_at_any_depth(imports):
    """A folder's own modules count as one more of its subfolders. The top is held to LAYERS instead."""
    folders = {name_of(path) for path in ROOT.rglob("__init__.py")}

    def place_in(folder, module):
        child = ".".join(module.split(".")[: folder.count(".") + 2])
        return child if child in folders else folder

    for folder in folders - {"kinescribe"}:
        inside, graph = {one for one in imports if f"{one}.".startswith(f"{folder}.")}, defaultdict(set)
        for one in inside:
            own = place_in(folder, one)
            graph[own] |= {place_in(folder, other) for other in imports[one] & inside} - {own}
        TopologicalSorter(graph).prepare()  # which names the folders of any cycle


def test_a_folder_holds_about_a_dozen_modules():
    counts = {path.parent: len([*path.parent.glob("[!_]*.py")]) for path in ROOT.rglob("__init__.py")}
    assert [folder for folder, count in counts.items() if count > 14] == []


@pytest.mark.parametrize(
    "name",
    [
        "motion.joints:JOINTS",
        "motion.live:Event",
        "performer:to_bvh",
        "scoring.evaluation:load_segmentation",
        "scoring.meaning:Meaning",
        "scoring.motion:evaluate_motion",
        "scoring.segmentation:in_common",
        "scoring.systems:evaluate_text",
        "scoring.text:text_scores",
        "training.motion.datasets:read_examples",
        "view:figures.attention_figure",
    ],
)
def test_what_the_docs_have_told_programs_to_import_stays(name):
    assert pkgutil.resolve_name(f"kinescribe.{name}")
