"""Extracts the kernel tree and builds its libbpf, bpftool and veristat."""

import shutil
from pathlib import Path

from common import paths
from common.util import note, run, staged

TARBALL = Path("/usr/src/linux-source-6.12.tar.xz")
PARTS = ("Makefile", "Kbuild", "Kconfig", "Documentation/bpf", "arch/x86", "drivers/hid", "fs",
         "include", "kernel", "lib", "net", "samples/bpf", "scripts", "tools", "usr")


def extract_tree() -> None:
    if paths.LINUX.exists():
        return
    note("extracting the kernel tree")
    with staged(paths.LINUX) as target:
        run("tar", "-C", target, "--strip-components=1", "-xf", TARBALL,
            *(f"linux-source-6.12/{part}" for part in PARTS))


def build_tools(jobs: int) -> None:
    """Leaves libbpf.a, include/bpf, bpftool (`btf` and `gen` only) and a static veristat."""
    if paths.TOOLS.exists():
        return
    note("building libbpf, bpftool and veristat")
    tree = paths.LINUX / "tools"
    with staged(paths.TOOLS) as target:
        build = target / "build"
        build.mkdir()
        run("make", f"-j{jobs}", "-C", tree / "bpf/bpftool", f"OUTPUT={build}/", "bootstrap")
        for product in ("bpftool", "libbpf/libbpf.a", "libbpf/include"):
            shutil.move(build / "bootstrap" / product, target)
        shutil.rmtree(build)
        run("gcc", "-O2", "-static", f"-I{target}/include",
            f"-I{tree}/include", f"-I{tree}/include/uapi",
            tree / "testing/selftests/bpf/veristat.c", target / "libbpf.a",
            *run("pkg-config", "--static", "--libs", "libelf", "zlib").split(),
            "-o", target / "veristat")
