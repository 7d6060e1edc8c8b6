"""The corpora, each with the flags of its own Makefile."""

import re
from collections.abc import Iterable
from pathlib import Path

from common import paths
from common.util import run

from .manifest import Unit

SOURCE_PACKAGES = ("bpfcc", "xdp-tools")

LIBBPF = f"-I{paths.TOOLS}/include"
VMLINUX = f"-I{paths.INCLUDE}"
UAPI = f"-I{paths.LINUX}/tools/include/uapi"
MULTIARCH = "/usr/include/x86_64-linux-gnu"
# What the kernel's Makefiles call get_sys_includes, less the compiler's own headers.
SYSTEM = ("-idirafter", "/usr/local/include", "-idirafter", MULTIARCH, "-idirafter", "/usr/include")
GENERATED = paths.SOURCES / "generated"


def _units(suite: str, sources: Iterable[Path], *flags: str, prefix: str = "") -> list[Unit]:
    return [Unit(f"{suite}/{prefix}{source.stem.removesuffix('.bpf')}", source, flags)
            for source in sorted(sources)]


def _generate(name: str, text: str) -> Path:
    path = GENERATED / name
    if not path.exists() or path.read_text() != text:
        GENERATED.mkdir(exist_ok=True)
        path.write_text(text)
    return path


def _bcc_tools() -> list[Unit]:
    root = paths.SOURCES / "bpfcc/libbpf-tools"
    return _units("tools", root.glob("*.bpf.c"), "-g", "-O2", "-Wall", "-target", "bpf",
                  "-D__TARGET_ARCH_x86", f"-I{root}/x86", LIBBPF, UAPI, f"-I{MULTIARCH}")


def _xdp_tools() -> list[Unit]:
    root = paths.SOURCES / "xdp-tools"
    patterns = ("xdp-*/*.bpf.c", "xdp-filter/xdpfilt_*.c", "xdp-dump/xdpdump_*.c",
                "lib/util/*.bpf.c", "lib/testing/xdp_*.c", "lib/testing/test_long_func_name.c",
                "lib/libxdp/xsk_def_xdp_prog*.c", "lib/libxdp/tests/xdp_dispatcher_v1.c")
    define = "-DMAX_DISPATCHER_ACTIONS=10"
    dispatcher = run("m4", define, root / "lib/libxdp/xdp-dispatcher.c.in")
    sources = [path for pattern in patterns for path in root.glob(pattern)]
    return _units("xdp", [*sources, _generate("xdp-dispatcher.c", dispatcher)],
                  "-target", "bpf", "-D", "__BPF_TRACING__", "-Wno-visibility", define,
                  "-D_LARGEFILE64_SOURCE", "-D_FILE_OFFSET_BITS=64", LIBBPF, f"-I{root}/headers",
                  f"-I{MULTIARCH}", "-Wall", "-Wno-unused-value", "-Wno-pointer-sign",
                  "-Wno-compare-distinct-pointer-types", "-Werror", "-O2", "-g")


def _kernel_samples() -> list[Unit]:
    root = paths.LINUX / "samples/bpf"
    table = (paths.LINUX / "arch/x86/entry/syscalls/syscall_64.tbl").read_text()
    calls = re.findall(r"(?m)^(\d+)\s+(?:common|64)\s+(read|write|mmap)\s", table)
    _generate("syscall_nrs.h", "".join(f"#define SYS__NR_{name} {n}\n" for n, name in calls))
    return _units("xdp", root.glob("*.bpf.c"), "-g", "-O2", "--target=bpf", "-D__TARGET_ARCH_x86",
                  "-Wno-compare-distinct-pointer-types", f"-I{paths.LINUX}/include", f"-I{root}",
                  VMLINUX, f"-I{GENERATED}", f"-I{paths.LINUX}/tools/include", LIBBPF, *SYSTEM,
                  prefix="samples-")


def _sched_ext() -> list[Unit]:
    root = paths.LINUX / "tools/sched_ext"
    return _units("sched", root.glob("*.bpf.c"), "-g", "-D__TARGET_ARCH_x86", "-mlittle-endian",
                  f"-I{root}/include", f"-I{root}/include/bpf-compat", LIBBPF, f"{VMLINUX}/sched",
                  UAPI, f"-I{paths.LINUX}/tools/include", *SYSTEM, "-Wall",
                  "-Wno-compare-distinct-pointer-types", "-O2", "-mcpu=v3", "-target", "bpf",
                  "-Dtime_before=vtime_before")  # 6.12.y's scx_flatcg calls it by its later name


def _hid() -> list[Unit]:
    return _units("hid", paths.LINUX.glob("drivers/hid/bpf/progs/*.bpf.c"),
                  "-g", "-O2", "--target=bpf", "-Wall", "-Werror", f"{VMLINUX}/hid", LIBBPF, UAPI)


def _perf() -> list[Unit]:
    root = paths.LINUX / "tools/perf/util/bpf_skel"
    return _units("perf", root.glob("*.bpf.c"), "-g", "-O2", "--target=bpf", "-Wall", "-Werror",
                  f"-I{root}/vmlinux", LIBBPF, *SYSTEM, UAPI)


def _selftests(suite: str, cpu: str) -> list[Unit]:
    root = paths.LINUX / "tools/testing/selftests/bpf"
    extra = dict(re.findall(r"(?m)^progs/(\w+\.c)-CFLAGS := (.*)", (root / "Makefile").read_text()))
    return [Unit(f"{suite}/{source.stem}", source,
                 ("-g", "-Wall", "-Werror", "-D__TARGET_ARCH_x86", "-mlittle-endian", LIBBPF,
                  VMLINUX, f"-I{root}", UAPI, "-Wno-compare-distinct-pointer-types", *SYSTEM,
                  "-DENABLE_ATOMICS_TESTS", *extra.get(source.name, "").split(),
                  "-O2", "--target=bpf", f"-mcpu={cpu}"))
            for source in sorted(root.glob("progs/*.c"))]


def all_units() -> list[Unit]:
    return [*_bcc_tools(), *_xdp_tools(), *_kernel_samples(), *_sched_ext(), *_hid(), *_perf(),
            *_selftests("selftests", "v3"), *_selftests("selftests-v4", "v4")]
