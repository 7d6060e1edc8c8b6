"""Where things are. Everything generated lives under CACHE."""

import os
from pathlib import Path

HOME = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("OSMIA_BUILD") or HOME.parent / "build").resolve()
CACHE = Path(os.environ.get("OSMIA_CACHE") or Path.home() / ".cache/osmia").resolve()

LINUX = CACHE / "linux"
TOOLS = CACHE / "tools"
INCLUDE = CACHE / "include"
KERNEL_IMAGE = CACHE / "kernels/6.12"
SOURCES = CACHE / "sources"
MANIFEST = CACHE / "manifest.json"
REFERENCE = CACHE / "reference"
RUNS = CACHE / "runs"
