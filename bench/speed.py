"""Whole-process times on a store, in units of a bare Python start, beside `grep -ril`."""

import argparse
import json
import os
import shutil
from pathlib import Path

import harness


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "store", type=Path, help="a project root with lore/ or .serena/memories/; it is copied"
    )
    parser.add_argument("--query", default="push rejected after rebase")
    parser.add_argument(
        "--prompt", default="my push was rejected as non-fast-forward after I rebased the branch"
    )
    parser.add_argument("--rounds", type=int, default=15)
    arguments = parser.parse_args()
    query = arguments.query
    with harness.installed() as bench:
        root = bench.folder / "store"
        shutil.copytree(
            arguments.store,
            root,
            copy_function=shutil.copyfile,
            ignore=shutil.ignore_patterns(".git"),
        )
        bench.output(root, "chmod", "-R", "u+w", ".")
        bench.commit(root)
        files = sorted(root.rglob("*.md"))
        print(f"{len(files):,} files, {sum(file.stat().st_size for file in files) / 1e6:.1f} MB")

        def first_index() -> harness.Sample:
            shutil.rmtree(root / ".git/teamlore", ignore_errors=True)
            return bench.timed(root, "teamlore", "search", query)

        def after_an_edit() -> harness.Sample:
            with files[-1].open("a") as file:
                file.write("\nOne more line.\n")
            return bench.timed(root, "teamlore", "search", query)

        def hook(event: str, speaks: bool, **payload: object) -> harness.Sample:
            feed = json.dumps({"session_id": os.urandom(8).hex(), "cwd": str(root), **payload})
            sample = bench.timed(root, "teamlore-hook", "claude", event, feed=feed)
            if speaks and "additionalContext" not in (bench.folder / "output").read_text():
                raise SystemExit(
                    f"The {event} hook said nothing, so its time would prove nothing. Try another --prompt."
                )
            return sample

        cases = {
            "grep -ril": lambda: bench.timed(
                root, "grep", "-ril", "--exclude-dir=.git", "--", query, ok=(0, 1)
            ),
            "first index and search": first_index,
            "search after one edit": after_an_edit,
            "search": lambda: bench.timed(root, "teamlore", "search", query),
            "search --json": lambda: bench.timed(root, "teamlore", "search", "--json", query),
            "search --grep": lambda: bench.timed(root, "teamlore", "search", "--grep", query),
            "prompt hook, delivering": lambda: hook("prompt", True, prompt=arguments.prompt),
            "prompt hook, silent": lambda: hook(
                "prompt", False, prompt="sort the imports in this module alphabetically"
            ),
            "tool hook": lambda: hook(
                "after-tool",
                False,
                tool_name="Bash",
                tool_input={"command": "make"},
                tool_response="ok",
            ),
            "start hook": lambda: hook("start", True),
            "list --json": lambda: bench.timed(root, "teamlore", "list", "--json"),
            "check": lambda: bench.timed(root, "teamlore", "check", ok=(0, 1)),
        }
        bench.report(cases, arguments.rounds)


if __name__ == "__main__":
    main()
