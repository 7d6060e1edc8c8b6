"""Builds and runs a test program with the host's gcc, to learn whether it counts at all."""

import re
import subprocess
from pathlib import Path

from common.util import Fatal, run

from .case import INCLUDE, Case

LIBC = set(re.findall(r"(?m)^\w[\w *]*?(\w+)\(", (INCLUDE / "libc.h").read_text()))
STRINGS = re.compile(r'"(?:\\.|[^"\\\n])*"')
FLOATING = re.compile(r"\b(float|double|_Float\d+x?|_Decimal\d+|__float\d+)\b"
                      r"|\b__builtin_(inf|nan|huge_val)|\b\d+\.|\.\d|\b\d+[eE][-+]?\d+\b")

# Linked into the native build: silences what the interpreter does, and limits processor time to
# 50 ms. Generated programs nearly always finish at once or never.
HARNESS = """
#include <sys/time.h>
__attribute__((weak)) int printf(const char *format, ...) { return 0; }
__attribute__((weak)) int puts(const char *text) { return 0; }
__attribute__((constructor)) static void limit(void)
{ setitimer(ITIMER_VIRTUAL, &(struct itimerval){ .it_value.tv_usec = 50000 }, 0); }
"""


def build_harness(scratch: Path) -> None:
    (scratch / "harness.c").write_text(HARNESS)
    run("gcc", "-w", "-c", "harness.c", cwd=scratch)


def output(case: Case, scratch: Path) -> str | None:
    """What the program prints; None if it fails, or needs floating point or more of libc."""
    base = scratch / f"{case.name}.native"
    text, program = Path(f"{base}.i"), Path(f"{base}.out")
    gcc = ["gcc", "-O0", "-w", "-fno-builtin", "-fno-pie", "-no-pie", f"-I{INCLUDE}", *case.options]
    try:
        run(*gcc, "-E", "-P", case.source, "-o", text)
        if FLOATING.search(STRINGS.sub("", text.read_text(errors="replace"))):
            return None
        run(*gcc, text, scratch / "harness.o", "-o", program)
        imports = re.findall(r" U (\w+)", run("nm", "-u", program))
        if set(imports) - LIBC - {"__libc_start_main", "setitimer"}:
            return None
        done = subprocess.run([program], cwd=scratch, stdin=subprocess.DEVNULL,
                              capture_output=True, timeout=60)
        return None if done.returncode else done.stdout.decode(errors="replace")
    except (Fatal, UnicodeError, subprocess.TimeoutExpired):
        return None
    finally:
        text.unlink(missing_ok=True)
        program.unlink(missing_ok=True)
