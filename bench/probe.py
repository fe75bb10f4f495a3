"""Chooses what to ask and what to edit from a folder's text alone."""

import re
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

BY_KEYWORD = re.compile(r"^(?:def|export function|export const|func|(?:pub )?fn) (\w{10,})\b", re.MULTILINE)
FUNCTION = {
    ".java": re.compile(r"^    public static \S+ (\w{10,})\(.*\{$", re.MULTILINE),
    ".c": re.compile(r"^(?:void|int|bool) (\w{10,})\(.*\)$", re.MULTILINE),
}
CALL = re.compile(r"(?<![\w.])(\w+)\(")
ANY_CALL = re.compile(r"\b(\w+)\(")
NEW_FUNCTION = {
    ".py": "def added_{}(): pass",
    ".ts": "export function added{}() {{}}",
    ".go": "func added{}() {{}}",
    ".rs": "fn added_{}() {{}}",
    ".java": "class Added{} {{ void run() {{}} }}",
    ".c": "void added_{}(void) {{}}",
}

REPORT = """Retrying a failed request sends the old headers

After a timeout the request is sent again, but it has the headers of the first attempt, so the expired token is
refused. I think that `{}` keeps a cached copy. It should build them afresh, or clear the cache first.

```
client.send(request, retries=3)
```
"""


@dataclass(frozen=True)
class Probe:
    """The two most called functions. The first one's file is a costly one to edit, as so much depends on it."""

    file: Path
    name: str
    other: str
    goal: str

    @staticmethod
    def of(folder: Path) -> "Probe":
        homes: dict[str, list[Path]] = {}
        calls: Counter[str] = Counter()
        for file in sorted(folder.rglob("*")):
            if file.suffix in NEW_FUNCTION and file.is_file():
                text = file.read_text(errors="replace")
                calls.update((ANY_CALL if file.suffix == ".java" else CALL).findall(text))
                for name in set(FUNCTION.get(file.suffix, BY_KEYWORD).findall(text)):
                    homes.setdefault(name, []).append(file.relative_to(folder))
        names = sorted((name for name, files in homes.items() if len(files) == 1), key=lambda name: -calls[name])
        if len(names) < 2:
            sys.exit(f"{folder} has too few functions to ask about. Give a larger code base.")
        return Probe(homes[names[0]][0], names[0], names[1], names[0])

    def questions(self) -> dict[str, str]:
        return {
            "identifier": self.name,
            "definition": f"where is {self.name} defined",
            "callers": f"who calls {self.name}",
            "path": f"how does {self.other} reach {self.goal}",
            "blast radius": f"what breaks if I change {self.name}",
            "hubs": "what are the hubs",
            "overview": "give me an overview",
            "cycles": "are there import cycles",
            "dead code": "find dead code",
            "conceptual": "how are failed requests retried after an error",
            "bug report": REPORT.format(self.name),
            "message": "ValueError: the value 17 is not one of the available choices",
            "docs": "what does the documentation say about caching",
            "regex": r"/TODO\W+\w+/",
        }

    def edit(self, root: Path, number: int) -> None:
        with (root / self.file).open("a") as file:
            file.write(f"\n{NEW_FUNCTION[self.file.suffix].format(number)}\n")
