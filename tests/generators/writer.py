"""Writes random C whose behaviour is defined, given wrapping signed arithmetic."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

UNSIGNED = ("u8", "u16", "u32", "u64")
SIGNED = ("s8", "s16", "s32", "s64")
INTEGERS = UNSIGNED + SIGNED + ("u32", "s32", "u64")
CONTEXT_FIELDS = ("mark", "priority", "cb[0]", "cb[1]", "cb[2]", "cb[3]", "cb[4]")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def width_of(integer_type: str) -> int:
    return int(integer_type[1:])


@dataclass(frozen=True)
class Variable:
    """An integer lvalue."""

    text: str
    type: str
    is_writable: bool = True
    has_address: bool = True

    def read(self) -> str:
        # Compilers disagree on the type of a wide bit-field.
        return self.text if self.has_address else f"({self.type}){self.text}"


Statement = Callable[["Writer"], None]


class Writer:
    """The text of a program so far, and the variables that are in scope."""

    def __init__(self, seed: int, statements: Sequence[Statement]) -> None:
        self.random = random.Random(seed)
        self.statements = statements
        self.variables: list[Variable] = []
        self.file_scope: list[str] = []
        self.depth = 0
        self._lines: list[str] = []
        self._names = 0

    def text(self) -> str:
        return "\n".join(self.file_scope) + "\n"

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def name(self, stem: str) -> str:
        self._names += 1
        return f"{stem}{self._names}"

    def line(self, text: str) -> None:
        self._lines.append("  " * self.depth + text)

    @contextmanager
    def block(self, head: str = "", tail: str = "") -> Iterator[None]:
        self.line(f"{head} {{".lstrip())
        outer = len(self.variables)
        self.depth += 1
        yield
        self.depth -= 1
        del self.variables[outer:]
        self.line(f"}} {tail}".rstrip())

    @contextmanager
    def function(self, head: str, variables: Sequence[Variable] = ()) -> Iterator[None]:
        """May begin in the middle of another function, and is then placed before it."""
        saved = self._lines, self.variables, self.depth
        self._lines, self.variables, self.depth = [""], list(variables), 0
        with self.block(head):
            yield
        self.file_scope += self._lines
        self._lines, self.variables, self.depth = saved

    def declare(self, integer_type: str = "", value: str = "", is_writable: bool = True) -> str:
        variable = Variable(self.name("v"), integer_type or self.random.choice(INTEGERS),
                            is_writable)
        self.line(f"{variable.type} {variable.text} = {value or self.expression()};")
        self.variables.append(variable)
        return variable.text

    def constant(self) -> str:
        bits = self.random.choice((2, 4, 4, 7, 8, 15, 16, 31, 32, 63, 64))
        value = self.random.choice((self.random.getrandbits(bits), 2**bits - 1, 2**(bits - 1)))
        if bits > 31:
            return f"{value:#x}{'ull' if bits > 32 else 'u'}"
        return f"({-value})" if self.chance(0.15) else str(value)

    def operand(self) -> str:
        return self.random.choice(self.variables).read() if self.variables else self.constant()

    def expression(self, depth: int = 2, may_branch: bool = True) -> str:
        """Has no side effects."""
        if depth == 0 or self.chance(0.15):
            return self.constant() if self.chance(0.2) else self.operand()
        a, b = (self.expression(depth - 1, may_branch) for _ in range(2))
        choose = self.random.choice
        forms = [f"({a} {choose('+-*&|^+-')} {b})"] * 6 + [
            f"({choose(INTEGERS)}){a}",
            f"({choose('-~')}{a})",
            f"({a} {choose(('<<', '>>'))} ({b} & 31))",
            f"({a} {choose(('<<', '>>'))} {self.random.randrange(32)})",
            f"(({choose(('u64', 's64'))}){a} >> {self.random.randrange(64)})",
            f"(({choose(('u32', 'u64'))}){a} {choose('/%')} (({b} & 0xff) + 1))",
            f"__builtin_bswap{choose((16, 32, 64))}({a})",
        ]
        if may_branch and self.chance(0.15):
            forms = [f"({self.condition(depth - 1)})",
                     f"({self.condition(depth - 1)} ? {a} : {b})",
                     f"({a} {choose('/%')} {choose((3, 8, 10, -7, 1000))})"]
        return choose(forms)

    def condition(self, depth: int = 1) -> str:
        if depth > 0 and self.chance(0.25):
            joint = self.random.choice(("&&", "||"))
            return f"({self.condition(depth - 1)} {joint} {self.condition(depth - 1)})"
        if self.chance(0.3):
            return f"{'!' * self.chance(0.5)}({self.operand()} & {1 << self.random.randrange(8)})"
        left = self.expression(depth, may_branch=False)
        right = self.operand() if self.chance(0.5) else self.constant()
        return f"{left} {self.random.choice(COMPARISONS)} {right}"

    def target(self) -> Variable:
        writable = [variable for variable in self.variables if variable.is_writable]
        return self.random.choice(writable) if writable else Variable("sum", "u64")

    def absorb(self, value: str) -> None:
        """Makes the function's result depend on a value."""
        self.line(f"sum = sum * 31 + {value};")

    def absorb_all(self) -> None:
        for variable in self.variables:
            self.absorb(variable.read())

    def body(self, least: int, most: int) -> None:
        for _ in range(self.random.randint(least, most)):
            statement = assignment if self.depth > 3 else self.random.choice(self.statements)
            statement(self)

    @contextmanager
    def program(self, local_count: int) -> Iterator[None]:
        with self.function('SEC("tc") int run(struct __sk_buff* skb)'):
            self.line("u64 sum = 0;")
            for _ in range(local_count):
                first, second = self.random.sample(CONTEXT_FIELDS, 2)
                is_wide = self.chance(0.3)
                self.declare("", f"(u64)skb->{first} << 32 | skb->{second}" if is_wide
                             else f"skb->{first}")
            yield
            self.absorb_all()
            self.line("return sum ^ sum >> 32;")


