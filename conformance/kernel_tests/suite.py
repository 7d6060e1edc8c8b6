"""What the kernel's BPF self-tests consist of, read from their sources and Makefile."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from common.paths import LINUX

SOURCE = LINUX / "tools/testing/selftests/bpf"


@dataclass(frozen=True)
class Skeleton:
    header: str  # NAME.skel.h or NAME.lskel.h
    units: tuple[str, ...]  # the files in progs/ that are linked into it, without ".c"

    @property
    def name(self) -> str:
        return self.header.split(".")[0]

    @property
    def light(self) -> bool:
        return self.header.endswith(".lskel.h")

    @property
    def file(self) -> str:
        """The linked object, which test_progs reads at run time."""
        return self.header.removesuffix("h") + "o"


@cache
def _makefile() -> str:
    return (SOURCE / "Makefile").read_text().replace("\\\n", " ")


def variable(name: str) -> list[str]:
    """The words of the Makefile's first assignment to a variable."""
    found = re.search(rf"(?m)^{re.escape(name)} :=(.*)", _makefile())
    return found[1].split() if found else []


def units() -> list[str]:
    return sorted(path.stem for path in SOURCE.glob("progs/*.c"))


@cache
def test_files() -> dict[Path, list[str]]:
    """Each source file of test_progs, with the tests that it defines."""
    pattern = r"(?m)^void (?:serial_)?test_(\w+)\((?:void)?\)"
    return {path: re.findall(pattern, path.read_text())
            for path in sorted(SOURCE.glob("prog_tests/*.c"))}


@cache
def included_headers(test_file: Path) -> list[str]:
    return re.findall(r'#include [<"](\w+\.(?:l|sub)?skel\.h)', test_file.read_text())


@cache
def skeletons() -> list[Skeleton]:
    """The skeletons that some test includes."""
    headers = {header.replace(".subskel.", ".skel.")
               for path in test_files() for header in included_headers(path)}
    return [Skeleton(header, tuple(word.split(".")[0]
                                   for word in variable(f"{header}-deps") or [header]))
            for header in sorted(headers)]
