"""The `verify` stage: which programs the kernel accepts, and at what cost."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from common.elf import MALFORMED

from . import veristat
from .codesize import program_sizes
from .reference import Reference
from .report import Metrics, Result, by_suite, geomean, grouped, share
from .trial import Trial
from .view import View

LARGE = 1000
NUMBER = re.compile(r"(?<![a-z\d])\d+")
# Each cost, and the least it counts as in a ratio, since some can be zero.
FLOORS = {"insns": 1, "states": 1, "size": 1, "stack": 8}


@dataclass
class Row:
    name: str  # "suite/file:program"
    peer: dict[str, int] = field(default_factory=dict)  # costs; empty if it does not load
    ours: dict[str, int] = field(default_factory=dict)
    reason: str = ""  # why the one that does not load does not
    must_reject: bool = False

    def ratio(self, cost: str) -> float:
        return max(self.ours[cost], FLOORS[cost]) / max(self.peer[cost], FLOORS[cost])


def _costs(path: Path, loaded: veristat.Loaded) -> dict[str, dict[str, int]]:
    sizes = program_sizes(path)
    return {name: {"insns": v.insns, "states": v.states, "size": sizes[name], "stack": v.stack}
            for name, v in loaded.programs.items() if v.loads}


def _rows(reference: Reference, output: Path | None,
          loaded: dict[Path, veristat.Loaded]) -> Iterator[Row]:
    peer = loaded[reference.object]
    ours = loaded[output] if output else veristat.Loaded({}, "the unit does not compile")
    peer_costs = _costs(reference.object, peer)
    try:
        our_costs = _costs(output, ours) if output else {}
    except MALFORMED:
        ours, our_costs = veristat.Loaded({}, "the object is malformed"), {}
    for name, verdict in peer.programs.items():
        row = Row(f"{reference.unit.name}:{name}", peer_costs.get(name, {}),
                  our_costs.get(name, {}), verdict.reason)
        if row.peer and not row.ours:
            row.reason = (ours.programs[name].reason if name in ours.programs
                          else ours.problem or "the program is not in the object")
        elif row.ours and not row.peer:
            tags = View(reference.object).facts["tags"].get(name, "")
            row.must_reject = "tag(comment:test_expect_failure)" in tags
        yield row


def _both(rows: Sequence[Row], least: int = 0) -> list[Row]:
    return [row for row in rows if row.peer and row.ours and row.peer["insns"] >= least]


def _ratios(rows: list[Row], prefix: str) -> Metrics:
    metrics: Metrics = {}
    for cost, floor in FLOORS.items() if rows else ():
        metrics[f"{prefix}{cost}.geomean"] = geomean(row.ratio(cost) for row in rows)
        metrics[f"{prefix}{cost}.sum"] = (max(sum(row.ours[cost] for row in rows), floor)
                                          / max(sum(row.peer[cost] for row in rows), floor))
        metrics[f"{prefix}{cost}.max"] = max(row.ratio(cost) for row in rows)
    return metrics


def _summarize(rows: Sequence[Row]) -> Metrics:
    counted = [row for row in rows if row.peer]
    both, large = _both(rows), _both(rows, LARGE)
    return {"programs": len(rows), **share(len(both), len(counted)),
            "lost": len(counted) - len(both),
            "gained": sum(bool(row.ours and not row.peer) for row in rows),
            "must_reject": sum(row.must_reject for row in rows), **_ratios(both, ""),
            "large.total": sum(row.peer["insns"] >= LARGE for row in counted),
            "large.ok": len(large), **_ratios(large, "large.")}


def _worst(rows: list[Row], cost: str) -> list[str]:
    worst = sorted((row for row in rows if row.ratio(cost) > 1), key=lambda row: -row.ratio(cost))
    return [f"{row.ratio(cost):7.2f}  {row.peer[cost]:>7} -> {row.ours[cost]:<7}  {row.name}"
            for row in worst[:10]]


def run(trial: Trial) -> Result:
    outputs = [trial.object(reference.unit) for reference in trial.references]
    objects = [*(reference.object for reference in trial.references), *filter(None, outputs)]
    loaded = veristat.load(objects, trial.kernel, trial.jobs)
    rows = [row for pair in zip(trial.references, outputs) for row in _rows(*pair, loaded)]
    lost = [row for row in rows if row.peer and not row.ours]
    gained = [row for row in rows if row.ours and not row.peer]
    listings = {
        **{f"worst {cost}": _worst(_both(rows), cost) for cost in FLOORS},
        **{f"worst {cost} among the large": _worst(_both(rows, LARGE), cost) for cost in FLOORS},
        "lost, by reason": grouped((NUMBER.sub("N", row.reason), row.name) for row in lost),
        "lost": [f"{row.name}: {row.reason[:160]}" for row in lost],
        "gained (the peer's build is rejected; suspect if it is a selftest)":
            [f"{row.name}: {row.reason[:160]}" for row in gained if not row.must_reject],
        "LOADS BUT MUST BE REJECTED":
            [f"{row.name}: {row.reason[:160]}" for row in gained if row.must_reject]}
    columns = by_suite(rows, _summarize)
    total = columns["all"]
    summary = f"{total['ok']}/{total['total']}"
    if total["ok"]:
        summary += f", insns x{total['insns.geomean']:.3f}, size x{total['size.geomean']:.3f}"
    if total["must_reject"]:
        summary += f", {total['must_reject']} MUST BE REJECTED"
    return Result(columns, summary, total["ok"] > 0, listings, rows)
