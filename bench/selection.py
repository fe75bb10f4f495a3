#!/usr/bin/env python3
"""Breaks functions of a Python project one at a time, and compares the tests that fail with those Quorum selects.

The project must be a clean git checkout, installed in place in the environment of --python, with pytest.
"""

import argparse
import ast
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

Function = ast.FunctionDef | ast.AsyncFunctionDef


def functions(package: Path) -> Iterator[tuple[Path, Function]]:
    for file in sorted(package.rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, Function) and node.body[0].lineno > node.lineno:
                yield file, node


def broken(source: str, function: Function) -> str:
    lines, first = source.splitlines(keepends=True), function.body[0]
    start = min(node.lineno for node in [first, *getattr(first, "decorator_list", [])])
    lines.insert(start - 1, " " * first.col_offset + "raise RuntimeError('broken on purpose')\n")
    return "".join(lines)


def run_tests(python: Path, project: Path) -> dict[str, bool]:
    """Whether each test function failed, for any of its parameters. Empty if the suite could not be collected."""
    with tempfile.NamedTemporaryFile(suffix=".xml") as report:
        command = [str(python), "-m", "pytest", "-q", "--tb=no", "-p", "no:cacheprovider", f"--junitxml={report.name}"]
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
        ran = subprocess.run(command, cwd=project, env=environment, capture_output=True, check=False)
        if ran.returncode > 1:
            return {}
        failed: dict[str, bool] = {}
        for case in ElementTree.parse(report.name).iter("testcase"):
            name = f"{case.get('classname')}.{case.get('name', '').split('[')[0]}"
            failed[name] = failed.get(name, False) or any(part.tag in ("failure", "error") for part in case)
        return failed


def selected(quorum: Path, project: Path, suite: set[str]) -> set[str]:
    command = [str(quorum), "search", "which tests should I run", "--json", "--repo", str(project)]
    tests = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["tests"]
    names = {f"{test['path'].removesuffix('.py').replace('/', '.')}.{test['qualified'] or ''}" for test in tests}
    return {name for name in suite if any(f"{name}.".startswith(f"{start.rstrip('.')}.") for start in names)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("package", type=Path, help="the folder whose functions are broken, from the project")
    parser.add_argument("--python", type=Path, default=Path(sys.executable))
    parser.add_argument("--quorum", type=Path, default=Path("quorum"))
    parser.add_argument("--count", type=int, default=20, help="how many breaks that make a test fail")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    before = run_tests(options.python, options.project)
    if not before:
        sys.exit("the project's tests don't run. Try pytest in its folder.")
    candidates = list(functions(options.project / options.package))
    random.Random(options.seed).shuffle(candidates)
    results: list[tuple[int, int, float]] = []
    for file, function in candidates:
        original = file.read_bytes()
        try:
            file.write_text(broken(original.decode(), function))
            chosen = selected(options.quorum, options.project, set(before))
            after = run_tests(options.python, options.project)
        finally:
            file.write_bytes(original)
        failing = {name for name, failed in after.items() if failed and before.get(name) is False}
        if failing:
            results.append((len(failing & chosen), len(failing), len(chosen) / len(before)))
            missed = "".join(f"; missed {name}" for name in sorted(failing - chosen)[:2])
            found, total, share = results[-1]
            print(f"{file.name}:{function.lineno} {function.name}: {found}/{total}, {share:.0%}{missed}", flush=True)
        if len(results) == options.count:
            break
    if not results:
        sys.exit("no break made a test fail. Is the project installed in place?")
    print(f"failing tests selected: {sum(it[0] for it in results) / sum(it[1] for it in results):.3f} of all,", end=" ")
    print(f"{statistics.mean(it[0] / it[1] for it in results):.3f} as a mean over {len(results)} breaks")
    print(f"median share of the {len(before)} tests selected: {statistics.median(it[2] for it in results):.1%}")


if __name__ == "__main__":
    main()
