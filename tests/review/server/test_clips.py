"""A file of several clips, on the page."""

import httpx
import pytest
import writers
from browsers import assert_accessible, press, sentences
from pages import served
from playwright.sync_api import expect
from takes import perform, style

import kinescribe
from kinescribe import OutputError
from kinescribe.performer import gestures, moves
from kinescribe.progress import silent
from kinescribe.review.edits.kinds import ChangeCue
from kinescribe.review.opening.opened import open_file
from kinescribe.review.server.editor import OpenClips


@pytest.fixture(scope="module")
def rigs():
    return [
        [writers.Armature.of(perform(move))]
        for move in (gestures.wave(style(5), "right", 3), moves.kick(style(3), "left"))
    ]


def glb_of(rigs, folder, *names):
    (folder / "s.glb").write_bytes(writers.glb(*writers.gltf(dict(zip(names, rigs, strict=True)))))
    return folder / "s.glb"


def first_sentences(folder):
    return {one.source.clip: one.cues[0].text for one in map(kinescribe.load, folder.glob("*.json"))}


def test_each_clip_has_its_own_corrections_and_undo(page, rigs, tmp_path):
    def switch_to(name):
        page.get_by_role("button", name="Clips").click()
        page.get_by_role("link", name=name).click()
        expect(page.get_by_role("heading", level=1)).to_have_text(f"s.glb · {name}")
        expect(sentences(page).first).to_be_visible()

    with served(glb_of(rigs, tmp_path, "Wave", "Kick & <b>"), clip="Wave") as address:
        page.goto(address)
        drafted = sentences(page).first.text_content()
        press(page, "e", "Control+a")
        page.keyboard.type("A person waits.")
        switch_to("Kick & <b>")
        expect(page.get_by_role("button", name="Undo")).to_be_disabled()
        # Another window, on the first clip.
        order = {"revision": 1, "do": {"kind": "ChangeCue", "cue": "c1", "text": "A person rests."}}
        assert httpx.post(f"{address}order", json=order, trust_env=False).json()["refusal"] is None
        press(page, "e", "Control+a")
        page.keyboard.type("A person gets ready.\n")
        expect(sentences(page).first).to_have_text("A person gets ready.")
        assert first_sentences(tmp_path) == {"Wave": "A person rests.", "Kick & <b>": "A person gets ready."}
        switch_to("Wave")
        for text in ("A person waits.", drafted):
            press(page, "Control+z")
            expect(sentences(page).first).to_have_text(text)
        page.get_by_role("button", name="Clips").click()
        expect(page.get_by_role("link", name="Wave")).to_be_focused()
        assert_accessible(page)
        assert httpx.get(f"{address}?clip=Swim", trust_env=False).status_code == 422
    assert first_sentences(tmp_path) == {"Wave": drafted, "Kick & <b>": "A person gets ready."}


def test_stopping_saves_every_clip_even_with_alike_names_or_a_failure(rigs, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    clips = OpenClips(open_file(glb_of(rigs, tmp_path, "a b", "a|b"), None, None, silent, clip="a b"))
    one, other = (clips.called(name).draft for name in ("a b", "a|b"))
    one.apply(ChangeCue("c1", "A person waits."))
    other.apply(ChangeCue("c1", "A person rests."))
    one.path.write_text("another program's")
    with pytest.raises(OutputError, match="Your corrections are in"):
        clips.close()
    assert kinescribe.load(other.path).cues[0].text == "A person rests."
