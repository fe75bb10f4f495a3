"""The web page's views Receipts and Bakeoffs."""

import json

from playwright.sync_api import expect

from browsing import card, has_drawing
from conftest import ROOT


def test_the_dashboard_counts_filters_and_opens_a_receipt(page, quorum):
    page.goto("/#/receipts")
    expect(page.get_by_text("No receipts yet")).to_be_visible()
    quorum.run("search", "who calls total_owed")
    quorum.run("search", "zzz_absent")
    quorum.run("search", "/(/", check=False)
    page.reload()
    expect(page.locator(".tiles dd").first).to_have_text("3")
    expect(card(page, "Questions with no answer").get_by_role("link")).to_have_text(["/(/", "zzz_absent"])
    expect(card(page, "Errors and timeouts by class")).to_contain_text("bad-question")
    has_drawing(page)
    page.get_by_label("Door").select_option("mcp")
    expect(page.get_by_text("No search fits these filters")).to_be_visible()
    page.goto("/#/receipts?door=cli&hours=1")
    page.get_by_role("link", name="who calls total_owed").click()
    expect(page.get_by_text("Why: reads as a question for: callers")).to_be_visible()
    expect(card(page, "Top hits, with each expert's rank").locator("tbody tr").first.locator(".tag")).to_have_text(
        ["#1", "#1"]
    )
    has_drawing(page)


def test_a_bakeoff_s_arms_stand_side_by_side(page, quorum):
    report = json.loads(quorum.run("bakeoff", ROOT / "fixtures/questions.jsonl", "--json"))
    page.goto("/#/bakeoffs")
    page.locator("tbody a").click()
    for arm in report["arms"]:
        expect(card(page, "Arms").get_by_role("row", name=arm["name"])).to_contain_text(f"{arm['score']:.3f}")
    card(page, "Arms").get_by_role("link", name="status-quo").click()
    expect(page.locator(".tiles dd").first).to_have_text(str(len(report["questions"])))
