"""Driving the review page in Chromium."""

import io
import re

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from pages import grey_at
from PIL import Image
from playwright.sync_api import expect

LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 320, "height": 640}
expect.set_options(timeout=60_000)


def scrub(page, seconds):
    page.get_by_role("slider").fill(f"{seconds:g}")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def pixels(locator):
    return np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("RGB"), int)


def sentences(page):
    return page.locator("#cues .sentence")


def assert_accessible(page):
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def assert_shows_second(page, seconds):
    scrub(page, seconds)
    expect(page.locator(".screen")).not_to_have_class(re.compile("waiting"))
    expect(page.locator("video")).to_have_js_property("seeking", False)
    # A busy machine paints the frame a little after the seek has ended.
    greys = (np.median(pixels(page.locator("video"))) for _ in range(200))
    assert pytest.approx(grey_at(seconds), abs=6) in greys


def hold(page, key):
    for _ in range(5):
        page.keyboard.down(key)
    page.keyboard.up(key)


def settle(page):
    """Until every edit that the page has asked for is answered."""
    page.evaluate("import('server').then((server) => server.answered())")
