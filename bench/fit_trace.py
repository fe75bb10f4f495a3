"""Fits the weights of a trace's walk, and checks them by leaving out some projects at a time.

    fit_trace.py PROJECT.jsonl... [--folds N] [--write]

A file is one project. A line has `repo`, `question` and `want`: for each hop, a list of `path:line` of which any one will
do. It needs jax. Build first, with `cargo build --release --workspace`.
"""

import argparse
import json
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.flatten_util import ravel_pytree
from numpy.typing import NDArray
from scipy.optimize import minimize

ROOT = Path(__file__).parent.parent
WEIGHTS = ROOT / "experts/src/structure/links/trace/weights"
ROUNDS = 100
PENALTY = 0.02
# What a visit to a place that was not asked for costs. Many of those are steps all the same.
COST_OF_VISIT = 0.6
# As in walk.rs and stops.rs.
STEPS, STARTS, TURN = 7, 2.0, 0.3
MAX_STOPS, LEAST_SHARE = 28, 0.02

Array = NDArray[np.float32]
Weights = dict[str, Any]


@dataclass(frozen=True)
class Case:
    """One question's region. A hop is the positions of the places that would serve, and is empty if it has none."""

    project: str
    names: dict[str, list[str]]
    places: Array
    steps: NDArray[np.int32]
    up: Array
    down: Array
    hops: list[list[int]]


def places_of(hop: list[str], candidates: list[Any]) -> list[int]:
    """A line stands for the innermost candidate around it."""
    found = set()
    for path, _, line in (place.partition(":") for place in hop):
        in_file = [(it["end"] - it["start"], at, it) for at, it in enumerate(candidates) if it["path"] == path]
        around = [(size, at) for size, at, it in in_file if not line or it["start"] <= int(line) <= it["end"]]
        found |= {at for _, at in sorted(around)[:1]}
    return sorted(found)


def read(file: Path, cache: Path) -> list[Case]:
    rows = [json.loads(line) | {"is_trace": True} for line in file.read_text("utf-8").splitlines()]
    asked = "".join(json.dumps(row) + "\n" for row in rows)
    program = [ROOT / "target/release/quorum-signals", cache]
    printed = subprocess.run(program, input=asked, stdout=subprocess.PIPE, text=True, check=True).stdout
    cases = []
    for row, found in zip(rows, map(json.loads, printed.splitlines()), strict=True):
        if found is None:
            print(f"Left out, as it has no region: {row['question']}")
            continue
        places, up, down = (np.array(list(found[key].values()), np.float32).T for key in ("signals", "up", "down"))
        own = list(found["signals"])
        names = {"start": own, "up": [*own, *found["up"]], "down": [*own, *found["down"]]}
        hops = [places_of(hop, found["candidates"]) for hop in row["want"]]
        cases.append(Case(file.stem, names, places, np.array(found["steps"], np.int32).reshape(-1, 2), up, down, hops))
    return cases


def joined(cases: Sequence[Case]) -> dict[str, Any]:
    """All regions as one graph."""
    offsets = np.cumsum([0, *(len(case.places) for case in cases)])
    hops = [np.add(hop, first) for case, first in zip(cases, offsets, strict=False) for hop in case.hops if hop]
    return {
        "case": np.repeat(np.arange(len(cases)), np.diff(offsets)),
        "of_case": np.zeros(len(cases)),
        "places": np.concatenate([case.places for case in cases]),
        "steps": np.concatenate([case.steps + first for case, first in zip(cases, offsets, strict=False)]),
        "up": np.concatenate([case.up for case in cases]),
        "down": np.concatenate([case.down for case in cases]),
        "wanted": np.concatenate(hops),
        "hop": np.repeat(np.arange(len(hops)), [len(hop) for hop in hops]),
        "of_hop": np.zeros(len(hops)),
    }


