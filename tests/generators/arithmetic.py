"""What is expanded in line: 128-bit integers, bit counts, overflow checks and bit-fields."""

from .records import random_record
from .writer import COMPARISONS, INTEGERS, Writer, assignment

WIDE = ("__int128", "unsigned __int128")


def wide_operand(writer: Writer) -> str:
    wide = writer.random.choice(WIDE)
    if writer.chance(0.4):
        return f"({wide}){writer.expression(0)}"
    return f"({wide})((unsigned __int128){writer.expression(0)} << 64 ^ {writer.expression(0)})"


def absorb_wide(writer: Writer, value: str) -> None:
    with writer.block():
        writer.line(f"unsigned __int128 wide = {value};")
        writer.absorb("(u64)wide + (u64)(wide >> 64) * 7")


def wide_arithmetic(writer: Writer) -> None:
    a, b = wide_operand(writer), wide_operand(writer)
    choose = writer.random.choice
    absorb_wide(writer, choose((
        f"{a} {choose('+-*&|^')} {b}", f"{a} {choose('+-*')} {b}", f"{choose('-~!')}{a}",
        f"{a} {choose(COMPARISONS)} {b}", f"{a} {choose(('<<', '>>'))} ({writer.operand()} & 127)",
        f"{a} {choose(('<<', '>>'))} {writer.random.randrange(128)}",
        f"({a} >> 1) {choose('/%')} ({b} | 1)")))


def bit_count(writer: Writer) -> None:
    builtin = writer.random.choice(("clz", "ctz", "clrsb", "ffs", "popcount", "parity"))
    value = writer.expression(1, may_branch=False)
    if builtin in ("clz", "ctz"):
        value += f" | {1 << writer.random.randrange(31)}"
    writer.absorb(f"__builtin_{builtin}{writer.random.choice(('', 'll'))}({value})")


def overflow_check(writer: Writer) -> None:
    types = [writer.random.choice(INTEGERS + WIDE) for _ in range(3)]
    if writer.chance(0.4):
        types = [types[0]] * 3
    operation = writer.random.choice(("add", "sub", "mul"))
    a, b = (f"({each}){wide_operand(writer)}" for each in types[1:])
    with writer.block():
        writer.line(f"{types[0]} result;")
        writer.absorb(f"__builtin_{operation}_overflow({a}, {b}, &result)")
        absorb_wide(writer, "result")


def generate(seed: int) -> str:
    writer = Writer(seed, (wide_arithmetic, wide_arithmetic, bit_count, overflow_check, assignment))
    record = random_record(writer, 8)
    writer.file_scope += [record.definition(), f"{record.spelling()} fields;"]
    with writer.program(local_count=4):
        writer.variables += record.leaves("fields.")
        writer.body(8, 14)
    return writer.text()
