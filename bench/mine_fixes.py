"""Turns a repository's fixes into questions for fit_ranking.py: each commit's subject, and the old lines that it edited.

    mine_fixes.py CLONE TREE [--back 800] > fixes.jsonl

TREE is made: the repository as it was so many commits ago. The questions are the later fixes whose code it has.
"""

import argparse
import json
import re
import subprocess
from pathlib import Path

SOURCE = re.compile(r"\.(py|tsx?|jsx?|go|rs|java|vue|svelte)$")
TEST = re.compile(r"(^|/)(tests?|__tests__|e2e|migrations)/|[._](test|spec|stories)\.")
CHORE = re.compile(
    r"refactor|chore|clean|lint|typo|revert|renam|upgrade|bump|test|docs?\b|release|translat", re.IGNORECASE
)
DECORATION = re.compile(r"^(\w+( ?\(.*?\))?!?: |\w+/)|\s*\(#\d+\)")
HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@.*\n(.*)", re.MULTILINE)
MAX_FILES = 2
MAX_HUNKS = 5
MIN_WORDS = 4


def git(clone: Path, *arguments: str) -> str:
    return subprocess.run(["git", "-C", clone, *arguments], capture_output=True, check=False).stdout.decode(
        errors="replace"
    )


def hunks(clone: Path, old: str, new: str, path: str) -> list[tuple[int, int, int, int]]:
    """The start and the length of each, on the old side and on the new."""
    found = HUNK.findall(git(clone, "diff", "-U0", old, new, "--", path))
    return [(int(a), int(b or 1), int(c), int(d or 1)) for a, b, c, d, _ in found]


def line_at_base(line: int, since_base: list[tuple[int, int, int, int]]) -> int | None:
    """None for a line that was written after the base."""
    shift = 0
    for _, old_length, start, length in since_base:
        if start <= line < start + length:
            return None
        if start < line:
            shift += old_length - length
    return line + shift


def edited(clone: Path, base: str, commit: str) -> list[str]:
    changed = git(clone, "diff", "--name-only", f"{commit}^", commit).splitlines()
    paths = [path for path in changed if SOURCE.search(path) and not TEST.search(path)]
    if len(paths) > MAX_FILES:
        return []
    places = []
    for path in paths:
        since_base = hunks(clone, base, f"{commit}^", path)
        lines = [line_at_base(start, since_base) for start, *_ in hunks(clone, f"{commit}^", commit, path)]
        places += [f"{path}:{line}" for line in lines if line]
    return places if len(places) <= MAX_HUNKS else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--back", type=int, default=800)
    args = parser.parse_args()

    base = git(args.clone, "rev-parse", f"HEAD~{args.back}").strip()
    git(args.clone, "clone", "--shared", "--no-checkout", ".", str(args.tree.resolve()))
    git(args.tree, "read-tree", base)
    git(args.tree, "checkout-index", "--all")
    for row in git(args.clone, "log", "--no-merges", "--format=%H %s", f"{base}..HEAD").splitlines():
        commit, subject = row.split(" ", 1)
        question = DECORATION.sub("", subject)
        if CHORE.search(subject) or len(question.split()) < MIN_WORDS:
            continue
        if places := edited(args.clone, base, commit):
            print(
                json.dumps(
                    {"id": commit[:10], "repo": str(args.tree.resolve()), "question": question, "edited": places}
                )
            )


if __name__ == "__main__":
    main()
