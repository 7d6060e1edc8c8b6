"""Tools that stand before or after the compiler in a build."""

import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from common import host, paths
from common.util import Fatal, run

from .job import BPFTOOL, LLVM, Job

EXAMPLE = paths.HOME.parent / "examples/current_task.bpf.c"
FLAGS = ["-target", "bpf", "-O2", "-g", "-Wall", "-Werror", "-I/usr/include/x86_64-linux-gnu"]


def _require(condition: object, complaint: str) -> None:
    if not condition:
        raise Fatal(complaint)


def _require_loads(job: Job, *objects: Path) -> str:
    loaded = {name for name, _ in job.programs_that_load(objects)}
    _require(len(loaded) == len(objects), f"of {len(objects)} objects only {loaded} load")
    return f"{len(objects)} objects load"


def bpf2go(job: Job) -> str:
    """Generates Go for both byte orders, and has the Go loader load and run the result."""
    host.install("golang-go", "golang-github-cilium-ebpf-dev")
    root = job.copy(Path(__file__).parent / "go_program")
    go = ["env", "GO111MODULE=off", "GOPATH=/usr/share/gocode", "CGO_ENABLED=0", "GOPACKAGE=main",
          f"GOCACHE={paths.CACHE}/go", "go"]
    run(*go, "run", "github.com/cilium/ebpf/cmd/bpf2go", "-cc", job.cc, "-strip",
        LLVM / "llvm-strip", "-makebase", root, "counter", "bpf/counter.c", cwd=root)
    run(*go, "build", "-o", "counter", cwd=root)
    guest = [] if job.kernel == "host" else [paths.HOME / "guest", "--kernel", job.kernel, "--"]
    printed = run(*guest, root / "counter").strip()
    _require(printed == "verdict 2, 3 packets, 192 bytes", f"the program printed {printed!r}")
    return printed


def object_tools(job: Job) -> str:
    plain, stripped, linked = (job.directory / f"{name}.o"
                               for name in ("plain", "stripped", "linked"))
    run(job.cc, *FLAGS, "-c", EXAMPLE, "-o", plain)
    run(LLVM / "llvm-strip", "-g", plain, "-o", stripped)
    run(BPFTOOL, "gen", "object", linked, plain)
    _require("report.pid = task->tgid;" in run(LLVM / "llvm-objdump", "-S", plain),
             "llvm-objdump -S shows no source")
    _require("describe_current_task" in run(BPFTOOL, "gen", "skeleton", linked),
             "the skeleton lacks the program")
    types = job.directory / "minimal.btf"
    run(BPFTOOL, "gen", "min_core_btf", "/sys/kernel/btf/vmlinux", types, stripped)
    _require("'tgid'" in run(BPFTOOL, "btf", "dump", "file", types), "min_core_btf lacks a field")
    return _require_loads(job, plain, stripped, linked)


def ccache(job: Job) -> str:
    host.install("ccache")
    cache = ["env", f"CCACHE_DIR={job.directory}/cache", "ccache"]
    header = job.directory / "extra.h"
    objects = [job.directory / f"{name}.o" for name in ("miss", "hit", "changed")]
    for target, value in zip(objects, (1, 1, 2)):
        header.write_text(f"int extra = {value};\n")
        run("touch", "-d", "1 hour ago", header)
        run("env", "CCACHE_SLOPPINESS=include_file_ctime,include_file_mtime", *cache, job.cc,
            *FLAGS, "-include", header, "-c", EXAMPLE, "-o", target)
    statistics = run(*cache, "--print-stats")
    _require("direct_cache_hit\t1\n" in statistics, f"expected one direct hit:\n{statistics}")
    miss, hit, changed = (path.read_bytes() for path in objects)
    _require(miss == hit != changed, "the cache gave a wrong object")
    return _require_loads(job, *objects)


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _await_server(port: int) -> None:
    for _ in range(100):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise Fatal("distccd did not start")


def distcc(job: Job) -> str:
    """The server listens on loopback only, and runs nothing but the compiler."""
    host.install("distcc")
    port, target = _free_port(), job.directory / "remote.o"
    with tempfile.TemporaryDirectory() as name:
        shared = Path(name)
        shared.chmod(0o755)  # distccd gives up root
        cc = shutil.copy(job.cc, shared)
        (shared / "allowed").write_text(f"{cc}\n")
        command = ["env", f"DISTCC_CMDLIST={shared}/allowed", "distccd", "--daemon", "--no-detach",
                   "--listen", "127.0.0.1", "--allow", "127.0.0.1", "--port", str(port),
                   "--jobs", "1", "--log-stderr"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True) as server:
            try:
                _await_server(port)
                run("env", f"DISTCC_HOSTS=127.0.0.1:{port}", "DISTCC_FALLBACK=0",
                    f"DISTCC_DIR={job.directory}", "distcc", cc, *FLAGS, "-c", EXAMPLE,
                    "-o", target)
            finally:
                server.terminate()
    return _require_loads(job, target)
