"""Turns a generated program into a run test, with the results of its native build."""

import random
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
FIELDS = ("mark", "priority", "cb0", "cb1", "cb2", "cb3", "cb4")
RUNS = 6
SEMANTICS = ("-fwrapv", "-fno-strict-aliasing", "-w")


@dataclass(frozen=True)
class Configuration:
    cpu: str
    level: str


def random_inputs(generator: random.Random) -> list[str]:
    """The context's fields, often small enough to pass a bounds check, and then a packet."""
    fields = [generator.getrandbits(generator.choice((2, 4, 4, 7, 8, 16, 32))) for _ in FIELDS]
    fields = [-field % 2**32 if generator.random() < 0.1 else field for field in fields]
    packet = bytearray(generator.randbytes(generator.choice((14, 20, 40, 64, 128, 160))))
    packet[12] = 0x90  # no protocol whose header the kernel would look for
    return [*map(str, fields), packet.hex()]


def write(path: Path, program: str, seed: int, configuration: Configuration) -> None:
    source = (HERE / "prelude.h").read_text() + program
    generator = random.Random(seed)
    runs = [random_inputs(generator) for _ in range(RUNS)]
    native = path.with_suffix(".native")
    subprocess.run(["cc", "-DNATIVE", f"-I{HERE}", "-fno-pie", "-no-pie", *SEMANTICS, "-o", native,
                    "-xc", "-"], input=source, text=True, check=True)
    results = subprocess.check_output([native, *sum(runs, [])], text=True).split()
    native.unlink()
    lines = [f"flags: {' '.join(SEMANTICS)}", f"cpus: {configuration.cpu}",
             f"levels: {configuration.level}"]
    if "defined TARGET" in program:
        lines.append("core-target: -DTARGET")
    for inputs, result in zip(runs, results, strict=True):
        words = (f"{name}={value}" for name, value in zip((*FIELDS, "packet"), inputs))
        lines.append(f"test: {' '.join(words)} -> {result}")
    path.write_text("".join(f"// {line}\n" for line in lines) + source)
