"""Fits the weights of the semantic expert's rankers, and checks them by leaving out each project in turn.

    fit_ranking.py report|topic PROJECT.jsonl... [--write]

A file is one project. A line has `repo`, `question`, and for a report `edited` (each `path:Qualified.name` or
`path:line`), or for a topic `files`. It may have a `weight`. Build first, with `cargo build --release --workspace`.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).parent.parent
STEPS = 400
RATE = 0.1
PENALTY = 0.01
# Every other signal can only speak for a candidate. Saying so keeps few examples from being overfitted.
MAY_SPEAK_AGAINST = {"is a function", "is a type", "size", "file's size", "documentation's share", "users"}
# The vendor `embedding` adds its cosine to a topic's score, and is tuned to this scale.
TOPIC_WEIGHTS_SUM = 3.5
# As in experts/src/semantic/report/order.rs.
ADJACENT = 0.15

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Case:
    """One question. Each row of `signals` is a candidate, and they are in the order of their source."""

    project: str
    weight: float
    names: list[str]
    signals: Array
    paths: list[str]
    places: list[str]
    wanted_paths: set[str]
    wanted_places: set[str]

    def files(self) -> dict[str, Mask]:
        return {path: np.array(self.paths) == path for path in dict.fromkeys(self.paths)}

    def file_signals(self) -> Array:
        return np.array([self.signals[rows].max(axis=0) for rows in self.files().values()])


@dataclass(frozen=True)
class Choice:
    """Some rows of signals, of which the wanted ones should score highest."""

    signals: Array
    wanted: Mask
    weight: float


def place_of(edit: str, candidates: list[Any]) -> str:
    """A line stands for the innermost candidate around it."""
    path, _, rest = edit.partition(":")
    if not rest.isdigit():
        return edit
    around = [it for it in candidates if it["path"] == path and it["start"] <= int(rest) <= it["end"]]
    inner = min(around, key=lambda it: it["end"] - it["start"], default=None)
    return edit if inner is None or inner["is_file"] else f"{path}:{inner['name']}"


def read(file: Path, is_report: bool, cache: str) -> list[Case]:
    rows = [json.loads(line) | {"is_report": is_report} for line in file.read_text("utf-8").splitlines()]
    asked = "".join(json.dumps(row) + "\n" for row in rows)
    program = [ROOT / "target/release/quorum-signals", Path(cache)]
    printed = subprocess.run(program, input=asked, stdout=subprocess.PIPE, text=True, check=True).stdout
    cases = []
    for row, found in zip(rows, map(json.loads, printed.splitlines()), strict=True):
        candidates, standing = found["candidates"], found["signals"].pop("standing", 1.0)
        order = sorted(range(len(candidates)), key=lambda at: (candidates[at]["path"], candidates[at]["start"]))
        signals = (np.array(list(found["signals"].values())) * standing).T[order]
        wanted_places = {place_of(edit, candidates) for edit in row.get("edited", [])}
        wanted_paths = {place.partition(":")[0] for place in wanted_places} | set(row.get("files", []))
        paths = [candidates[at]["path"] for at in order]
        places = [f"{candidates[at]['path']}:{candidates[at]['name']}" for at in order]
        weight, names = row.get("weight", 1.0), list(found["signals"])
        cases.append(Case(file.stem, weight, names, signals, paths, places, wanted_paths, wanted_places))
    return cases


def file_choices(case: Case) -> list[Choice]:
    return [Choice(case.file_signals(), np.isin(list(case.files()), list(case.wanted_paths)), case.weight)]


def function_choices(case: Case) -> list[Choice]:
    wanted = np.isin(case.places, list(case.wanted_places))
    return [Choice(case.signals[rows], wanted[rows], case.weight) for rows in case.files().values()]


def fit(choices: Sequence[Choice], may_be_negative: Mask) -> Array:
    """Softmax regression over each choice's rows, by Adam."""
    choices = [choice for choice in choices if choice.wanted.any()]
    sizes = [len(choice.wanted) for choice in choices]
    starts = np.cumsum([0, *sizes[:-1]])
    signals = np.concatenate([choice.signals for choice in choices])
    wanted = np.concatenate([choice.wanted / choice.wanted.sum() for choice in choices])
    shares = np.repeat([choice.weight for choice in choices], sizes) / sum(choice.weight for choice in choices)
    weights, mean, square = np.zeros((3, signals.shape[1]))
    for step in range(STEPS):
        odds = np.exp(signals @ weights)
        errors = odds / np.repeat(np.add.reduceat(odds, starts), sizes) - wanted
        gradient = (shares * errors) @ signals + PENALTY * weights
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        weights = weights - RATE * (1 - step / STEPS) * mean / np.sqrt(square + 1e-12)
        weights = np.where(may_be_negative, weights, weights.clip(min=0))
    fitted: Array = weights
    return fitted