def visits(weights: Weights, graph: dict[str, Any]) -> Any:
    size, width = graph["places"].shape
    scores = graph["places"] @ weights["start"]
    odds = jnp.exp(scores - jax.lax.stop_gradient(scores.max()))
    starts = STARTS * odds / jax.ops.segment_sum(odds, graph["case"], len(graph["of_case"]))[graph["case"]]

    def walk(way: str, here: Any) -> Any:
        near, far = graph["steps"].T if way == "down" else graph["steps"].T[::-1]
        chance = jax.nn.sigmoid(graph[way] @ weights[way][width:] + (graph["places"] @ weights[way][:width])[far])
        total = jnp.zeros(size)
        for _ in range(STEPS):
            here = jnp.tanh(jax.ops.segment_sum(here[near] * chance, far, size))
            total += here
        return total

    above = walk("up", starts)
    return starts + above + walk("down", starts + TURN * above)


def loss(weights: Weights, graph: dict[str, Any]) -> Any:
    visited = visits(weights, graph)
    of_hops = jax.ops.segment_sum(visited[graph["wanted"]], graph["hop"], len(graph["of_hop"]))
    missed = -jnp.log(1.0001 - jnp.exp(-of_hops)).sum()
    penalty = PENALTY * sum((values**2).sum() for values in weights.values())
    return (missed + COST_OF_VISIT * visited.sum()) / len(graph["of_case"]) + penalty


def fit(cases: Sequence[Case]) -> Weights:
    weights = {name: np.zeros(len(signals), np.float32) for name, signals in cases[0].names.items()}
    for way in ("up", "down"):
        # Walks that start short keep the first gradients finite.
        weights[way][cases[0].names[way].index("choices")] = -3.0
    first, unflattened = ravel_pytree(weights)
    graph = jax.device_put(joined(cases))
    with_gradient = jax.jit(jax.value_and_grad(lambda flat, graph: loss(unflattened(flat), graph)))

    def objective(flat: Array) -> tuple[float, NDArray[np.float64]]:
        value, gradient = with_gradient(flat.astype(np.float32), graph)
        return float(value), np.asarray(gradient, np.float64)

    best = minimize(objective, first, jac=True, method="L-BFGS-B", options={"maxiter": ROUNDS, "maxcor": 40})
    fitted: Weights = unflattened(best.x.astype(np.float32))
    return fitted


def measures(cases: Sequence[Case], weights: Weights) -> list[dict[str, float]]:
    graph, rows = joined(cases), []
    all_visits = np.asarray(jax.jit(visits)(weights, graph))
    for number, case in enumerate(cases):
        visited = all_visits[graph["case"] == number]
        order = np.argsort(-visited, kind="stable")[:MAX_STOPS]
        stops = set(order[visited[order] >= LEAST_SHARE * min(visited.max(), 1.0)])
        shown = [not stops.isdisjoint(hop) for hop in case.hops]
        row = {"all in the region": all(case.hops), "hops shown": sum(shown) / len(shown), "all shown": all(shown)}
        rows.append(row | {"stops": len(stops)})
    return rows


def summary(rows: Sequence[dict[str, float]]) -> str:
    return f"{len(rows)} traces, " + ", ".join(f"{name} {np.mean([row[name] for row in rows]):.3f}" for name in rows[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("projects", type=Path, nargs="+")
    parser.add_argument("--folds", type=int, default=3)
    parser.add_argument("--write", action="store_true", help="replace the weights in the source")
    args = parser.parse_args()

    cases = [case for file in args.projects for case in read(file, ROOT / "target/trace-indexes")]
    projects, rows = list(dict.fromkeys(case.project for case in cases)), []
    for fold in range(args.folds):
        left_out = projects[fold :: args.folds]
        weights = fit([case for case in cases if case.project not in left_out])
        rows += measures([case for case in cases if case.project in left_out], weights)
    if rows:
        print("Left out of the fit:", summary(rows))
    if args.write:
        weights = fit(cases)
        print("Fitted on:", summary(measures(cases, weights)))
        for name, signals in cases[0].names.items():
            table = {signal: round(float(weight), 2) for signal, weight in zip(signals, weights[name], strict=True)}
            (WEIGHTS / f"{name}.json").write_text(json.dumps(table, indent=2) + "\n")


if __name__ == "__main__":
    main()
