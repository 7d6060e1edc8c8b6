"""Random struct types."""

from dataclasses import dataclass, replace

from .writer import INTEGERS, Variable, Writer, width_of


@dataclass(frozen=True)
class Member:
    name: str
    type: "str | Record"
    length: int = 0
    bits: int = 0

    def declaration(self) -> str:
        spelled = self.type if isinstance(self.type, str) else self.type.spelling()
        suffix = f"[{self.length}]" if self.length else f" : {self.bits}" if self.bits else ""
        return f"{spelled} {self.name}{suffix};"


@dataclass(frozen=True)
class Record:
    name: str
    members: tuple[Member, ...]
    is_packed: bool = False

    def spelling(self) -> str:
        return f"struct {self.name}"

    def definition(self, attribute: str = "") -> str:
        members = " ".join(member.declaration() for member in self.members)
        packed = " __attribute__((packed))" if self.is_packed else ""
        return f"{self.spelling()} {{ {members} }}{packed} {attribute}".rstrip() + ";"

    def leaves(self, prefix: str, is_writable: bool = True) -> list[Variable]:
        """Every integer inside, given a prefix such as `p->`."""
        found = []
        for member in self.members:
            for subscript in [f"[{index}]" for index in range(member.length)] or [""]:
                text = prefix + member.name + subscript
                if isinstance(member.type, Record):
                    found += member.type.leaves(text + ".", is_writable)
                else:
                    found.append(Variable(text, member.type, is_writable, not member.bits))
        if self.is_packed:
            return [replace(leaf, has_address=False) for leaf in found]
        return found

    def initializer(self, writer: Writer) -> str:
        parts = [f"{leaf.text} = {writer.expression(1, may_branch=False)}"
                 for leaf in self.leaves(".") if writer.chance(0.7)]
        return f"{{{', '.join(parts)}}}"


def random_record(writer: Writer, most_members: int, inner: Record | None = None,
                  may_pack: bool = True) -> Record:
    members = []
    for _ in range(writer.random.randint(1, most_members)):
        name, integer = writer.name("m"), writer.random.choice(INTEGERS)
        if inner and writer.chance(0.25):
            members.append(Member(name, inner, length=writer.random.choice((0, 0, 2))))
        elif writer.chance(0.2):
            members.append(Member(name, integer, bits=writer.random.randint(1, width_of(integer))))
        else:
            members.append(Member(name, integer, length=writer.random.choice((0, 0, 0, 2, 3))))
    return Record(writer.name("record"), tuple(members), may_pack and writer.chance(0.15))


def rearranged(writer: Writer, record: Record) -> Record:
    """As another kernel might define it: reordered, with more members and other widths."""
    # A field stays on its side of 32 bits, which decides the type that it is promoted to.
    members = [replace(member, bits=writer.random.randint(1, min(width_of(member.type), 31)))
               if 0 < member.bits < 32 and isinstance(member.type, str) else member
               for member in record.members]
    members += random_record(writer, 3).members
    writer.random.shuffle(members)
    return replace(record, members=tuple(members))
