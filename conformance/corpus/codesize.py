"""The static size of a program: its instructions and those of every function it can reach."""

import struct
from collections.abc import Iterator
from pathlib import Path

from common.elf import Elf, Symbol

CALL, LOAD_IMM64, PSEUDO_CALL = 0x85, 0x18, 1


def _callees(elf: Elf, function: Symbol) -> Iterator[Symbol | None]:
    section = function.section
    assert section
    relocations = elf.relocations(section)
    for at in range(function.value, function.value + function.size, 8):
        opcode, registers, immediate = struct.unpack_from(elf.order + "BB2xi", section.data, at)
        source = registers >> 4 if elf.order == "<" else registers & 15
        target = relocations.get(at)
        if opcode == CALL and source == PSEUDO_CALL:
            if target is None:
                yield elf.symbol_at(section, at + 8 * (immediate + 1))
            elif target.section:
                yield elf.symbol_at(target.section, target.value + 8 * (immediate + 1))
        elif opcode == LOAD_IMM64 and target and target.section and target.section.is_code:
            yield elf.symbol_at(target.section, target.value + immediate)


def program_sizes(path: Path) -> dict[str, int]:
    elf = Elf.read(path)
    calls = {function: {callee for callee in _callees(elf, function) if callee}
             for function in elf.functions}
    sizes = {}
    for function in calls:
        reached, frontier = {function}, {function}
        while frontier := {callee for f in frontier for callee in calls.get(f, ())} - reached:
            reached |= frontier
        sizes[function.name] = sum(f.size for f in reached) // 8
    return sizes
