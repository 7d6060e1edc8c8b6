"""A reader for the .BTF and .BTF.ext sections."""

import struct
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from common.elf import c_string

Kind = IntEnum("Kind", "VOID INT PTR ARRAY STRUCT UNION ENUM FWD TYPEDEF VOLATILE CONST RESTRICT "
               "FUNC FUNC_PROTO VAR DATASEC FLOAT DECL_TAG TYPE_TAG ENUM64", start=0)
QUALIFIERS = (Kind.VOLATILE, Kind.CONST, Kind.RESTRICT)
ALIASES = (*QUALIFIERS, Kind.TYPEDEF, Kind.TYPE_TAG)
RECORDS = (Kind.STRUCT, Kind.UNION)
ENUMS = (Kind.ENUM, Kind.ENUM64)

# After its header, a type has one tail or `vlen` items, in these struct formats.
_TAILS = {Kind.INT: "I", Kind.ARRAY: "III", Kind.VAR: "I", Kind.DECL_TAG: "i"}
_ITEMS = {Kind.STRUCT: "III", Kind.UNION: "III", Kind.ENUM: "II", Kind.ENUM64: "III",
          Kind.FUNC_PROTO: "II", Kind.DATASEC: "III"}


@dataclass(frozen=True)
class Type:
    kind: Kind
    name: str = ""
    flag: bool = False
    vlen: int = 0
    ref: int = 0  # a size or a type id, depending on the kind
    tail: tuple[int, ...] = ()
    items: tuple[tuple[int, ...], ...] = ()


class Btf:
    def __init__(self, data: bytes, order: str = "<") -> None:
        magic, start, types_at, types_size, strings_at, strings_size = struct.unpack_from(
            order + "H2x5I", data)
        if magic != 0xEB9F:
            raise ValueError("bad BTF magic")
        self.strings = data[start + strings_at:][:strings_size]
        self.encoded_types = raw = data[start + types_at:][:types_size]
        self.types = [Type(Kind.VOID, "void")]
        at = 0
        while at < len(raw):
            name, info, ref = struct.unpack_from(order + "III", raw, at)
            kind, vlen = Kind(info >> 24 & 31), info & 0xFFFF
            tail = struct.unpack_from(order + _TAILS.get(kind, ""), raw, at + 12)
            at += 12 + 4 * len(tail)
            items: tuple[tuple[int, ...], ...] = ()
            if kind in _ITEMS:
                size = 4 * len(_ITEMS[kind]) * vlen
                items = tuple(struct.iter_unpack(order + _ITEMS[kind], raw[at:at + size]))
                at += size
            flag = bool(info >> 31)
            self.types.append(Type(kind, self.string(name), flag, vlen, ref, tail, items))

    def __getitem__(self, type_id: int) -> Type:
        return self.types[type_id]

    def string(self, offset: int) -> str:
        return c_string(self.strings, offset)

    def skip(self, type_id: int, kinds: tuple[Kind, ...] = ALIASES) -> int:
        """The first type under `type_id` that is not one of `kinds`."""
        return self.skip(self[type_id].ref, kinds) if self[type_id].kind in kinds else type_id


class Record(NamedTuple):
    """An entry of .BTF.ext: a byte offset into a code section and three words or fewer."""
    section: str
    offset: int
    words: tuple[int, ...]


class BtfExt:
    def __init__(self, data: bytes, btf: Btf, order: str = "<") -> None:
        (start,) = struct.unpack_from(order + "I", data, 4)

        def table(header_at: int, words: int) -> list[Record]:
            if header_at >= start:
                return []
            offset, size = struct.unpack_from(order + "II", data, header_at)
            raw = data[start + offset:][:size]
            records: list[Record] = []
            at = 4
            while at < len(raw):
                (stride,) = struct.unpack_from(order + "I", raw)
                if stride < 4 + 4 * words:
                    raise ValueError("bad .BTF.ext record size")
                name, count = struct.unpack_from(order + "II", raw, at)
                section = btf.string(name)
                at += 8
                for _ in range(count):
                    where, *rest = struct.unpack_from(f"{order}{1 + words}I", raw, at)
                    records.append(Record(section, where, tuple(rest)))
                    at += stride
            return records

        self.func_info = table(8, 1)     # type
        self.line_info = table(16, 3)    # file name, source line, line << 10 | column
        self.relocations = table(24, 3)  # root type, access string, kind
