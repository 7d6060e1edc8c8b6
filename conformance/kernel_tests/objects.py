"""Compiles the self-tests' BPF programs and generates their skeleton headers.

The headers are rewritten to read the object from a file instead of embedding it. So the host
side of a test is recompiled only when a skeleton's declarations change, and where a unit does
not build, the reference's header can stand in without bringing the reference's code along.
"""

import re
from collections.abc import Collection
from pathlib import Path

from common.compiler import compile_object
from common.paths import INCLUDE, LINUX, TOOLS
from common.util import Fatal, parallel, run

from . import suite
from .suite import SOURCE, Skeleton

BPFTOOL = TOOLS / "bpftool"
COMPILE_SECONDS = 300
HOOK = "const void *conformance_read(const char *file, __SIZE_TYPE__ *size);\n"


def command(cc: list[str], cpu: str, unit: str, output: Path) -> list[str]:
    """The Makefile's command, less -Werror."""
    includes = [TOOLS / "include", INCLUDE, SOURCE, LINUX / "tools/include/uapi"]
    return [cc[0], "-g", "-Wall", "-D__TARGET_ARCH_x86", "-mlittle-endian",
            *(f"-I{path}" for path in includes), "-Wno-compare-distinct-pointer-types",
            "-idirafter", "/usr/include/x86_64-linux-gnu", "-idirafter", "/usr/include",
            *([] if cpu == "v2" else ["-DENABLE_ATOMICS_TESTS"]),
            *suite.variable(f"progs/{unit}.c-CFLAGS"), "-O2", "--target=bpf",
            "-c", str(SOURCE / f"progs/{unit}.c"), f"-mcpu={cpu}", *cc[1:], "-o", str(output)]


def _compile(cc: list[str], cpu: str, unit: str, directory: Path) -> str | None:
    """Returns what went wrong, if anything."""
    output = directory / f"{unit}.bpf.o"
    outcome = compile_object(command(cc, cpu, unit, output), output, COMPILE_SECONDS)
    if outcome.status == "ok":
        return None
    output.unlink(missing_ok=True)
    return f"{outcome.status}: {outcome.message}"


def _expectation_kinds(linked: Path) -> set[bytes]:
    return set(re.findall(rb"comment:test_\w+", linked.read_bytes()))


def _headers(skeleton: Skeleton, linked: Path) -> dict[str, str]:
    read = f'conformance_read("{skeleton.file}"'
    if skeleton.light:  # holds a loader program, not the object: it just checks for the file
        text = run(BPFTOOL, "gen", "skeleton", "-L", linked, "name", f"{skeleton.name}_lskel")
        text, count = re.subn(r"(__open\(void\)\n\{\n)",
                              rf"\1\tif (!{read}, NULL))\n\t\treturn NULL;\n", text)
    else:
        text = run(BPFTOOL, "gen", "skeleton", linked, "name", skeleton.name)
        text, count = re.subn(r"(?s)(__elf_bytes\(size_t \*sz\)\n\{\n).*?\n\}\n",
                              rf"\1\treturn {read}, sz);\n}}\n", text)
    if count != 1:
        raise Fatal("the skeleton has an unexpected form")
    headers = {skeleton.header: HOOK + text}
    sub = f"{skeleton.name}.subskel.h"
    if any(sub in suite.included_headers(path) for path in suite.test_files()):
        headers[sub] = run(BPFTOOL, "gen", "subskeleton", linked, "name", skeleton.name)
    return headers


def _link(skeleton: Skeleton, directory: Path, reference: Path) -> str | None:
    """Returns what went wrong, if anything."""
    linked = directory / skeleton.file
    try:
        run(BPFTOOL, "gen", "object", linked,
            *(directory / f"{unit}.bpf.o" for unit in skeleton.units))
        # Without its tags, a program that should be checked for a result would merely be loaded.
        if _expectation_kinds(reference / skeleton.file) - _expectation_kinds(linked):
            raise Fatal("the tests' btf_decl_tag attributes are missing")
        headers = _headers(skeleton, linked)
    except (Fatal, UnicodeError) as error:
        linked.unlink(missing_ok=True)
        return str(error).strip().splitlines()[-1][-200:]
    for name, text in headers.items():
        (directory / name).write_text(text)
    return None


def units_of(file: str) -> tuple[str, ...]:
    """The sources in progs/ behind an object file."""
    return next((skeleton.units for skeleton in suite.skeletons() if skeleton.file == file),
                (file.removesuffix(".bpf.o"),))


def build(cc: list[str], cpu: str, files: Collection[str], directory: Path, reference: Path,
          jobs: int) -> dict[str, str]:
    """Builds the named object files afresh. Returns those that failed, each with the reason."""
    for pattern in ("*.bpf.o", "*skel.o", "*skel.h"):
        for stale in directory.glob(pattern):
            stale.unlink()
    units = sorted({unit for file in files for unit in units_of(file)})
    errors = dict(zip(units, parallel(lambda u: _compile(cc, cpu, u, directory), units, jobs)))
    broken = {file: f"progs/{unit}.c: {errors[unit]}"
              for file in files for unit in units_of(file) if errors[unit]}
    todo = [skeleton for skeleton in suite.skeletons()
            if skeleton.file in files and skeleton.file not in broken]
    problems = parallel(lambda skeleton: _link(skeleton, directory, reference), todo, jobs)
    return broken | {skeleton.file: f"{skeleton.header}: {problem}"
                     for skeleton, problem in zip(todo, problems) if problem}
