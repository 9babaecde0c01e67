"""The docs point at things that exist."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "src" / "kinescribe"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose_of(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def links_in(page):
    """The text, file and anchor of each relative link."""
    found = re.findall(r"\[([^]]*)\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page))
    return [(text, (page.parent / path).resolve() if path else page, anchor) for text, path, anchor in found]


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    links = links_in(page)
    assert [path for _, path, _ in links if not path.exists()] == []
    assert [(path.name, anchor) for _, path, anchor in links if anchor and anchor not in anchors_in(path)] == []


def test_the_readme_lists_every_page():
    assert {page.resolve() for page in PAGES[1:]} - {path for _, path, _ in links_in(PAGES[0])} == set()


def test_each_equation_names_code_that_is_in_its_file():
    page = ROOT / "docs" / "architecture.md"
    cells = re.findall(r"(?m)^\| ([\d, ]+) \|[^|]+\| \[`", prose_of(page))
    assert sorted(int(number) for cell in cells for number in cell.split(",")) == sorted([*range(1, 19), *range(1, 7)])
    named = [
        (text.strip("`"), path) for text, path, _ in links_in(page) if text.startswith("`") and path.suffix == ".py"
    ]
    for name, path in named:
        source = path.read_text(encoding="utf-8")
        assert all(re.search(rf"(def|class) {part}\b", source) for part in name.split(".")), (name, path)


def test_the_architecture_names_modules_that_exist():
    named = re.findall(r"`([\w/]+(?:/|\.py|\.js))`", prose_of(ROOT / "docs" / "architecture.md"))
    folders = [ROOT, PACKAGE, PACKAGE / "motion", PACKAGE / "film"]
    assert len(named) > 30
    assert [name for name in named if not any((folder / name).exists() for folder in folders)] == []
