"""The web page's dashboard of receipts."""

import pytest
from playwright.sync_api import expect

from browsing import ask, card, has_drawing
from receipting import add_runs, charted, configure, home, tile, with_wiki

# For what waits on a poll, or on a debug build's SQLite.
SLOW_MS = 30_000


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


def test_a_real_vendor_s_failures_are_counted_marked_and_found(page, quorum):
    configure(quorum, with_wiki(quorum, 1500))
    for question in ["Loan", "Desk", "total_owed"]:
        quorum.run("search", question)
    page.goto("/#/receipts")
    expect(card(page, "Latest").locator("tbody td:first-child")).to_have_text(
        ["total_owed", "Desk wiki failed", "Loan wiki timed out"]
    )
    expect(card(page, "Errors and timeouts by class")).to_contain_text("the wiki is down")
    wiki = card(page, "Experts").get_by_role("row", name="wiki").locator("td")
    expect(wiki.nth(3).get_by_title("At or over its deadline")).to_be_visible()
    expect(wiki.nth(4)).to_have_text("1.5 s")

    wiki.nth(5).get_by_role("link").click()
    expect(card(page, "1 search in which wiki timed out").locator("tbody a")).to_have_text(["Loan"])
    expect(tile(page, "Searches")).to_have_text("3")
    card(page, "Errors and timeouts by class").get_by_role("row", name="exit").get_by_role("link").first.click()
    card(page, "1 search in which wiki failed (exit)").get_by_role("link", name="Desk").click()
    expect(card(page, "Experts")).to_contain_text("the wiki is down")


@pytest.fixture
def patient_wiki(quorum):
    configure(quorum, with_wiki(quorum, 60_000))


def test_a_search_that_was_left_is_cancelled_and_no_vendor_s_error(patient_wiki, page, quorum):
    ask(page, "Loan")
    for _ in range(300):
        if (home(quorum) / "hanging").exists():
            break
        page.wait_for_timeout(100)
    page.get_by_role("link", name="Receipts", exact=True).click()
    expect(tile(page, "Searches")).to_have_text("1", timeout=SLOW_MS)
    expect(page.get_by_text("No expert failed or timed out.")).to_be_visible()
    expect(tile(page, "Expert errors")).to_have_text("0")
    bars = charted(page, "Searches over time")
    assert (bars["Answered"], list(bars["Cancelled"].values())) == ({}, [1])

    tile(page, "Cancelled").get_by_role("link").click()
    card(page, "1 search that ended as cancelled").get_by_role("link", name="Loan").click()
    expect(card(page, "Experts").get_by_role("row", name="wiki").locator(".tag")).to_have_text("cancelled")
    expect(page.locator(".notice.bad")).to_have_count(0)


def test_an_evening_in_los_angeles_has_its_bar_and_its_row_on_one_day(browser, server, quorum):
    # Late in winter time, and just after midnight in summer time.
    add_runs(quorum, ["2025-03-01T07:30:00.000Z", "2025-03-20T07:30:00.000Z"])
    with browser.new_context(timezone_id="America/Los_Angeles", locale="en-US") as context:
        page = context.new_page()
        page.goto(f"{server.url}#/receipts")
        assert charted(page, "Searches over time")["Answered"] == {"Feb 28": 1, "Mar 20": 1}
        expect(card(page, "Latest").locator("tbody td:last-child")).to_contain_text(["Mar 20", "Feb 28"])
        expect(card(page, "Searches per day")).to_contain_text("America/Los Angeles")


def test_a_new_receipt_appears_without_a_reload_and_the_focus_stays(page, quorum):
    quorum.run("search", "Desk")
    page.goto("/#/receipts")
    rows = card(page, "Latest").locator("tbody a")
    rows.focus()
    quorum.run("search", "Loan")
    expect(rows).to_have_text(["Loan", "Desk"], timeout=SLOW_MS)
    expect(rows.last).to_be_focused()
    has_drawing(page)


def test_every_cut_of_the_dashboard_is_counted_and_can_be_lifted(page, quorum):
    add_runs(quorum, ["2023-01-01T12:00:00.000Z"] * 5 + ["2025-01-01T12:00:00.000Z"] * 4998)
    page.goto("/#/receipts")
    expect(page.get_by_text("the latest 5,000 searches, and leaves out 3 older ones")).to_be_visible(timeout=SLOW_MS)
    expect(card(page, "Searches per day")).to_contain_text("leave out 2 earlier searches")
    expect(card(page, "Latest")).to_contain_text("15 of 5,000")
    questions = card(page, "Questions with no answer")
    expect(questions).to_contain_text("20 of 5,000")
    questions.get_by_role("link", name="Show more").click()
    expect(questions.locator("tbody tr")).to_have_count(120, timeout=SLOW_MS)
    page.get_by_role("link", name="Sum up all 5,003").click()
    expect(tile(page, "Searches")).to_have_text("5,003", timeout=SLOW_MS)
    quorum.run("search", "Desk")
    page.get_by_role("button", name="Sum up again").click()
    expect(tile(page, "Searches")).to_have_text("5,004", timeout=SLOW_MS)


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("receipts?hours=soon", "This address is malformed"),
        ("receipts?latest=-1", "This address is malformed"),
        ("receipt?id=%25", "No receipt's id starts with %"),
        ("bakeoff?id=zzz", "No bakeoff has the id zzz"),
    ],
)
def test_a_malformed_address_gets_a_plain_message(page, address, message):
    page.goto(f"/#/{address}")
    expect(page.get_by_role("alert")).to_contain_text(message)
