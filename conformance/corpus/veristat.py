"""Loads objects with veristat, on this kernel or in a guest. Nothing is ever attached."""

import hashlib
import os
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from common import paths
from common.util import Fatal, note, parallel, read_json, run, write_json

# Level 4 is statistics and errors only. The threshold makes each program's log buffer fresh
# memory; otherwise one that never reaches the kernel shows its predecessor's log.
_SCRIPT = """\
cd "$(dirname "$0")" || exit
for n; do
    MALLOC_MMAP_THRESHOLD_=8000000 timeout {seconds} ./veristat -v -l4 $n.o >$n.out 2>$n.err
    echo $? >$n.status
done
"""
_SECONDS_ON_HOST, _SECONDS_IN_GUEST = 300, 1800
_STATISTICS = re.compile(r"verification time|stack depth|processed |insns processed"
                         r"|subprog \d+ .* insns_self|(Using guessed|Failed to guess) program type")


class Transcript(NamedTuple):
    output: str
    errors: str
    status: int


@dataclass
class Verdict:
    loads: bool
    insns: int = 0
    states: int = 0
    stack: int = 0
    reason: str = ""


@dataclass
class Loaded:
    programs: dict[str, Verdict]
    problem: str = ""  # why programs may be missing


def _stack(log: str) -> int:
    """The sum over the program's functions; kernels print them in one of two ways."""
    if found := re.search(r"(?m)^stack depth (\d+(?:\+\d+)*)", log):
        return sum(map(int, found[1].split("+")))
    if frames := re.findall(r"(?m)^subprog \d+ .* stack (\d+)", log):
        return sum(map(int, frames))
    raise Fatal(f"no stack depth in this kernel's verifier log:\n{log}")


def _verdict(program: str, success: bool, log: str, errors: list[str]) -> Verdict:
    counts = re.search(r"(?m)^processed (\d+) insns.* total_states (\d+)", log)
    if success and counts:
        return Verdict(True, int(counts[1]), int(counts[2]), _stack(log))
    if success:
        return Verdict(False, reason="libbpf did not pass the program to the kernel")
    lines = [line for line in log.splitlines() if line and not _STATISTICS.match(line)]
    own = [line for line in errors if f"'{program}'" in line]
    return Verdict(False, reason=[*lines[-1:], *own[:1], *errors[:1], "no message"][0])


def _parse(transcript: Transcript) -> Loaded:
    errors = [line for line in transcript.errors.splitlines() if "elf: skipping" not in line]
    body = re.split(r"(?m)^File +Program +Verdict", transcript.output)[0]
    parts = re.split(r"PROCESSING \d+\.o/(.*), DURATION .* VERDICT: (\w+), VERIFIER LOG:\n", body)
    programs = {name: _verdict(name, verdict == "success", log, errors)
                for name, verdict, log in zip(parts[1::3], parts[2::3], parts[3::3])}
    if transcript.status:
        return Loaded(programs, f"veristat ended with status {transcript.status}")
    return Loaded(programs, errors[0] if errors else "")


def _run(objects: list[Path], kernel: str, jobs: int) -> list[Transcript]:
    with tempfile.TemporaryDirectory(dir=paths.CACHE, prefix=".verify.") as name:
        share, numbers = Path(name), [str(n) for n in range(len(objects))]
        shutil.copy(paths.TOOLS / "veristat", share)
        for number, path in zip(numbers, objects):
            shutil.copy(path, share / f"{number}.o")
        script = share / "load"
        script.write_text(_SCRIPT.format(
            seconds=_SECONDS_ON_HOST if kernel == "host" else _SECONDS_IN_GUEST))
        if kernel == "host":
            parallel(lambda number: run("sh", script, number), numbers, jobs)
        else:
            batches = [numbers[start::jobs] for start in range(min(jobs, len(numbers)))]
            parallel(lambda batch: run(paths.HOME / "guest", "--kernel", kernel, "--share", share,
                                       "--", "sh", script, *batch), batches, jobs)
        results = []
        for number in numbers:
            output, errors, status = ((share / f"{number}.{suffix}").read_text(errors="replace")
                                      for suffix in ("out", "err", "status"))
            results.append(Transcript(output, errors, int(status)))
        return results


def _identity(kernel: str) -> str:
    if kernel != "host":
        return repr(sorted(path.name for path in paths.CACHE.glob(f"kernels/{kernel}/boot/*")))
    if os.geteuid() != 0:
        raise Fatal("loading programs on this kernel needs root; or use --kernel 6.12")
    return f"{os.uname().release} {os.uname().version}"


def load(objects: list[Path], kernel: str, jobs: int) -> dict[Path, Loaded]:
    """Transcripts are kept beside each object and reused while it and the kernel stay the same."""
    def key(path: Path) -> str:
        return hashlib.sha256(_identity(kernel).encode() + path.read_bytes()).hexdigest()

    def record(path: Path) -> Path:
        return path.with_name(f"{path.name}.{kernel}.json")

    transcripts = {path: Transcript(*kept["transcript"]) for path in objects
                   if (kept := read_json(record(path))) and kept["key"] == key(path)}
    if missing := [path for path in objects if path not in transcripts]:
        note(f"loading {len(missing)} objects on kernel {kernel}")
        for path, transcript in zip(missing, _run(missing, kernel, jobs)):
            transcripts[path] = transcript
            if transcript.status == 0:
                write_json(record(path), {"key": key(path), "transcript": transcript})
    return {path: _parse(transcript) for path, transcript in transcripts.items()}
