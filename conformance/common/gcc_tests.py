"""GCC's C tests, from Debian's gcc-12-source."""

import re
from pathlib import Path

from . import host
from .paths import CACHE
from .util import run

ROOT = CACHE / "gcc-tests"
# The dg-options that change what a program means; the others steer GCC's optimiser and messages.
MEANINGFUL = re.compile(r"-std=\w+(?![\w+:])|-fwrapv|-fgnu89-inline|-fms-extensions"
                        r"|-fno-strict-(?:aliasing|overflow)")


def _extract(target: Path) -> None:
    host.install("gcc-12-source", "xz-utils")
    run("tar", "-C", target, "--strip-components=3", "--wildcards", "-xf",
        next(Path("/usr/src/gcc-12").glob("gcc-12*.tar.xz")),
        *(f"*/gcc/testsuite/{name}" for name in ("gcc.c-torture", "gcc.dg", "c-c++-common")))


def sources(folder: str) -> list[Path]:
    return sorted((host.once(ROOT, _extract) / folder).glob("*.c"))


def options(source: Path) -> list[str]:
    directives = re.findall(r"dg-(?:additional-)?options.*", source.read_text(errors="replace"))
    return MEANINGFUL.findall(" ".join(directives))
