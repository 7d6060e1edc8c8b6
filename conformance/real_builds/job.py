"""What every build is given, and how its objects are judged."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from common import paths
from common.util import Fatal, run
from corpus import veristat

PEER = Path("/usr/bin/clang-22")
LLVM = Path("/usr/lib/llvm-22/bin")
BPFTOOL = paths.TOOLS / "bpftool"


@dataclass(frozen=True)
class Job:
    cc: Path
    directory: Path
    kernel: str
    jobs: int

    def copy(self, tree: Path) -> Path:
        return Path(shutil.copytree(tree, self.directory / tree.name, symlinks=True))

    def make(self, directory: Path, *words: object) -> None:
        run("make", f"-j{self.jobs}", "-C", directory, *words)

    def programs_that_load(self, objects: Iterable[Path]) -> set[tuple[str, str]]:
        loaded = veristat.load(sorted(objects), self.kernel, self.jobs)
        return {(path.name, name) for path, each in loaded.items()
                for name, verdict in each.programs.items() if verdict.loads}

    def judge(self, objects: list[Path], peer_objects: list[Path]) -> str:
        """Some programs suit no kernel at hand, so the peer's objects say which must load."""
        wanted = self.programs_that_load(peer_objects)
        if not wanted:
            raise Fatal("none of the peer's programs loads")
        if missing := wanted - self.programs_that_load(objects):
            raise Fatal(f"not loaded: {sorted(missing)}")
        return f"{len(objects)} objects, {len(wanted)} programs load"
