"""Many clients ask one HTTP server while its files change. Fails on a stale answer, a lost receipt or growing memory.

It works on a copy of FOLDER, which holds Python or Java. Memory is read from Linux's /proc.
"""

import argparse
import http.client
import json
import os
import random
import re
import secrets
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

Json = dict[str, Any]

# A function, and its one caller.
PROBES = {
    ".py": "\n\ndef {name}():\n    pass\n\n\ndef {name}_caller():\n    {name}()\n",
    ".java": "\nclass Holder_{name} {{\n  void {name}() {{}}\n  void {name}_caller() {{ {name}(); }}\n}}\n",
}
DEFINITION = re.compile(r"\b(?:def|class|void) ([A-Za-z]\w{5,})")
QUESTIONS = ["{name}", "who calls {name}", "what breaks if I change {name}", "how is {words} handled"]
EDITED_FILES = 24
NEW_FILES = 8
SHARE_OF_PROBES = 0.3
# From the run's second quarter to its last, anonymous memory may grow by this share, and by this much more.
ALLOWED_GROWTH = 0.1
ALLOWED_GROWTH_MB = 16


class CallFailed(Exception):
    pass


class Client:
    """A bare MCP client on one connection, so that the time measured is the server's."""

    def __init__(self, url: str, token: str, name: str) -> None:
        self.name = name
        self.url = urlsplit(url)
        self.connection = http.client.HTTPConnection(self.url.netloc, timeout=120)
        self.headers = {
            "Authorization": f"Bearer {token}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": "2025-11-25",
        }
        info = {"name": name, "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": info})

    def request(self, method: str, params: Json) -> Json:
        message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        self.connection.request("POST", self.url.path, message.encode(), self.headers)
        response = self.connection.getresponse()
        reply = json.loads(response.read())
        if session := response.getheader("Mcp-Session-Id"):
            self.headers["Mcp-Session-Id"] = session
        if "error" in reply:
            raise CallFailed(reply["error"]["message"])
        result: Json = reply["result"]
        return result

    def call(self, tool: str, **arguments: str) -> Json:
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        if result.get("isError"):
            raise CallFailed(result["content"][0]["text"])
        content: Json = result["structuredContent"]
        return content

    def wait_for_index(self) -> None:
        while not self.call("status")["fresh"]:
            pass


@dataclass
class Change:
    """One write: it adds a function whose name is new, and removes the one that its slot had."""

    added: str
    removed: str | None
    # Set before the write that removes `added` begins.
    is_superseded: bool = False


@dataclass
class Slot:
    """A place for one probe: the end of a file, or with no text of its own, a new file beside it."""

    file: Path
    original: bytes | None
    change: Change | None = None

    def write(self, draft: Path) -> Change:
        name, earlier = f"probe_{secrets.token_hex(6)}", self.change
        if earlier:
            earlier.is_superseded = True
        probe = PROBES[self.file.suffix].format(name=name).encode()
        draft.write_bytes((self.original or b"") + probe)
        if self.original is None:
            draft.replace(self.file.with_stem(name))
            if earlier:
                self.file.with_stem(earlier.added).unlink()
        else:
            draft.replace(self.file)
        self.change = Change(name, earlier.added if earlier else None)
        return self.change


@dataclass
class Run:
    """What the threads share."""

    questions: list[str]
    latest: Change
    is_stopping: threading.Event = field(default_factory=threading.Event)
    writes: int = 0


@dataclass
class Tally:
    """What one client saw."""

    latencies: list[float] = field(default_factory=list)
    # Each receipt's id, with the client's name.
    receipts: set[tuple[str, str]] = field(default_factory=set)
    checked: int = 0
    partial: int = 0
    stale: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


@dataclass
class Memory:
    second: float
    resident_mb: float
    anonymous_mb: float


def has_caller(answer: Json, name: str) -> bool:
    """Grep reads the disk, so only the experts that read the index count."""
    return any(hit["name"] == f"{name}_caller" and {"symbol", "graph"} & set(hit["experts"]) for hit in answer["hits"])


def is_whole(answer: Json) -> bool:
    return bool(answer["fresh"]) and all(it["status"] in ("ok", "gated") for it in answer["receipt"]["experts"])


