"""Programs that mix arithmetic with helper calls, maps, packets and relocated accesses."""

from . import safe
from .records import Record, random_record, rearranged
from .writer import PLAIN, UNSIGNED, Variable, Writer, assignment

KERNEL_MEMORY_WORDS = 128


class Generator:
    def __init__(self, seed: int) -> None:
        own = (self.relocated_access, self.relocated_access, self.relocated_read, self.lookup,
               self.update, self.copy_records, self.aliasing_pointers, self.callback, self.atomic)
        writer = self.writer = Writer(seed, PLAIN + own + (
            safe.checked_index, safe.checked_length, safe.packet_headers, safe.packet_offset))
        self.value = random_record(writer, 4)
        inner = random_record(writer, 3, may_pack=False)
        self.kernel_record = random_record(writer, 6, inner, may_pack=False)
        relocated = (inner, self.kernel_record)
        words = ", ".join(f"{writer.random.getrandbits(64):#x}" for _ in range(16))
        writer.file_scope += [
            safe.DECLARATIONS, self.value.definition(),
            f"MAP(values, BPF_MAP_TYPE_HASH, {self.value.spelling()});",
            f"{self.value.spelling()} saved;",
            "// The program runs on the first layout, as if it were the kernel's.",
            "#if defined TARGET || defined NATIVE",
            *(rearranged(writer, record).definition("RELOCATABLE") for record in relocated),
            "#else",
            *(record.definition("RELOCATABLE") for record in relocated),
            "#endif",
            f"u64 kernel_memory[{KERNEL_MEMORY_WORDS}] = {{{words}}};"]

    def program(self) -> str:
        with self.writer.program(local_count=self.writer.random.randint(2, 8)):
            self.relocated_access(self.writer)
            self.writer.body(4, 8)
            self.writer.variables += self.value.leaves("saved.")
        return self.writer.text()

    def work_on(self, record: Record, pointer: str) -> None:
        """Reads and writes a few members. Nothing here makes the pointer stale."""
        leaves = record.leaves(pointer + "->")
        chosen = self.writer.random.sample(leaves, min(len(leaves), 3))
        self.writer.variables += chosen
        self.writer.line(f"{chosen[0].text} += {self.writer.expression(1)};")
        assignment(self.writer)
        for leaf in chosen:
            self.writer.absorb(leaf.read())

    def relocated_access(self, writer: Writer) -> None:
        pointer = writer.name("object")
        with writer.block():
            writer.line(f"{self.kernel_record.spelling()}* {pointer} = (void*)kernel_memory;")
            self.work_on(self.kernel_record, pointer)

    def relocated_read(self, writer: Writer) -> None:
        pointer = f"(({self.kernel_record.spelling()}*)kernel_memory)->"
        leaves = [leaf for leaf in self.kernel_record.leaves(pointer) if leaf.has_address]
        if leaves:
            leaf = writer.random.choice(leaves)
            copy = writer.declare(leaf.type, "0")
            writer.line(f"bpf_probe_read_kernel(&{copy}, sizeof {copy}, &{leaf.text});")
            writer.absorb(copy)

    def lookup(self, writer: Writer) -> None:
        pointer = writer.name("value")
        with writer.block():
            key = writer.declare("u32", f"{writer.operand()} & 3", is_writable=False)
            found = f"bpf_map_lookup_elem(&values, &{key})"
            writer.line(f"{self.value.spelling()}* {pointer} = {found};")
            with writer.block(f"if ({pointer})"):
                self.work_on(self.value, pointer)

    def update(self, writer: Writer) -> None:
        with writer.block():
            key = writer.declare("u32", f"{writer.operand()} & 3", is_writable=False)
            if writer.chance(0.2):
                return writer.absorb(f"(s32)bpf_map_delete_elem(&values, &{key})")
            writer.line(f"{self.value.spelling()} fresh = {self.value.initializer(writer)};")
            flags = writer.random.choice(("BPF_ANY", "BPF_NOEXIST"))
            writer.absorb(f"(s32)bpf_map_update_elem(&values, &{key}, &fresh, {flags})")

    def copy_records(self, writer: Writer) -> None:
        local = writer.name("copy")
        with writer.block():
            writer.line(f"{self.value.spelling()} {local} = saved;")
            self.work_on(self.value, f"(&{local})")
            writer.line(writer.random.choice((
                f"saved = {local};", f"__builtin_memcpy(&saved, &{local}, sizeof saved);",
                f"if ({writer.condition(0)}) saved = {local};")))

    def aliasing_pointers(self, writer: Writer) -> None:
        """One object is reached by name and through a pointer that is chosen at run time."""
        with writer.block():
            first, second = writer.declare("u64"), writer.declare("u64")
            part = Variable(writer.name("part"), writer.random.choice(UNSIGNED))
            other = writer.random.choice((f"&{second}", "&shared.words[1]"))
            writer.line(f"{part.type}* {part.text} = "
                        f"{writer.condition(0)} ? (void*)&{first} : (void*){other};")
            writer.line(f"shared.words[1] += {second};")
            writer.line(f"*{part.text} ^= {writer.expression(1)};")
            writer.absorb(f"{first} + {second} * 3 + shared.words[1]")

    def callback(self, writer: Writer) -> None:
        function = writer.name("step")
        leaves = self.value.leaves("state->") + [Variable("index", "u64", is_writable=False)]
        head = f"static long {function}(u64 index, {self.value.spelling()}* state)"
        with writer.function(head, leaves):
            writer.line(f"{writer.target().text} += {writer.expression(may_branch=False)};")
            writer.line(f"if ({writer.condition(0)}) return 1;")
            writer.line("return 0;")
        with writer.block():
            writer.line(f"{self.value.spelling()} state = saved;")
            writer.absorb(f"bpf_loop({writer.operand()} & 7, {function}, &state, 0)")
            writer.line("saved = state;")

    def atomic(self, writer: Writer) -> None:
        target = writer.random.choice(("shared.count", "shared.words[1]"))
        writer.line(f"__sync_fetch_and_add(&{target}, {writer.operand()});")
        writer.absorb(target)


def generate(seed: int) -> str:
    return Generator(seed).program()
