"""How the review page keeps up with a two-hour film of 1,500 cues. Needs Chromium and FFmpeg."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Page, expect, sync_playwright

import kinescribe
from kinescribe import Cue, Description, Mention, Person, Source, Track
from kinescribe.storage.files import sha256_of

SECONDS, CUES, PEOPLE, MAIN_PEOPLE = 7200, 1500, 300, 5
FRAME_GAPS = """() => new Promise((resolve) => {
  const times = [];
  const tick = (now) => (times.push(now) < 600 ? requestAnimationFrame(tick) : resolve(times));
  requestAnimationFrame(tick);
})"""


def made_up(film: Path) -> Description:
    """A shot for each cue, with two heads in it."""
    step, cues, tracks = SECONDS / CUES, [], []
    for number in range(CUES):
        start, main = round(number * step, 3), number // 3 % MAIN_PEOPLE + 1
        for place, person in enumerate((main, MAIN_PEOPLE + 1 + number % (PEOPLE - MAIN_PEOPLE))):
            boxes = [(round(start + at / 5, 3), 0.2 + 0.4 * place + at / 500, 0.2, 0.12, 0.3) for at in range(24)]
            tracks.append(Track(f"t{len(tracks) + 1}", f"p{person}", boxes))
        mention = Mention((0, 8), f"p{main}", "label", tracks[-2].id)
        cue = Cue(f"c{number + 1}", start, start + 4, f"Person {main} turns and walks away.", mentions=[mention])
        cue.confidence, cue.spoken = 0.5 + number * 37 % 50 / 100, (start, start + 2) if number % 4 else None
        cues.append(cue)
    return Description(
        source=Source(str(film), None, sha256_of(film), "film", SECONDS, 24),
        model="none",
        cues=cues,
        people=[Person(f"p{number}", f"person {number}") for number in range(1, PEOPLE + 1)],
        tracks=tracks,
        shots=[(cue.start, cue.start + step) for cue in cues],
        dialogue=[(cue.start + (3 if cue.spoken else 0), cue.start + 4.6) for cue in cues[1:]],
    )


def seconds_of(step: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    step(*arguments)
    return time.perf_counter() - start


def measure(page: Page, address: str) -> dict[str, str]:
    def load() -> None:
        page.goto(address)
        expect(page.locator("video")).to_have_js_property("readyState", 4, timeout=60_000)

    def jump(to: int) -> None:
        page.get_by_role("slider").fill(str(to))
        page.locator("video").evaluate("v => v.seeking && new Promise((done) => v.addEventListener('seeked', done))")

    def confirm() -> None:
        page.keyboard.press("c")
        page.locator(".chosen .checked").wait_for()

    def name() -> None:
        page.keyboard.press("Enter")
        expect(page.locator("#toast")).to_contain_text("300 sentences changed")

    found = {"The page opens": f"{seconds_of(load):.1f} s"}
    found["A jump shows its frame"] = f"{median(seconds_of(jump, to) for to in (6001, 1003, 4507, 7001, 3003)):.1f} s"
    page.locator("#play").click()
    gaps = np.diff(page.evaluate(FRAME_GAPS))
    played = page.locator("video").evaluate("v => v.currentTime") - 3003
    found["Playing: the share of the time that the film runs"] = f"{min(1000 * played / gaps.sum(), 1):.0%}"
    found["Playing: redraws a second; the longest wait"] = f"{1000 / gaps.mean():.0f}; {gaps.max():.0f} ms"
    page.locator("#play").click()
    found["A correction is saved and shown"] = (
        f"{median(page.keyboard.press('u') or seconds_of(confirm) for _ in range(5)):.1f} s"
    )
    page.locator("#people-tab").click()
    page.locator("[data-person=p1]").click()
    page.locator("[name=name]").fill("Thom")
    found["A name reaches 300 sentences"] = f"{seconds_of(name):.1f} s"
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of video sets")
    clip, columns = parser.parse_args().data / "films" / "tears_of_steel_opening.mp4", []
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for film in (Path(folder, "film.mp4"), Path(folder, "film.ts")):
            looped = ["-stream_loop", "-1", "-i", clip, "-t", str(SECONDS), "-c", "copy", film]
            subprocess.run(["ffmpeg", "-loglevel", "error", *looped], check=True)
            kinescribe.save(made_up(film), saved := Path(f"{film}.json"))
            command = [sys.executable, "-m", "kinescribe", "view", saved, "--no-browser"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
                try:
                    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
                        columns.append(measure(context.new_page(), server.stdout.readline()))
                finally:
                    server.terminate()
    print("| | MP4, played as it is | MPEG-TS, converted |\n|---|---|---|")
    for what in columns[0]:
        print(f"| {what} | {' | '.join(column[what] for column in columns)} |")


if __name__ == "__main__":
    main()