def sources_in(root: Path) -> list[Path]:
    """Those of its main language, in a fixed but mixed order."""
    files = sorted(file for file in root.rglob("*") if file.suffix in PROBES and file.is_file())
    # A write through a link could leave the copy.
    files = [file for file in files if not file.is_symlink()]
    if not files:
        sys.exit("the folder has no Python or Java")
    suffix = Counter(file.suffix for file in files).most_common(1)[0][0]
    random.Random(1).shuffle(files)
    return [file for file in files if file.suffix == suffix]


def questions_about(sources: list[Path]) -> list[str]:
    names = sorted({name for file in sources[:200] for name in DEFINITION.findall(file.read_text(errors="replace"))})
    questions = []
    for name in names:
        words = " ".join(re.findall(r"[A-Z]?[a-z]+", name)).lower()
        questions += [form.format(name=name, words=words or name) for form in QUESTIONS]
    return questions or ["what are the hubs"]


def working_slots(sources: list[Path], client: Client, draft: Path) -> list[Slot]:
    """Leaves out the files in which no probe is found, such as those that are ignored."""
    slots = [Slot(file, file.read_bytes()) for file in sources[:EDITED_FILES]]
    slots += [Slot(file, None) for file in sources[:NEW_FILES]]
    names = [slot.write(draft).added for slot in slots]
    client.wait_for_index()
    found = [has_caller(client.call("search", question=f"who calls {name}"), name) for name in names]
    if sum(found) < len(slots) / 2:
        sys.exit(f"FAIL: the server sees only {sum(found)} of the first {len(slots)} writes")
    return [slot for slot, is_found in zip(slots, found, strict=True) if is_found]


def keep_writing(run: Run, slots: list[Slot], draft: Path, interval: float) -> None:
    while not run.is_stopping.wait(interval):
        run.latest = slots[run.writes % len(slots)].write(draft)
        run.writes += 1


def keep_asking(run: Run, client: Client) -> Tally:
    """Goes on until the server has gone, so that the stop meets questions in flight."""
    tally, chance = Tally(), random.Random(client.name)
    while True:
        change = run.latest
        probe = chance.choice([change.added, change.removed]) if chance.random() < SHARE_OF_PROBES else None
        started = time.perf_counter()
        try:
            answer = client.call("search", question=f"who calls {probe}" if probe else chance.choice(run.questions))
        except CallFailed as error:
            tally.errors.append(str(error).splitlines()[0])
            continue
        except (OSError, http.client.HTTPException) as error:
            if not run.is_stopping.is_set():
                tally.errors.append(f"the connection failed: {error!r}")
            return tally
        tally.latencies.append(time.perf_counter() - started)
        tally.receipts.add((answer["receipt"]["id"], client.name))
        if not is_whole(answer):
            tally.partial += 1
        elif probe and not (probe == change.added and change.is_superseded):
            tally.checked += 1
            if has_caller(answer, probe) != (probe == change.added):
                tally.stale.append(f"{probe} was {'added' if probe == change.added else 'removed'}")


def watch_memory(server: subprocess.Popen[str], seconds: float) -> list[Memory]:
    samples: list[Memory] = []
    started = time.monotonic()
    while (second := time.monotonic() - started) < seconds and server.poll() is None:
        status = Path(f"/proc/{server.pid}/status").read_text()
        megabytes = {key: int(size) / 1024 for key, size in re.findall(r"(\w+):\s+(\d+) kB", status)}
        samples.append(Memory(second, megabytes.get("VmRSS", 0), megabytes.get("RssAnon", 0)))
        time.sleep(min(1, seconds / 40))
    return samples


