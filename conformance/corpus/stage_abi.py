"""The `abi` stage: a loader must see in our object what it sees in the peer's."""

import os.path
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from common.elf import MALFORMED

from .report import Metrics, Result, by_suite, share
from .trial import Trial
from .view import CATEGORIES, View

CHECKS = ("unreadable", *CATEGORIES, "core_missing", "core_extra", "lines")


@dataclass
class Row:
    name: str
    compiled: bool = False
    differences: dict[str, list[str]] = field(default_factory=dict)  # by check
    core_exact: bool = False


def _contrast(expected: str, found: str) -> str:
    start = max(0, len(os.path.commonprefix([expected, found])) - 30)
    return f"expected `{expected[start:start + 80]}`, found `{found[start:start + 80]}`"


def _compare_facts(peer: View, ours: View, category: str) -> Iterator[str]:
    expected, found = peer.facts[category], ours.facts[category]
    for key in sorted(expected.keys() | found.keys()):
        if key in expected and key in found:
            if expected[key] != found[key]:
                yield f"{key}: {_contrast(expected[key], found[key])}"
        elif key in expected:
            if key.partition(" ")[0] not in peer.optional:
                yield f"{key}: missing ({expected[key][:80]})"
        elif key.partition(" ")[0] not in ours.optional:
            yield f"{key}: extra ({found[key][:80]})"


def _compare(name: str, reference: Path, output: Path | None) -> Row:
    if output is None:
        return Row(name)
    peer = View(reference)
    try:
        ours = View(output)
    except MALFORMED as error:
        return Row(name, True, {"unreadable": [f"{type(error).__name__}: {error}"]})
    found = {category: list(_compare_facts(peer, ours, category)) for category in CATEGORIES}
    found["core_missing"] = sorted(peer.core.steps - ours.core.steps)
    found["core_extra"] = sorted(ours.core.steps - peer.core.steps)
    found["lines"] = [f"{function}: no line info"
                      for function in sorted(ours.without_lines - peer.without_lines)]
    return Row(name, True, {check: lines for check, lines in found.items() if lines},
               peer.core.exact == ours.core.exact)


def _summarize(rows: Sequence[Row]) -> Metrics:
    return {**share(sum(row.compiled and not row.differences for row in rows), len(rows)),
            "uncompiled": sum(not row.compiled for row in rows),
            **{check: sum(check in row.differences for row in rows) for check in CHECKS},
            "core_inexact": sum(row.compiled and not row.core_exact for row in rows)}


def _listing(rows: list[Row], check: str) -> list[str]:
    """Each unit's first difference comes before any unit's second."""
    lines = [(rank, f"{row.name}: {line}")
             for row in rows for rank, line in enumerate(row.differences.get(check, ()))]
    return [line for _, line in sorted(lines)]


def run(trial: Trial) -> Result:
    rows = [_compare(r.unit.name, r.object, trial.object(r.unit)) for r in trial.references]
    columns = by_suite(rows, _summarize)
    return Result(columns, f"{columns['all']['ok']}/{len(rows)}", any(row.compiled for row in rows),
                  {check: _listing(rows, check) for check in CHECKS}, rows)
