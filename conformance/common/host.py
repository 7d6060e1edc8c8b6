"""Set-up steps on the host: Debian packages and directories in the cache."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from .paths import CACHE
from .util import Fatal, locked, note, run, staged


def once(directory: Path, fill: Callable[[Path], None]) -> Path:
    """Creates a cache directory with `fill`, unless it exists. It appears whole or not at all."""
    with locked(CACHE / "locks" / "+".join(directory.relative_to(CACHE).parts)):
        if not directory.exists():
            note(f"setting up {directory}")
            with staged(directory) as draft:
                fill(draft)
    return directory


def find_compiler(text: str) -> list[str]:
    """Splits the value of --cc into the program's absolute path and any flags."""
    name, *flags = shlex.split(text) or [""]
    if path := shutil.which(name):
        return [os.path.abspath(path), *flags]
    raise Fatal(f"{name}: no such program")


def _apt(*words: str, cwd: Path | None = None) -> None:
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qy", "-oDPkg::Lock::Timeout=600"]
    command = [*([] if words[0] == "download" else sudo), *apt, *words]
    try:
        run(*command, cwd=cwd)
    except Fatal:
        run(*sudo, *apt, "update")
        run(*command, cwd=cwd)


def install(*packages: str) -> None:
    """Installs those of the packages that are missing."""
    query = ["dpkg-query", "-W", "-f=${db:Status-Status}=${Package}\n", *packages]
    present = subprocess.run(query, capture_output=True, text=True).stdout.split()
    if missing := [name for name in packages if f"installed={name}" not in present]:
        note(f"installing {' '.join(missing)}")
        _apt("install", "--no-install-recommends", *missing)


def dependencies(package: str, prefix: str) -> list[str]:
    """The direct dependencies of a package whose names start with `prefix`."""
    query = ["apt-cache", "depends", package]
    if not subprocess.run(query, capture_output=True).stdout:
        _apt("update")
    return re.findall(rf"Depends: ({re.escape(prefix)}\S*)", run(*query))


def unpack(packages: Sequence[str], directory: Path) -> None:
    """Downloads packages and unpacks them into a directory without installing them."""
    _apt("download", *packages, cwd=directory)
    for archive in list(directory.glob("*.deb")):
        run("dpkg-deb", "-x", archive, directory)
        archive.unlink()
