"""The binary that `cargo test` built, and a headless Chromium from PATH."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]


class Quorum:
    def __init__(self, scratch):
        self.repo = scratch / "repo"
        self.environment = os.environ | {"QUORUM_HOME": str(scratch / "home")}
        shutil.copytree(ROOT / "fixtures/lending", self.repo)

    def command(self, *arguments):
        return [ROOT / "target/debug/quorum", "--repo", self.repo, *arguments]

    def run(self, *arguments, check=True):
        command = self.command(*arguments)
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, check=check).stdout


@pytest.fixture
def quorum(tmp_path):
    return Quorum(tmp_path)


# For each module, as Playwright holds the event loop that the SDK's tests need.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "install Chromium, so that `chromium` is on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
