"""Gets programs, corpora and the kernel image from Debian's packages."""

import re
import tempfile
from pathlib import Path

from common import paths
from common.util import Fatal, note, run, staged

PACKAGES = ("clang-22", "linux-source-6.12", "gcc", "make", "m4", "pkg-config", "libc6-dev",
            "linux-libc-dev", "libbpf-dev", "libelf-dev", "zlib1g-dev", "dpkg-dev", "xz-utils",
            "zstd")


def _private_apt(scratch: Path) -> list[str]:
    """Options for apt that see Debian's source packages too, leaving the system's state alone."""
    parts, lists = scratch / "parts", scratch / "lists"
    parts.mkdir()
    (lists / "partial").mkdir(parents=True)
    system = Path("/etc/apt")
    for path in [*system.glob("sources.list"), *system.glob("sources.list.d/*")]:
        text = path.read_text()
        if not re.search(r"/debian(-security)?/?\s", text):
            continue
        if path.suffix == ".sources":
            (parts / path.name).write_text(re.sub(r"(?m)^Types:.*", "Types: deb deb-src", text))
        elif path.suffix == ".list":
            entries = re.findall(r"(?m)^deb (.*)", text)
            (parts / path.name).write_text("".join(f"deb {e}\ndeb-src {e}\n" for e in entries))
    settings = ["Dir::Etc::SourceList=/dev/null", f"Dir::Etc::SourceParts={parts}",
                f"Dir::State::Lists={lists}", f"Dir::Cache={scratch}"]
    options = [word for setting in settings for word in ("-o", setting)]
    run("apt-get", *options, "update")
    return options


def _unpack_source(package: str, apt: list[str], scratch: Path) -> None:
    run("apt-get", *apt, "source", "--download-only", package, cwd=scratch)
    with staged(paths.SOURCES / package) as target:
        target.rmdir()
        run("dpkg-source", "--no-copy", "-x", next(scratch.glob(f"{package}_*.dsc")), target)


def _unpack_kernel_image(apt: list[str], scratch: Path) -> None:
    listing = run("apt-cache", *apt, "search", "--names-only", r"^linux-image-6\.12\.")
    names = re.findall(r"(?m)^linux-image-6\.12\.[\d+a-z]+-amd64(?= )", listing)
    if not names:
        raise Fatal("apt knows no linux-image-6.12.*-amd64 package")
    newest = max(names, key=lambda name: [int(n) for n in re.findall(r"\d+", name)])
    run("apt-get", *apt, "download", newest, cwd=scratch)
    with staged(paths.KERNEL_IMAGE) as target:
        run("dpkg-deb", "-x", next(scratch.glob("linux-image-*.deb")), target)


def download(source_packages: tuple[str, ...]) -> None:
    """Unpacks the source packages and the newest 6.12 kernel image, unless already there."""
    missing = [name for name in source_packages if not (paths.SOURCES / name).exists()]
    if not missing and paths.KERNEL_IMAGE.exists():
        return
    note("downloading source packages and the kernel image")
    with tempfile.TemporaryDirectory(dir=paths.CACHE) as name:
        scratch = Path(name)
        apt = _private_apt(scratch)
        for package in missing:
            _unpack_source(package, apt, scratch)
        if not paths.KERNEL_IMAGE.exists():
            _unpack_kernel_image(apt, scratch)
