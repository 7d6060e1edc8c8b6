"""Programs whose source checks every access, as a developer would write them: all must load."""

from collections.abc import Iterator
from contextlib import contextmanager

from .writer import (INTEGERS, SIGNED, UNSIGNED, Statement, Variable, Writer, assignment, choice,
                     short_loop)

DECLARATIONS = """
struct entry { u32 count; u16 halves[24]; u8 bytes[100]; u64 words[10]; };
MAP(entries, BPF_MAP_TYPE_ARRAY, struct entry);
struct entry shared;
u8 source[128] = "Each of these bytes is read through a checked index or with a checked length.";
struct link { u8 addresses[12]; u16 protocol; };
struct network { u8 length : 4, version : 4; u8 service; u16 total; u8 rest[16]; };
"""
ARRAYS = (("halves", 24), ("bytes", 100), ("words", 10))


def interlude(writer: Writer) -> None:
    """What may come between a check and its use, and pushes the checked value out of registers."""
    if writer.chance(0.3):
        writer.line("bpf_ktime_get_ns();")
    for _ in range(writer.random.choice((0, 0, 1, 3))):
        assignment(writer)


def unchecked_value(writer: Writer, integer_type: str, limit: int) -> str:
    """Declares a variable that is often, but not always, below the limit."""
    a, b = writer.operand(), writer.operand()
    value = writer.random.choice((a, f"{a} - {b}", f"{a} & 0xff", f"(u32){a} % {limit + 3}",
                                  f"(u32){a} % {limit}", f"(u32){a} / 3", f"({a} & 127) - 20",
                                  writer.expression(2, may_branch=False)))
    name = writer.name("n")
    writer.line(f"{integer_type} {name} = {value};")
    return name


@contextmanager
def checked(writer: Writer, low: int, high: int) -> Iterator[str]:
    """Opens a block in which the yielded variable is known to lie from `low` to `high`."""
    choose = writer.random.choice
    integer_type = choose(INTEGERS)
    needs_floor = low > 0 or integer_type in SIGNED
    style = choose(("guard", "guard", "leave", "leave", "clamp", "select", "predicate"))
    with writer.block("do" if style == "leave" else "", "while (0);" if style == "leave" else ""):
        n = unchecked_value(writer, integer_type, high + 1)
        inside = [choose((f"{n} >= {low}", f"{n} > {low - 1}"))] * needs_floor + [
            choose((f"{n} <= {high}", f"{n} < {high + 1}", f"{high} >= {n}"))]
        outside = [f"{n} < {low}"] * needs_floor + [choose((f"{n} > {high}", f"{n} >= {high + 1}"))]
        head = ""
        if style == "guard":
            head = f"if ({' && '.join(writer.random.sample(inside, len(inside)))})"
        elif style == "predicate":
            function = writer.name("is_valid")
            with writer.function(f"static INLINE _Bool {function}({integer_type} {n})"):
                writer.line(f"return {' && '.join(inside)};")
            head = f"if ({function}({n}))"
        elif style == "leave":
            for test in choose((outside, [" || ".join(outside)])):
                writer.line(f"if ({test}) break;")
        else:
            for test, bound in zip(outside, [low] * needs_floor + [high]):
                writer.line(f"if ({test}) {n} = {bound};" if style == "clamp"
                            else f"{n} = {test} ? {bound} : {n};")
        with writer.block(head):
            interlude(writer)
            yield n


@contextmanager
def some_entry(writer: Writer) -> Iterator[str]:
    """Yields a prefix for the members of a `struct entry`."""
    if writer.chance(0.5):
        yield "shared."
        return
    key, entry = writer.name("key"), writer.name("entry")
    with writer.block():
        writer.line(f"u32 {key} = {writer.operand()} & 9;")
        writer.line(f"struct entry* {entry} = bpf_map_lookup_elem(&entries, &{key});")
        if writer.chance(0.3):
            writer.line(f"if (!{entry}) return sum;")
            yield entry + "->"
        else:
            with writer.block(f"if ({entry})"):
                yield entry + "->"


