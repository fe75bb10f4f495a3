"""What all views of the web page share."""

import pytest
from playwright.sync_api import expect

from browsing import MARKUP, ask


def test_questions_code_names_and_notes_stay_text(page, quorum):
    (quorum.repo / f"{MARKUP}.py").write_text(f"def needle():\n    return '{MARKUP}'\n")
    quorum.run("note", "add", "needle", MARKUP)
    quorum.run("search", f"/({MARKUP}/", check=False)
    for view in [
        "search?q=needle",
        f"source?path={MARKUP}.py",
        f"map?file={MARKUP}.py",
        "receipts",
        f"receipt?id={MARKUP}",
    ]:
        page.goto(f"/#/{view}")
        expect(page.locator("[aria-busy=false]")).to_contain_text(MARKUP)
        expect(page.locator("main img")).to_have_count(0)


def test_the_theme_follows_the_system_until_one_is_chosen(page, browser):
    if browser.browser_type.name == "firefox":
        pytest.skip("Firefox ESR can't be made to prefer a colour scheme while it runs")
    page.emulate_media(color_scheme="dark")
    page.goto("/#/map")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.get_by_role("button", name="light theme").click()
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "light")


def test_a_failure_says_what_to_do(page, server):
    ask(page, "/(/")
    expect(page.get_by_role("alert")).to_contain_text("double quotes")
    server.terminate()
    server.wait()
    page.get_by_role("button", name="Retry").click()
    expect(page.get_by_role("alert")).to_contain_text("Start it again with `quorum ui`")


@pytest.mark.parametrize(
    "view", ["map?file=a.py&line=x", "source", "search?q=Desk&limit=-1", "search?q=Desk&limit=1.5"]
)
def test_a_malformed_address_gets_a_plain_message(page, view):
    page.goto(f"/#/{view}")
    expect(page.get_by_role("alert")).to_contain_text("This address is malformed")
    page.get_by_role("link", name="Start over").click()
    expect(page.get_by_text("Ask about this code base")).to_be_visible()


def test_a_line_that_a_file_lacks_is_said_to_be_missing(page):
    page.goto("/#/source?path=src/lending/desk.py&line=9000")
    expect(page.locator(".notice")).to_contain_text("This file has no line 9,000.")
