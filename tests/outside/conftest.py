"""The binary that `cargo test` built, and a headless browser from PATH."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = {"chromium": ["chromium", "chromium-browser"], "firefox": ["firefox-esr", "firefox"]}
# Firefox ESR needs Playwright 1.64: later ones send `emulation.setMediaFeaturesOverride`, which it lacks.
BROWSERS = os.environ.get("QUORUM_TEST_BROWSERS", "chromium").split()


class Quorum:
    def __init__(self, scratch):
        self.repo = scratch / "repo"
        self.environment = os.environ | {"QUORUM_HOME": str(scratch / "home")}
        shutil.copytree(ROOT / "fixtures/lending", self.repo)

    def write(self, path, text):
        (self.repo / path).parent.mkdir(parents=True, exist_ok=True)
        (self.repo / path).write_text(text)

    def command(self, *arguments):
        return [ROOT / "target/debug/quorum", "--repo", self.repo, *arguments]

    def run(self, *arguments, check=True):
        command = self.command(*arguments)
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, check=check).stdout


@pytest.fixture
def quorum(tmp_path):
    return Quorum(tmp_path)


# For each module, as Playwright holds the event loop that the SDK's tests need.
@pytest.fixture(scope="module", params=BROWSERS)
def browser(request):
    program = next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)
    assert program, f"install {request.param}, so that one of {PROGRAMS[request.param]} is on PATH"
    with sync_playwright() as playwright:
        if request.param == "firefox":
            # This channel drives a stock Firefox, by WebDriver BiDi.
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=program)
        else:
            yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def server(quorum):
    command = quorum.command("ui", "--port", "0")
    with subprocess.Popen(command, env=quorum.environment, stdout=subprocess.PIPE, text=True) as process:
        process.url = process.stdout.readline().strip()
        yield process
        process.terminate()
        assert process.wait() == 0


@pytest.fixture
def page(browser, server):
    """Fails a test in which a script throws, or the page asks another host for anything."""
    page, faults = browser.new_page(base_url=server.url), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: faults.append(dialog))
    page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
    yield page
    page.close()
    assert faults == []
