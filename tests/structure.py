"""Checks that the stages include only what they may, and that the manual's links hold."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def wrong_includes():
    declared = re.findall(r"(?m)^osmia_stage\(([^)]*)\)", (ROOT / "src/CMakeLists.txt").read_text())
    allowed = {}
    for stage, *needs in map(str.split, declared + ["fields profile", "cli"]):
        allowed[stage] = {stage}.union(*(allowed[need] for need in needs))
    for stage, folders in allowed.items():
        for path in (ROOT / "src" / stage).rglob("*.[ch]*"):
            for folder in re.findall(r'(?m)^#include "(\w+)/', path.read_text()):
                if folder not in folders:
                    yield f"{path.relative_to(ROOT)} may not include from {folder}/"


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links():
    patterns = ["*.md", "docs/*.md", "conformance/*.md", "tests/**/README.md"]
    for page in (page for pattern in patterns for page in ROOT.glob(pattern)):
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                yield f"{page.relative_to(ROOT)} links to the missing {path}#{anchor}"


sys.exit("\n".join([*wrong_includes(), *broken_links()]) or 0)
