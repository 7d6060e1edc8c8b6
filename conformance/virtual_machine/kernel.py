"""Debian's kernel images, unpacked into the cache and made ready to boot."""

import lzma
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

from common import host
from common.paths import CACHE
from common.util import run

META_PACKAGES = {"6.1": "linux-image-amd64", "6.12": "linux-image-6.12-amd64"}
BOOT_MODULES = ["virtio_pci", "virtio_console", "9pnet_virtio", "9p", "overlay"]


@dataclass(frozen=True)
class Kernel:
    release: str  # what `uname -r` prints
    root: Path  # the unpacked package
    vmlinux: Path  # uncompressed, because decompression under emulation is slow
    boot_modules: list[Path]  # what mounting the host's root takes, in load order


def _decompress(image: bytes) -> bytes:
    """The ELF kernel inside a bzImage (see Documentation/arch/x86/boot.rst)."""
    offset, length = struct.unpack_from("<II", image, 0x248)
    start = (image[0x1F1] + 1) * 512 + offset
    payload = image[start:start + length - 4]
    if payload.startswith(b"\xfd7zXZ"):
        return lzma.decompress(payload)
    return subprocess.run(["zstd", "-dc"], input=payload, capture_output=True, check=True).stdout


def get(version: str) -> Kernel:
    host.install("kmod", "zstd")
    root = host.once(CACHE / "kernels" / version, lambda draft: host.unpack(
        host.dependencies(META_PACKAGES[version], f"linux-image-{version}."), draft))
    image = next(root.glob("boot/vmlinuz-*"))
    release = image.name.removeprefix("vmlinuz-")
    if not (root / "lib/modules" / release / "modules.dep.bin").exists():
        run("/sbin/depmod", "-b", root, release)

    def fill(draft: Path) -> None:
        (draft / "vmlinux").write_bytes(_decompress(image.read_bytes()))
        plan = run("/sbin/modprobe", "-d", root, "-S", release, "-Da", *BOOT_MODULES)
        paths = [Path(line[7:].strip()) for line in plan.splitlines() if line.startswith("insmod")]
        for index, path in enumerate(dict.fromkeys(paths)):
            data = path.read_bytes()
            (draft / f"{index:02}-{path.name.split('.')[0]}.ko").write_bytes(
                lzma.decompress(data) if path.suffix == ".xz" else data)

    boot = host.once(CACHE / "guest" / release, fill)
    return Kernel(release, root, boot / "vmlinux", sorted(boot.glob("*.ko")))
