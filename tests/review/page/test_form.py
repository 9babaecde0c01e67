"""A sentence's form, and the flag for a second look, in Chromium."""

import re

import httpx
import pytest
from browsers import PHONE, assert_accessible, press, sentences
from drafts import after, drafted, mentioned, performed, texts
from pages import saved_with_film, served
from playwright.sync_api import expect

import kinescribe
from kinescribe.review.edits.kinds import ChangeCue


@pytest.fixture
def film(tmp_path):
    lines = "[p1 Thom] stands.", "[p1 He] waves.", "Rain falls."
    description = drafted(*lines, dialogue=[(9.0, 10.5)], p1=("Thom", "he"), p2=("Proog", "he"))
    return saved_with_film(after(description, ChangeCue("c3", spoken_from=13)), tmp_path / "film.webm")


@pytest.fixture
def pair(tmp_path):
    description = performed("[p1 The first person] stands.", "[p2 The second person] kneels down.")
    kinescribe.save(description, tmp_path / "pair.json")
    return tmp_path / "pair.json"


def open_form(page, cue):
    page.locator(f"[data-id={cue}] [data-does=go]").click()
    page.get_by_role("button", name="Edit").click()
    return page.get_by_role("textbox", name="Sentence")


def save(page, told):
    page.locator(".editor .primary").click()
    expect(page.locator(".editor")).to_have_count(0)
    expect(page.locator("#toast")).to_contain_text(told)


def test_words_are_tied_and_untied_by_keyboard_and_mouse(page, film):
    page.set_viewport_size(PHONE)
    with served(film) as address:
        page.goto(address)
        text = open_form(page, "c3")
        text.fill("😀 Thom turns to Proog and tilts his head at the old man")
        expect(page.get_by_label("“his” means")).to_have_value("")
        press(page, *["Control+Shift+ArrowLeft"] * 3, "Tab", "Enter")
        expect(page.get_by_label("“the old man” means")).to_be_focused()
        page.keyboard.type("Pr")
        page.get_by_label("“his” means").select_option("p1")
        page.get_by_label("“Proog” means").select_option("")
        text.fill(f"Then {text.input_value()}.")
        assert_accessible(page)
        save(page, "Changed.")
        expect(sentences(page).last.locator(".mention")).to_have_text(["Thom", "his", "the old man"])
        open_form(page, "c1")
        page.get_by_label("“Thom” means").select_option("p2")
        expect(page.locator(".editor")).to_contain_text("It will read: Proog stands.")
        save(page, "Changed.")
    cues = kinescribe.load(film).cues
    assert [one[:2] for one in mentioned(cues[2])] == [
        ("Thom", "p1"),
        ("Proog", None),
        ("his", "p1"),
        ("the old man", "p2"),
    ]
    assert cues[0].text == "Proog stands."


def test_a_flagged_sentence_says_why_is_visited_first_and_is_cleared_by_a_tick(page, film):
    with served(film) as address:
        page.goto(address)
        press(page, "Tab", "Enter", "ArrowDown", "c")
        expect(page.locator(".chosen")).to_contain_text("checked")
        open_form(page, "c1").fill("Proog stands.")
        save(page, "1 sentence needs a second look")
        press(page, "u")
        reason = "Look again. “He” no longer follows a sentence about Thom."
        expect(page.locator(".chosen .doubt")).to_have_text(reason)
        expect(page.locator(":focus")).to_have_accessible_name(re.compile(f"^He waves. {reason}"))
        assert_accessible(page)
        page.get_by_role("button", name="Mark as right").click()
        expect(page.locator(".doubt")).to_have_count(0)


def test_the_form_says_what_it_did_with_times(page, film):
    with served(film) as address:
        page.goto(address)
        open_form(page, "c3")
        page.get_by_role("textbox", name="End").fill("16")
        press(page, "Enter")
        expect(page.locator(".editor [role=alert]")).to_contain_text("The film ends at 15.00 s")
        page.get_by_role("textbox", name="End").fill("13")
        save(page, "Nothing changed.")
        open_form(page, "c3")
        page.get_by_role("textbox", name="Speak at").fill("")
        save(page, "Changed. The nearest gap is at 0:10.")
    assert 10.5 < kinescribe.load(film).cues[2].spoken[0] < 11


def test_the_action_and_the_performer_that_the_form_shows_are_saved(page, pair):
    def saved(at):
        cue = kinescribe.load(pair).cues[at]
        return cue.text, cue.action, cue.mentions[0].person

    with served(pair) as address:
        page.goto(address)
        action = page.get_by_role("textbox", name="Action")
        text = open_form(page, "c2")
        text.fill("He claps.")
        expect(action).to_have_value("clap")
        text.fill("He drops to one knee.")
        expect(action).to_have_value("kneel down")
        expect(page.get_by_label("Performer")).to_have_value("p2")
        assert_accessible(page)
        save(page, "Its action is “kneel down”")
        assert saved(1) == ("He drops to one knee.", "kneel down", "p2")

        open_form(page, "c1").fill("The first person curtsies.")
        page.get_by_role("button", name="another move").click()
        save(page, "Its action is “other”")

        page.get_by_role("button", name="Add", exact=True).click()
        page.keyboard.type("She sinks.\n")
        expect(page.locator(".editor [role=alert]")).to_contain_text("choose the performer")
        expect(page.get_by_label("Performer")).to_be_in_viewport(ratio=1)
        page.get_by_label("Performer").select_option("p2")
        action.fill("kneel")
        save(page, "Added.")
        assert saved(1) == ("She sinks.", "kneel", "p2")


def test_typed_text_is_never_lost_without_a_word(page, film):
    def elsewhere(revision, **order):
        httpx.post(f"{address}order", json={"revision": revision, "do": order}, trust_env=False)

    with served(film) as address:
        page.goto(address)
        text, problem = open_form(page, "c1"), page.locator(".editor [role=alert]")
        text.fill("Thom stands still.")
        press(page, "Escape")
        expect(problem).to_contain_text("Escape again")
        sentences(page).last.dblclick()
        expect(page.locator("#toast")).to_contain_text("Save or cancel")

        elsewhere(0, kind="ChangeCue", cue="c1", text="Thom sits.", end=4)
        press(page, "Enter")
        expect(problem).to_contain_text("another window")
        expect(page.get_by_role("textbox", name="End")).to_have_value("0:04.00")
        page.get_by_role("button", name="Undo").click()
        expect(problem).to_contain_text("Meanwhile it became “Thom stands.”")

        elsewhere(2, kind="DeleteCue", cue="c1")
        page.get_by_role("button", name="Redo").click()
        expect(problem).to_contain_text("deleted meanwhile")
        save(page, "Added.")
    assert texts(kinescribe.load(film)) == ["Thom stands still.", "He waves.", "Rain falls."]
