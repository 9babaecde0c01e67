"""The review page in Firefox, driven by Mozilla's own client, since Playwright can drive only its own build."""

import io
import shutil
import socket

import numpy as np
import pytest
from drafts import drafted, texts
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from pages import grey_at, saved_with_film, served
from PIL import Image
from takes import run

import kinescribe

LINES = "[p1 The person in red] stands.", "Rain falls.", "[p2 The person in blue] sits."
# The client turns off updates and telemetry. With no names and no proxy, nothing else can leave the machine either.
OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0, "network.trr.mode": 5}


class Page:
    def __init__(self, client, downloads):
        self.client, self.downloads = client, downloads

    def until(self, condition):
        return Wait(self.client, timeout=60).until(lambda _: condition())

    def find(self, selector):
        return self.until(lambda: self.client.find_elements(By.CSS_SELECTOR, selector))[0]

    def value(self, expression):
        return self.client.execute_script(f"return {expression}")

    def wait_for(self, selector, text):
        self.until(lambda: text in self.value(f"document.querySelector({selector!r})?.textContent ?? ''"))

    def press(self, keys):
        self.client.actions.sequence("key", "keyboard").send_keys(keys).perform()

    def retype(self, selector, keys):
        self.find(selector).clear()
        self.find(selector).send_keys(keys)

    def shows(self, seconds):
        def grey():
            return np.median(Image.open(io.BytesIO(self.client.screenshot(self.find("video"), "binary"))).convert("L"))

        self.wait_for("#clock", f"0:{seconds:05.2f}")
        return self.until(lambda: abs(grey() - grey_at(seconds)) < 6)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs Firefox on PATH")
    folder = tmp_path_factory.mktemp("firefox")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    prefs = OFFLINE | {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
    client = Marionette(
        port=port, bin=program, headless=True, prefs=prefs, workspace=str(folder), gecko_log=str(folder / "log")
    )
    try:
        client.start_session({"proxy": {"proxyType": "direct"}})
        yield Page(client, folder)
    finally:
        client.cleanup()


def test_a_film_is_watched_corrected_and_exported(firefox, tmp_path):
    film = saved_with_film(drafted(*LINES), tmp_path / "film.webm")
    with served(film) as address:
        firefox.client.navigate(address)
        firefox.find("[data-id=c2] .sentence").click()
        assert firefox.shows(5)
        firefox.press("e")
        firefox.retype("textarea", f"Snow falls.{Keys.ENTER}")
        firefox.wait_for(".chosen .sentence", "Snow falls.")
        firefox.press(f"l{Keys.DELETE}")
        firefox.wait_for("#cues-tab", "2")

        firefox.find(".head[data-track=t7]").click()
        firefox.find("#person img")
        firefox.retype("[name=name]", "Sam")
        firefox.wait_for("#saved", "not saved")
        firefox.find("#export").click()
        firefox.find("#export-dialog[open] #timecode").send_keys("10:00:00:00")
        firefox.find("#timed-formats li:last-child button").click()
        script = firefox.downloads / "film.script.csv"
        assert firefox.until(lambda: script.exists() and "10:00:05:00" in script.read_text())
    assert texts(kinescribe.load(film)) == ["Sam stands.", "Snow falls."] and "Sam stands." in script.read_text()


def test_a_shared_stretch_plays_from_its_pieces(firefox, tmp_path):
    description = drafted(*LINES)
    description.source.stretch = (4.0, 13.5)
    film = saved_with_film(description, tmp_path / "film.mkv", sound=(0, np.zeros(15 * 16000, np.float32)))
    assert run("view", film, "-o", tmp_path / "page.html").exit_code == 0
    firefox.client.navigate((tmp_path / "page.html").as_uri())
    assert firefox.shows(4)
    firefox.press("ll")
    assert firefox.shows(10)
    firefox.find("#play").click()
    assert firefox.shows(13.5)


def test_a_take_is_corrected_by_keyboard(firefox, bvh):
    with served(bvh) as address:
        firefox.client.navigate(address)
        firefox.find("#stage > canvas, #stage > .notice:not([hidden])")  # a machine with no display may lack WebGL
        firefox.press(f"{Keys.TAB}{Keys.ENTER}{Keys.DOWN}e")
        firefox.retype("textarea", f"A person greets us.{Keys.ENTER}")
        firefox.wait_for("#saved", "Saved in take.json")
        firefox.wait_for("#caption", "A person greets us.")
    assert kinescribe.load(bvh.with_suffix(".json")).cues[1].text == "A person greets us."
