"""Builds and runs the self-tests with the compiler under test, and compares with the baseline."""

from dataclasses import dataclass
from pathlib import Path

from common.util import note

from . import binary, marks, objects, tied
from .baseline import Baseline
from .runner import Result

MAX_RETRIES = 40  # with more failing tests than this, timing is not the problem


@dataclass
class Check:
    """A test or subtest that passes with the reference compiler and uses compiled code."""

    name: str
    uses: list[str]
    tied: bool
    failure: str = "not run"  # empty once it has passed
    retried: bool = False

    @property
    def test(self) -> str:
        return self.name.partition("/")[0]


def checks(reference: dict[str, Result], directory: Path) -> list[Check]:
    found = []
    for test, result in reference.items():
        own = [Check(name, uses, marks.has(name, "tied") or any(
                   name.partition("/")[2] in tied.subtests(directory / file) for file in uses))
               for name, uses in result.uses.items()
               if uses and result.status.get(name) == "OK" and not marks.has(name, "deny")]
        for check in own:
            check.tied |= check.name == test and any(other.tied for other in own)
        found += own
    return found


def _record(pending: list[Check], results: dict[str, Result], retried: bool) -> None:
    for check in pending:
        result = results[check.test]
        status = result.status.get(check.name, "not reported")
        problem = status if result.ending == "done" else result.ending
        check.failure = "" if status == "OK" else problem
        check.retried = retried


def evaluate(wanted: list[Check], reference: dict[str, Result], baseline: Baseline,
             cc: list[str], directory: Path) -> dict[str, str]:
    """Fills in each check's outcome. Returns the object files that did not build, with reasons."""
    files = {file for check in wanted for file in reference[check.test].uses[check.test]}
    note(f"building {len(files)} objects")
    unbuilt = objects.build(cc, baseline.cpu, files, directory, baseline.directory, baseline.jobs)
    left_out = binary.build(directory, baseline.directory, baseline.fixtures, baseline.jobs)
    pending = []
    for check in wanted:
        reasons = [unbuilt.get(file) for file in check.uses] + [left_out.get(check.test)]
        if reason := next(filter(None, reasons), None):
            check.failure, check.tied = f"not built: {reason}", False
        else:
            pending.append(check)
    for retry in (False, True):
        limits = {check.test: 60 + int(5 * reference[check.test].seconds) for check in pending}
        if not limits or (retry and len(limits) > MAX_RETRIES):
            break
        note(f"running {len(limits)} tests{' again' if retry else ''}")
        _record(pending, baseline.run(directory, limits), retry)
        pending = [check for check in pending if check.failure]
    at_fault = {check.test for check in wanted if check.failure and not check.tied}
    for check in wanted:  # a tied subtest does not excuse a test that fails for other reasons too
        check.tied &= check.name not in at_fault
    return unbuilt
