#!/usr/bin/env python3
"""Times Quorum beside a bare parallel parse, ripgrep and codegraph, on a copy of a folder, and prints ratios.

Needs Linux or macOS, cargo and rg; for --peer, npm; for --soak, Linux.
"""

import argparse
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from probe import Probe
from server import Server
from timing import Cost, medians, run

PROJECT = Path(__file__).resolve().parent.parent
BUILT = PROJECT / "target" / "bench"
PEER = "@colbymchenry/codegraph@1.6.1"
PEER_SETTINGS = {
    "CODEGRAPH_NO_DAEMON": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_TELEMETRY": "0",
}
SOAK_CALLS = 10_000


class Bench:
    def __init__(self, quorum: Path, folder: Path, scratch: Path, probe: Probe, copies: int, rounds: int) -> None:
        self.quorum, self.scratch, self.rounds = quorum, scratch, rounds
        self.root = scratch / folder.name
        self.probe = probe
        for copy in range(copies):
            place = self.root / f"copy{copy}" if copies > 1 else self.root
            shutil.copytree(folder, place, symlinks=True, ignore=shutil.ignore_patterns(".git"))
            # Equal files would be parsed only once.
            for file in (file for file in place.rglob("*") if copy and file.suffix == self.probe.file.suffix):
                file.write_bytes(file.read_bytes() + b"\n" * copy)
        self.edited = self.root / "copy0" if copies > 1 else self.root
        self.home, self.homes, self.edits = scratch, itertools.count(), itertools.count()
        self.environment = dict(os.environ)
        os.sync()

    def cold_index(self) -> Cost:
        # Not the last one emptied: a file system is slow to make files just after it has removed many.
        self.home = self.scratch / f"home{next(self.homes)}"
        self.environment["QUORUM_HOME"] = str(self.home)
        return run([self.quorum, "index", "--repo", "."], self.root, self.environment)

    def search(self, question: str) -> Cost:
        return run([self.quorum, "search", "--repo", ".", question], self.root, self.environment)

    def query(self, name: str) -> Cost:
        sql = f"SELECT from_path, site FROM edges WHERE to_name = '{name}' LIMIT 100"
        return run([self.quorum, "query", "--repo", ".", sql], self.root, self.environment)

    def ripgrep(self) -> Cost:
        return run(["rg", "-n", self.probe.name, "."], self.root)

    def edit_and_ask(self, search: Callable[[str], Cost], kind: str) -> Cost:
        self.probe.edit(self.edited, next(self.edits))
        return search(self.probe.questions()[kind])

    def measure(self) -> tuple[Cost, Cost]:
        floor = partial(run, [BUILT / "release" / "floor", "."], self.root)
        cold = medians(max(1, self.rounds // 4), {"parse floor": floor, "cold index": self.cold_index})
        show(cold, "parse floor")
        print(f"{'peak memory':32}{cold['cold index'].peak_megabytes:9.0f} MB")
        print(f"{'cache':32}{size(self.home) / 1e6:9.0f} MB{size(self.home) / size(self.root):7.2f} x source")

        questions = self.probe.questions()
        server = Server(self.quorum, self.root, self.environment)
        trials = {f"search: {kind}": partial(self.search, question) for kind, question in questions.items()}
        trials |= {"SQL by name": partial(self.query, self.probe.name)}
        trials |= {f"MCP: {kind}": partial(server.search, questions[kind]) for kind in ("definition", "path", "hubs")}
        warm = medians(self.rounds, {"rg": self.ripgrep, **trials})
        show(warm, "rg")
        for door, search in (("", self.search), ("MCP: ", server.search)):
            edits = {
                f"{door}edit, then {it}": partial(self.edit_and_ask, search, it) for it in ("definition", "callers")
            }
            show(medians(self.rounds, {"rg": self.ripgrep, **edits}), "rg")
        server.close()
        return cold["parse floor"], warm["rg"]

    def measure_peer(self, floor: Cost, ripgrep: Cost) -> None:
        subprocess.run(["npm", "install", "--silent", "--prefix", BUILT / "peer", PEER], check=True)
        environment = PEER_SETTINGS | {"HOME": str(self.scratch), "PATH": os.environ["PATH"]}

        def peer(*arguments: str) -> Cost:
            return run([BUILT / "peer/node_modules/.bin/codegraph", *arguments], self.root, environment)

        cold = peer("init", "--yes", ".")
        show({"parse floor": floor, "codegraph: cold index": cold}, "parse floor")
        print(f"{'codegraph: peak memory':32}{cold.peak_megabytes:9.0f} MB")
        costs = medians(3, {"codegraph: callers": partial(peer, "callers", self.probe.name)})
        self.probe.edit(self.edited, next(self.edits))
        edit = Cost(peer("sync", ".").seconds + peer("callers", self.probe.name).seconds)
        show({"rg": ripgrep, **costs, "codegraph: edit, sync, callers": edit}, "rg")

    def soak(self) -> None:
        server = Server(self.quorum, self.root, self.environment)
        for call, question in zip(range(1, SOAK_CALLS + 1), itertools.cycle(self.probe.questions().values())):
            if call % 7 == 0:
                server.cancel(question)
            else:
                server.search(question)
            if call % 100 == 50:
                self.probe.edit(self.edited, next(self.edits))
            if call % (SOAK_CALLS // 5) == 0:
                print(f"after {call} MCP calls: {server.usage()}", flush=True)
        time.sleep(1)
        before = server.cpu_ticks()
        time.sleep(5)
        print(f"idle for 5 s: {server.cpu_ticks() - before} ticks of CPU")
        server.close()


def size(folder: Path) -> int:
    return sum(file.lstat().st_size for file in folder.rglob("*") if not file.is_dir())


def show(costs: dict[str, Cost], base: str) -> None:
    print()
    for name, cost in costs.items():
        ratio = "" if name == base else f"{cost.seconds / costs[base].seconds:7.2f} x {base}"
        print(f"{name:32}{cost.seconds * 1e3:9.1f} ms{ratio}", flush=True)


def build(*arguments: str | Path) -> None:
    subprocess.run(["cargo", "build", "--quiet", "--release", *arguments], cwd=PROJECT, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--quorum", type=Path, help="the binary to time (default: a release build of this checkout)")
    parser.add_argument("--copies", type=int, default=1, help="put this many copies of the folder in one tree")
    parser.add_argument("--rounds", type=int, default=21, help="how many runs each median is of")
    parser.add_argument("--about", nargs=2, metavar=("NAME", "FILE"), help="ask about this name, and edit this file")
    parser.add_argument("--path", nargs=2, metavar=("FROM", "TO"), help="the ends of the path question")
    parser.add_argument("--peer", action="store_true", help="install codegraph from npm, and time it too")
    parser.add_argument("--soak", action="store_true", help=f"watch one server through {SOAK_CALLS} calls")
    options = parser.parse_args()
    if not options.folder.is_dir() or min(options.copies, options.rounds) < 1:
        parser.error("give a folder that exists, and counts of at least 1")
    if missing := [name for name in ("cargo", "rg", *["npm"] * options.peer) if not shutil.which(name)]:
        sys.exit(f"install {' and '.join(missing)} first")
    if not options.quorum:
        build()
    build("--manifest-path", "bench/floor/Cargo.toml", "--target-dir", BUILT)
    quorum = (options.quorum or PROJECT / "target/release/quorum").resolve()
    if options.about:
        name, file = options.about
        probe = Probe(Path(file), name, name, name)
    else:
        probe = Probe.of(options.folder.resolve())
    if options.path:
        probe = replace(probe, other=options.path[0], goal=options.path[1])
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(quorum, options.folder.resolve(), Path(scratch), probe, options.copies, options.rounds)
        print(f"{os.cpu_count()} cores. Asking about {bench.probe.name}, and editing {bench.probe.file}.")
        floor, ripgrep = bench.measure()
        if options.soak:
            bench.soak()
        if options.peer:
            bench.measure_peer(floor, ripgrep)


if __name__ == "__main__":
    main()
