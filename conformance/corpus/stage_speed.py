"""The `speed` stage: whole-process time and peak memory against the peer, one run at a time."""

import re
import statistics
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from common import paths, util
from common.compiler import compile_object

from .reference import PEER, TIMEOUT, Reference
from .report import Metrics, Result, by_suite, geomean
from .trial import Trial

COSTS = ("time", "cpu", "rss")  # ms, ms, MiB
HEAVY = re.compile(r"/(pyperf|strobemeta|profiler\d|test_verif_scale|test_cls_redirect"
                   r"|xdp_synproxy_kern|core_kern|test_seg6_loop|test_lwt_seg6local)")
# Each group, and its weight in a sample.
GROUPS = {"vmlinux": 2, "small": 2, "heavy": 1}


@dataclass
class Row:
    name: str
    group: str
    peer: dict[str, float] = field(default_factory=dict)  # medians; empty if a run failed
    ours: dict[str, float] = field(default_factory=dict)

    def ratio(self, cost: str) -> float:
        return max(self.ours[cost], 0.001) / self.peer[cost]


def group_of(reference: Reference) -> str:
    if HEAVY.search(reference.unit.name):
        return "heavy"
    return "vmlinux" if reference.uses_vmlinux else "small"


def sample(references: list[Reference], count: int) -> list[Reference]:
    """The same units every time, drawn in turn from each group, in and out of the selftests."""
    drawn: Counter[tuple[str, bool]] = Counter()
    turns = []
    for reference in sorted(references, key=lambda r: sha256(r.unit.name.encode()).digest()):
        group = group_of(reference)
        pool = (group, reference.unit.suite.startswith("selftests"))
        turns.append((drawn[pool] / GROUPS[group], reference))
        drawn[pool] += 1
    return [reference for _, reference in sorted(turns, key=lambda turn: turn[0])[:count]]


def _measure(trial: Trial, reference: Reference, scratch: Path) -> Row:
    row = Row(reference.unit.name, group_of(reference))
    output, figures = scratch / "out.o", scratch / "figures"
    ours: list[list[float]] = []
    peer: list[list[float]] = []
    for _ in range(trial.runs):
        for cc, timeout, samples in ((trial.cc, trial.timeout, ours), ([PEER], TIMEOUT, peer)):
            argv = [str(scratch / "measure"), str(figures), *reference.unit.command(cc, output)]
            if compile_object(argv, output, timeout).status != "ok":
                return row
            samples.append([float(word) for word in figures.read_text().split()])
    row.ours = dict(zip(COSTS, map(statistics.median, zip(*ours))))
    row.peer = dict(zip(COSTS, map(statistics.median, zip(*peer))))
    return row


def _summarize(rows: Sequence[Row]) -> Metrics:
    timed = [row for row in rows if row.ours]
    metrics: Metrics = {"units": len(timed), "failed": len(rows) - len(timed)}
    for cost in COSTS if timed else ():
        metrics[f"{cost}.geomean"] = geomean(row.ratio(cost) for row in timed)
        metrics[f"{cost}.max"] = max(row.ratio(cost) for row in timed)
    for group in GROUPS:
        if members := [row for row in timed if row.group == group]:
            metrics[f"{group}.units"] = len(members)
            for cost in ("time", "rss"):
                metrics[f"{group}.{cost}.geomean"] = geomean(row.ratio(cost) for row in members)
            metrics[f"{group}.peer_ms"] = round(geomean(row.peer["time"] for row in members))
            metrics[f"{group}.peer_mib"] = round(geomean(row.peer["rss"] for row in members))
    return metrics


def _worst(rows: list[Row], cost: str, unit: str) -> list[str]:
    worst = sorted((row for row in rows if row.ours), key=lambda row: -row.ratio(cost))[:10]
    return [f"{row.ratio(cost):7.3f}  {row.peer[cost]:8.1f} -> {row.ours[cost]:8.1f} {unit}  "
            f"{row.name} ({row.group})" for row in worst]


def run(trial: Trial) -> Result:
    references = sample(trial.references, trial.sample) if trial.sample else trial.references
    with tempfile.TemporaryDirectory(dir=trial.directory) as name:
        util.run("gcc", "-O2", paths.HOME / "corpus/measure.c", "-o", Path(name, "measure"))
        rows = [_measure(trial, reference, Path(name)) for reference in references]
    columns = by_suite(rows, _summarize)
    total = columns["all"]
    summary = f"{total['units']}/{len(rows)}"
    if total["units"]:
        summary += f", time x{total['time.geomean']:.3f}, rss x{total['rss.geomean']:.3f}"
    listings = {"worst time": _worst(rows, "time", "ms"), "worst rss": _worst(rows, "rss", "MiB"),
                "not timed, since they do not compile": [row.name for row in rows if not row.ours]}
    return Result(columns, summary, total["units"] > 0, listings, rows)
