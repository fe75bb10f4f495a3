"""The web page's view Bakeoffs."""

import json

from playwright.sync_api import expect

from browsing import card
from conftest import ROOT
from receipting import configure, home, with_wiki


def run_bakeoff(quorum, questions, *arms, path="src/lending/desk.py"):
    """Each question expects the class `Desk`."""
    home(quorum).mkdir(exist_ok=True)
    file = home(quorum) / "questions.jsonl"
    lines = [{"question": it, "expect": {"hits": [{"path": path, "name": "Desk"}]}} for it in questions]
    file.write_text("".join(json.dumps({"id": f"q-{at}"} | line) + "\n" for at, line in enumerate(lines)))
    return json.loads(quorum.run("bakeoff", file, "--json", *(f"--arm={arm}" for arm in arms)))


def test_a_bakeoff_s_arms_stand_side_by_side(page, quorum):
    report = json.loads(quorum.run("bakeoff", ROOT / "fixtures/questions.jsonl", "--json"))
    page.goto("/#/bakeoffs")
    page.locator("tbody a").click()
    for arm in report["arms"]:
        expect(card(page, "Arms").get_by_role("row", name=arm["name"])).to_contain_text(f"{arm['score']:.3f}")
    card(page, "Arms").get_by_role("link", name="status-quo").click()
    expect(page.locator(".tiles dd").first).to_have_text(str(len(report["questions"])))


def test_a_long_question_wraps_and_opens_whole(page, quorum):
    question = "x" * 400
    report = run_bakeoff(quorum, [question])
    page.goto(f"/#/bakeoff?id={report['id']}&all=1")
    row = card(page, "All questions").locator("tbody tr")
    row.scroll_into_view_if_needed()
    expect(row.locator(".tag").last).to_be_in_viewport(ratio=1)
    row.locator("summary").click()
    expect(row.get_by_text(question, exact=True)).to_be_visible()
    assert card(page, "All questions").locator(".scroll").evaluate("it => it.scrollWidth <= it.clientWidth")


def test_a_minor_vendor_s_failure_marks_a_score_and_does_not_hide_it(page, quorum):
    arm = configure(quorum, with_wiki(quorum, 30_000), "wiki.json")
    report = run_bakeoff(quorum, ["Desk"], "default", f"wiki={arm}")
    page.goto(f"/#/bakeoff?id={report['id']}&all=1")
    row = card(page, "All questions").locator("tbody tr")
    expect(row.locator(".tag")).to_have_text(["1.00", "1.00"])
    row.get_by_role("img", name="the wiki is down").click()
    expect(card(page, "Experts")).to_contain_text("the wiki is down")


def test_two_custom_arms_have_a_winner_and_the_report_says_what_it_ran_on(page, quorum):
    blind = configure(quorum, {"experts": {"symbol": None, "grep": None}}, "blind.json")
    usual = configure(quorum, {}, "usual.json")
    report = run_bakeoff(quorum, ["Desk"], f"blind={blind}", f"usual={usual}")
    page.goto("/#/bakeoffs")
    expect(page.locator("tbody td")).to_contain_text([report["id"], "repo", "questions.jsonl"])
    page.locator("tbody a").click()
    for text in ["usual wins", "usual leads in identifier", report["id"], str(quorum.repo), "questions.jsonl"]:
        expect(page.locator(".verdict")).to_contain_text(text)
    expect(card(page, "All questions")).to_contain_text("q-0")


def test_warnings_beyond_the_first_are_counted_and_open(page, quorum):
    report = run_bakeoff(quorum, ["Desk"] * 8, "default", path="gone.py")
    page.goto(f"/#/bakeoff?id={report['id']}")
    page.get_by_text("3 more warnings").click()
    expect(page.get_by_text("q-7 expects gone.py")).to_be_visible()
