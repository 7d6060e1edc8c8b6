"""GCC's gcc.c-torture/execute tests, from Debian's gcc-12-source."""

import re
from pathlib import Path

from common import host
from common.util import run

from .case import WORK, Case

# Many of the tests are pre-standard C, which clang refuses unless told otherwise.
OLD_C = ("-Wno-implicit-int", "-Wno-implicit-function-declaration", "-Wno-int-conversion",
         "-Wno-incompatible-pointer-types", "-Wno-return-type")
# The dg-options that change what a program means; the others steer GCC's optimiser.
MEANINGFUL = re.compile(r"-std=\w+|-fwrapv|-fgnu89-inline|-fno-strict-(?:aliasing|overflow)")


def _extract(target: Path) -> None:
    host.install("gcc-12-source", "xz-utils")
    run("tar", "-C", target, "--strip-components=5", "--wildcards", "-xf",
        next(Path("/usr/src/gcc-12").glob("gcc-12*.tar.xz")),
        "*/gcc/testsuite/gcc.c-torture/execute")


def _case(source: Path) -> Case:
    directives = re.findall(r"dg-(?:additional-)?options.*", source.read_text(errors="replace"))
    return Case(source.stem, source, (*OLD_C, *MEANINGFUL.findall(" ".join(directives))))


def cases() -> list[Case]:
    return [_case(source) for source in sorted(host.once(WORK / "torture", _extract).glob("*.c"))]
