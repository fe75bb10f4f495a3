"""Times programs and calls."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_megabytes: float = 0.0


def run(command: Sequence[str | Path], folder: Path, environment: Mapping[str, str] | None = None) -> Cost:
    """Runs a program that must succeed. Its output goes to a file: ripgrep stops early for /dev/null."""
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        child = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            output.seek(0)
            sys.exit(f"{command[0]} exited with {child.returncode}:\n{output.read()[-2000:].decode(errors='replace')}")
    return Cost(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))


def medians(rounds: int, trials: Mapping[str, Callable[[], Cost]]) -> dict[str, Cost]:
    """The trials take turns, so that a busy moment of the machine slows them all alike."""
    costs: dict[str, list[Cost]] = {name: [] for name in trials}
    for _ in range(rounds):
        for name, trial in trials.items():
            costs[name].append(trial())
    return {
        name: Cost(statistics.median(cost.seconds for cost in each), max(cost.peak_megabytes for cost in each))
        for name, each in costs.items()
    }
