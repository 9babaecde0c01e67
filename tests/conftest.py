import shutil
import signal
from pathlib import Path

import pytest
from downloads import pretrained
from hypothesis import settings
from takes import perform, style

from kinescribe.models.pins import APPEARANCE, MATCHING, WORDING
from kinescribe.performer import gaits, gestures, moves, to_bvh

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def shared_sets(kind):
    folder = Path(__file__).parents[2] / "shared" / "data" / kind
    if not folder.is_dir():
        pytest.skip(f"needs the {kind} sets in ../shared/data/{kind}")
    return folder


@pytest.fixture(scope="session")
def motion_data():
    return shared_sets("motion")


@pytest.fixture(scope="session")
def routine():
    """A left wave, a walk and a right kick."""
    return perform(
        gestures.wave(style(1), "left", 3), gaits.walk(style(2), 4, speed=1.3), moves.kick(style(3), "right")
    )


@pytest.fixture
def bvh(routine, tmp_path):
    path = tmp_path / "take.bvh"
    path.write_text(to_bvh(routine))
    return path


@pytest.fixture(scope="session")
def video_data():
    return shared_sets("video")


@pytest.fixture(scope="session", autouse=True)
def film_cache(tmp_path_factory):
    """Tests neither read nor fill the user's own cache, or their log of outputs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KINESCRIBE_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.delenv("KINESCRIBE_MODELS", raising=False)
        yield


@pytest.fixture(scope="session", autouse=True)
def heeded_signals():
    """Commands that tests start would inherit the ignored signals of `nohup` or a background job."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture(scope="session")
def hub():
    """The pretrained models' folders."""
    return {pin.name: pretrained(pin) for pin in (APPEARANCE, MATCHING, WORDING)}


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--enable-unsafe-swiftshader"])


@pytest.fixture
def page(browser):
    from browsers import LAPTOP

    with browser.new_context(viewport=LAPTOP) as context:
        context.set_default_timeout(60_000)
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error.message))
        yield page
    assert not errors
