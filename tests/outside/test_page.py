"""The web page, in headless Chromium."""

import json
import re

from playwright.sync_api import expect

from browsing import MARKUP, ask, has_drawing


def test_a_path_is_a_chain_whose_link_can_be_shared_and_leads_to_source(page):
    ask(page, "how does Desk.remind reach deliver_mail")
    steps = page.get_by_label("Chain").get_by_role("link")
    expect(steps).to_have_text([re.compile(f"{name}$") for name in ["remind", "send", "send", "deliver_mail"]])
    page.reload()
    steps.last.click()
    expect(page.locator(".marked")).to_contain_text("def deliver_mail")
    expect(page.locator(".marked .hljs-keyword")).to_have_text("def")
    page.go_back()
    expect(steps).to_have_count(4)


def test_a_blast_radius_has_the_command_line_s_hits_by_depth(page, quorum):
    ask(page, "what breaks if I change days_late")
    hits = json.loads(quorum.run("affected", "days_late", "--json"))["hits"]
    for depth in (1, 2, 3):
        names = [hit["qualified"] or hit["path"] for hit in hits if hit.get("depth") == depth]
        assert names
        expect(page.locator(f".ring[data-depth='{depth}']").get_by_role("link")).to_have_text(names)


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


def test_the_map_opens_to_files_and_symbols_by_keyboard(page):
    page.goto("/#/bakeoffs")
    page.keyboard.press("2")
    has_drawing(page)
    page.locator("aside a", has_text="models").click()
    expect(page.get_by_label("Trail")).to_be_visible()
    for name in ("models", "Loan"):
        page.get_by_label("Filter").fill(name)
        page.keyboard.press("Escape")
        page.keyboard.press("j")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", level=1)).to_contain_text(name)
    expect(page.locator("aside")).to_contain_text("Loan.days_late")
    page.keyboard.press("u")
    expect(page.get_by_role("heading", level=1)).to_have_text("src/lending/models.py")
    expect(page.locator("aside a", has_text="hub").first).to_be_visible()


def test_the_theme_follows_the_system_until_one_is_chosen(page):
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


def test_every_suggestion_is_answered_by_the_graph_or_the_symbols(page):
    page.goto("/")
    suggestions = page.locator(".examples a")
    expect(suggestions).to_have_count(6)
    for at in range(6):
        suggestions.nth(at).click()
        expect(page.locator(".byline")).to_contain_text(re.compile("graph|symbol"))
        page.go_back()


def test_going_back_keeps_the_place_and_asks_nothing_again(page, quorum):
    ask(page, "/def /")
    expect(page.locator(".hit").nth(15)).to_be_attached()
    for key in [*"j" * 15, "Enter"]:
        chosen = page.evaluate("document.activeElement.href")
        page.keyboard.press(key)
    expect(page.locator(".marked")).to_be_visible()
    page.keyboard.press("u")
    expect(page.locator(".hit a:focus")).to_be_in_viewport()
    assert page.evaluate("document.activeElement.href") == chosen
    assert json.loads(quorum.run("receipts", "--json"))["runs"] == 1
