"""Runs one command in a freshly booted, software-emulated guest that has no network device."""

import os
import selectors
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from common import host

from .kernel import Kernel

HERE = Path(__file__).parent
CMDLINE = ("console=ttyS0 quiet panic=-1 oops=panic reboot=t mitigations=off nowatchdog "
           "tsc=reliable no_timer_check audit=0 init_on_alloc=0 cryptomgr.notests lsm=bpf")
Sink = Callable[[bytes], None]


@dataclass(frozen=True)
class Outcome:
    status: int | None  # None if the guest crashed or was stopped
    timed_out: bool
    console: str


def _cpio(files: dict[str, bytes]) -> bytes:
    """An initramfs ("newc" format) of executable files in the root directory."""
    archive = bytearray()
    for inode, (name, data) in enumerate([*files.items(), ("TRAILER!!!", b"")], 1):
        fields = [inode, 0o100755, 0, 0, 1, 0, len(data), 0, 0, 0, 0, len(name) + 1, 0]
        for part in (f"070701{''.join(f'{n:08x}' for n in fields)}{name}\0".encode(), data):
            archive += part
            archive += bytes(-len(archive) % 4)
    return bytes(archive)


def _initramfs(kernel: Kernel, command: Sequence[str], shares: Sequence[Path]) -> bytes:
    settings = {"kernel": kernel.root, "directory": Path.cwd(),
                "shares": "\n".join(map(str, shares))}
    job = "".join(f"{name}={shlex.quote(str(value))}\n" for name, value in settings.items())
    job += f"set -- {shlex.join(command)}\n"
    return _cpio({"busybox": Path("/bin/busybox").read_bytes(), "job": job.encode(),
                  "init": (HERE / "init.sh").read_bytes(),
                  "stage2": (HERE / "stage2.sh").read_bytes(),
                  **{module.name: module.read_bytes() for module in kernel.boot_modules}})


def _qemu(kernel: Kernel, initramfs: str, shares: Sequence[Path], cpus: int,
          pipes: Sequence[int]) -> list[str]:
    """`pipes` take the console, then the three ports that stage2.sh writes to."""
    command = ["qemu-system-x86_64", "-accel", "tcg", "-cpu", "qemu64,+cx16,+popcnt,+rdrand",
               "-smp", str(cpus), "-m", "3G", "-nodefaults", "-nic", "none", "-display", "none",
               "-no-reboot", "-kernel", str(kernel.vmlinux), "-initrd", initramfs,
               "-append", CMDLINE, "-device", "virtio-serial-pci"]
    for port, pipe in enumerate(pipes):
        command += ["-chardev", f"file,id=c{port},path=/proc/self/fd/{pipe}"]
        command += (["-device", f"virtserialport,chardev=c{port},nr={port}"] if port
                    else ["-serial", "chardev:c0"])
    exports = ["path=/,mount_tag=root,readonly=on"]
    exports += [f"path={str(share).replace(',', ',,')},mount_tag=share{index}"
                for index, share in enumerate(shares)]
    for export in exports:
        command += ["-virtfs", f"local,{export},security_model=none,multidevs=remap"]
    return command


def run(kernel: Kernel, command: Sequence[str], stdout: Sink, stderr: Sink, *,
        shares: Sequence[Path] = (), cpus: int = 1, timeout: float = float("inf"),
        silence: float = float("inf")) -> Outcome:
    """The guest is stopped after `timeout` seconds, or `silence` seconds without any stdout."""
    host.install("qemu-system-x86", "busybox-static")
    console, status = bytearray(), bytearray()
    sinks: list[Sink] = [console.extend, stdout, stderr, status.extend]
    readers, writers = zip(*(os.pipe() for _ in sinks))
    with tempfile.NamedTemporaryFile(dir=kernel.vmlinux.parent) as initramfs, \
            selectors.DefaultSelector() as selector:
        initramfs.write(_initramfs(kernel, command, shares))
        initramfs.flush()
        qemu = subprocess.Popen(_qemu(kernel, initramfs.name, shares, cpus, writers),
                                pass_fds=writers, stdin=subprocess.DEVNULL,
                                stdout=writers[0], stderr=writers[0])
        for reader, writer, sink in zip(readers, writers, sinks):
            os.close(writer)
            selector.register(reader, selectors.EVENT_READ, sink)
        started = heard = time.monotonic()
        try:
            while selector.get_map() and time.monotonic() < min(started + timeout, heard + silence):
                for key, _ in selector.select(1):
                    if data := os.read(key.fd, 1 << 16):
                        key.data(data)
                        heard = time.monotonic() if key.fd == readers[1] else heard
                    else:
                        selector.unregister(key.fd)
            timed_out = bool(selector.get_map()) and not status
        finally:
            qemu.kill()
            qemu.wait()
            for reader in readers:
                os.close(reader)
    return Outcome(int(status) if status else None, timed_out, console.decode(errors="replace"))
