"""Photograph the review page at one moment: python examples/screenshot.py FILE SECONDS OUT.png. Needs Chromium."""

import shutil
import subprocess
import sys

from playwright.sync_api import sync_playwright

file, seconds, output = sys.argv[1:]
command = [sys.executable, "-m", "kinescribe", "view", file, "--no-browser"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
    try:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"]
        )
        page = browser.new_page(viewport={"width": 1200, "height": 680})
        page.goto(server.stdout.readline())
        page.get_by_role("slider").fill(seconds)
        page.locator("#cues .current").first.click(position={"x": 6, "y": 50})
        page.get_by_role("slider").fill(seconds)
        page.get_by_role("slider").blur()
        page.locator("#stage > canvas, .screen:not(.waiting)").wait_for()
        page.wait_for_timeout(1000)
        page.screenshot(path=output)
    finally:
        server.terminate()