def memory_faults(samples: list[Memory]) -> list[str]:
    """Resident memory also holds the mapped index, which the system may drop, so only anonymous memory is judged."""
    print("second  resident MB  anonymous MB")
    for sample in samples[:: max(1, len(samples) // 10)]:
        print(f"{sample.second:6.0f}  {sample.resident_mb:11.0f}  {sample.anonymous_mb:12.0f}")
    quarter = len(samples) // 4
    if quarter == 0:
        return ["the run was too short to judge memory"]
    early = statistics.median(sample.anonymous_mb for sample in samples[quarter : 2 * quarter])
    late = statistics.median(sample.anonymous_mb for sample in samples[-quarter:])
    print(f"anonymous memory: {early:.0f} MB in the second quarter, {late:.0f} MB in the last")
    if late > early * (1 + ALLOWED_GROWTH) + ALLOWED_GROWTH_MB:
        return [f"memory grew from {early:.0f} to {late:.0f} MB"]
    return []


def answer_faults(tallies: list[Tally], seconds: float) -> list[str]:
    latencies = [latency for tally in tallies for latency in tally.latencies]
    stale = [what for tally in tallies for what in tally.stale]
    errors = Counter(error for tally in tallies for error in tally.errors)
    checked, partial = sum(tally.checked for tally in tallies), sum(tally.partial for tally in tallies)
    if len(latencies) > 1:
        percentiles = statistics.quantiles(latencies, n=100, method="inclusive")
        print(f"{len(latencies)} answers, {len(latencies) / seconds:.1f} a second")
        print(f"p50 {percentiles[49] * 1e3:.0f} ms, p95 {percentiles[94] * 1e3:.0f} ms")
    print(f"{checked} checked against a write, {len(stale)} stale")
    print(f"{partial} said that they were partial, {errors.total()} calls failed")
    faults = [f"{count} calls failed: {error}" for error, count in errors.most_common(5)]
    if stale:
        faults.append(f"{len(stale)} stale answers, such as after {stale[0]}")
    if not checked:
        faults.append("no answer could be checked against a write")
    return faults


def receipt_faults(tallies: list[Tally], home: Path) -> list[str]:
    with closing(sqlite3.connect(home / "receipts.db")) as database:
        stored = set(database.execute("SELECT id, client FROM runs"))
    lost = sum(len(tally.receipts - stored) for tally in tallies)
    print(f"{lost} receipts lost")
    return [f"{lost} receipts are missing, or name the wrong client"] if lost else []


def measure(server: subprocess.Popen[str], token: str, scratch: Path, options: argparse.Namespace) -> list[str]:
    url = server.stdout.readline().strip() if server.stdout else ""
    if not url:
        sys.exit("FAIL: the server did not start")
    clients = [Client(url, token, f"client-{number}") for number in range(options.clients)]
    clients[0].wait_for_index()
    sources, draft = sources_in(scratch / "repo"), scratch / "draft"
    questions = questions_about(sources)
    slots = working_slots(sources, clients[0], draft)
    run = Run(questions, slots[-1].write(draft))
    started = time.monotonic()
    with ThreadPoolExecutor(len(clients) + 1) as threads:
        writer = threads.submit(keep_writing, run, slots, draft, options.interval)
        asking = [threads.submit(keep_asking, run, client) for client in clients]
        try:
            samples = watch_memory(server, options.seconds)
        finally:
            run.is_stopping.set()
            server.terminate()
    writer.result()
    tallies, seconds = [client.result() for client in asking], time.monotonic() - started
    status = server.wait(timeout=30)

    print(f"{len(clients)} clients for {seconds:.0f} s, {run.writes} writes among {len(sources)} source files")
    faults = answer_faults(tallies, seconds) + receipt_faults(tallies, scratch / "home") + memory_faults(samples)
    return faults + ([f"the server's exit status was {status}"] if status else [])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--quorum", type=Path, default=Path("target/release/quorum"), help="default: %(default)s")
    parser.add_argument("--clients", type=int, default=32, choices=range(1, 257), metavar="N", help="default: 32")
    parser.add_argument("--seconds", type=float, default=600, help="default: %(default)s")
    parser.add_argument("--interval", type=float, default=0.25, help="seconds between writes; default: %(default)s")
    options = parser.parse_args()
    if not options.folder.is_dir() or not options.quorum.is_file():
        parser.error(f"{options.folder} must be a folder, and {options.quorum} the binary")

    with tempfile.TemporaryDirectory() as folder:
        scratch, token = Path(folder), secrets.token_hex(16)
        shutil.copytree(options.folder, scratch / "repo", symlinks=True, ignore=shutil.ignore_patterns(".git"))
        command = [options.quorum.resolve(), "mcp", "--repo", scratch / "repo", "--http", "0"]
        command += ["--max-questions", str(options.clients)]
        environment = os.environ | {"QUORUM_HOME": str(scratch / "home"), "QUORUM_TOKEN": token}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                faults = measure(server, token, scratch, options)
            finally:
                server.kill()
    if faults:
        sys.exit("\n".join(f"FAIL: {fault}" for fault in faults))
    print("ok")


if __name__ == "__main__":
    main()
