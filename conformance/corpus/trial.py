"""One run of the compiler under test over the selected units."""

import hashlib
import shlex
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from common import paths
from common.compiler import Outcome, compile_object
from common.util import Fatal, parallel

from .manifest import Unit
from .reference import Reference


def resolve_compiler(text: str) -> list[str]:
    """A program, optionally followed by flags."""
    words = [text] if Path(text).is_file() else shlex.split(text)
    program = shutil.which(words[0]) if words else None
    if program is None:
        raise Fatal(f"--cc {text}: not an executable")
    return [str(Path(program).absolute()), *words[1:]]


def run_directory(cc: list[str]) -> Path:
    return paths.RUNS / f"{Path(cc[0]).name}-{hashlib.sha256(repr(cc).encode()).hexdigest()[:8]}"


@dataclass
class Trial:
    cc: list[str]
    references: list[Reference]  # only units that the peer compiles
    jobs: int
    timeout: float
    kernel: str
    sample: int | None
    runs: int

    @property
    def directory(self) -> Path:
        return run_directory(self.cc)

    def _compile(self, unit: Unit) -> Outcome:
        output = unit.object_in(self.directory)
        return compile_object(unit.command(self.cc, output), output, self.timeout)

    @cached_property
    def outcomes(self) -> dict[str, Outcome]:
        """Compiles every unit, once however many stages ask."""
        units = [reference.unit for reference in self.references]
        return dict(zip((unit.name for unit in units), parallel(self._compile, units, self.jobs)))

    def object(self, unit: Unit) -> Path | None:
        return unit.object_in(self.directory) if self.outcomes[unit.name].status == "ok" else None