def touch(writer: Writer, element: str) -> None:
    if writer.chance(0.6):
        writer.line(f"{element} {writer.random.choice(('=', '+=', '^='))} {writer.operand()};")
    writer.absorb(element)


def checked_index(writer: Writer) -> None:
    array, length = writer.random.choice(ARRAYS)
    shift = writer.random.choice((0, 0, 0, 5, -3))
    with some_entry(writer) as entry:
        with checked(writer, max(shift, 0), length - 1 + shift) as n:
            index = f"{n} - {shift}" if shift > 0 else f"{n} + {-shift}" if shift else n
            touch(writer, f"{entry}{array}[{index}]")
            if writer.chance(0.3):
                interlude(writer)
                touch(writer, f"{entry}{array}[{index}]")


def stack_index(writer: Writer) -> None:
    array, length = writer.name("local"), writer.random.randint(3, 6)
    with writer.block():
        values = ", ".join(writer.operand() for _ in range(length))
        writer.line(f"{writer.random.choice(UNSIGNED)} {array}[{length}] = {{{values}}};")
        with checked(writer, 0, length - 1) as n:
            touch(writer, f"{array}[{n}]")


def member_index(writer: Writer) -> None:
    """The check and the use each read the index from memory."""
    array, length = writer.random.choice(ARRAYS)
    with some_entry(writer) as entry:
        writer.line(f"{entry}count += {writer.operand()} & 3;")
        with writer.block(f"if ({entry}count < {length})"):
            writer.absorb(f"{entry}{array}[{entry}count]")


def index_in_callee(writer: Writer) -> None:
    array, length = writer.random.choice(ARRAYS)
    function = writer.name("element")
    inlining = writer.random.choice(("INLINE", "NOINLINE"))
    index_type = writer.random.choice(("u32", "u64", "s32"))
    with writer.function(f"static {inlining} u64 {function}(struct entry* e, {index_type} index)"):
        writer.line(f"return e->{array}[index]++;")
    with some_entry(writer) as entry, checked(writer, 0, length - 1) as n:
        writer.absorb(f"{function}({'&shared' if entry == 'shared.' else entry[:-2]}, {n})")


def switched_index(writer: Writer) -> None:
    array, length = writer.random.choice(ARRAYS)
    n = unchecked_value(writer, writer.random.choice(INTEGERS), length)
    with writer.block(f"switch ({n})"):
        first = writer.random.randrange(length - 6)
        for value in sorted(writer.random.sample(range(first, first + 7), 4)):
            writer.line(f"case {value}:")
        touch(writer, f"shared.{array}[{n}]")


def checked_length(writer: Writer) -> None:
    from_packet = writer.chance(0.5)
    size = writer.random.choice((16, 24, 40))
    with some_entry(writer) as entry, writer.block():
        buffer = entry + "bytes"
        if writer.chance(0.4):
            buffer = writer.name("buffer")
            writer.line(f"u8 {buffer}[{size}] = {{}};")
        elif writer.chance(0.4):
            offset = writer.declare("u32", f"{writer.operand()} & 31", is_writable=False)
            buffer = f"(&{buffer}[{offset}])"
        with checked(writer, int(from_packet), size) as n:
            writer.absorb(f"bpf_skb_load_bytes(skb, {writer.operand()} & 63, {buffer}, {n})"
                          if from_packet else f"bpf_probe_read_kernel({buffer}, {n}, source)")
        writer.absorb(f"{buffer}[{writer.random.randrange(size)}]")


@contextmanager
def packet(writer: Writer) -> Iterator[None]:
    with writer.block("do", "while (0);"):
        writer.line("u8* data = (u8*)(long)skb->data;")
        writer.line("void* end = (void*)(long)skb->data_end;")
        yield


def require_in_packet(writer: Writer, pointer: str, size: str) -> None:
    after = f"(void*){pointer} + {size}"
    writer.line(f"if ({writer.random.choice((f'{after} > end', f'end < {after}'))}) break;")


