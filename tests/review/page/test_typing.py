"""What is typed on the page is never lost, and what Export gives."""

import pytest
from browsers import assert_accessible, press, settle
from drafts import drafted, texts
from pages import saved_with_film, served
from playwright.sync_api import expect

import kinescribe


@pytest.fixture
def film(tmp_path):
    description = drafted("[p1 The person in red] stands.", "[p2 Ann] sits.", p2=("Ann",))
    return saved_with_film(description, tmp_path / "film.webm")


def names_in(path):
    return {person.id: person.name for person in kinescribe.load(path).people if person.name}


def downloaded(page, title):
    with page.expect_download() as download:
        page.get_by_role("button", name=title).click()
    return download.value.suggested_filename, download.value.path().read_text("utf-8-sig")


def test_a_typed_name_outlasts_move_leaving_undo_and_merge(page, film):
    name = page.get_by_label("Name", exact=True)
    with served(film) as address:
        page.goto(address)
        page.locator(".head[data-track=t1]").click()
        name.fill("Sam")
        expect(page.locator("#saved")).to_have_text("Your typing is not saved yet")
        page.get_by_role("button", name="Move", exact=True).click()
        expect(page.locator("#toast")).to_contain_text("1 track moved")
        expect(page.locator("#saved")).to_have_text("Saved in film.json")
        assert names_in(film) == {"p1": "Sam", "p2": "Ann"}

        name.fill("she")
        page.get_by_role("button", name="Everybody").click()
        expect(page.locator("#naming .problem")).to_contain_text("is a pronoun")
        name.fill("Samira")
        page.get_by_role("button", name="Undo").click()
        expect(page.locator("#toast")).to_contain_text("Undone")
        expect(name).to_have_value("Samira")
        page.get_by_role("button", name="Everybody").click()
        page.get_by_role("button", name="with a hat").click()
        assert names_in(film) == {"p1": "Samira", "p2": "Ann"}

        name.fill("Ann Lee")
        page.get_by_label("same person as").select_option("p2")
        page.get_by_role("button", name="Merge").click()
        expect(page.locator("#toast")).to_contain_text("Merged into Ann. Now Ann Lee.")
        assert names_in(film) == {"p1": "Samira", "p2": "Ann Lee"}
        assert texts(kinescribe.load(film)) == ["Samira stands.", "Ann Lee sits."]


def test_export_holds_what_was_typed_and_takes_a_start_timecode(page, film):
    with served(film) as address:
        page.goto(address)
        press(page, "e", "Control+a")
        page.keyboard.type("Rain falls.")
        expect(page.locator("#saved")).to_have_text("Your typing is not saved yet")
        page.get_by_role("tab", name="People").click()
        page.get_by_role("button", name="Ann").click()
        page.get_by_label("Name", exact=True).fill("he")
        page.get_by_role("button", name="Export").click()
        expect(page.locator("#naming .problem")).to_contain_text("is a pronoun")
        expect(page.get_by_role("dialog")).to_have_count(0)
        page.get_by_label("Name", exact=True).fill("Bea")
        page.get_by_role("button", name="Export").click()
        page.get_by_label("Start timecode").fill("10:00:00:25")
        page.get_by_role("button", name="Describer's script").click()
        expect(page.locator("#timecode-problem")).to_contain_text("no timecode 10:00:00:25 at 10 fps")
        assert_accessible(page)
        file, text = downloaded(page, "SubRip")
        assert file == "film.description.srt" and "Rain falls." in text and "Bea sits." in text

        page.get_by_role("button", name="Export").click()
        page.get_by_label("Start timecode").fill("10:00:00:00")
        file, text = downloaded(page, "Describer's script")
        assert file == "film.script.csv" and "10:00:05:00" in text
        page.get_by_role("button", name="Export").click()
        file, text = downloaded(page, "Page to share")
        assert file == "film.page.html" and "Bea sits." in text and 'class="piece"' in text
        settle(page)
        expect(page.locator("#saved")).to_have_text("Saved in film.json")
