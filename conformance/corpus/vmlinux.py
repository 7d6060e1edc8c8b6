"""Makes vmlinux.h from the BTF of Debian's kernel image."""

import lzma
import struct
import subprocess
import tempfile
from pathlib import Path

from common import paths
from common.elf import Elf
from common.util import Fatal, note, run

from . import graft
from .btf import Btf, Kind


def _btf_section(image: bytes) -> bytes:
    section = Elf(image).section(".BTF")
    if section is None:
        raise Fatal("the kernel image has no BTF")
    return section.data


def _kernel_btf() -> bytes:
    """Finds the payload as the x86 boot protocol describes, and unpacks it."""
    image = next(paths.KERNEL_IMAGE.glob("boot/vmlinuz-*")).read_bytes()
    offset, length = struct.unpack_from("<II", image, 0x248)
    payload = image[(image[0x1F1] + 1) * 512 + offset:][:length - 4]
    unpacker = "xz" if payload.startswith(b"\xfd7zXZ") else "zstd"
    done = subprocess.run([unpacker, "-dc"], input=payload, capture_output=True, check=True)
    return _btf_section(done.stdout)


def _kfunc_names() -> set[str]:
    return set(run("grep", "-rhoP", "--include=*.c", r"^BTF_ID_FLAGS\(func, *\K\w+",
                   "drivers", "fs", "kernel", "net", cwd=paths.LINUX).split())


def _with_kfunc_tags(data: bytes) -> bytes:
    """Tags the kfuncs, so that bpftool declares them. Debian 12's pahole is too old to."""
    btf, names = Btf(data), _kfunc_names()
    if any(t.kind == Kind.DECL_TAG and t.name == "bpf_kfunc" for t in btf.types):
        return data
    types = btf.encoded_types + b"".join(
        struct.pack("<IIIi", len(btf.strings), Kind.DECL_TAG << 24, type_id, -1)
        for type_id, t in enumerate(btf.types) if t.kind == Kind.FUNC and t.name in names)
    strings = btf.strings + b"bpf_kfunc\0"
    header = struct.pack("<HBB5I", 0xEB9F, 1, 0, 24, 0, len(types), len(types), len(strings))
    return header + types + strings


def _dump(btf: bytes, base: bytes | None = None) -> str:
    with tempfile.TemporaryDirectory(dir=paths.CACHE) as scratch:
        Path(scratch, "btf").write_bytes(btf)
        Path(scratch, "base").write_bytes(base or b"")
        return run(paths.TOOLS / "bpftool", *(["-B", "base"] if base else []),
                   "btf", "dump", "file", "btf", "format", "c", cwd=Path(scratch))


def kernel_btf() -> bytes:
    """What vmlinux.h is made from."""
    return _with_kfunc_tags(_kernel_btf())


def _plain_header() -> str:
    return _dump(kernel_btf())


def _sched_header() -> str:
    return graft.sched_ext((paths.INCLUDE / "vmlinux.h").read_text())


def _hid_header() -> str:
    module = next(paths.KERNEL_IMAGE.rglob("hid.ko.xz")).read_bytes()
    return graft.hid_bpf(_dump(_btf_section(lzma.decompress(module)), base=_kernel_btf()))


def make_headers() -> None:
    for name, make in (("vmlinux.h", _plain_header), ("sched/vmlinux.h", _sched_header),
                       ("hid/vmlinux.h", _hid_header)):
        header = paths.INCLUDE / name
        if not header.exists():
            note(f"making {name}")
            header.parent.mkdir(exist_ok=True)
            scratch = header.with_suffix(".partial")
            scratch.write_text(make())
            scratch.rename(header)
