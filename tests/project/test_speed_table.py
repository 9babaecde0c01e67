from benchmarks.speed.table import Row, updated
from benchmarks.speed.timing import Timing


def test_measuring_one_row_again_keeps_the_others_and_their_machine():
    page, order = "Above\n<!-- results -->\n<!-- end of results -->\nBelow\n", ["read", "index"]
    old = Row("Old work", Timing(59.84, 0, 2_221_000_000, ""), "2", "3", met=False)
    new = Row("New work", Timing(0.4912, 0, 108_000_000, ""), "4", "3", met=True)
    page = updated(page, {"index": [old], "read": [old, old]}, "first machine", order)
    page = updated(page, {"read": [new]}, "second machine", order)
    assert [line for line in page.splitlines() if line.startswith(("| `", "- "))] == [
        "| `read` | New work | 0.491 | 108 | 4 | 3 |",
        "| `index` | Old work | 59.8 | 2,221 | 2 | 3 (**missed**) |",
        "- `read`: second machine",
        "- `index`: first machine",
    ]
    assert page.startswith("Above\n") and page.endswith("\nBelow\n")
