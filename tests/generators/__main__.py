"""Generates random programs, and checks in the kernel that they load and give the right results."""

import argparse
import itertools
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from . import arithmetic, calls, mixed, run_file, safe

GENERATORS = {"arithmetic": arithmetic.generate, "calls": calls.generate, "mixed": mixed.generate,
              "safe": safe.generate}


def seed_range(text: str) -> range:
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m generators", description=__doc__)
    parser.add_argument("kind", choices=GENERATORS)
    parser.add_argument("--cc", required=True, help="the compiler under test")
    parser.add_argument("--runner", required=True, help="the path of osmia-run")
    parser.add_argument("--engine", choices=("kernel", "interpreter"), default="kernel")
    parser.add_argument("--seeds", type=seed_range, default="1-100", metavar="A-B")
    parser.add_argument("--cpus", default="v1,v2,v3,v4", help="used in turn (default: %(default)s)")
    parser.add_argument("--levels", default="2,3,0", help="used in turn (default: %(default)s)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the programs here")
    parser.add_argument("--launcher", type=shlex.split, default=[], metavar="COMMAND",
                        help="starts the runner, for example in a virtual machine")
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    configurations = [run_file.Configuration(cpu, f"-O{level}") for level, cpu in
                      itertools.product(args.levels.split(","), args.cpus.split(","))]
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        paths = [folder / f"{args.kind}-{seed}.c" for seed in args.seeds]
        for seed, path in zip(args.seeds, paths):
            run_file.write(path, GENERATORS[args.kind](seed), seed,
                           configurations[seed % len(configurations)])
        return subprocess.call([*args.launcher, args.runner, args.cc, args.engine, *paths])


if __name__ == "__main__":
    sys.exit(main())
