"""Prints a made-up header in the style of vmlinux.h, for `train`."""

import random

SYLLABLES = "dev net sk buf page lock list map ops ctx info queue irq id flags size data".split()
INTEGERS = ["int", "unsigned int", "long unsigned int", "char", "short unsigned int", "u8", "u16",
            "u32", "u32", "u64", "bool"]


class Header:
    def __init__(self) -> None:
        self.random = random.Random(1)
        self.records: list[str] = []

    def name(self, most_syllables: int) -> str:
        return "_".join(self.random.choices(SYLLABLES, k=self.random.randint(1, most_syllables)))

    def type(self) -> str:
        if not self.records or self.random.random() < 0.55:
            return self.random.choice(INTEGERS) + " "
        record = self.random.choice(self.records)
        return self.random.choice([f"{record} *"] * 4 + [f"const {record} *", "void *"])

    def member(self, name: str) -> str:
        form = self.random.randrange(100)
        if form < 8:
            parameters = ", ".join(self.type().strip() for _ in range(self.random.randint(1, 4)))
            return f"{self.type()}(*{name})({parameters});"
        if form < 16:
            return f"{self.type()}{name}[{self.random.randint(1, 64)}];"
        if form < 24:
            return f"u32 {name}: {self.random.randint(1, 12)};"
        if form < 26:
            return f"union {{\n\t\t{self.type()}{name};\n\t\t{self.type()}{name}_too;\n\t}};"
        if form < 38 and self.records:
            return f"{self.random.choice(self.records[:5])} {name};"
        return f"{self.type()}{name};"

    def declaration(self, index: int) -> str:
        name, count = f"{self.name(4)}_{index}", int(self.random.expovariate(1 / 10)) + 1
        form = self.random.randrange(10)
        if form < 2:
            lines = (f"\t{name.upper()}_{value} = {value},\n" for value in range(count))
            return f"enum {name} {{\n{''.join(lines)}}};\n"
        if form < 3:
            return f"struct {name};\n\ntypedef void (*{name}_t)(void *, {self.type()});\n"
        names = dict.fromkeys(self.name(3) for _ in range(count))
        body = "".join(f"\t{self.member(member)}\n" for member in names)
        self.records.append(f"struct {name}")
        return f"struct {name} {{\n{body}}};\n"


def main() -> None:
    header = Header()
    print("typedef unsigned char u8; typedef unsigned short u16; typedef unsigned int u32;\n"
          "typedef unsigned long long u64; typedef _Bool bool; enum truth { false, true };\n"
          "#pragma clang attribute push (__attribute__((preserve_access_index)),"
          " apply_to = record)")
    print("struct owner { int id; };")
    for index in range(6000):
        print(header.declaration(index))
    print("#pragma clang attribute pop\n#ifdef WITH_VARIABLES")
    print("struct { struct owner a; u8 b; u16 c; u32 d; u64 e; bool f; enum truth g; } basics;")
    for index, record in enumerate(header.records):
        print(f"{record} *variable{index};")
    print("#endif")


if __name__ == "__main__":
    main()
