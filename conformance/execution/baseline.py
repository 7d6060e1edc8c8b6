"""What native gcc and the reference compiler make of each program, cached."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from common.util import locked, note, parallel, read_json, run, write_json

from . import native
from .case import INCLUDE, WORK, Case, Result, attempt, digest

REFERENCE = "clang-22"


@dataclass(frozen=True)
class Expectation:
    case: Case
    output: str  # what the native build prints
    reference: Result


def _cached(name: str, cases: list[Case], measure: Callable[[Case], Any],
            jobs: int) -> dict[str, Any]:
    directory = WORK / "baselines" / name
    with locked(directory):
        known = read_json(directory / "results.json") or {}
        if missing := [case for case in cases if case.name not in known]:
            note(f"baseline {name}: {len(missing)} programs")
            known.update(zip((case.name for case in missing), parallel(measure, missing, jobs)))
            write_json(directory / "results.json", known)
    return known


def expectations(cases: list[Case], flags: str, scratch: Path, jobs: int) -> list[Expectation]:
    """Leaves out the programs that do not count; see native.output."""
    native.build_harness(scratch)
    outputs = _cached(f"gcc-{digest(INCLUDE)}", cases,
                      lambda case: native.output(case, scratch), jobs)
    cases = [case for case in cases if outputs[case.name] is not None]
    cc = [REFERENCE, "-fno-crash-diagnostics"]
    key = digest(run(REFERENCE, "--version"), flags, INCLUDE)
    results = _cached(f"{REFERENCE}-{key}", cases, lambda case: asdict(
        attempt(cc, flags, case, outputs[case.name], scratch)), jobs)
    return [Expectation(case, outputs[case.name], Result(**results[case.name])) for case in cases]
