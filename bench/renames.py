"""Applies the patches of `quorum rename` to a project, one at a time, and asks its compiler about each.

    python3 bench/renames.py REPO --check "go vet ./..." [--patches 20] [--seed 1]

REPO must be a clean git checkout on which the check passes. It is restored after each patch. Definitions are drawn at
random, each kind in turn, until so many patches had nothing to review.
"""

import argparse
import itertools
import json
import random
import shlex
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

USED_DEFINITIONS = """
    SELECT path, line, name, kind FROM symbols
    WHERE NOT is_test AND kind NOT IN ('file', 'section', 'route', 'extension', 'namespace', 'constructor')
    AND id IN (SELECT to_id FROM edges) ORDER BY path, line
"""


def run(command: list[str], repo: Path, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, cwd=repo, input=stdin, capture_output=True, check=False)


def drawn(quorum: str, repo: Path, seed: int) -> list[dict[str, str]]:
    by_kind = defaultdict(list)
    for symbol in json.loads(run([quorum, "query", "--json", "--repo", ".", USED_DEFINITIONS], repo).stdout):
        by_kind[symbol["kind"]].append(symbol)
    for symbols in by_kind.values():
        random.Random(seed).shuffle(symbols)
    return [symbol for turn in itertools.zip_longest(*by_kind.values()) for symbol in turn if symbol]


def new_name(name: str) -> str:
    if name.isupper():
        return f"{name}_ANEW"
    return f"{name}_anew" if "_" in name.strip("_") else f"{name}Anew"


def complaint_about(patch: str, check: list[str], repo: Path) -> str | None:
    """None if the patch applies and the check passes."""
    result = run(["git", "apply", "--index"], repo, patch.encode())
    if result.returncode == 0:
        result = run(check, repo)
    run(["git", "reset", "--hard"], repo)
    return None if result.returncode == 0 else (result.stdout + result.stderr).decode(errors="replace")[:600]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repo", type=Path)
    parser.add_argument("--check", type=shlex.split, required=True, help="the compiler's command")
    parser.add_argument("--patches", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--quorum", type=Path, default=Path("target/release/quorum"))
    args = parser.parse_args()
    quorum = str(args.quorum.resolve())
    status = run(["git", "status", "--porcelain"], args.repo)
    if status.returncode != 0 or status.stdout or run(args.check, args.repo).returncode != 0:
        sys.exit(f"{args.repo} must be a git checkout with no changes, on which the check passes")

    counts: Counter[str] = Counter()
    for symbol in drawn(quorum, args.repo, args.seed):
        if counts["accepted"] + counts["rejected"] == args.patches:
            break
        place = f"{symbol['path']}:{symbol['line']}"
        result = run([quorum, "rename", "--json", "--repo", ".", place, new_name(symbol["name"])], args.repo)
        if result.returncode != 0:
            counts["refused"] += 1
            print(f"refused {place} {symbol['name']}: {result.stderr.decode().strip()[:150]}")
            continue
        answer = json.loads(result.stdout)
        if answer["review"]:
            counts["to review"] += 1
            reasons = Counter(line["reason"] for line in answer["review"])
            print(f"review {place} {symbol['name']}: {dict(reasons)}")
        elif complaint := complaint_about(answer["patch"], args.check, args.repo):
            counts["rejected"] += 1
            print(f"REJECTED {place} {symbol['name']}\n{complaint}")
        else:
            counts["accepted"] += 1
    print(dict(counts))
    sys.exit(counts["rejected"] > 0)


if __name__ == "__main__":
    main()
