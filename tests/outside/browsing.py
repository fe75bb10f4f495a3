"""What the tests of the web page share."""

MARKUP = "<img src=x onerror=alert(1)>"


def ask(page, question):
    page.goto("/")
    page.get_by_label("Question").fill(question)
    page.keyboard.press("Enter")


def card(page, title):
    return page.locator(".card", has=page.get_by_role("heading", name=title, exact=True))


def has_drawing(page):
    painted = "(it) => it.width && it.getContext('2d').getImageData(0, 0, it.width, it.height).data.some(Boolean)"
    return page.wait_for_function(f"() => [...document.querySelectorAll('canvas')].some({painted})")


def go_back(page):
    """Playwright's own may wait for ever in Firefox."""
    page.evaluate("history.back()")