def assignment(writer: Writer) -> None:
    target = writer.target().text
    if writer.chance(0.1):
        writer.line(f"{target}{writer.random.choice(('++', '--'))};")
    else:
        operator = writer.random.choice(("=", "=", "+=", "-=", "^=", "|=", "&=", "*="))
        writer.line(f"{target} {operator} {writer.expression()};")


def choice(writer: Writer) -> None:
    with writer.block(f"if ({writer.condition()})"):
        writer.body(1, 2)
    if writer.chance(0.5):
        with writer.block("else"):
            writer.body(1, 2)


def switch(writer: Writer) -> None:
    with writer.block(f"switch ({writer.expression(1)} & 15)"):
        cases = [f"case {n}" for n in writer.random.sample(range(16), writer.random.randint(1, 8))]
        for label in cases + ["default"]:
            if label != "default" and writer.chance(0.3):
                writer.line(f"{label}:")
                continue
            with writer.block(f"{label}:"):
                assignment(writer)
                if writer.chance(0.8):
                    writer.line("break;")


def short_loop(writer: Writer) -> None:
    if writer.depth > 2:
        return assignment(writer)
    counter = Variable(writer.name("i"), writer.random.choice(INTEGERS), is_writable=False)
    if writer.chance(0.4):
        writer.line(f"#pragma {writer.random.choice(('unroll', 'nounroll'))}")
    i, count = counter.text, writer.random.randint(1, 4)
    with writer.block(f"for ({counter.type} {i} = 0; {i} < {count}; {i}++)"):
        writer.variables.append(counter)
        assignment(writer)
        if writer.chance(0.3):
            jump = writer.random.choice(("break", "continue"))
            writer.line(f"if ({writer.condition(0)}) {jump};")
        assignment(writer)


PLAIN: tuple[Statement, ...] = (assignment, assignment, assignment, choice, switch, short_loop)
