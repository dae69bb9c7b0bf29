"""Plants typical porting mistakes in the port, one at a time, and sees whether segspec finds them.

python3 ports/python/mistakes.py --segspec PATH [--subject S] [--fuzz N]
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mistake_list import IN_DATA_FILES, IN_METADATA, Mistake

HERE = Path(__file__).resolve().parent
PACKAGE = "minilucene_port"
FUZZ_SHARE = 0.75


def mutate(mistake: Mistake) -> str:
    source = (HERE / PACKAGE / mistake.file).read_text(encoding="utf-8")
    if (count := source.count(mistake.old)) != 1:
        sys.exit(f"{mistake.name}: the old text occurs {count} times in {mistake.file}")
    mutant = source.replace(mistake.old, mistake.new)
    compile(mutant, mistake.name, "exec")  # A typo must not count as a mistake that was found.
    return mutant


def conform(command: list[str], changes: dict[str, str]) -> subprocess.CompletedProcess[str]:
    """Runs the command on a copy of the port in which some files have other text."""
    with tempfile.TemporaryDirectory() as folder:
        port = shutil.copy(HERE / "port.py", folder)
        package = Path(folder, PACKAGE)
        shutil.copytree(HERE / PACKAGE, package, ignore=shutil.ignore_patterns("__pycache__"))
        for name, text in changes.items():
            (package / name).write_text(text, encoding="utf-8")
        return subprocess.run(
            [*command, "--", sys.executable, port], capture_output=True, encoding="utf-8"
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--segspec", required=True, metavar="PATH", help="the segspec command")
    parser.add_argument("--subject", metavar="S", help="only this subject, and data-file mistakes")
    parser.add_argument("--fuzz", type=int, metavar="N", help="N random inputs, and no vectors")
    args = parser.parse_args()

    command = [args.segspec, "conform"]
    if args.subject:
        command += ["--subject", args.subject]
    if args.fuzz is not None:
        command += ["--no-vectors", "--fuzz", str(args.fuzz), "--seed", "1"]
    mistakes = IN_DATA_FILES if args.subject else IN_DATA_FILES + IN_METADATA
    mutants = [{mistake.file: mutate(mistake)} for mistake in mistakes]

    unchanged = conform(command, {})
    if unchanged.returncode != 0:
        sys.exit(f"{unchanged.stdout}{unchanged.stderr}the unchanged port does not pass")

    exposed = 0
    with ThreadPoolExecutor(max_workers=2) as pool:
        codes = pool.map(lambda changes: conform(command, changes).returncode, mutants)
        for mistake, code in zip(mistakes, codes, strict=True):
            verdict = {0: "MISSED", 1: "exposed"}.get(code, f"EXIT {code}")
            print(f"{verdict:8} {mistake.name}", flush=True)
            exposed += code == 1
    print(f"{exposed} of {len(mistakes)} mistakes exposed, {len(mistakes) - exposed} not")
    return 0 if exposed >= len(mistakes) * (1 if args.fuzz is None else FUZZ_SHARE) else 1


if __name__ == "__main__":
    sys.exit(main())