def fit_all(cases: Sequence[Case], is_report: bool) -> dict[str, Array]:
    """The weights, by the name of their file."""
    may_be_negative = np.isin(cases[0].names, list(MAY_SPEAK_AGAINST)) & is_report
    of_files = fit([choice for case in cases for choice in file_choices(case)], may_be_negative)
    if not is_report:
        return {"topic": of_files * TOPIC_WEIGHTS_SUM / of_files.sum()}
    of_functions = fit([choice for case in cases for choice in function_choices(case)], may_be_negative)
    return {"report-file": of_files, "report-function": of_functions}


def report_scores(case: Case, weights: dict[str, Array]) -> Array:
    odds = np.exp(case.signals @ weights["report-function"])
    shared, scores = odds.copy(), np.zeros(len(odds))
    is_function = case.signals[:, case.names.index("is a function")] > 0
    for rows, of_file in zip(case.files().values(), case.file_signals() @ weights["report-file"], strict=True):
        functions = np.flatnonzero(rows & is_function)
        shared[functions[1:]] += ADJACENT * odds[functions[:-1]]
        shared[functions[:-1]] += ADJACENT * odds[functions[1:]]
        scores[rows] = of_file + np.log(shared[rows] / shared[rows].max())
    return scores


def measures(case: Case, weights: dict[str, Array]) -> dict[str, float]:
    is_topic = "topic" in weights
    order = np.argsort(-(case.signals @ weights["topic"] if is_topic else report_scores(case, weights)), kind="stable")
    paths = list(dict.fromkeys(case.paths[at] for at in order))
    if is_topic:
        gains = 1 / np.log2(np.arange(2, 12))
        earned = sum(gain for gain, path in zip(gains, paths, strict=False) if path in case.wanted_paths)
        return {"NDCG@10": earned / gains[: len(case.wanted_paths)].sum()}
    places = list(dict.fromkeys(case.places[at] for at in order))
    return {
        "file @1": case.wanted_paths <= set(paths[:1]),
        "file @5": case.wanted_paths <= set(paths[:5]),
        "function @10": case.wanted_places <= set(places[:10]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ranker", choices=["report", "topic"])
    parser.add_argument("projects", type=Path, nargs="+")
    parser.add_argument("--write", action="store_true", help="replace the weights in the source")
    args = parser.parse_args()

    is_report = args.ranker == "report"
    with tempfile.TemporaryDirectory() as cache:
        cases = [case for file in args.projects for case in read(file, is_report, cache)]
    answered = [case for case in cases if case.paths]
    print(f"{len(cases) - len(answered)} questions have no candidate, and are left out.")
    for project in dict.fromkeys(case.project for case in answered):
        weights = fit_all([case for case in answered if case.project != project], is_report)
        for weight in sorted({case.weight for case in answered if case.project == project}):
            rows = [measures(case, weights) for case in answered if (case.project, case.weight) == (project, weight)]
            means = ", ".join(f"{name} {np.mean([row[name] for row in rows]):.3f}" for name in rows[0])
            print(f"{project}, left out: {len(rows)} questions of weight {weight}, {means}")

    for name, fitted in fit_all(answered, is_report).items() if args.write else []:
        table = {signal: round(float(weight), 2) for signal, weight in zip(cases[0].names, fitted, strict=True)}
        (ROOT / f"experts/src/semantic/weights/{name}.json").write_text(json.dumps(table, indent=2) + "\n")


if __name__ == "__main__":
    main()
