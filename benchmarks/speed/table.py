"""The table of results, and its place in the docs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from benchmarks.speed.timing import Timing

HEADING = "| Name | Work | Seconds | Peak MB | Result | Target |\n|---|---|---|---|---|---|"
_BETWEEN_MARKERS = re.compile(r"(?<=<!-- results -->\n).*?(?=<!-- end of results -->)", re.DOTALL)


@dataclass(frozen=True)
class Row:
    """For instance `Row("A BVH", ours, f"{times(ratio)} as fast as pybvh", times(3), ratio >= 3)`."""

    work: str
    ours: Timing
    result: str
    target: str
    met: bool

    def line(self, name: str) -> str:
        seconds = f"{self.ours.seconds:,.0f}" if self.ours.seconds >= 100 else f"{self.ours.seconds:.3g}"
        megabytes = f"{self.ours.peak_bytes / 1e6:,.0f}"
        target = self.target if self.met else f"{self.target} (**missed**)"
        return f"| `{name}` | {self.work} | {seconds} | {megabytes} | {self.result} | {target} |"


def times(ratio: float) -> str:
    return f"{ratio:.3g}\N{MULTIPLICATION SIGN}"


def updated(page: str, measured: Mapping[str, Iterable[Row]], setup: str, order: Sequence[str]) -> str:
    """The page with those measures' rows replaced. The others keep theirs, and the setup that they were measured on."""
    (old,) = _BETWEEN_MARKERS.findall(page)
    lines = {name: re.findall(rf"^\| `{re.escape(name)}` \|.*$", old, re.MULTILINE) for name in order}
    setups = {
        name: text
        for names, text in re.findall(r"^- (`.*?`): (.*)$", old, re.MULTILINE)
        for name in re.findall("`(.*?)`", names)
    }
    for name, rows in measured.items():
        lines[name], setups[name] = [row.line(name) for row in rows], setup
    sharing: dict[str, list[str]] = {}
    for name in filter(lines.get, order):
        sharing.setdefault(setups[name], []).append(f"`{name}`")
    table = [HEADING, *(line for name in order for line in lines[name])]
    footnotes = [f"- {', '.join(names)}: {text}" for text, names in sharing.items()]
    return _BETWEEN_MARKERS.sub(lambda _: "\n".join(["", *table, "", *footnotes, "", ""]), page)
