"""Which sentence a key or a click acts on, and how often."""

import pytest
from browsers import hold, press, scrub, sentences, settle
from drafts import drafted, texts
from pages import saved_with_film, served
from playwright.sync_api import expect

import kinescribe

LINES = ["Rain falls.", "Snow falls.", "A door opens.", "A dog barks.", "A light fades."]


@pytest.fixture
def film(tmp_path):
    """Sentences that overlap, with dialogue all through."""
    description = drafted(*LINES, dialogue=[(0, 25)])
    for cue, (start, end) in zip(description.cues, [(0, 1), (0, 0.5), (0.3, 0.6), (0.8, 1.2), (20, 20.4)], strict=True):
        cue.start, cue.end, cue.spoken, cue.words = start, end, None, []
    return saved_with_film(description, tmp_path / "film.webm")


def chosen_text(page):
    return page.locator(".chosen .sentence").text_content()


def test_keys_act_once_on_the_chosen_sentence_and_only_while_it_shows(page, film):
    with served(film) as address:
        page.goto(address)
        press(page, "Delete")
        expect(page.locator("#toast")).to_have_text("Choose a sentence first.")
        sentences(page).filter(has_text="Snow").click()
        page.get_by_role("tab", name="People").click()
        for key in ("Delete", "c", "e", "a"):
            press(page, key)
            expect(page.locator("#toast")).to_contain_text("show Sentences first")
        settle(page)
        assert not kinescribe.load(film).is_corrected and not page.locator(".editor").count()

        page.get_by_role("tab", name="Sentences").click()
        scrub(page, 20.2)
        page.keyboard.down("Delete")
        expect(page.locator("#toast")).to_contain_text("Deleted")
        hold(page, "Delete")
        settle(page)
        assert sorted(texts(kinescribe.load(film))) == sorted({*LINES} - {"Snow falls."})

        sentences(page).filter(has_text="door").click()
        scrub(page, 20.2)
        press(page, "c")
        settle(page)
        assert [cue.text for cue in kinescribe.load(film).cues if cue.edited] == ["A door opens."]
        hold(page, "e")
        expect(page.get_by_role("textbox", name="Sentence")).to_have_value("A door opens.")
        page.keyboard.type(" Slowly.")
        page.locator("#play").focus()
        press(page, "Delete")
        expect(page.locator("#toast")).to_contain_text("Save or cancel")
        expect(page.get_by_role("textbox", name="Sentence")).to_have_value("A door opens. Slowly.")


@pytest.mark.parametrize("step", ["#unfit", "#doubtful"])
def test_stepping_playing_and_ticking_visits_every_sentence(page, film, step):
    with served(film) as address:
        page.goto(address)
        visited = []
        for number in range(len(LINES)):
            page.locator(step).click()
            assert "back to the first" not in page.locator("#toast").text_content()
            visited.append(chosen_text(page))
            page.get_by_role("button", name="Play this sentence").click()
            expect(page.locator("#play")).to_have_accessible_name("Play")
            if number:
                press(page, "Delete" if number == 2 else "c")
                settle(page)
        assert sorted(visited) == sorted(LINES)
        page.locator(step).click()
        expect(page.locator("#toast")).to_contain_text("back to the first")
        assert chosen_text(page) == visited[0]


def test_a_double_click_edits_once(page, film):
    with served(film) as address:
        page.goto(address)
        for text in ("Rain", "Snow"):
            sentences(page).filter(has_text=text).click()
            page.get_by_role("button", name="Mark as right").dblclick()
            settle(page)
        # The second click comes after the answer to the first.
        page.get_by_role("button", name="Undo").click()
        settle(page)
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
        settle(page)
        assert [cue.text for cue in kinescribe.load(film).cues if cue.edited] == ["Rain falls."]

        page.locator(".head[data-track=t1]").click()
        page.get_by_role("button", name="Move", exact=True).dblclick()
        expect(page.locator("#toast")).to_contain_text("1 track moved")
        settle(page)
        press(page, "Control+z")
        settle(page)
    assert [person.id for person in kinescribe.load(film).people] == ["p1", "p2", "p3"]
