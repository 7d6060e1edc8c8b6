"""Random programs from csmith. Each prints a checksum of its global variables."""

import contextlib
import os
import re
from pathlib import Path

from common import host
from common.util import Fatal, parallel, run

from .case import WORK, Case

SCALAR_CALLS = ("--no-arg-structs", "--no-return-structs", "--no-arg-unions", "--no-return-unions")


def _program(seed: int, directory: Path) -> str:
    """Every fourth program passes aggregates by value, which clang often cannot build.

    Every other one has external instead of static globals, so that less of it is folded away.
    """
    command = ["csmith", "--seed", str(seed), "--concise", *(SCALAR_CALLS if seed % 4 else ())]
    for more in ((), ("--no-unions",)):  # csmith sometimes trips over its own --no-return-unions
        with contextlib.suppress(Fatal):
            text = run(*command, *more, cwd=directory)
            return re.sub(r"(?m)^static (?=[^=(]*\bg_\d+)", "", text) if seed % 2 else text
    return "#error csmith crashed\n"  # gcc refuses this, so the seed does not count


def _set_up(target: Path) -> None:
    host.install("csmith", "libcsmith-dev")
    text = Path("/usr/include/csmith/safe_math.h").read_text()
    integer_part = text[:text.index("#ifdef __STDC__")]
    (target / "safe_integer_math.h").write_text(integer_part + "#endif\n")
    run("csmith", "--seed", "1", cwd=target)  # writes platform.info, which later runs read


def cases(seeds: range, jobs: int) -> list[Case]:
    directory = host.once(WORK / "csmith", _set_up)

    def generate(seed: int) -> Case:
        source = directory / f"seed{seed}.c"
        if not source.exists():
            draft = source.with_suffix(f".{os.getpid()}")
            draft.write_text(_program(seed, directory))
            draft.rename(source)
        return Case(source.stem, source, ("-Wno-incompatible-pointer-types", f"-I{directory}"))

    return parallel(generate, seeds, jobs)
