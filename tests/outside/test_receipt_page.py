"""The web page's view of one receipt."""

import json

from playwright.sync_api import expect

from browsing import card
from conftest import ROOT
from receipting import charted, configure


def test_a_slow_start_is_billed_to_its_vendor(page, quorum):
    late_server = ["sh", "-c", 'sleep 2; exec "$0" mcp --repo "$1"', str(ROOT / "target/debug/quorum"), "{repo}"]
    read = {"structured": True, "each": "/hits/*", "fields": {"path": "/path", "line": "/line"}}
    step = {"tool": "search", "arguments": {"question": "Desk", "class": "typed-symbol"}, "read": read}
    options = {"command": late_server, "calls": [{"steps": [step]}]}
    slot = {"vendor": "mcp", "deadline_ms": 30_000, "options": options}
    config = configure(quorum, {"experts": {"late": slot}}, "late.json")
    quorum.run("index")
    # The first has several readings, of which the one that waits does not answer.
    for question in ["who reads Desk", "Desk"]:
        answer = json.loads(quorum.run("search", question, "--experts=late,symbol", "--config", config, "--json"))
        page.goto(f"/#/receipt?id={answer['receipt']['id']}")
        expect(page.get_by_role("heading", level=1)).to_have_text(question)
        bars = charted(page, "When each step ran")
        waited_from, waited_to = bars["Start-up"]["late"]
        assert bars["Router"]["index check"][1] <= waited_from < waited_to == bars["Answered"]["late"][0]
        assert bars["Answered"]["late"][1] <= bars["Router"]["fusion, source"][0]


def test_ask_again_keeps_the_scope_and_the_limit(page, quorum):
    quorum.run("search", "Desk", "--scope", "tests/**", "--limit", "1")
    page.goto("/#/receipt")
    expect(page.get_by_text("scope: tests/**")).to_be_visible()
    with page.expect_response("**/api/search"):
        page.get_by_role("link", name="Ask again").click()
    asked = json.loads(quorum.run("receipts", "last", "--json"))
    assert [asked[it] for it in ["door", "question", "scope", "hit_limit"]] == ["web", "Desk", "tests/**", 1]


def test_going_up_keeps_the_filters(page, quorum):
    quorum.run("search", "Desk")
    page.goto("/#/receipts?door=cli&hours=24")
    card(page, "Latest").get_by_role("link", name="Desk").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Desk")
    page.keyboard.press("u")
    expect(page.get_by_label("Door")).to_have_value("cli")
    expect(page.get_by_label("Time", exact=True)).to_have_value("24")


def test_a_traceback_is_whole_on_request_with_its_lines(page, quorum):
    frames = [f'  File "src/lending/desk.py", line {line}, in lend\n    total_owed(loans)' for line in range(1, 21)]
    traceback = "\n".join(["Traceback (most recent call last):", *frames, "ValueError: <b>no loans</b>"])
    quorum.run("search", traceback)
    page.goto("/#/receipt")
    expect(page.get_by_role("heading", level=1)).to_have_text("Traceback (most recent call last):")
    page.get_by_text("The whole question, 42 lines").click()
    assert page.locator("details pre").inner_text() == traceback


def test_no_emoji_is_cut_in_two(page, quorum):
    family = "👩\u200d👩\u200d👧"
    quorum.run("search", family * 300, check=False)
    page.goto("/#/receipts")
    row = card(page, "Latest").locator("tbody a")
    expect(row).to_have_text(family * 109 + "…")
    row.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(family * 199 + "…")
    page.get_by_text("The whole question").click()
    assert page.locator("details pre").inner_text() == family * 300


def test_the_hits_that_a_receipt_does_not_keep_are_counted(page, quorum):
    hits = json.loads(quorum.run("search", "/def /", "--json"))["hits"]
    page.goto("/#/receipt")
    expect(page.get_by_text(f"keeps the first 10 of its {len(hits)} hits")).to_be_visible()
