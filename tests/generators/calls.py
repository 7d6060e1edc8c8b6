"""Static functions with many parameters, records by value and pointer parameters."""

from dataclasses import dataclass

from .records import Record, random_record
from .writer import INTEGERS, Variable, Writer, assignment, choice

# What a call chain may keep on the stack is small, so chains are short and records few.
LEVELS = 2


@dataclass(frozen=True)
class Parameter:
    type: str | Record
    is_pointer: bool = False
    is_const: bool = False
    may_be_null: bool = False

    def declaration(self, name: str) -> str:
        const = "const " if self.is_const else ""
        return f"{const}{spelled(self.type)}{'*' if self.is_pointer else ''} {name}"

    def leaves(self, name: str) -> list[Variable]:
        if isinstance(self.type, Record):
            return self.type.leaves(name + ("->" if self.is_pointer else "."), not self.is_const)
        return [Variable(f"(*{name})" if self.is_pointer else name, self.type, not self.is_const)]


@dataclass(frozen=True)
class Function:
    name: str
    result: str | Record
    parameters: tuple[Parameter, ...]


def spelled(c_type: str | Record) -> str:
    return c_type if isinstance(c_type, str) else c_type.spelling()


class Generator:
    def __init__(self, seed: int) -> None:
        self.writer = Writer(seed, (assignment, assignment, choice))
        self.records = [random_record(self.writer, most) for most in (2, 3, 3)]
        # The record objects in scope, each of which may be written.
        self.objects: list[tuple[str, Record]] = []
        self.globals = [(f"global_{record.name}", record) for record in self.records]
        self.writer.file_scope += [record.definition() for record in self.records]
        self.writer.file_scope += [f"{record.spelling()} {name};" for name, record in self.globals]

    def program(self) -> str:
        writer = self.writer
        callees: list[Function] = []
        for _ in range(LEVELS):
            callees = callees + [self.function(callees) for _ in range(writer.random.randint(1, 2))]
        with writer.program(local_count=3):
            self.objects = list(self.globals)
            self.declare_record(writer.random.choice(self.records))
            for callee in callees + writer.random.sample(callees, 2):
                self.call(callee)
            for name, record in self.globals:
                writer.variables += record.leaves(name + ".")
        return writer.text()

    def random_type(self) -> str | Record:
        if self.writer.chance(0.3):
            return self.writer.random.choice(self.records)
        return self.writer.random.choice(INTEGERS)

    def random_parameter(self) -> Parameter:
        writer, c_type = self.writer, self.random_type()
        if writer.chance(0.5 if isinstance(c_type, Record) else 0.2):
            return Parameter(c_type, True, writer.chance(0.6), writer.chance(0.2))
        return Parameter(c_type)

    def function(self, callees: list[Function]) -> Function:
        writer = self.writer
        count = writer.random.choice((1, 2, 3, 4, 5, 6, 7, 9, 12))
        parameters = {writer.name("p"): self.random_parameter() for _ in range(count)}
        result = self.random_type()
        function = Function(writer.name("function"), result, tuple(parameters.values()))
        declarations = ", ".join(each.declaration(name) for name, each in parameters.items())
        inlining = "NOINLINE " if writer.chance(0.85) else ""
        with writer.function(f"static {inlining}{spelled(result)} {function.name}({declarations})"):
            writer.line("u64 sum = 0;")
            self.objects = list(self.globals)
            for name, parameter in parameters.items():
                self.receive(name, parameter)
            writer.body(0, 2)
            if callees and writer.chance(0.7):
                self.call(writer.random.choice(callees))
            for variable in writer.variables:
                if writer.chance(0.5):
                    writer.absorb(variable.read())
            writer.variables.append(Variable("sum", "u64"))
            if isinstance(result, Record):
                name = self.declare_record(result)
                writer.line(f"{result.leaves(name + '.')[0].text} ^= sum;")
                writer.line(f"return {name};")
            else:
                writer.line("return sum ^ sum >> 32;")
        return function

    def receive(self, name: str, parameter: Parameter) -> None:
        writer = self.writer
        if parameter.may_be_null:
            leaf = writer.random.choice(parameter.leaves(name))
            writer.line(f"if ({name}) sum += {leaf.read()};")
        elif not writer.chance(0.1):
            writer.variables += parameter.leaves(name)
            if isinstance(parameter.type, Record) and not parameter.is_const:
                whole = f"(*{name})" if parameter.is_pointer else name
                self.objects.append((whole, parameter.type))

    def declare_record(self, record: Record) -> str:
        name = self.writer.name("r")
        self.writer.line(f"{record.spelling()} {name} = {record.initializer(self.writer)};")
        self.writer.variables += record.leaves(name + ".")
        self.objects.append((name, record))
        return name

    def object_of(self, record: Record) -> str:
        return self.writer.random.choice([name for name, each in self.objects if each is record])

    def argument(self, parameter: Parameter) -> str:
        writer = self.writer
        if parameter.may_be_null and writer.chance(0.5):
            return "0"
        if isinstance(parameter.type, Record):
            return "&" * parameter.is_pointer + self.object_of(parameter.type)
        if not parameter.is_pointer:
            return writer.expression(1, may_branch=False)
        fitting = [variable.text for variable in writer.variables
                   if variable.type == parameter.type and variable.is_writable
                   and variable.has_address]
        return "&" + (writer.random.choice(fitting) if fitting else writer.declare(parameter.type))

    def call(self, callee: Function) -> None:
        writer = self.writer
        with writer.block(f"if ({writer.condition(0)})" if writer.chance(0.25) else ""):
            call = f"{callee.name}({', '.join(self.argument(each) for each in callee.parameters)})"
            if isinstance(callee.result, str):
                writer.absorb(call)
            elif writer.chance(0.5):
                writer.line(f"{self.object_of(callee.result)} = {call};")
            else:
                writer.absorb(writer.random.choice(callee.result.leaves(call + ".")).read())


def generate(seed: int) -> str:
    return Generator(seed).program()
