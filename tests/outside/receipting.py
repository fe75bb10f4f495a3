"""What the tests of the views Receipts and Bakeoffs share."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from playwright.sync_api import Locator, Page

from conftest import Quorum

# A real program for the vendor `command`. It hangs for one name, and fails for another.
WIKI = """
request=$(cat)
case "$request" in
  *'"question":"Loan"'*) : > "$0"; sleep 60 ;;
  *'"question":"Desk"'*) echo "the wiki is down" >&2; exit 3 ;;
esac
echo '{"hits": []}'
"""


def home(quorum: Quorum) -> Path:
    return Path(quorum.environment["QUORUM_HOME"])


def with_wiki(quorum: Quorum, deadline_ms: int) -> dict[str, object]:
    """A config whose slot `wiki` is asked about names. It makes the file `hanging` in Quorum's home as it hangs."""
    options = {"command": ["sh", "-c", WIKI, str(home(quorum) / "hanging")]}
    slot = {"vendor": "command", "deadline_ms": deadline_ms, "options": options}
    return {"experts": {"wiki": slot}, "gate": {"identifier": {"wiki": 0.1}}}


def configure(quorum: Quorum, config: dict[str, object], name: str = "config.json") -> Path:
    home(quorum).mkdir(exist_ok=True)
    file = home(quorum) / name
    file.write_text(json.dumps(config))
    return file


def add_runs(quorum: Quorum, times: list[str]) -> None:
    """Searches that found nothing, each with a question of its own."""
    quorum.run("receipts")
    insert = """INSERT INTO runs (id, at, door, repo, question, class, reason, outcome, latency_ms, refresh_ms, fresh, hits, omitted)
        VALUES (:number, :at, 'cli', '/elsewhere', 'question ' || :number, 'docs', '', 'answered', 2, 1, 1, 0, 0)"""
    with closing(sqlite3.connect(home(quorum) / "receipts.db")) as database, database:
        database.executemany(insert, [{"number": number, "at": at} for number, at in enumerate(times)])


def tile(page: Page, name: str) -> Locator:
    return page.locator(".tiles div", has=page.get_by_text(name, exact=True)).locator("dd")


def charted(page: Page, label: str) -> dict[str, dict[str, object]]:
    """For each series of a chart, its values by their labels."""
    read = """(label) => {
        const canvas = [...document.querySelectorAll("canvas")].find((it) => it.ariaLabel === label);
        const data = canvas && Chart.getChart(canvas)?.data;
        const points = (series) => data.labels.map((it, at) => [it, series.data[at]]).filter(([, value]) => value);
        return data && Object.fromEntries(data.datasets.map((it) => [it.label, Object.fromEntries(points(it))]));
    }"""
    series: dict[str, dict[str, object]] = page.wait_for_function(read, arg=label).json_value()
    return series