def packet_headers(writer: Writer) -> None:
    with packet(writer):
        writer.line("struct link* link = (void*)data;")
        require_in_packet(writer, "link", "sizeof *link")
        writer.line("void* cursor = link + 1;")
        if writer.chance(0.5):
            writer.line("u16 protocol = link->protocol;")
            with writer.block("for (int tag = 0; tag < 2 && protocol & 0x100; tag++)"):
                require_in_packet(writer, "cursor", "4")
                writer.line("protocol = ((u16*)cursor)[1];")
                writer.line("cursor += 4;")
            writer.absorb("protocol")
        writer.line("struct network* network = cursor;")
        writer.line("if ((void*)(network + 1) > end) break;")
        interlude(writer)
        if writer.chance(0.5):
            writer.line("if (network->length < 5) break;")
        writer.line("u16* ports = (void*)network + network->length * 4;")
        require_in_packet(writer, "ports", "4")
        interlude(writer)
        writer.absorb("ports[0] + ports[1] + network->total + link->addresses[3]")


def packet_offset(writer: Writer) -> None:
    size = writer.random.randint(1, 8)
    with packet(writer), checked(writer, 0, 100) as n:
        require_in_packet(writer, f"data + {n}", str(size))
        interlude(writer)
        position = writer.random.randrange(size)
        touch(writer, writer.random.choice((f"(data + {n})[{position}]", f"data[{n}]")))


def packet_scan(writer: Writer) -> None:
    with packet(writer):
        writer.line(f"u8* at = data + {writer.random.randrange(20)};")
        count = writer.random.randint(2, 6)
        with writer.block(f"for (int option = 0; option < {count}; option++)"):
            require_in_packet(writer, "at", "2")
            writer.line("if (at[0] == 0) break;")
            writer.absorb("at[0]")
            writer.line(f"at += {writer.random.choice(('2', '(at[1] & 7) + 2'))};")


def bounded_loop(writer: Writer) -> None:
    if writer.depth > 1:
        return checked_index(writer)
    array, length = writer.random.choice(ARRAYS)
    length = min(length, 12)
    i, counter_type = writer.name("i"), writer.random.choice(("s32", "u32", "u64", "s64", "u8"))
    with some_entry(writer) as entry, checked(writer, 0, length) as n:
        head = writer.random.choice((
            f"for ({counter_type} {i} = 0; {i} < {length}; {i}++)",
            f"for ({counter_type} {i} = 0; {i} < {length} && {i} < {n}; {i}++)",
            f"for ({counter_type} {i} = 0; {i} < {n}; {i} += 2)",
            f"for (s32 {i} = {length - 1}; {i} >= 0; {i}--)"))
        with writer.block(head):
            writer.variables.append(Variable(i, "s32", is_writable=False))
            if writer.chance(0.3):
                writer.line(f"if ({entry}{array}[{i}] == 7) break;")
            touch(writer, f"{entry}{array}[{i}]")


def two_lookups(writer: Writer) -> None:
    with writer.block():
        writer.line(f"u32 keys[2] = {{{writer.operand()} & 9, {writer.operand()} & 11}};")
        writer.line("struct entry* first = bpf_map_lookup_elem(&entries, &keys[0]);")
        writer.line("struct entry* second = bpf_map_lookup_elem(&entries, &keys[1]);")
        if writer.chance(0.5):
            writer.line("if (first && second) sum += first->count++ + second->words[2];")
        else:
            writer.line("struct entry* either = first ? first : second;")
            writer.line("if (either) sum += either->count++;")


def context_choice(writer: Writer) -> None:
    places = ("skb->mark", "skb->priority", "skb->cb[1]", "skb->len", "shared.count")
    first, second = writer.random.sample(places, 2)
    writer.absorb(f"({writer.condition(0)} ? {first} : {second})")


CHECKED: tuple[Statement, ...] = (
    checked_index, checked_index, checked_index, stack_index, member_index, index_in_callee,
    switched_index, checked_length, checked_length, packet_headers, packet_offset, packet_scan,
    bounded_loop, two_lookups, context_choice)


def generate(seed: int) -> str:
    writer = Writer(seed, CHECKED + (assignment, choice, short_loop))
    writer.file_scope.append(DECLARATIONS)
    with writer.program(local_count=writer.random.choice((2, 4, 8, 12))):
        writer.body(2, 5)
    return writer.text()
