"""One test program, and how it is compiled for BPF and run."""

import hashlib
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from common.compiler import compile_object
from common.paths import BUILD, CACHE

HERE = Path(__file__).resolve().parent
WORK = CACHE / "execute"
INCLUDE = HERE / "include"
FRAME_BYTES = 32768  # as far as an instruction's offset reaches
COMPILE_SECONDS = 120
INTERPRETER = BUILD / "osmia-interpret"


@dataclass(frozen=True)
class Case:
    name: str
    source: Path
    options: tuple[str, ...]  # for the native and the BPF build alike


@dataclass(frozen=True)
class Result:
    status: Literal["pass", "wrong", "unbuilt"]
    message: str = ""


def digest(*parts: str | Path) -> str:
    """A short hash of strings and of the files in directories, to name a cache entry."""
    total = hashlib.sha256()
    for part in parts:
        total.update(part.encode() if isinstance(part, str) else
                     b"".join(path.read_bytes() for path in sorted(part.iterdir())))
    return total.hexdigest()[:10]


def _compile_command(cc: list[str], flags: str, case: Case, output: Path) -> list[str]:
    return [cc[0], "-target", "bpf", *shlex.split(flags), "-w", f"-I{INCLUDE}", *case.options,
            "-mllvm", f"-bpf-stack-size={FRAME_BYTES}", *cc[1:],
            "-c", str(case.source), "-o", str(output)]


def reproduction(cc: list[str], flags: str, case: Case) -> str:
    output = Path(f"{case.name}.o")
    return f"{shlex.join(_compile_command(cc, flags, case, output))} && {INTERPRETER} {output}"


def attempt(cc: list[str], flags: str, case: Case, expected: str, scratch: Path) -> Result:
    """Passes if the program exits with 0 and prints `expected`."""
    output = scratch / f"{case.name}.o"
    try:
        built = compile_object(_compile_command(cc, flags, case, output), output, COMPILE_SECONDS)
        if built.status != "ok":
            return Result("unbuilt", f"{built.status}: {built.message}"[:200])
        done = subprocess.run([INTERPRETER, output], capture_output=True, text=True,
                              errors="replace")
    finally:
        output.unlink(missing_ok=True)
    if done.returncode:
        return Result("wrong", " ".join(line.strip() for line in done.stderr.splitlines()[:2]))
    if done.stdout != expected:
        return Result("wrong", f"printed {done.stdout[:80]!r} instead of {expected[:80]!r}")
    return Result("pass")
