"""Guesses which subtests expect clang's very registers, offsets or instructions of C code."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from common.util import run

from .objects import BPFTOOL, units_of
from .suite import SOURCE

# Other mentions of R0 to R5 are about arguments or results, which the calling convention places.
SPECIFIC = re.compile(r"\b[rw]\d+\b|\bR[6-9]|\bR0=|\bR\d(_w=|=pkt| invalid mem| m.. value| cannot)"
                      r"|^\d+: |\bfp-\d|\boff(set)?[= ]-\d|\binsns?[ =#]\d|\d insns|stack depth")


def _is_assembly(function: str, source: str) -> bool:
    found = re.search(rf" \*?{function}\(", source)
    if not found:  # a macro defines it
        return "naked" in source
    before = source[:found.start()]
    return "naked" in before[max(before.rfind(";"), before.rfind("\n}"), 0):]


def _is_specific(tag: str) -> bool:
    kind, _, text = re.sub(r"=\d+=", "=", tag, count=1).partition("=")
    if kind.startswith(("test_expect_xlated", "test_jited")):
        return True
    return kind in ("test_expect_msg", "test_expect_regex") and bool(
        SPECIFIC.search(re.sub(r"\{\{.*?\}\}", "", text)))


@cache
def subtests(linked: Path) -> set[str]:
    """The names of such subtests, from __msg and like tags in one of the reference's objects."""
    if not linked.exists() or b"comment:test_" not in linked.read_bytes():
        return set()
    dump = run(BPFTOOL, "btf", "dump", "file", linked)
    functions = dict(re.findall(r"(?m)^\[(\d+)\] FUNC '(\w+)'", dump))
    tags = defaultdict(list)
    for tag, target in re.findall(r"DECL_TAG 'comment:(.*)' type_id=(\d+)", dump):
        tags[functions.get(target, "")].append(tag)
    source = (SOURCE / f"progs/{units_of(linked.name)[0]}.c").read_text()
    return {next((t.partition("=")[2] for t in own if t.startswith("test_description=")), name)
            for name, own in tags.items()
            if any(map(_is_specific, own)) and not _is_assembly(name, source)}
