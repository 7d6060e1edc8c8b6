"""Runs test_progs in guests and collects results, whatever hangs or crashes on the way."""

import re
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from common.util import Fatal, note, parallel
from virtual_machine import vm
from virtual_machine.kernel import Kernel

# Tests use the kfuncs and types of these, which does not load them on demand.
MODULES = "nf_conntrack nf_nat nf_flow_table tcp_bbr tcp_dctcp fou tun xfrm_interface"
SCRIPT = (f'cd "$1"; shift; modprobe -a {MODULES}; ulimit -n 8192; '
          'update-alternatives --quiet --set iptables /usr/sbin/iptables-legacy; '
          'exec env "$@" 2>&1')
RESULT = re.compile(r"#\d+(?:/(\d+))? +(.*):(OK|FAIL|SKIP)( \(SKIP: .*)?$")
OPENED = re.compile(r"@opened (\d+) (in|after) (\w+\.(?:bpf|skel|lskel)\.o)$")
BOOT_SECONDS = 120


@dataclass
class Result:
    """One test. The keys of both dictionaries are "test" and "test/subtest"."""

    status: dict[str, str] = field(default_factory=dict)  # OK, FAIL or SKIP
    uses: dict[str, list[str]] = field(default_factory=dict)  # the object files it depends on
    ending: str = "guest crash or hang"  # else done, crash or timeout
    seconds: float = 0


def _parse(test: str, lines: list[str], result: Result) -> None:
    opened: dict[tuple[int, str], set[str]] = defaultdict(set)
    subtests: dict[int, tuple[str, str]] = {}
    for line in lines:
        if found := OPENED.match(line):
            opened[int(found[1]), found[2]].add(found[3])
        elif (found := RESULT.match(line)) and found[1]:
            subtests[int(found[1])] = found[2], found[3]
        elif found:
            result.status[test] = found[3]
    if result.ending != "done":
        result.status[test] = "FAIL"
    result.uses[test] = sorted(set().union(*opened.values()))
    # A subtest depends on what it opens and on what its test opened last outside any subtest;
    # failing both, on whatever the subtest before it depended on.
    outer: set[str] = set()
    uses: set[str] = set()
    seen: Counter[str] = Counter()
    for number in range(1, max(subtests, default=0) + 1):
        outer = opened[number - 1, "after"] or outer
        uses = outer | opened[number, "in"] or uses
        if number in subtests:
            name, status = subtests[number]
            seen[name] += 1
            name += f" #{seen[name]}" if seen[name] > 1 else ""
            result.status[name], result.uses[name] = status, sorted(uses)


class _Stream:
    """Splits one guest's output into tests at the lines that hooks.c prints."""

    def __init__(self) -> None:
        self.results: dict[str, Result] = {}
        self.lines: dict[str, list[str]] = defaultdict(list)
        self.test, self.started, self.partial = "", 0.0, b""

    def feed(self, data: bytes) -> None:
        *complete, self.partial = (self.partial + data).split(b"\n")
        for line in (raw.decode(errors="replace") for raw in complete if raw):
            if line.startswith("@begin "):
                self.test, self.started = line[7:], time.monotonic()
                self.results[self.test] = Result()
            elif line.startswith("@end "):
                result = self.results[self.test]
                result.ending, result.seconds = line[5:], round(time.monotonic() - self.started, 1)
                if len(self.results) % 50 == 0:
                    note(f"  ... {self.test}")
            else:
                self.lines[self.test].append(line)


def _run_share(kernel: Kernel, directory: Path, limits: dict[str, int],
               denied: list[str]) -> dict[str, Result]:
    """Boots as many guests, one after the other, as it takes to get through the tests."""
    results: dict[str, Result] = {}
    while left := [test for test in limits if test not in results]:
        stream = _Stream()
        command = ["sh", "-c", SCRIPT, "sh", str(directory),
                   *(f"LIMIT_{test}={limits[test]}" for test in left),
                   "./test_progs", "-a", ",".join(left), *(f"-d{name}" for name in denied)]
        outcome = vm.run(kernel, command, stream.feed, stream.feed,
                         silence=max(limits.values()) + BOOT_SECONDS)
        if not stream.results:
            output = "\n".join([outcome.console[-2000:], *stream.lines[""]])
            raise Fatal(f"test_progs did not start:\n{output}")
        if outcome.status is None:
            stream.lines[stream.test] += ["guest console:", outcome.console]
        for test, result in stream.results.items():
            lines = stream.lines[test]
            _parse(test, lines, result)
            (directory / f"logs/{test}.log").write_text(
                "".join(f"{line}\n" for line in lines if not line.startswith("@opened")))
            if result.ending != "done":
                note(f"  {test}: {result.ending}")
        results |= stream.results
    return results


def run(kernel: Kernel, directory: Path, limits: dict[str, int], denied: list[str],
        jobs: int) -> dict[str, Result]:
    """`limits` maps the tests to run to their seconds; `denied` are subtests to leave out."""
    (directory / "logs").mkdir(exist_ok=True)
    ranked = sorted(limits.items(), key=lambda item: item[1])
    shares = parallel(lambda job: _run_share(kernel, directory, dict(ranked[job::jobs]), denied),
                      range(jobs), jobs)
    return {test: result for share in shares for test, result in share.items()}
