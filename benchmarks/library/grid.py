"""How the library's page keeps up with 10,000 clips, in Chromium with no GPU.

The game clips are indexed once, and their rows are copied until there are enough. So the time to index isn't counted.
"""

import argparse
import math
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import kinescribe
from benchmarks.speed.library import multiply
from kinescribe.library import store

_CLIPS = 10_000
_QUERIES = ("sword attack", "death", "walks backward", "crouch walk left", "idle", "jump")
_SERVE = """
import functools, pathlib, sys
from kinescribe.browse import library, routes
from kinescribe.review.server.serving import serve
library.Library._index = lambda *_: None
own = library.Library(*map(pathlib.Path, sys.argv[1:]))
serve(functools.partial(routes.application, own), own.close, 0, functools.partial(print, flush=True))
"""
_REDRAWS = "import('playing').then(({ playback }) => playback.redraws)"


def measure(page: Page, address: str) -> None:
    began = time.perf_counter()
    page.goto(address)
    page.locator(".card").nth(23).wait_for()
    print(f"The page opens with 24 results in {time.perf_counter() - began:.2f} s")
    for query in _QUERIES:
        page.get_by_role("searchbox").fill(query)
        began = time.perf_counter()
        page.keyboard.press("Enter")
        page.wait_for_function("query => document.querySelector('#shelf').textContent.includes(query)", arg=query)
        print(f"{query}: {page.locator('.card').count()} results in {time.perf_counter() - began:.2f} s")
    assert page.locator(".card canvas").nth(23).bounding_box()["y"] < page.viewport_size["height"]
    before, began = page.evaluate(_REDRAWS), time.perf_counter()
    page.wait_for_timeout(5000)
    print(f"{(page.evaluate(_REDRAWS) - before) / (time.perf_counter() - began):.0f} redraws a second, of all 24")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of motion sets")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder, small, large = (Path(scratch, name) for name in ("clips", "small.db", "large.db"))
        for archive in sorted((parser.parse_args().data / "games").glob("*.tar.xz")):
            with tarfile.open(archive) as members:
                members.extractall(folder / archive.name.partition(".")[0], filter="data")
        kinescribe.index(folder, small)
        with store.opened(small, writing=False) as db:
            (clips,) = db.execute("SELECT count(*) FROM clips").fetchone()
        multiply(small, large, copies := math.ceil(_CLIPS / clips))
        print(f"{clips * copies:,} clips")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        with subprocess.Popen(
            [sys.executable, "-c", _SERVE, folder, large], stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                measure(browser.new_page(viewport={"width": 2200, "height": 1400}), server.stdout.readline())
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
