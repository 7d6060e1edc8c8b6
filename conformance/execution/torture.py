"""GCC's gcc.c-torture/execute tests."""

from pathlib import Path

from common import gcc_tests

from .case import Case

# Many of the tests are pre-standard C, which clang refuses unless told otherwise.
OLD_C = ("-Wno-implicit-int", "-Wno-implicit-function-declaration", "-Wno-int-conversion",
         "-Wno-incompatible-pointer-types", "-Wno-return-type")


def _case(source: Path) -> Case:
    return Case(source.stem, source, (*OLD_C, *gcc_tests.options(source)))


def cases() -> list[Case]:
    return [_case(source) for source in gcc_tests.sources("gcc.c-torture/execute")]
