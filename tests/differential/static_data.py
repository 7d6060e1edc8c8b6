#!/usr/bin/env python3
"""Compares record layout, initializers and constant expressions with clang's, on random input."""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

SKIPPED = 77
INTEGERS = {"_Bool": 1, "char": 8, "unsigned char": 8, "short": 16, "unsigned short": 16,
            "int": 32, "unsigned": 32, "long": 64, "unsigned long long": 64}
SCALARS = [*INTEGERS, "__int128", "float", "double"]
EDGES = ["0", "1", "7", "-1", "200", "32768", "0x7fffffff", "0x80000000", "2147483648", "1U",
         "-1L", "~0ULL", "'\\xff'", "sizeof(int)"]
OPERATORS = ["+", "-", "*", "&", "|", "^", "<", ">=", "==", "&&", "||"]
FACT = '__attribute__((section("facts")))'


@dataclass
class Type:
    name: str
    members: dict[str, "Type"] = field(default_factory=dict)
    element: "Type | None" = None
    length: int = 0


class Program:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []
        self.types = [Type(name) for name in SCALARS]
        for number in range(12):
            self.add_record(number)
        values = ", ".join(self.expression(4) for _ in range(40))
        self.lines.append(f"{FACT} __int128 values[] = {{{values}}};")

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def expression(self, depth: int) -> str:
        if depth == 0:
            return self.random.choice(EDGES)
        left, right = self.expression(depth - 1), self.expression(self.random.randrange(depth))
        return self.random.choice([
            f"({left} {self.random.choice(OPERATORS)} {right})",
            f"({left} {self.random.choice('/%')} (({right} & 0xff) + 2))",
            f"({left} >> ({right} & 15))",
            f"((unsigned){left} << ({right} & 15))",
            f"({self.random.choice('-~!')} {left})",
            f"(({self.random.choice([*INTEGERS, '__int128'])}){left})",
            f"({right} ? {left} : {self.expression(0)})",
            f"((short)({right} % 99 * 2.5) + sizeof({left}))"])

    def attributes(self) -> str:
        packed = " __attribute__((packed))" if self.chance(0.15) else ""
        aligned = f" __attribute__((aligned({1 << self.random.randrange(5)})))"
        return packed + (aligned if self.chance(0.12) else "")

    def add_record(self, number: int) -> None:
        record = Type(f"{'union' if self.chance(0.2) else 'struct'} r{number}")
        body, measures = "", [f"sizeof({record.name})", f"_Alignof({record.name})"]
        for name in (f"m{i}" for i in range(self.random.randint(1, 6))):
            if self.chance(0.2):
                base, bits = self.random.choice(list(INTEGERS.items()))
                body += f"{base} : {self.random.choice([0, self.random.randint(0, bits)])}; "
            if self.chance(0.45):
                base, bits = self.random.choice(list(INTEGERS.items()))
                body += f"{base} {name} : {self.random.randint(1, bits)}{self.attributes()}; "
                record.members[name] = Type(base)
                continue
            member = self.random.choice(self.types)
            length = self.random.randint(1, 3) if self.chance(0.3) else 0
            body += f"{member.name} {name}{f'[{length}]' if length else ''}{self.attributes()}; "
            record.members[name] = Type("", element=member, length=length) if length else member
            measures.append(f"__builtin_offsetof({record.name}, {name})")

        pack = 1 << self.random.randrange(4) if self.chance(0.2) else ""
        self.lines += [f"#pragma pack({pack})", f"{record.name} {{ {body}}}{self.attributes()};",
                       f"{FACT} long measures{number}[] = {{{', '.join(measures)}}};",
                       f"{FACT} {record.name} value{number} = {self.braces(record)};"]
        self.types.append(record)

    def designator(self, whole: Type) -> tuple[str, Type]:
        if whole.element:
            first = self.random.randrange(whole.length)
            last = self.random.randrange(first, whole.length)
            text, part = f"[{first} ... {last}]", whole.element
        else:
            name, part = self.random.choice(list(whole.members.items()))
            text = f".{name}"
        if (part.element or part.members) and self.chance(0.5):
            rest, part = self.designator(part)
            text += rest
        return text, part

    def braces(self, whole: Type) -> str:
        items = []
        has_room = True  # for a value without a designator
        last = f"... {whole.length - 1}]" if whole.element else f"m{len(whole.members) - 1}"
        for _ in range(self.random.randint(0, 5)):
            if has_room and self.chance(0.6):
                items.append(self.expression(1))
                has_room = False
                continue
            text, part = self.designator(whole)
            has_room = not whole.name.startswith("union") and last not in text
            is_aggregate = part.element or part.members
            is_braced = is_aggregate and ("..." in text or self.chance(0.7))
            items.append(f"{text} = {self.braces(part) if is_braced else self.expression(1)}")
        return "{" + ", ".join(items) + "}"


def facts(compiler: str, source: Path, target: str) -> str:
    output = source.with_suffix(".o")
    subprocess.run([compiler, "-target", target, "-w", "-c", source, "-o", output], check=True)
    return subprocess.check_output(["readelf", "-x", "facts", output], text=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cc", required=True, help="the compiler under test")
    parser.add_argument("--peer", default="clang-22")
    parser.add_argument("--seeds", type=int, default=40, help="how many programs to compare")
    parser.add_argument("--print", type=int, metavar="SEED", help="only print this program")
    args = parser.parse_args()
    if args.print is not None:
        print("\n".join(Program(args.print).lines))
        return 0
    if not shutil.which(args.peer):
        print(f"skipped: {args.peer} is not installed")
        return SKIPPED

    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "facts.c")
        for seed in range(args.seeds):
            source.write_text("\n".join(Program(seed).lines) + "\n")
            target = "bpfeb" if seed % 2 else "bpfel"
            if facts(args.cc, source, target) != facts(args.peer, source, target):
                print(f"seed {seed} differs for {target}")
                failures += 1
    print(f"{args.seeds - failures} of {args.seeds} programs agree")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
