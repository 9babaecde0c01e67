"""The page of a stretch: served, it says so, and shared, it holds nothing else."""

import base64
import io
import json
import re

import av
import numpy as np
import pytest
from browsers import PHONE, assert_accessible, assert_shows_second, scrub
from drafts import drafted
from pages import RATE, grey_at, saved_with_film, served
from PIL import Image
from playwright.sync_api import expect
from takes import run

import kinescribe
from kinescribe.progress import silent
from kinescribe.review.opening.opened import open_file

START, END = 6.0, 8.75


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """The whole is described and the stretch narrowed afterwards. It is silent within the stretch, and loud outside."""
    lines = "[p3 Cy] waves.", "[p1 The person in red] sits.", "[p3 Cy] leaves."
    description = drafted(*lines, dialogue=[(1, 2), (8, 11), (13, 14)], p3=("Cy",))
    description.tracks = [track for track in description.tracks if track.id != "t6"]
    description.source.stretch, description.source.notes = (START, END), ["nobody matches Cy"]
    times = np.arange(15 * 16000) / 16000
    tone = np.sin(times * 3000) * ((times < START - 0.01) | (times > END + 0.01)) / 2
    return saved_with_film(description, tmp_path_factory.mktemp("film") / "film.mkv", sound=(0, np.float32(tone)))


@pytest.fixture(scope="module")
def shared(film):
    assert run("view", film, "-o", film.with_suffix(".html")).exit_code == 0
    return film.with_suffix(".html")


def data_in(path):
    return json.loads(re.search('id="data">(.*?)</script>', path.read_text())[1])


def decoded(content):
    with av.open(io.BytesIO(content)) as file:
        return list(file.decode(file.streams[0]))


def test_a_shared_film_holds_its_stretch_alone(shared):
    data = data_in(shared)
    fixed, (cue,) = data["fixed"], data["change"]["cues"]
    assert (cue["text"], cue["start"], cue["end"]) == ("The person in red sits.", 6, 8)
    assert (fixed["shots"], fixed["dialogue"]) == ([[6, 8.75]], [[8, 8.75]])
    assert {track["id"]: [box[0] for box in track["boxes"]] for track in fixed["tracks"]} == {
        track: [6, 7, 8, 8.65] for track in ("t4", "t5")
    }
    assert [person["id"] for person in data["change"]["people"]] == ["p1", "p2"]
    assert "Cy" not in json.dumps(data | {"faces": None}) and data["faces"].keys() == {"t4", "t5"}
    for face in data["faces"].values():
        assert np.median(Image.open(io.BytesIO(base64.b64decode(face)))) == pytest.approx(grey_at(7), abs=4)

    (piece,) = map(base64.b64decode, re.findall('class="piece">(.*?)<', shared.read_text()))
    split = 4 + int.from_bytes(piece[:4])
    greys = [np.median(frame.to_ndarray(format="rgb24")) for frame in decoded(piece[4:split])]
    assert greys == pytest.approx([grey_at(START + frame / RATE) for frame in range(28)], abs=4)
    sound = np.hstack([frame.to_ndarray() for frame in decoded(piece[split:])])
    assert sound.size / 48_000 == pytest.approx(2.8, abs=0.05) and abs(sound).max() < 0.02


def test_a_shared_stretch_plays_on_the_film_s_own_clock(page, shared):
    page.goto(shared.as_uri())
    expect(page.locator("#notices")).to_have_text("This page holds only 0:06.0 to 0:08.8 of 0:15.0.")
    expect(page.locator("#clock")).to_contain_text("0:06.00")
    for seconds in (8.1, 6.9, 7):
        assert_shows_second(page, seconds)
    expect(page.locator(".head")).to_have_count(2)
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator("#clock")).to_contain_text("0:08.75")


def test_a_served_stretch_says_what_was_left_out(page, film):
    with served(film) as address:
        page.goto(address)
        expect(page.locator("#notices")).to_have_text("Only 0:06.0 to 0:08.8 of 0:15.0 was described.")
        expect(page.locator("#clock")).to_contain_text("0:06.00")
        assert_shows_second(page, 14)
        expect(page.locator("#caption")).to_have_text("This part was not described.")
        assert_accessible(page)


def test_a_shared_take_holds_its_stretch_alone_with_its_own_frame_numbers(page, bvh):
    shared = bvh.with_suffix(".html")
    assert run("view", bvh, "--from", 4, "--to", 5, "-o", shared).exit_code == 0
    (figure,), (whole,) = data_in(shared)["picture"]["figures"], open_file(bvh, None, None, silent).picture.figures
    frames = np.frombuffer(whole.positions, "<f4").reshape(-1, 39)
    assert base64.b64decode(figure["positions"]) == frames[120:150].tobytes() and figure["stretches"] == [[0, 120]]
    assert [cue["text"] for cue in data_in(shared)["change"]["cues"]] == [
        cue.text for cue in kinescribe.describe(bvh, start=4, end=5).cues
    ]
    page.set_viewport_size(PHONE)
    page.goto(shared.as_uri())
    scrub(page, 4.3)
    expect(page.locator("#clock")).to_have_text("0:04.30 · frame 129")
    expect(page.locator("#clock")).to_be_in_viewport(ratio=1)
    expect(page.locator("#stage canvas")).to_be_visible()
