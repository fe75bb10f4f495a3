"""The web page's view Map."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from browsing import go_back

LONG_NAME = "AnExceedinglyLongNameForTheServiceOfAllAccounts"

# The arrows that can't be seen, or that run through a box.
FAULTY_ARROWS = """(diagram) => {
    const boxes = [...diagram.querySelectorAll("rect")].map((it) => it.getBBox());
    const isInBox = ({x, y}) =>
        boxes.some((it) => x > it.x + 2 && x < it.x + it.width - 2 && y > it.y + 2 && y < it.y + it.height - 2);
    const isFaulty = (line) => {
        const length = Math.floor(line.getTotalLength());
        return length < 10 || Array.from({length}, (_, at) => line.getPointAtLength(at)).some(isInBox);
    };
    return [...diagram.querySelectorAll(".strong .shaft")].filter(isFaulty).map((it) => it.getAttribute("d"));
}"""
FITS = """() => {
    const diagram = document.querySelector(".diagram");
    const text = diagram.querySelector("text");
    const pixels = parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
    return diagram.scrollWidth <= diagram.clientWidth && pixels >= 11;
}"""


def open_map(page, **place):
    page.goto("about:blank")
    page.goto(f"/#/map?{urlencode(place)}")
    expect(page.locator(".box").first).to_be_visible()


def listed(page, title):
    return page.get_by_role("region", name=title, exact=True).locator("a b")


def add_large_class(quorum):
    methods = "".join(f"    def fetch_the_balance_{at}(self):\n        self.shared()\n" for at in range(40))
    quorum.write("large.py", f"class {LONG_NAME}:\n    def shared(self):\n        pass\n{methods}")
    quorum.write("user.py", f"from large import {LONG_NAME}\ndef make():\n    return {LONG_NAME}()\n")


def test_the_map_opens_to_files_and_symbols_by_keyboard(page):
    page.goto("/#/bakeoffs")
    page.keyboard.press("2")
    expect(page.locator(".box").first).to_be_visible()
    page.locator("aside a", has_text="models").click()
    expect(page.get_by_label("Trail")).to_be_visible()
    for name in ("models", "Loan"):
        page.get_by_label("Filter").fill(name)
        page.keyboard.press("Escape")
        page.keyboard.press("j")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", level=1)).to_contain_text(name)
    expect(page.locator("aside")).to_contain_text(".days_late")
    page.keyboard.press("u")
    expect(page.get_by_role("heading", level=1)).to_have_text("src/lending/models.py")
    expect(page.locator("aside a", has_text="hub").first).to_be_visible()


def test_every_arrow_is_drawn_clear_of_the_boxes_or_is_counted(page):
    files = [{"file": f"src/lending/{name}.py"} for name in ("desk", "models", "notices", "fines", "cli")]
    for place in [{}, *files, {"file": "src/lending/desk.py", "symbol": "Desk"}]:
        open_map(page, **place)
        given = len(page.request.get(f"/api/map?{urlencode(place)}").json()["arrows"])
        drawn = page.locator(".arrow.strong").count()
        assert drawn == given or f"{drawn} of {given} arrows" in page.locator(".legend").inner_text()
        assert page.locator(".diagram").evaluate(FAULTY_ARROWS) == []


def test_lighter_arrows_show_on_request(page, quorum):
    calls = ["".join(f"    step_{before}()\n" for before in range(at)) for at in range(9)]
    quorum.write("dense.py", "".join(f"def step_{at}():\n{body}    pass\n" for at, body in enumerate(calls)))
    open_map(page, file="dense.py")
    page.locator(".box", has_text="step_8").hover()
    expect(page.locator(".arrow.lit text:visible")).to_have_count(8)
    assert page.locator(".arrow:visible").count() < 36
    page.get_by_label("lighter arrows").check()
    expect(page.locator(".arrow:visible")).to_have_count(36)


def test_long_names_differ_can_be_read_and_have_tooltips(page, quorum):
    add_large_class(quorum)
    open_map(page, file="large.py", symbol=LONG_NAME)
    texts = ["".join(box.locator("text").all_text_contents()) for box in page.locator(".box").all()]
    assert len(set(texts)) == len(texts) == 20
    assert page.evaluate(FITS)
    expect(page.locator(".box", has_text=".shared").locator("title")).to_contain_text(f"{LONG_NAME}.shared")


def test_a_definition_has_its_users_and_its_uses_apart(page, quorum):
    quorum.write("abc.py", "def low():\n    pass\ndef middle():\n    low()\ndef high():\n    middle()\n")
    open_map(page, file="abc.py", symbol="middle")
    expect(listed(page, "Used by")).to_have_text(["high"])
    expect(listed(page, "Uses")).to_have_text(["low"])
    add_large_class(quorum)
    open_map(page, file="large.py", symbol=LONG_NAME)
    expect(listed(page, "Used by")).to_be_in_viewport()
    page.locator(".box.neighbour", has_text="make").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("make")


def test_a_barrel_and_what_a_top_level_calls_have_their_users(page, quorum):
    quorum.write("lib/start.ts", "export function start() {}\n")
    quorum.write("lib/index.ts", "export * from './start';\n")
    quorum.write("main.ts", "import { start } from './lib';\nstart();\n")
    open_map(page, file="lib/index.ts")
    expect(listed(page, "Used by")).to_have_text(["main.ts"])
    expect(listed(page, "Uses")).to_have_text(["lib/start.ts"])
    open_map(page, file="lib/start.ts", symbol="start")
    expect(listed(page, "Used by")).to_have_text(["main.ts"])


def test_the_diagram_follows_the_window_and_leaves_the_wheel_to_the_page(page):
    open_map(page, file="src/lending/desk.py", symbol="Desk")
    page.set_viewport_size({"width": 390, "height": 700})
    page.wait_for_function(FITS)
    page.mouse.move(200, 500)
    page.mouse.wheel(0, 200)
    page.wait_for_function("() => scrollY > 0")

    page.get_by_label("Diagram").focus()
    for key in ["+", "+", "+", "ArrowRight"]:
        page.keyboard.press(key)
    page.wait_for_function("() => document.querySelector('.diagram').scrollLeft > 0")
    page.keyboard.press("0")
    assert page.evaluate(FITS)


def test_going_back_keeps_the_filter_and_the_place_in_the_list(page, quorum):
    add_large_class(quorum)
    open_map(page, file="large.py", symbol=LONG_NAME)
    page.get_by_label("Filter").fill("balance")
    page.get_by_role("button", name="Show the other 35").click()
    row = page.locator("aside a", has_text="balance_39")
    row.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("balance_39")
    go_back(page)
    expect(page.get_by_label("Filter")).to_have_value("balance")
    expect(row).to_be_focused()
    expect(row).to_be_in_viewport()
