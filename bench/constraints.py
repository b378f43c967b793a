"""Measures what 200 constraints cost the hook, and how matching grows on hostile input."""

import argparse
import functools
import gc
import json
import os
import sys
import time
from pathlib import Path

import harness

from teamlore.constraints import breaches
from teamlore.constraints.constraint import Constraint
from teamlore.model import citation

CONSTRAINTS = 200
# This many have old matches in the edited file.
SHARING_WORDS = 20
FUNCTIONS = 200
FUNCTION = '''\
def step_{number}(ledger, entry):
    """Post one entry, and return what is left."""
    with ledger.lock_{number}:
        total = ledger.{call}(entry.account, limit={number}, strict=True)
    if total < entry.fee:
        raise ValueError(f"{{entry.name}} lacks {{entry.fee - total}}")
    log.info("posted %s", entry.name)
    return [part.amount for part in entry.parts if part.is_open]


'''
# Runs in the installed environment, with the records as JSON for its argument.
WRITE_RECORDS = """
import json, sys
from teamlore.cli.main import main
for arguments in json.loads(sys.argv[1]):
    sys.argv = ["teamlore", "add", *arguments, "--yes"]
    try:
        main()
    except SystemExit as ending:
        if ending.code:
            raise
"""

SIZES = (1_500, 12_000)
# Each is a path, a constraint's text, and the start of the file, what it repeats, and its end.
HOSTILE = {
    "many ellipses": ("a.py", "a ... " * 33 + "b", "", "a + ", "a\nb\n"),
    "long near miss": ("a.sql", "a " * 99 + "b", "b ", "a ", ""),
    "ellipses in brackets": ("a.kt", "f(..., " * 22 + "b" + ")" * 22, "b ", "f(a, ", ""),
    "ellipses in a string": ("a.kt", '"' + "a..." * 48 + 'b"', 'b = "', "aaaa", '"'),
    "nested calls": ("a.js", "f(...)", "", "f([]),", "f()"),
    "unclosed brackets": ("a.py", "f(...)", "", "f(", ""),
    "equal matches": ("a.py", "f(...)", "", "f(a)\n", ""),
    "adjacent strings": ("a.py", '"...b"', "x = (", '"aaaaaaaaaaaaaaaaaaaa"\n', '"b")'),
    "nested templates": ("a.js", "f(...)", "f(", "`${", ""),
    "unclosed comments": ("a.sql", "drop table", "drop table ", "/* ", ""),
    "here-documents": ("a.sh", "cat ... b", "b ", "cat <<A ", ""),
    "substitutions": ("a.sh", "cat ... b", 'cat b "', "$( (a) ", ""),
    "nested YAML": ("a.yml", "a: b", "a: b\nc: ", "[", ""),
    "namesakes": ("a.py", "g(...)", "", "def f(): g(a)\n", ""),
    "garbage, Python": ("a.py", "f(...)", "f()\n", "/*a", ""),
    "garbage, Java": ("a.java", "f(...)", "f();\n", "a => ", ""),
}


def word(number: int) -> str:
    return "".join(chr(ord("a") + int(digit)) for digit in f"{number:03}")


def records() -> list[list[str]]:
    found = [
        ["Step 100 holds its lock", "--require=with ledger.lock_100:", "--cite=src/a.py#step_100"],
        ["Install with pnpm", "--forbid-command=npm install"],
    ]
    for number in range(CONSTRAINTS - len(found)):
        call = f"sum_{word(number)}"
        found.append([f"Do not call {call}", f"--forbid=ledger.{call}(...)", "--path=src/**"])
    return found


def make_repository(bench: harness.Bench) -> Path:
    root = bench.folder / "project"
    (root / "src").mkdir(parents=True)
    functions = []
    for number in range(FUNCTIONS):
        call = f"sum_{word(number % SHARING_WORDS)}"
        functions.append(FUNCTION.format(number=number, call=call))
    (root / "src/a.py").write_text("".join(functions))
    (root / "tool.py").write_text("LIMIT = 1\n")
    bench.commit(root)
    bench.output(root, "git", "config", "user.email", "bench@example.com")
    bench.output(root, "python", "-c", WRITE_RECORDS, json.dumps(records()))
    bench.commit(root)
    bench.output(root, "teamlore", "list")
    return root


def measure_the_hook(rounds: int) -> None:
    with harness.installed() as bench:
        root = make_repository(bench)

        def hook(tool: str, tool_input: dict[str, str], refuses: bool) -> harness.Sample:
            call = {"session_id": os.urandom(8).hex(), "cwd": str(root), "tool_name": tool}
            feed = json.dumps(call | {"tool_input": tool_input})
            sample = bench.timed(root, "teamlore-hook", "claude", "before-tool", feed=feed)
            if ('"deny"' in bench.last_output()) != refuses:
                sys.exit(f"Wrong verdict on {tool_input}: {bench.last_output() or 'not refused'}")
            return sample

        def edit(path: str, old: str, new: str, refuses: bool = False) -> harness.Sample:
            tool_input = {"file_path": str(root / path), "old_string": old, "new_string": new}
            return hook("Edit", tool_input, refuses)

        lock = "    with ledger.lock_100:\n"
        covered = functools.partial(edit, "src/a.py", lock)
        forbidden = f"    ledger.sum_{word(1)}(entry)\n{lock}"
        hook("Bash", {"command": "npm install"}, refuses=True)
        cases = {
            "uncovered edit (target 2)": lambda: edit("tool.py", "1\n", "1\nMOST = 2\n"),
            "the same, rewriting a line": lambda: edit("tool.py", "1", "2"),
            "uncovered command (target 2)": lambda: hook("Bash", {"command": "make"}, False),
            "covered edit, passes (target 8)": lambda: covered(f"    entry.check()\n{lock}"),
            "covered edit, forbid (target 8)": lambda: covered(forbidden, refuses=True),
            "covered edit, require (target 8)": lambda: covered("    if entry:\n", refuses=True),
        }
        bench.report(cases, rounds)


def seconds_to_judge(name: str, repeats: int) -> float:
    path, text, start, repeated, ending = HOSTILE[name]
    data = (start + repeated * repeats + ending).encode()
    places = [citation.parse(path), citation.parse(f"{path}#f")]
    constraints = [Constraint("forbid", text), Constraint("require", text, cites=places)]
    # The garbage collector runs at uneven intervals, which would blur the growth.
    gc.collect()
    gc.disable()
    started = time.process_time()
    breaches.of_code(constraints, [breaches.Change.of(path, data, b"\n" + data)])
    return time.process_time() - started


def measure_growth() -> None:
    small, large = SIZES
    print(f"{'repeats':24}{small:>9,}{large:>9,}   growth ({large // small} is linear)")
    for name in HOSTILE:
        seconds_to_judge(name, 1)
        short, long = (seconds_to_judge(name, size) for size in SIZES)
        print(f"{name:24}{short * 1000:6.0f} ms{long * 1000:6.0f} ms{long / short:9.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--only", choices=("hook", "growth"))
    options = parser.parse_args()
    if options.only != "growth":
        measure_the_hook(options.rounds)
    if options.only != "hook":
        measure_growth()


if __name__ == "__main__":
    main()
