"""A movement in a film, on the page: the skeleton, the lit word and the repetitions."""

import numpy as np
import pytest
from browsers import assert_accessible, scrub
from drafts import drafted, with_squats
from pages import saved_with_film, served
from playwright.sync_api import expect

from kinescribe import Track

DRAWN = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const places = [];
  for (let at = 0; at < data.length; at += 4) if (data[at + 3]) places.push(((at / 4) % canvas.width) / canvas.width);
  return places;
}"""


def test_the_skeleton_follows_the_time_and_words_and_repetitions_are_marked(page, tmp_path):
    description = with_squats(drafted("[p1 Ann] squats twice.", "[p1 Ann] sits.", p1=("Ann",)))
    with served(saved_with_film(description, tmp_path / "film.mp4")) as address:
        page.goto(address)
        skeletons = page.locator(".skeletons")
        for time, word in ((1.25, "squats"), (2.5, "twice.")):
            scrub(page, time)
            expect(page.locator("#caption .now")).to_have_text(word)
            assert np.mean(skeletons.evaluate(DRAWN)) == pytest.approx(0.2 + time / 10, abs=0.01)
        scrub(page, 6)
        expect(page.locator("#caption")).to_have_text("Ann sits.")
        assert skeletons.evaluate(DRAWN) == [] and page.locator("#caption .word").count() == 0
        lanes = page.evaluate("import('lanes').then(({ lanes }) => lanes().at(-1).blocks.map((one) => one.title))")
        assert lanes == ["squat 1, knee 5° to 95°", "squat 2, knee 5° to 95°"]
        assert_accessible(page)
        page.get_by_label("Show skeletons").click()
        expect(skeletons).to_be_hidden()


def test_two_tracks_of_one_person_that_take_turns_show_one_box(page, tmp_path):
    description = drafted("[p1 Ann] bows.", p1=("Ann",))
    times = {"t1": (0, 0.2, 0.4, 1.4, 1.6), "t2": (0.6, 0.8, 1.0, 1.2)}
    description.tracks = [
        Track(name, "p1", [(time, 0.4, 0.2, 0.1, 0.2) for time in own]) for name, own in times.items()
    ]
    with served(saved_with_film(description, tmp_path / "film.mp4")) as address:
        page.goto(address)
        for time, track in ((0.3, "t1"), (0.9, "t2"), (1.5, "t1")):
            scrub(page, time)
            expect(page.locator(".head")).to_have_attribute("data-track", track)
