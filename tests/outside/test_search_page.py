"""The web page's view Search."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from browsing import MARKUP, ask, card, go_back
from conftest import ROOT
from receipting import configure


def add_shop(quorum):
    shutil.copytree(ROOT / "fixtures/shop", quorum.repo / "shop")


def test_a_path_is_a_chain_whose_link_can_be_shared_and_leads_to_source(page):
    ask(page, "how does Desk.remind reach deliver_mail")
    steps = page.get_by_label("Chain").get_by_role("link")
    expect(steps).to_have_text([re.compile(f"{name}$") for name in ["remind", "send", "send", "deliver_mail"]])
    page.reload()
    steps.last.click()
    expect(page.locator(".marked")).to_contain_text("def deliver_mail")
    expect(page.locator(".marked .hljs-keyword")).to_have_text("def")
    go_back(page)
    expect(steps).to_have_count(4)


def test_a_blast_radius_has_the_command_line_s_hits_by_depth(page, quorum):
    ask(page, "what breaks if I change days_late")
    hits = json.loads(quorum.run("affected", "days_late", "--json"))["hits"]
    for depth in (1, 2, 3):
        names = [hit["qualified"] or hit["path"] for hit in hits if hit.get("depth") == depth]
        assert names
        expect(page.locator(f".ring[data-depth='{depth}']").get_by_role("link")).to_have_text(names)


def test_every_suggestion_is_answered_by_the_graph_or_the_symbols(page):
    page.goto("/")
    suggestions = page.locator(".examples a")
    expect(suggestions).to_have_count(6)
    for at in range(6):
        suggestions.nth(at).click()
        expect(page.locator(".verdict .byline")).to_contain_text(re.compile("graph|symbol"))
        go_back(page)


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


def test_going_back_after_an_edit_gives_a_fresh_answer(page, quorum):
    quorum.write("a.py", "def needle():\n    pass\n")
    ask(page, "where is needle defined")
    page.locator(".hit a").click()
    expect(page.locator(".marked").first).to_contain_text("def needle")
    quorum.write("a.py", "\n\ndef needle():\n    pass\n")
    go_back(page)
    expect(page.locator(".hit .head")).to_contain_text("a.py:3")


def test_a_namesake_s_call_stands_apart_from_the_callers(page, quorum):
    for name in ("Till", "Tram"):
        source = f"class {name}:\n    def ring_up(self):\n        pass\n\n    def run(self):\n        self.ring_up()\n"
        quorum.write(f"{name.lower()}.py", source)
    ask(page, "who calls Till.ring_up")
    expect(page.get_by_label("Verdict")).to_have_text("found")
    expect(page.locator(".hit:not(.mention) a")).to_have_text(["Till.run"])
    expect(page.locator("h2:text-is('Other mentions') ~ .hit", has_text="Tram.run")).to_be_visible()


def test_a_blast_radius_leads_deeper(page, quorum):
    calls = "".join(f"def level_{at}():\n    level_{at - 1}()\n" for at in range(1, 7))
    quorum.write("levels.py", f"def level_0():\n    pass\n{calls}")
    ask(page, "what breaks if I change level_0")
    expect(page.get_by_text("3 more definitions lie deeper.")).to_be_in_viewport()
    page.get_by_role("link", name="Go to depth 4").click()
    expect(page.locator(".ring[data-depth='4'] a")).to_have_text(["level_4"])
    page.get_by_role("link", name="Go to the end").click()
    expect(page.locator(".ring")).to_have_count(6)
    expect(page.get_by_text("lie deeper")).to_have_count(0)


def test_a_hub_s_cuts_are_counted_in_sight_and_can_be_opened(page, quorum):
    routes = "".join(f"@app.get('/thing{at}')\ndef thing{at}():\n    the_hub()\n" for at in range(120))
    quorum.write("api.py", f"from fastapi import FastAPI\napp = FastAPI()\ndef the_hub():\n    pass\n{routes}")
    ask(page, "what breaks if I change the_hub")
    expect(page.get_by_text("These are the first 100 of")).to_be_in_viewport()
    page.get_by_role("link", name="Show more").click()
    direct = page.locator(".ring[data-depth='1']")
    direct.get_by_role("button", name="Show the other 112").click()
    expect(direct.locator(".hit")).to_have_count(120)

    expect(page.locator(".verdict")).not_to_contain_text("… and")
    page.get_by_text("It breaks 120 flows").click()
    page.locator(".verdict").get_by_role("button", name="Show the other 20").click()
    page.reload()
    expect(page.locator(".verdict tbody tr")).to_have_count(120)
    expect(direct.locator(".hit")).to_have_count(120)


def test_a_summary_links_to_paths_with_brackets_and_spaces(page, quorum):
    paths = ["app/(shop)/cart/page.tsx", "my app/[id] (old)/page.tsx"]
    quorum.write("price.ts", "export function priceOf() {}\n")
    for path in paths:
        root = "../" * path.count("/")
        quorum.write(path, f"import {{ priceOf }} from '{root}price';\nexport const Page = () => priceOf();\n")
    ask(page, "explain priceOf")
    for path in paths:
        page.locator(".verdict").get_by_role("link", name=f"{path}:2", exact=True).click()
        expect(page.locator(".marked")).to_contain_text("const Page")
        expect(page.get_by_role("heading", level=1)).to_have_text(path)
        go_back(page)


def test_that_there_is_none_is_a_whole_answer(page):
    ask(page, "any import cycles")
    expect(page.get_by_label("Verdict")).to_have_text("none")
    expect(page.get_by_text("Try other words")).to_have_count(0)
    ask(page, "/zzz+absent/")
    expect(page.get_by_text("Try other words")).to_be_visible()


def test_an_unsure_answer_has_all_of_its_loose_ends(page, quorum):
    strings = "".join(f"def try_{at}(thing):\n    thing.send('wind_up', {at})\n" for at in range(10))
    quorum.write("clock.py", f"class Clock:\n    def wind_up(self):\n        pass\n{strings}")
    ask(page, "who calls Clock.wind_up")
    expect(page.get_by_label("Verdict")).to_have_text("unsure")
    expect(page.locator(".verdict")).not_to_contain_text("thing.send")
    loose_ends = card(page, "Loose ends 10 lines to check before you trust this")
    loose_ends.get_by_role("button", name="Show the other 2").click()
    expect(loose_ends.locator(".mono")).to_have_text([f"thing.send('wind_up', {at})" for at in range(10)])
    loose_ends.get_by_role("link").last.click()
    expect(page.locator(".marked")).to_contain_text("9)")


def test_a_trace_leads_from_a_button_to_a_table(page, quorum):
    add_shop(quorum)
    ask(page, "what happens when I click the checkout button")
    steps = page.get_by_label("Trace").locator("li")
    expect(steps).to_contain_text(["onClick", "placeOrder", "create_order", "INSERT INTO orders"])


def test_the_routes_are_a_table_to_filter(page, quorum):
    add_shop(quorum)
    page.goto("/#/search?q=list the routes&limit=1")
    routes = page.get_by_label("Inventory").locator("tbody tr", has_text="/orders")
    expect(routes).to_have_count(2)
    page.get_by_label("Filter").fill("post")
    expect(page.get_by_role("heading", name="Routes 1 of")).to_be_visible()
    expect(routes).to_contain_text(["create_order"])
    routes.get_by_role("link").click()
    expect(page.locator(".marked")).to_contain_text("@router.post")


def test_any_other_inventory_is_one_too(page, quorum):
    reads = "".join(f"def read_{name.lower()}():\n    return os.environ['{name}']\n" for name in ("MAIL_HOST", "PORT"))
    quorum.write("settings.py", f"import os\n{reads}")
    ask(page, "list the environment variables")
    page.get_by_label("Filter").fill("mail_")
    expect(page.get_by_label("Inventory").locator("tbody tr")).to_contain_text(["MAIL_HOST"])
    expect(page.get_by_label("Inventory")).not_to_contain_text("PORT")


def test_open_work_stands_with_its_hit(page, quorum):
    quorum.run("work", "add", MARKUP, "--kind", "bug", "--on", "deliver_mail")
    for question in ("where is deliver_mail defined", "how does Desk.remind reach deliver_mail"):
        ask(page, question)
        expect(page.locator(".work")).to_contain_text(f"Open bug: {MARKUP}")


def test_matching_lines_that_a_card_leaves_out_are_counted(page, quorum):
    quorum.write("long.py", "def long():\n" + "    print('needle')\n" * 300)
    ask(page, '"needle"')
    rest = page.locator(".unshown a")
    expect(rest).to_be_visible()
    assert page.locator(".hit [data-line]").count() + int(rest.inner_text().split()[0]) == 300


@pytest.fixture
def broken_graph(quorum):
    """Name it before `page`, whose server reads the config as it starts."""
    slot = {"vendor": "command", "options": {"command": ["sh", "-c", "echo the graph is down >&2; exit 3"]}}
    configure(quorum, {"experts": {"graph": slot}})


def test_a_failed_verdict_has_its_cause_and_its_receipt(broken_graph, page):
    ask(page, "how does Desk.remind reach deliver_mail")
    expect(page.get_by_label("Verdict")).to_have_text("failed")
    expect(page.get_by_role("alert")).to_contain_text("the graph is down")
    expect(page.get_by_role("link", name="Receipt", exact=True)).to_be_visible()
