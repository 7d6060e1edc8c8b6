"""The self-tests as built by the reference compiler, and their cached results."""

from dataclasses import asdict
from pathlib import Path

from common.paths import CACHE
from common.util import locked, note, read_json, run, write_json
from virtual_machine.kernel import Kernel

from . import binary, fixtures, marks, objects, runner, suite

REFERENCE = "clang-22"
SECONDS = 300  # the time limit for one test


class Baseline:
    def __init__(self, kernel: Kernel, cpu: str, jobs: int) -> None:
        self.kernel, self.cpu, self.jobs = kernel, cpu, jobs
        root = CACHE / "selftests" / kernel.release
        self.fixtures = fixtures.get(kernel, root / "fixtures", jobs)
        self.directory = root / cpu / "reference"
        with locked(self.directory):
            state = read_json(self.directory / "build.json")
            version = run(REFERENCE, "--version").partition("\n")[0]
            if not state or state["version"] != version:
                state = {"version": version, **self._build()}
                write_json(self.directory / "build.json", state)
        self.left_out: dict[str, str] = state["left_out"]

    def _build(self) -> dict[str, dict[str, str]]:
        note(f"baseline: building the self-tests with {REFERENCE}")
        here = self.directory
        (here / "results.json").unlink(missing_ok=True)
        files = [f"{unit}.bpf.o" for unit in suite.units()] + [s.file for s in suite.skeletons()]
        return {"unbuilt": objects.build([REFERENCE], self.cpu, files, here, here, self.jobs),
                "left_out": binary.build(here, here, self.fixtures, self.jobs)}

    def run(self, directory: Path, limits: dict[str, int]) -> dict[str, runner.Result]:
        denied = [pattern for pattern in marks.patterns("deny") if "/" in pattern]
        return runner.run(self.kernel, directory, limits, denied, self.jobs)

    def results(self, tests: list[str]) -> dict[str, runner.Result]:
        """Runs the tests that have no cached result yet."""
        tests = [test for test in tests if test not in self.left_out]
        with locked(self.directory):
            known = read_json(self.directory / "results.json") or {}
            if missing := [test for test in tests if test not in known]:
                note(f"baseline: running {len(missing)} tests")
                fresh = self.run(self.directory, dict.fromkeys(missing, SECONDS))
                known |= {test: asdict(result) for test, result in fresh.items()}
                write_json(self.directory / "results.json", known)
        return {test: runner.Result(**known[test]) for test in tests}
