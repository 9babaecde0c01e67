"""The review page, in Chromium."""

import re

import httpx
import numpy as np
import pytest
from browsers import PHONE, assert_accessible, assert_shows_second, pixels, press, scrub, sentences
from drafts import drafted, texts
from pages import saved_with_film, served
from playwright.sync_api import expect
from takes import run

import kinescribe

LINES = (
    "[p1 The person in red] stands.",
    "[p1 The person in red] turns and waves.",
    "[p2 The person in blue] turns to [p1 the person in red].",
)


@pytest.fixture
def film(tmp_path):
    description = drafted(*LINES, dialogue=[(8.4, 15.0)])
    description.cues[2].spoken = None
    return saved_with_film(description, tmp_path / "film.webm")


def test_a_shared_motion_page_plays_with_no_network(page, bvh):
    run("view", bvh, "-o", bvh.with_suffix(".html"))
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(bvh.with_suffix(".html").as_uri())
    word = next(word for cue in kinescribe.describe(bvh).cues for word in cue.words if word.text == "waves")
    page.locator("#cues .word", has_text="waves").click()
    expect(page.locator("#caption .now")).to_have_text("waves")
    assert float(page.get_by_role("slider").input_value()) == pytest.approx(word.start)

    # Seen from the front, the performer's left is on our right, and that is the hand that is up.
    scrub(page, word.start + 0.6)
    page.get_by_role("button", name="Front").click()
    picture = pixels(page.locator("#stage canvas"))[:-60]
    red, blue = picture[..., 0], picture[..., 2]
    left, right = np.argwhere(blue - red > 70), np.argwhere(red - blue > 70)
    assert left[:, 1].mean() > right[:, 1].mean() and left[:, 0].min() < right[:, 0].min()
    page.locator("#stage canvas").focus()
    press(page, *["ArrowLeft"] * 16)
    picture = pixels(page.locator("#stage canvas"))[:-60]
    assert np.argwhere(picture[..., 2] - picture[..., 0] > 70)[:, 1].mean() < left[:, 1].mean() - 20

    page.get_by_role("button", name="Play this sentence").click()
    expect(page.locator("#caption .now")).to_have_text("hand.")
    expect(page.locator("#play")).to_have_accessible_name("Play")
    assert not page.get_by_role("button", name="Edit").count()
    assert not [url for url in requests[1:] if not url.startswith(("data:", "blob:"))]
    assert_accessible(page)


def test_a_take_is_corrected_by_keyboard_alone(page, bvh):
    cues, saved = kinescribe.describe(bvh).cues, bvh.with_suffix(".json")
    page.set_viewport_size(PHONE)
    with served(bvh) as address:
        page.goto(address)
        press(page, "Tab", "Enter", "ArrowDown", "e", "Control+a")
        page.keyboard.type("A person greets us.")
        assert_accessible(page)
        press(page, "Tab", "Tab", "Tab", "Control+a", *"x", "Enter")
        expect(page.locator(".editor [role=alert]")).to_contain_text("is not a time")
        press(page, "Control+a", *"0:03,5", "Enter")
        expect(page.locator(":focus")).to_have_accessible_name(re.compile("greets us.*checked"))
        assert (kinescribe.load(saved).cues[1].text, kinescribe.load(saved).cues[1].end) == ("A person greets us.", 3.5)

        press(page, "Delete")
        expect(sentences(page)).to_have_count(len(cues) - 1)
        press(page, "Control+z")
        expect(sentences(page)).to_have_count(len(cues))
        press(page, "a")
        page.keyboard.type("A person nods.\n")
        expect(sentences(page)).to_have_count(len(cues) + 1)

        for cue in sorted([cues[0], *cues[2:]], key=lambda cue: cue.confidence)[:2]:
            press(page, "u")
            expect(page.locator(".chosen")).to_have_attribute("data-id", cue.id)
            press(page, "c")
            expect(page.locator(".chosen .facts")).to_contain_text("checked")
        press(page, "?")
        assert_accessible(page)
    assert sum(cue.edited is True for cue in kinescribe.load(saved).cues) == 4


