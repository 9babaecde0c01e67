import runpy
from pathlib import Path

table = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "speed" / "table.py"))
Row, updated = table["Row"], table["updated"]


def test_measuring_one_row_again_keeps_the_others_and_their_machine():
    page, order = "Above\n<!-- results -->\n<!-- end of results -->\nBelow\n", ["read", "index"]
    old = Row("Old work", "1 s", "2 s", "2", "3", met=False)
    page = updated(page, {"index": [old], "read": [old, old]}, "first machine", order)
    page = updated(page, {"read": [Row("New work", "1 s", "4 s", "4", "3", met=True)]}, "second machine", order)
    assert [line for line in page.splitlines() if line.startswith(("| `", "- "))] == [
        "| `read` | New work | 1 s | 4 s | 4 | 3 | met |",
        "| `index` | Old work | 1 s | 2 s | 2 | 3 | **missed** |",
        "- `read`: second machine",
        "- `index`: first machine",
    ]
    assert page.startswith("Above\n") and page.endswith("\nBelow\n")
