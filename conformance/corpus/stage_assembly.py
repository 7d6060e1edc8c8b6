"""The `assembly` stage: which units give the same bytes through `-S` and the assembler."""

from collections.abc import Sequence
from dataclasses import dataclass

from common.compiler import compile_object, execute
from common.util import parallel

from .manifest import Unit
from .report import Metrics, Result, by_suite, grouped, share
from .trial import Trial


@dataclass
class Row:
    name: str
    problem: str


def _problem(trial: Trial, unit: Unit) -> str:
    direct = unit.object_in(trial.directory)
    text, assembled = direct.with_suffix(".s"), direct.with_suffix(".s.o")
    try:
        outcome = execute(unit.command([*trial.cc, "-S"], text), trial.timeout)
        if outcome.status == "ok":
            command = [trial.cc[0], "-target", "bpf", *trial.cc[1:], "-c", str(text)]
            outcome = compile_object([*command, "-o", str(assembled)], assembled, trial.timeout)
        if outcome.status != "ok":
            return outcome.message
        return "" if assembled.read_bytes() == direct.read_bytes() else "the objects differ"
    finally:
        text.unlink(missing_ok=True)
        assembled.unlink(missing_ok=True)


def _summarize(rows: Sequence[Row]) -> Metrics:
    return share(sum(not row.problem for row in rows), len(rows))


def run(trial: Trial) -> Result:
    units = [reference.unit for reference in trial.references if trial.object(reference.unit)]
    rows = parallel(lambda unit: Row(unit.name, _problem(trial, unit)), units, trial.jobs)
    columns = by_suite(rows, _summarize)
    total = columns["all"]
    listings = {"problems": grouped((row.problem, row.name) for row in rows if row.problem)}
    return Result(columns, f"{total['ok']}/{total['total']}", total["ok"] > 0, listings, rows)
