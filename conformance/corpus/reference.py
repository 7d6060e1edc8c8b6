"""The peer's objects, rebuilt only when a source, a header, a flag or the peer changes."""

import contextlib
import functools
import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from common import paths
from common.compiler import compile_object
from common.util import locked, note, parallel, read_json, run, write_json

from .manifest import Unit

PEER = "clang-22"
TIMEOUT = 900


@dataclass(frozen=True)
class Reference:
    unit: Unit
    object: Path
    error: str  # empty if the peer compiles the unit
    uses_vmlinux: bool


@functools.cache
def _peer_version() -> str:
    return run(PEER, "--version").partition("\n")[0]


@functools.cache
def _stamp(path: str) -> str:
    with contextlib.suppress(OSError):
        status = os.stat(path)
        return f"{status.st_size} {status.st_mtime_ns}"
    return "absent"


def _object(unit: Unit) -> Path:
    key = hashlib.sha256(repr((_peer_version(), str(unit.source), unit.flags)).encode())
    return paths.REFERENCE / f"{unit.name}.{key.hexdigest()[:10]}.o"


def _cached(unit: Unit) -> Reference | None:
    output = _object(unit)
    record = read_json(output.with_suffix(".json"))
    if not record or not (record["error"] or output.exists()):
        return None
    if any(_stamp(path) != stamp for path, stamp in record["inputs"].items()):
        return None
    uses_vmlinux = any(path.endswith("/vmlinux.h") for path in record["inputs"])
    return Reference(unit, output, record["error"], uses_vmlinux)


def _build(unit: Unit) -> None:
    output = _object(unit)
    depfile = output.with_suffix(".d")
    argv = unit.command([PEER, "-MD", "-MF", str(depfile)], output)
    outcome = compile_object(argv, output, TIMEOUT)
    inputs = [str(unit.source)]
    if depfile.exists():
        words = re.findall(r"(?:\\ |[^\s\\])+", depfile.read_text())
        inputs += [word.replace("\\ ", " ") for word in words[1:]]
        depfile.unlink()
    write_json(output.with_suffix(".json"),
               {"error": outcome.message, "inputs": {path: _stamp(path) for path in inputs}})


def build(units: list[Unit], jobs: int, retry_failures: bool = False) -> list[Reference]:
    def stale(unit: Unit) -> bool:
        cached = _cached(unit)
        return cached is None or (retry_failures and bool(cached.error))

    if any(map(stale, units)):
        with locked(paths.REFERENCE):
            missing = list(filter(stale, units))
            note(f"compiling {len(missing)} units with {PEER}")
            parallel(_build, missing, jobs)
    return [reference for unit in units if (reference := _cached(unit))]
