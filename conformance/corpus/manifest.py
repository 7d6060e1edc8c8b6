"""Compile units and the JSON file that lists them."""

import fnmatch
from dataclasses import dataclass
from pathlib import Path

from common import paths
from common.util import Fatal, read_json, write_json

OPT_IN_SUITES = ("selftests-v4",)


@dataclass(frozen=True)
class Unit:
    name: str  # "suite/file"
    source: Path
    flags: tuple[str, ...]

    @property
    def suite(self) -> str:
        return self.name.partition("/")[0]

    def object_in(self, directory: Path) -> Path:
        return directory / f"{self.name}.o"

    def command(self, cc: list[str], output: Path) -> list[str]:
        """The words of `cc` after the first go last, so that they override the unit's flags."""
        return [cc[0], *self.flags, *cc[1:], "-c", str(self.source), "-o", str(output)]


def save(units: list[Unit], path: Path) -> None:
    write_json(path, [{"suite": u.suite, "name": u.name.partition("/")[2],
                       "source": str(u.source), "flags": u.flags} for u in units])


def load(path: Path) -> list[Unit]:
    entries, here = read_json(path), path.resolve().parent
    if entries is None:
        raise Fatal(f"cannot read {path}" + ("; run prepare" if path == paths.MANIFEST else ""))

    def expand(text: str) -> str:
        return text.replace("${CACHE}", str(paths.CACHE)).replace("${HERE}", str(here))

    try:
        units = [Unit(f"{e['suite']}/{e.get('name') or Path(e['source']).stem}",
                      here / expand(e["source"]), tuple(map(expand, e["flags"]))) for e in entries]
    except (KeyError, TypeError) as error:
        raise Fatal(f"{path}: each entry needs a suite, a source and flags ({error})") from None
    if len({unit.name for unit in units}) < len(units):
        raise Fatal(f"{path}: two entries have the same suite and name")
    return units


def select(units: list[Unit], suites: list[str], pattern: str | None = None) -> list[Unit]:
    known = {unit.suite for unit in units}
    if unknown := set(suites) - known - {"all"}:
        raise Fatal(f"no suite {', '.join(sorted(unknown))}; there are {', '.join(sorted(known))}")
    wanted = known if "all" in suites else set(suites) or known - set(OPT_IN_SUITES)
    return [unit for unit in units if unit.suite in wanted and (
        pattern is None or fnmatch.fnmatchcase(unit.name, pattern)
        or fnmatch.fnmatchcase(unit.name.partition("/")[2], pattern))]
