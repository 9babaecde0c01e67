"""What a draft leaves to the describer: stretches to write, and tracks that may be somebody else's."""

from browsers import assert_accessible
from drafts import drafted
from pages import saved_with_film, served
from playwright.sync_api import expect

import kinescribe


def test_a_marked_stretch_is_visited_until_it_has_a_sentence_and_is_never_exported(page, tmp_path):
    description = drafted("[p1 Ann] sits.", duration=15, p1=("Ann",))
    description.undescribed = [(6, 9)]
    saved = saved_with_film(description, tmp_path / "film.mp4")
    kinescribe.save(kinescribe.load(saved), tmp_path / "film.vtt")
    assert (tmp_path / "film.vtt").read_text().count("-->") == 1
    with served(saved) as address:
        page.goto(address)
        page.get_by_role("button", name="To write 1").click()
        expect(page.locator("#toast")).to_contain_text("much moves from 0:06")
        assert_accessible(page)
        page.get_by_role("button", name="Add").click()
        page.keyboard.type("A door slams.\n")
        expect(page.locator("#blank span")).to_have_text("0")


def test_a_persons_least_alike_tracks_come_first(page, tmp_path):
    description = drafted(*["[p1 Ann] sits."] * 3, p1=("Ann",))
    for track, likeness in zip(description.tracks[::3], (0.9, 0.8, 0.1), strict=True):
        track.likeness = likeness
    with served(saved_with_film(description, tmp_path / "film.mp4")) as address:
        page.goto(address)
        page.get_by_role("tab", name="People").click()
        expect(page.locator("[data-person=p1] .face")).to_have_count(3)
        page.locator("[data-person=p1]").click()
        assert page.locator(".tracks .face").evaluate_all("all => all.map((one) => one.dataset.track)") == [
            "t7",
            "t4",
            "t1",
        ]