def test_people_are_named_pointed_at_merged_and_split(page, film):
    with served(film) as address:
        page.goto(address)
        page.get_by_role("button", name="No gap 1").click()
        expect(page.locator(".chosen")).to_contain_text("no gap to say it in")
        mention = page.locator("#cues .mention").last
        mention.hover()
        expect(page.locator(".head.meant")).to_have_attribute("data-track", "t7")
        expect(page.locator(".head.meant")).to_have_css(
            "border-color", mention.evaluate("m => getComputedStyle(m).color")
        )
        expect(page.locator("#pointer img")).to_be_visible()
        assert_accessible(page)

        page.locator(".head[data-track=t7]").click()
        page.get_by_label("Name", exact=True).fill("Sam")
        page.get_by_label("Pronoun").select_option("they")
        page.get_by_role("button", name="Save person").click()
        expect(page.locator("#toast")).to_contain_text("3 sentences changed")
        assert texts(kinescribe.load(film)) == [
            "Sam stands.",
            "They turn and wave.",
            "The person in blue turns to Sam.",
        ]
        assert_accessible(page)

        page.get_by_role("checkbox", name="Track at 0:05").check()
        page.get_by_label("Move the ticked").select_option("p3")
        page.get_by_role("button", name="Move", exact=True).click()
        expect(sentences(page).nth(1)).to_have_text("The person with a hat turns and waves.")
        page.get_by_role("button", name="Everybody").click()
        assert_accessible(page)
        page.get_by_role("button", name="with a hat").click()
        page.get_by_label("same person as").select_option("p1")
        page.get_by_role("button", name="Merge").click()
        expect(page.get_by_role("tab", name="People 2")).to_be_visible()
        expect(sentences(page).nth(1)).to_have_text("They turn and wave.")


def test_a_cue_is_retimed_by_dragging_its_end(page, film):
    with served(film) as address:
        page.goto(address)
        page.locator("#cues button").first.click()
        chart = page.locator("#timeline canvas").bounding_box()
        x_of, y = lambda time: 68 + (chart["width"] - 80) * time / 15, chart["y"] + chart["height"] - 20
        page.mouse.move(x_of(3), y)
        page.mouse.down()
        page.mouse.move(x_of(4.5), y, steps=3)
        page.mouse.up()
        expect(page.locator("#toast")).to_contain_text("ends at")
    assert kinescribe.load(film).cues[0].end == pytest.approx(4.5)


@pytest.mark.parametrize("name", ["film.webm", "film.wmv", "film.ts", "turned.mp4"])
def test_any_film_shows_the_right_frame_and_plays_to_its_end(page, tmp_path, name):
    options = {"rotation": 90, "sound": (1, np.zeros(160_000, np.float32))} if name == "turned.mp4" else {}
    with served(saved_with_film(drafted(*LINES), tmp_path / name, **options)) as address:
        page.goto(address)
        for seconds in (13, 0.9, 8, 7.9):
            assert_shows_second(page, seconds)
        assert page.locator("video").get_attribute("src").startswith("blob:") == (name != "film.webm")
        scrub(page, 11.5)
        page.get_by_label("Speed").select_option("2")
        page.get_by_role("button", name="Play", exact=True).click()
        expect(page.locator("#clock")).to_contain_text("0:15.00")


def test_text_stays_text_in_a_shared_film_page(page, tmp_path):
    name = "</script><img src=x onerror=alert(1)>$nonce<!--"
    description = drafted(f"😀 <b>--> [p1 {name}] stands.", *LINES[1:], p1=(name, "he"))
    saved = saved_with_film(description, tmp_path / "<i>a&amp;b.avi")
    assert run("view", saved, "-o", tmp_path / "page.html").exit_code == 0
    (tmp_path / "<i>a&amp;b.avi").unlink()
    page.set_viewport_size(PHONE)
    page.goto((tmp_path / "page.html").as_uri())
    expect(sentences(page).first).to_have_text(description.cues[0].text)
    expect(page.locator("#cues .mention").first).to_have_text(name)
    expect(page.get_by_role("heading", level=1)).to_have_text("<i>a&amp;b.avi")
    assert_shows_second(page, 6)
    page.get_by_role("tab", name="People").click()
    expect(page.locator("#people img")).to_have_count(len(description.tracks))
    assert not page.locator("b, i, img[onerror]").count()
    assert_accessible(page)


def test_typing_outlasts_a_change_in_another_window(page, film):
    with served(film) as address:
        page.goto(address)
        press(page, "e")
        page.keyboard.type(" Still.")
        httpx.post(f"{address}order", json={"revision": 0, "do": {"kind": "DeleteCue", "cue": "c3"}}, trust_env=False)
        press(page, "Enter")
        expect(page.locator(".editor [role=alert]")).to_contain_text("another window")
        press(page, "Enter")
        expect(page.locator("#toast")).to_have_text("Changed.")
        press(page, "Control+z")
        expect(page.locator("#toast")).to_contain_text("is now “The person in red stands.”")
        press(page, "Control+y")
        expect(page.locator(":focus")).to_have_accessible_name(re.compile("^The person in red stands. Still."))
    assert len(kinescribe.load(film).cues) == 2


def test_a_stopped_server_is_reported_and_the_typing_is_kept(page, film):
    with served(film) as address:
        page.goto(address)
    press(page, "e")
    page.keyboard.type(" Still.\n")
    expect(page.locator(".editor [role=alert]")).to_contain_text("wasn't saved")
    expect(page.get_by_role("textbox", name="Sentence")).to_have_value("The person in red stands. Still.")
