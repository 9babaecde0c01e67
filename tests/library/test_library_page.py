"""`kinescribe view FOLDER` in Chromium, and whom its server answers."""

import re
import signal
import subprocess
import sys

import httpx
import pytest
import writers
from browsers import PHONE, assert_accessible, press, sentences
from pages import SECRET, serving
from playwright.sync_api import expect
from takes import flapping, perform, style

from kinescribe.browse.library import Library
from kinescribe.browse.routes import application
from kinescribe.performer import gaits, moves, to_bvh

MARKUP = "<img src=x onerror=alert(1)>"
# The canvas's own pixels, over more frames than a clip rests for. Screenshots differ at its rounded corners by chance.
PICTURES_DRAWN = """async (canvas) => {
  const pictures = new Set();
  for (let frame = 0; frame < 60; frame++) {
    await new Promise(requestAnimationFrame);
    pictures.add(canvas.toDataURL());
  }
  return pictures.size;
}"""


@pytest.fixture
def folder(tmp_path, routine):
    (folder := tmp_path / "takes").mkdir()
    kick = moves.kick(style(3), "left")
    takes = {f"hen {n}": flapping(n) for n in range(3)} | {MARKUP: gaits.walk(style(2), 3, speed=1.3), "kick a": kick}
    for name, move in (takes | {"kick b": moves.kick(style(3), "right")}).items():
        (folder / f"{name}.bvh").write_text(to_bvh(perform(move)))
    (folder / "kick c.glb").write_bytes(writers.glb(*writers.gltf({"Take": [writers.Armature.of(perform(kick))]})))
    (folder / "routine.bvh").write_text(to_bvh(routine))
    (folder / "broken.bvh").write_text("HIERARCHY")
    return folder


@pytest.fixture
def address(folder):
    with serving(application(Library(folder, folder.with_name("index.db")), SECRET)) as address:
        yield address


@pytest.fixture
def names(page, address):
    page.goto(address)
    expect(page.locator(".card")).to_have_count(8)
    return page.locator(".card strong")


def search(page, query):
    page.get_by_role("searchbox").fill(query)
    press(page, "Enter")
    expect(page.locator("#shelf")).to_have_text(f"“{query}”")


def test_every_result_plays_until_it_is_paused(page, names):
    expect(names.first).to_have_text(f"{MARKUP}.bvh")
    figure = page.locator(".card canvas").first
    assert figure.evaluate(PICTURES_DRAWN) > 2
    press(page, "p")
    assert figure.evaluate(PICTURES_DRAWN) == 1
    assert_accessible(page)
    page.set_viewport_size(PHONE)
    assert_accessible(page)


def test_a_search_says_why_and_back_returns(page, names):
    search(page, "kicks with the left leg")
    expect(page.locator(".card .why").first).to_contain_text("recognised")
    assert sorted(names.all_inner_texts()[:2]) == ["kick a.bvh", "kick c.glb"]
    page.go_back()
    expect(names).to_have_count(8)
    page.get_by_label("Length").select_option("10")
    expect(names).to_have_text(["routine.bvh"])


def test_more_like_this_by_one_key(page, names):
    names.get_by_text("hen 0.bvh").locator("..").focus()
    press(page, "m")
    expect(page.locator("#shelf")).to_have_text("Like hen 0.bvh")
    assert sorted(names.all_inner_texts()[:2]) == ["hen 1.bvh", "hen 2.bvh"]


def test_suggestions_are_judged_and_undone_by_one_key(page, names, folder):
    names.get_by_text("hen 0.bvh").locator("..").focus()
    press(page, "t")
    assert_accessible(page)
    page.keyboard.type("<b>bird")
    press(page, "Enter")
    page.get_by_role("button", name="Suggest more for <b>bird").click()
    expect(page.locator(".card a").first).to_be_focused()
    first, second = names.all_inner_texts()[:2]
    press(page, "y", "n")
    expect(page.get_by_role("status")).to_contain_text(f"{second} is not")
    assert_accessible(page)
    press(page, "u")
    expect(names.first).to_have_text(second)
    page.get_by_role("button", name="<b>bird 2").click()
    expect(names).to_have_text(["hen 0.bvh", first])
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert "<b>bird" in download.value.path().read_text()


def test_copies_mirror_images_and_failures_are_shown(page, names):
    page.get_by_role("button", name="Duplicates and mirrors").click()
    expect(names).to_have_count(3)
    kinds = dict(zip(names.all_inner_texts(), page.locator(".card .why").all_inner_texts(), strict=True))
    assert set(kinds) == {"kick a.bvh", "kick b.bvh", "kick c.glb"}
    assert any("mirror image" in kind for kind in kinds.values())
    page.get_by_role("button", name="Failed 1").click()
    expect(page.locator("#failures dt")).to_have_text("broken.bvh")
    assert_accessible(page)


def test_a_result_opens_where_it_starts_and_its_correction_is_searched(page, names):
    search(page, "walks then kicks")
    with page.context.expect_page() as opening:
        page.locator(".card a").first.click()
    review = opening.value
    expect(sentences(review).last).to_be_visible()
    assert float(review.get_by_role("slider").input_value()) == pytest.approx(float(review.url.split("#")[1]), abs=0.1)
    do = {"kind": "ChangeCue", "cue": "c1", "text": "A person greets a quokka."}
    httpx.post(re.sub("#.*", "order", review.url), json={"revision": 0, "do": do}, trust_env=False).raise_for_status()
    search(page, "quokka")
    expect(names).to_have_text(["routine.bvh"])


def test_only_the_page_itself_is_answered(address):
    def status(path, **headers):
        order = {"clip": 1, "tag": "x", "verdict": "accept"}
        return httpx.post(path, json=order, headers=headers, trust_env=False).status_code

    assert status(f"{address}tag") == 200
    refused = [
        status(f"{address.replace(SECRET, 'guess')}tag"),
        status(f"{address}tag", origin="http://elsewhere.example"),
        status(f"{address}tag", host="elsewhere.example"),
        status(f"{address}review/1/order", origin="http://elsewhere.example"),
    ]
    assert all(400 <= code < 500 for code in refused)


def test_the_command_indexes_serves_and_stops(folder):
    command = [sys.executable, "-m", "kinescribe", "view", "takes", "--no-browser"]
    with subprocess.Popen(command, cwd=folder.parent, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert httpx.get(f"{process.stdout.readline().strip()}overview", trust_env=False).json()["clips"] == 8
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait() == 0
