"""Projects' own build systems. Each builds with the compiler under test, and then with the peer."""

import os
import re
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from common import host, paths
from common.util import Fatal, run
from corpus import debian

from .job import BPFTOOL, LLVM, PEER, Job

STRIP = f"LLVM_STRIP={LLVM}/llvm-strip"
VMLINUX_H = paths.INCLUDE / "vmlinux.h"


def _compare(job: Job, build: Callable[[Path], list[Path]]) -> str:
    """`build` makes the objects with a compiler. Deleting them makes it run again."""
    kept = []
    for name, compiler in ("ours", job.cc), ("peer", PEER):
        (job.directory / name).mkdir()
        objects = build(compiler)
        if not objects:
            raise Fatal(f"{compiler} was not asked for any object")
        kept.append([Path(shutil.move(path, job.directory / name)) for path in objects])
    return job.judge(*kept)


def libbpf_tools(job: Job) -> str:
    root = job.copy(paths.SOURCES / "bpfcc/libbpf-tools")

    def build(cc: Path) -> list[Path]:
        job.make(root, "clean")
        job.make(root, f"CLANG={cc}", STRIP, f"BPFTOOL={BPFTOOL}", "USE_BLAZESYM=0",
                 "--eval=.SECONDARY:")
        return list(root.glob(".output/*.bpf.o"))

    return _compare(job, build)


def xdp_tools(job: Job) -> str:
    """This one pipes -emit-llvm into llc."""
    host.install("libpcap-dev")
    root = job.copy(paths.SOURCES / "xdp-tools")

    def build(cc: Path) -> list[Path]:
        run("env", f"CLANG={cc}", f"LLC={LLVM}/llc", f"BPFTOOL={BPFTOOL}", "./configure", cwd=root)
        # Only the peer reads this. It refuses -S with -c under -Werror, and lacks <asm/types.h>.
        job.make(root, "CCC_OVERRIDE_OPTIONS=#+-Wno-unused-command-line-argument "
                       "+-idirafter/usr/include/x86_64-linux-gnu")
        return [path.with_suffix(".o") for path in root.glob("**/*.ll")]

    return _compare(job, build)


def bpftool(job: Job) -> str:
    """Its Makefile leaves the BPF programs out if the compiler fails a probe."""
    output = job.directory / "output"

    def build(cc: Path) -> list[Path]:
        shutil.rmtree(output / "feature", ignore_errors=True)
        output.mkdir(exist_ok=True)
        # The Makefile remakes a missing file only on the way to another one.
        for stale in "profiler.skel.h", "pid_iter.skel.h", "prog.o", "pids.o", "bpftool":
            (output / stale).unlink(missing_ok=True)
        job.make(paths.LINUX / "tools/bpf/bpftool", f"OUTPUT={output}/", f"CLANG={cc}", STRIP,
                 f"VMLINUX_H={VMLINUX_H}", "feature-llvm=0")
        return list(output.glob("*.bpf.o"))

    # Its iterator needs the addresses of the kernel's variables, which many hosts leave out.
    return _compare(replace(job, kernel="6.12") if job.kernel == "host" else job, build)


def selftests(job: Job) -> str:
    """A sample of the objects: `conformance/selftests` builds and runs them all."""
    root = paths.LINUX / "tools/testing/selftests/bpf"
    output = job.directory / "output"
    output.mkdir()
    names = [f"{source.stem}.bpf.o" for source in sorted(root.glob("progs/test_*.c"))[::8]]
    targets = [output / flavour / name for flavour, name
               in zip(["", "no_alu32", "cpuv4"] * len(names), names)]

    def build(cc: Path) -> list[Path]:
        job.make(root, f"OUTPUT={output}", f"CLANG={cc}", f"BPFTOOL={BPFTOOL}",
                 f"VMLINUX_H={VMLINUX_H}", f"VMLINUX_BTF={VMLINUX_H}", *targets)
        return targets

    return _compare(job, build)


def systemd(job: Job) -> str:
    """Meson looks for a program named clang."""
    host.install("meson", "gperf", "python3-jinja2", "libcap-dev", "libmount-dev", "bpftool")
    debian.download(("systemd",))
    programs, output = job.directory / "bin", job.directory / "output"
    programs.mkdir()
    environment = ["env", f"PATH={programs}:/usr/bin:{os.environ['PATH']}", "CC=gcc"]

    def build(cc: Path) -> list[Path]:
        (programs / "clang").unlink(missing_ok=True)
        (programs / "clang").symlink_to(cc)
        shutil.rmtree(output, ignore_errors=True)
        run(*environment, "meson", "setup", "-Dbpf-framework=true", output,
            paths.SOURCES / "systemd")
        targets = run("ninja", "-C", output, "-t", "targets", "all")
        run(*environment, "ninja", "-C", output, *re.findall(r"(?m)^(\S+\.skel\.h):", targets))
        return list(output.glob("src/core/bpf/*/*.bpf.o"))

    return _compare(job, build)
