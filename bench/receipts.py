"""Times the dashboards, and the writing of a receipt, on a large receipts file.

cargo build --release && python3 bench/receipts.py [--runs 1000000] [--all]
"""

import argparse
import os
import resource
import shutil
import socket
import sqlite3
import statistics
import subprocess
import tempfile
import time
import urllib.parse
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import timing

ROOT = Path(__file__).resolve().parents[1]
REPO = ROOT / "fixtures/lending"
# The file is of an older schema, so that its first search has to migrate it.
OLD_SCHEMA = ["1.sql", "2.sql", "2-figures.sql", "3.sql", "4.sql"]
OLD_HEADER = "PRAGMA application_id = 1364348274; PRAGMA user_version = 4; PRAGMA journal_mode = WAL"
ROUNDS = 5

# A search every 30 seconds in five repositories, each with six slots, five top hits and eight votes.
RUNS = """
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < :runs)
INSERT INTO runs (id, at, door, repo, question, class, reason, outcome, latency_ms, refresh_ms, fresh, hits, omitted,
                  confidence, relation, subjects, verdict)
SELECT lower(hex(randomblob(8))), strftime('%Y-%m-%dT%H:%M:%fZ', 'now', (30 * (n - :runs)) || ' seconds'),
       iif(n % 4, 'mcp', 'cli'), '/home/user/code/project-' || (n % 5), 'who calls function_' || (n % 50000),
       'class-' || (n % 9), 'reads as a question for: callers', iif(n % 97, 'answered', 'failed'),
       abs(random() % 100000) / 1e3, 1.5, 1, iif(n % 23, 5, 0), 0, 0.98, 'callers', '["function"]',
       iif(n % 97, 'found', 'failed')
FROM numbers
"""
DETAILS = """
INSERT INTO expert_calls
SELECT id, 'slot-' || column1, 'vendor', 1.0, iif(column1 > 3, 'gated', iif(random() % 200, 'ok', 'timeout')),
       abs(random() % 50000) / 1e3, 0.1, 300, 5, 0, NULL, NULL
FROM runs CROSS JOIN (VALUES (1), (2), (3), (4), (5), (6));
INSERT INTO top_hits
SELECT id, column1, repo, 'src/module/file.py', 10, 'Class.function', 0.03
FROM runs CROSS JOIN (VALUES (1), (2), (3), (4), (5)) WHERE hits > 0 ORDER BY id;
INSERT INTO votes
SELECT run_id, rank, 'slot-' || column1, rank
FROM top_hits CROSS JOIN (VALUES (1), (2)) WHERE column1 = 1 OR rank <= 3;
"""


def make_file(path: Path, runs: int) -> None:
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -2000000")
        for name in OLD_SCHEMA:
            database.executescript((ROOT / "receipts/src/migrations" / name).read_text())
        database.execute(RUNS, {"runs": runs})
        database.executescript(DETAILS + OLD_HEADER)


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_of_process(process: int) -> float:
    """On Linux."""
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def show(name: str, seconds: float, cpu_seconds: float, peak_megabytes: float | None = None) -> None:
    memory = "" if peak_megabytes is None else f"{peak_megabytes:.0f}"
    print(f"| {name} | {seconds:.3f} | {cpu_seconds:.3f} | {memory} |", flush=True)


@dataclass(frozen=True)
class Quorum:
    program: Path
    home: Path

    def environment(self) -> dict[str, str]:
        return os.environ | {"QUORUM_HOME": str(self.home)}

    def measure(self, name: str, *arguments: str | Path, rounds: int = ROUNDS) -> None:
        cpu_before = cpu_of_children()
        cost = timing.medians(rounds, {name: lambda: timing.run([self.program, *arguments], ROOT, self.environment())})
        show(name, cost[name].seconds, (cpu_of_children() - cpu_before) / rounds, cost[name].peak_megabytes)

    @contextmanager
    def serving(self) -> Iterator[tuple[str, int]]:
        """The page's address, and the server's process id."""
        command = [str(self.program), "ui", "--port", "0", "--repo", str(REPO)]
        with subprocess.Popen(command, env=self.environment(), stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            try:
                yield server.stdout.readline().strip(), server.pid
            finally:
                server.kill()


def measure_request(name: str, url: str, server: int) -> None:
    cpu_before = cpu_of_process(server)
    times = []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as response:
            response.read()
        times.append(time.perf_counter() - started)
    show(name, statistics.median(times), (cpu_of_process(server) - cpu_before) / ROUNDS)


def measure_abandoned_request(url: str, server: int) -> None:
    address = urllib.parse.urlsplit(url)
    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall(f"GET /api/dashboard?all=true HTTP/1.1\r\nHost: {address.netloc}\r\n\r\n".encode())
        time.sleep(2)
    cpu_before, watched_seconds = cpu_of_process(server), 3
    time.sleep(watched_seconds)
    show("The server, after a request for all is abandoned", watched_seconds, cpu_of_process(server) - cpu_before)


def measure(quorum: Quorum, file: Path, with_all: bool) -> None:
    search: list[str | Path] = ["search", "who calls total_owed", "--repo", REPO]
    timing.run([quorum.program, *search], ROOT, quorum.environment())
    print("| | Wall, s | CPU, s | Peak, MB |\n|---|---|---|---|")
    quorum.measure("A search, with a small file", *search, rounds=31)
    shutil.copy(file, quorum.home / "receipts.db")
    # Otherwise the first search would wait for the copy to reach the disk.
    with (quorum.home / "receipts.db").open("rb+") as copy:
        os.fsync(copy.fileno())
    quorum.measure("The first search, which migrates the large file", *search, rounds=1)
    quorum.measure("A later search", *search, rounds=31)
    quorum.measure("`receipts`", "receipts")
    quorum.measure("`receipts --repo`", "receipts", "--repo", "/home/user/code/project-1")
    quorum.measure("`receipts last`", "receipts", "last")
    with quorum.serving() as (url, server):
        measure_request("The page's dashboard", f"{url}api/dashboard?latest=15&utc_offsets=[[0,-480]]", server)
        measure_request("The page's list of repositories", f"{url}api/repos", server)
        measure_abandoned_request(url, server)
    if with_all:
        quorum.measure("`receipts --all`", "receipts", "--all", rounds=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quorum", type=Path, default=ROOT / "target/release/quorum")
    parser.add_argument("--runs", type=int, default=1_000_000)
    parser.add_argument("--file", type=Path, help="where to keep the large file for the next time")
    parser.add_argument("--all", action="store_true", help="also time `receipts --all`, which is slow")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        file = arguments.file or Path(scratch) / "large.db"
        if not file.exists():
            # In a process of its own, as a child's peak memory starts at its parent's.
            with ProcessPoolExecutor(1) as maker:
                maker.submit(make_file, file, arguments.runs).result()
        measure(Quorum(arguments.quorum.resolve(), Path(scratch) / "home"), file, arguments.all)


if __name__ == "__main__":
    main()
