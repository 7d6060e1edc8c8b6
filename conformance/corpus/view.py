"""What a loader sees in an object, as named facts that can be compared as text."""

import struct
from pathlib import Path

from common.elf import SHT_NOBITS, STT_FILE, STT_FUNC, STT_SECTION, Elf, Section, Symbol

from . import core
from .btf import Btf, BtfExt, Kind
from .shape import Depth, Shapes

CATEGORIES = ("programs", "symbols", "maps", "variables", "contents", "struct_ops", "protos",
              "tags")
LINKAGES = ("static", "global", "extern")


def _category(section: str, default: str) -> str:
    if section in (".maps", "maps"):
        return "maps"
    return "struct_ops" if section.lstrip("?").startswith(".struct_ops") else default


class View:
    def __init__(self, path: Path) -> None:
        self.elf = elf = Elf.read(path)
        self.facts: dict[str, dict[str, str]] = {category: {} for category in CATEGORIES}
        self.optional: set[str] = set()  # static variables, which an optimizer may remove
        self.core = core.Relocations()
        self.without_lines = {function.name for function in elf.functions}
        for symbol in elf.symbols:
            self._add_symbol(symbol)
        if (types := elf.section(".BTF")) is None:
            return
        shapes = Shapes(Btf(types.data, elf.order))
        self._add_declarations(shapes)
        if (section := elf.section(".BTF.ext")) is not None:
            ext = BtfExt(section.data, shapes.btf, elf.order)
            self.core = core.read(shapes, ext)
            self._check_lines(shapes.btf, ext)

    def _add_symbol(self, symbol: Symbol) -> None:
        name, section = symbol.name, symbol.section
        if not name or symbol.type in (STT_SECTION, STT_FILE):
            return
        linkage = f"{symbol.binding} {symbol.visibility}"
        if section is None:
            self.facts["symbols"][name] = f"{linkage} undefined"
        elif symbol.type == STT_FUNC and section.name != ".text":
            self.facts["programs"][name] = f"{linkage} in {section.name}"
        elif section.is_code:
            if symbol.binding != "local":
                self.facts["symbols"][name] = f"{linkage} type {symbol.type} in {section.name}"
        elif symbol.binding != "local" or _category(section.name, "") or section.name == "license":
            storage = "nobits " if section.type == SHT_NOBITS else ""
            self.facts["symbols"][name] = (f"{linkage} type {symbol.type}, {symbol.size} bytes "
                                           f"in {storage}{section.name}")
            self._add_contents(symbol, section)
        elif "." not in name:  # the compiler chooses the names of function-scope statics
            self.optional.add(name)
            self._add_contents(symbol, section)

    def _add_contents(self, symbol: Symbol, section: Section) -> None:
        data = bytearray(section.data[symbol.value:symbol.value + symbol.size])
        pointers = ""
        for offset, target in sorted(self.elf.relocations(section).items(), key=lambda r: r[0]):
            if 0 <= (at := offset - symbol.value) < symbol.size:
                (addend,) = struct.unpack_from(self.elf.order + "q", data, at)
                data[at:at + 8] = bytes(8)
                pointers += f" +{at}:&{self._pointee(target, addend)}"
        text = (data.rstrip(b"\0").hex() or "zeros") + pointers
        self.facts[_category(section.name, "contents")][f"{symbol.name} contents"] = text

    def _pointee(self, target: Symbol, addend: int) -> str:
        if target.section is None:
            return f"{target.name}+{addend}"
        offset = target.value + addend
        named = self.elf.symbol_at(target.section, offset)
        if named and "." not in named.name:
            return f"{named.name}+{offset - named.value}"
        return repr(target.section.data[offset:].partition(b"\0")[0])

    def _add_declarations(self, shapes: Shapes) -> None:
        btf = shapes.btf
        sections = {item[0]: t.name for t in btf.types if t.kind == Kind.DATASEC
                    for item in t.items}
        for type_id, t in enumerate(btf.types):
            if t.kind not in (Kind.VAR, Kind.FUNC):
                continue
            if not any(t.name in names for names in
                       (self.facts["symbols"], self.facts["programs"], self.optional)):
                continue
            section, tags = sections.get(type_id, ""), shapes.tags(type_id)
            place = f" in {section}" if section and t.name not in self.optional else ""
            if t.kind == Kind.VAR:
                shape = shapes.of(t.ref, Depth.MAP if section == ".maps" else Depth.FULL)
                category, linkage = _category(section, "variables"), t.tail[0]
            else:
                shape, category, linkage = shapes.of(t.ref), "protos", t.vlen
                for index in range(btf[t.ref].vlen):
                    tags += shapes.tags(type_id, index).replace(" tag(", f" arg{index}:tag(")
            self.facts[category][f"{t.name} type"] = f"{LINKAGES[linkage]}{place}: {shape}"
            if tags:
                self.facts["tags"][t.name] = tags.strip()

    def _check_lines(self, btf: Btf, ext: BtfExt) -> None:
        """A function needs func info and line info at its start, and some source text."""
        starts = ({record[:2] for record in ext.func_info if btf[record.words[0]].kind == Kind.FUNC}
                  & {record[:2] for record in ext.line_info})
        quoted = {record[:2] for record in ext.line_info if btf.string(record.words[1])}
        for function in self.elf.functions:
            assert function.section
            section, start = function.section.name, function.value
            span = range(start, start + function.size, 8)
            if (section, start) in starts and any((section, at) in quoted for at in span):
                self.without_lines.discard(function.name)
