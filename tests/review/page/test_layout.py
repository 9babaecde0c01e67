"""What can be seen of the page, on screens of each size."""

import re
from itertools import combinations

import cv2
import numpy as np
import pytest
from browsers import LAPTOP, PHONE, assert_accessible, press, scrub, settle
from drafts import drafted
from pages import saved_with_film, served
from playwright.sync_api import expect

from kinescribe import Person, Track

LONG = "Rain falls on the roofs, the yards and the long grey streets of the town, " * 2 + "and then it stops."
IS_CLIPPED = "(one) => one.scrollWidth > one.clientWidth + 1 || one.scrollHeight > one.clientHeight + 1"


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    description = drafted(LONG, *["Rain falls."] * 11)
    return saved_with_film(description, tmp_path_factory.mktemp("film") / "film.webm")


def overlap(one, other):
    sides = (("x", "width"), ("y", "height"))
    return all(one[at] < other[at] + other[size] and other[at] < one[at] + one[size] for at, size in sides)


def test_the_picture_the_caption_and_the_clock_stay_in_view(page, film):
    with served(film) as address:
        page.goto(address)
        for size in (LAPTOP, {"width": 390, "height": 844}, PHONE, {"width": 740, "height": 360}):
            page.set_viewport_size(size)
            page.locator("#cues [data-does=go]").last.click()
            press(page, "w")
            page.evaluate("scrollTo(0, 1e6)")
            expect(page.locator(".screen")).to_be_in_viewport(ratio=0.99)
            expect(page.locator(".chosen")).to_be_in_viewport()
            scrub(page, 1)
            press(page, "w")
            assert not overlap(page.locator("#toast").bounding_box(), page.locator(".screen").bounding_box())
            expect(page.locator("#caption")).to_have_text(LONG)
            for part in (page.locator("#caption"), page.locator("#clock")):
                expect(part).to_be_in_viewport(ratio=0.99)
                assert not part.evaluate(IS_CLIPPED)
        assert_accessible(page)


@pytest.mark.parametrize("part", ["[data-does=go]", ".sentence"])
def test_a_click_on_a_half_visible_row_moves_the_picture(page, film, part):
    with served(film) as address:
        page.goto(address)
        target = page.locator(f"[data-id=c10] > {part}")
        scroller = page.locator("#cues-panel .scroll")
        frame, box = scroller.bounding_box(), target.bounding_box()
        bottom = frame["y"] + frame["height"]
        scroller.evaluate("(one, by) => one.scrollTop += by", box["y"] + 12 - bottom)
        page.mouse.click(box["x"] + 10, bottom - 6)
        expect(page.locator("#clock")).to_contain_text("0:45.00")


def test_a_phone_shows_the_whole_frame_number(page, bvh):
    page.set_viewport_size(PHONE)
    with served(bvh) as address:
        page.goto(address)
        scrub(page, 5)
        expect(page.locator("#clock")).to_have_text(re.compile(r"frame \d{3}$"))
        expect(page.locator("#clock")).to_be_in_viewport(ratio=1)
        assert not page.locator("#clock").evaluate(IS_CLIPPED)


def test_the_names_of_heads_side_by_side_can_both_be_read(page, tmp_path):
    description = drafted("Rain falls.", p1=("Geordi La Forge, engineer",), p2=("Jean-Luc Picard",))
    page.set_viewport_size(PHONE)
    with served(saved_with_film(description, tmp_path / "film.webm")) as address:
        page.goto(address)
        scrub(page, 1)
        one, other = (page.locator(f".head[data-track={track}] span").bounding_box() for track in ("t1", "t2"))
        assert one["x"] + one["width"] > other["x"] and abs(one["y"] - other["y"]) >= one["height"]


@pytest.mark.parametrize("is_one_pan", [False, True])
def test_people_seen_together_get_unlike_colours_and_keep_them(page, tmp_path, is_one_pan):
    description = drafted("Rain falls.", "Snow falls.", "Hail falls.")
    description.shots = [(0, 15)] if is_one_pan else description.shots
    description.people = [Person(f"p{number}", f"person {number}") for number in range(1, 19)]
    description.tracks = [
        Track(f"t{at + 1}", f"p{at + 1}", [(at % 3 * 5 + time, at // 3 / 7, 0.3, 0.1, 0.2) for time in range(5)])
        for at in range(18)
    ]

    def colours_at(seconds):
        scrub(page, seconds)
        shown = "(heads) => heads.map((one) => [one.dataset.track, getComputedStyle(one).borderColor])"
        found = dict(page.locator(".head").evaluate_all(shown))
        rgb = np.float32([[re.findall(r"\d+", colour) for colour in set(found.values())]]) / 255
        assert min(np.linalg.norm(a - b) for a, b in combinations(cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab)[0], 2)) > 20
        hues = np.sort(cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV)[0, :, 0])
        assert np.diff(hues, append=hues[0] + 360).min() > 20
        return found

    with served(saved_with_film(description, tmp_path / "film.webm")) as address:
        page.goto(address)
        before = colours_at(1) | colours_at(6) | colours_at(11)
        assert len(before) == 18
        page.locator(".head[data-track=t18]").click()
        page.get_by_label("same person as").select_option("p1")
        page.get_by_role("button", name="Merge").click()
        settle(page)
        after = [colours_at(seconds) for seconds in (1, 6, 11)]
        assert [len(set(shot.values())) for shot in after] == [6, 6, 6]
        assert after[2]["t18"] == after[0]["t1"]
        assert is_one_pan or after[0].items() | after[1].items() <= before.items()
        page.get_by_role("button", name="Everybody").click()
        assert_accessible(page)
