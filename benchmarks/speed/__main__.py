"""Time kinescribe beside its peers, print the table, and write it into docs/benchmarks.md."""

import argparse
import os
import platform
import re
import tempfile
from collections.abc import Iterable
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from benchmarks.speed.table import HEADING, updated
from kinescribe.storage.files import write_atomically

_FOLDER_OPTIONS = {"motion": "data", "library": "data", "film": "video"}


def setup(packages: Iterable[str]) -> str:
    listing = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", listing.read_text()) if listing.exists() else None
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    versions = ", ".join(f"{name} {version(name)}" for name in ("kinescribe", *packages))
    return f"{named[1] if named else platform.machine()}, {cores} cores; Python {platform.python_version()}, {versions}"


def main() -> None:
    modules = {import_module(f"{__package__}.{name}"): option for name, option in _FOLDER_OPTIONS.items()}
    names = [name for module in modules for name in module.MEASURES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder of motion sets")
    parser.add_argument("--video", type=Path, help="the folder of video sets")
    parser.add_argument("--only", nargs="+", choices=names, default=names, help="replace just these rows")
    parser.add_argument("--page", type=Path, default=Path(__file__).parents[2] / "docs" / "benchmarks.md")
    options = parser.parse_args()
    chosen = {module: [name for name in module.MEASURES if name in options.only] for module in modules}
    for module, option in modules.items():
        own = chosen[module]
        if own and not (getattr(options, option) and getattr(options, option).is_dir()):
            parser.error(f"{', '.join(own)}: give a folder with --{option}, or choose other rows with --only")
    print(HEADING, flush=True)
    for module, option in modules.items():
        with tempfile.TemporaryDirectory() as scratch:
            for name in chosen[module]:
                measured_on = setup(module.PACKAGES)
                rows = list(module.MEASURES[name](getattr(options, option), Path(scratch)))
                print(*(row.line(name) for row in rows), sep="\n", flush=True)
                page = updated(options.page.read_text(encoding="utf-8"), {name: rows}, measured_on, names)
                write_atomically(options.page, page.encode())


if __name__ == "__main__":
    main()
