"""Builds test_progs around one compiler's skeleton headers, recompiling as little as it can."""

import hashlib
import re
from pathlib import Path

from common.util import Fatal, parallel, run

from . import suite
from .fixtures import CFLAGS, LIBRARIES

WRAPPED = "-Wl,--wrap=test__start_subtest,--wrap=test__end_subtest"


def _compile(source: Path, directory: Path, reference: Path, fixtures: Path) -> Path | str:
    """The test file's object, named after the headers it was made from, or an error message."""
    digest = hashlib.sha256()
    for name in suite.included_headers(source):
        header = next((d / name for d in (directory, reference) if (d / name).exists()), None)
        if not header:
            return f"{name} is missing"
        digest.update(header.read_bytes())
    name = f"host/{source.stem}.{digest.hexdigest()[:16]}.o"
    if (reference / name).exists():
        return reference / name
    if not (directory / name).exists():
        for stale in directory.glob(f"host/{source.stem}.*"):
            stale.unlink()
        draft = directory / f"{name}.draft"
        try:
            run("gcc", f"-I{directory}", f"-I{reference}", *CFLAGS, f"-I{fixtures}",
                "-DHAVE_GENHDR", "-c", source, "-o", draft)
        except Fatal as error:
            return next(iter(re.findall(r"error: .*", str(error))), "gcc failed")
        draft.rename(directory / name)
    return directory / name


def build(directory: Path, reference: Path, fixtures: Path, jobs: int) -> dict[str, str]:
    """Leaves `directory` ready to run. Returns the tests left out, each with the reason."""
    (directory / "host").mkdir(exist_ok=True)
    (directory / "prog_tests").mkdir(exist_ok=True)
    files = suite.test_files()
    objects, names = [], []
    left_out: dict[str, str] = {}
    for source, result in zip(files, parallel(
            lambda source: _compile(source, directory, reference, fixtures), files, jobs)):
        if isinstance(result, Path):
            objects.append(result)
            names += files[source]
        else:
            left_out |= dict.fromkeys(files[source], f"prog_tests/{source.name}: {result}")
    (directory / "prog_tests/tests.h").write_text(
        "".join(f"DEFINE_TEST({name})\n" for name in sorted(names)))
    program = directory / "test_progs"
    run("gcc", f"-I{directory}", *CFLAGS, "-rdynamic", fixtures / "main.c", *objects,
        *sorted(fixtures.glob("*.o")), *LIBRARIES, WRAPPED, "-o", program)
    try:
        run(fixtures / "resolve_btfids", "--btf", directory / "btf_data.bpf.o", program)
    except Fatal:
        left_out["resolve_btfids"] = "resolve_btfids could not use btf_data.bpf.o"
    for path in (fixtures / "run").iterdir():
        if not (directory / path.name).is_symlink():
            (directory / path.name).symlink_to(path)
    return left_out
