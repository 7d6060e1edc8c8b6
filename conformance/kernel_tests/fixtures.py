"""The parts of the self-tests that do not depend on the BPF compiler, built once."""

import shutil
from pathlib import Path

from common import host
from common.paths import LINUX, TOOLS
from common.util import Fatal, parallel, run
from virtual_machine.kernel import Kernel

from . import suite
from .suite import SOURCE

PACKAGES = ("clang-22", "gcc-12", "make", "pahole", "libelf-dev", "zlib1g-dev", "iproute2",
            "iputils-ping", "iptables", "nftables", "ethtool", "procps")
MODULES = ("bpf_testmod", "bpf_test_no_cfi", "bpf_test_modorder_x", "bpf_test_modorder_y")
CFLAGS = ["-O0", "-w", "-fno-omit-frame-pointer", "-D_GNU_SOURCE=", f"-I{SOURCE}",
          f"-I{TOOLS}/include", *(f"-I{LINUX}/tools/{part}" for part in (
              "lib", "include", "arch/x86/include", "include/uapi"))]
LIBRARIES = [TOOLS / "libbpf.a", "-lelf", "-lz", "-lrt", "-lpthread"]


def _build_modules(kernel: Kernel, target: Path) -> None:
    scratch = target / "scratch"
    scratch.mkdir()
    headers = f"linux-headers-{kernel.release}"
    host.unpack([headers, *host.dependencies(headers, "linux-headers-"),
                 *host.dependencies(headers, "linux-kbuild-")], scratch)
    tree = scratch / "usr/src" / headers
    makefile = tree / "Makefile"
    makefile.write_text(makefile.read_text().replace("/usr/src", str(tree.parent)))
    sources = scratch / "modules"
    for module in MODULES:
        shutil.copytree(SOURCE / module, sources, dirs_exist_ok=True)
    (sources / "Kbuild").write_text(
        f"obj-m += {' '.join(f'{module}.o' for module in MODULES)}\nccflags-y = -I$(src)\n")
    run("make", "-C", tree, f"M={sources}", "modules")
    for module in MODULES:
        run("objcopy", "--strip-debug", sources / f"{module}.ko", target / f"run/{module}.ko")
    shutil.copy(tree / "tools/bpf/resolve_btfids/resolve_btfids", target)
    shutil.copy(tree / "include/generated/autoconf.h", target)
    shutil.rmtree(scratch)


def _build_programs(target: Path) -> None:
    """What tests start or read in their working directory."""
    run("gcc", *CFLAGS, "urandom_read_lib1.c", "urandom_read_lib2.c", "-fPIC", "-shared",
        "-Wl,--version-script=liburandom_read.map,-znoseparate-code,--build-id=sha1",
        "-o", target / "liburandom_read.so", cwd=SOURCE)
    run("clang-22", *CFLAGS, "urandom_read.c", "urandom_read_aux.c", "-rdynamic", f"-L{target}",
        "-lurandom_read", "-Wl,-znoseparate-code,--build-id=sha1,-rpath=.",
        "-o", target / "urandom_read", cwd=SOURCE)
    run("gcc", *CFLAGS, "xdp_synproxy.c", *LIBRARIES, "-o", target / "xdp_synproxy", cwd=SOURCE)
    for path in [TOOLS / "bpftool", *SOURCE.glob("progs/btf_dump_test_case_*.c")]:
        (target / path.name).symlink_to(path)


def _build_support(target: Path, jobs: int) -> None:
    """The objects of test_progs other than the tests and main()."""
    sources = [SOURCE / name for name in suite.variable("TRUNNER_EXTRA_SOURCES")
               if name.endswith(".c") and name != "test_progs.c"]
    parallel(lambda source: run("gcc", *CFLAGS, "-c", source, "-o", target / f"{source.stem}.o"),
             [*sources, Path(__file__).with_name("hooks.c")], jobs)
    main, call = (SOURCE / "test_progs.c").read_text(), "\t\trun_one_test(i);"
    if call not in main:
        raise Fatal("test_progs.c has changed: its main loop was not found")
    (target / "main.c").write_text(
        "void conformance_isolate(void (*)(int), int, const char *);\n"
        + main.replace(call, "conformance_isolate(run_one_test, i, test->test_name);"))


def get(kernel: Kernel, directory: Path, jobs: int) -> Path:
    host.install(*PACKAGES)

    def fill(draft: Path) -> None:
        (draft / "run").mkdir()
        _build_modules(kernel, draft)
        _build_programs(draft / "run")
        _build_support(draft, jobs)

    return host.once(directory, fill)
