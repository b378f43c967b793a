"""Whole-process times on a store, in units of a bare Python start, beside `grep -ril`."""

import argparse
import functools
import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path

import harness

QUERY = "push rejected after rebase"
PROMPT = "my push was rejected as non-fast-forward after I rebased the branch"
UNRELATED_PROMPT = "sort the imports in this module alphabetically"
DOUBTFUL_PROMPT = "CI says mergeable is unknown, can I just go ahead or do I have to wait?"
CITED_PROMPT = "how long may a zeppelin manifest upload take?"
TOOL_CALL = {"tool_name": "Bash", "tool_input": {"command": "make"}, "tool_response": "ok"}


def copy_store(bench: harness.Bench, store: Path) -> Path:
    """Make a writable repository with the store's files, and return its root."""
    root = bench.folder / "store"
    without_git = shutil.ignore_patterns(".git")
    shutil.copytree(store, root, copy_function=shutil.copyfile, ignore=without_git)
    bench.output(root, "chmod", "-R", "u+w", ".")
    (root / "upload.py").write_text(
        "def upload(manifest):\n    return post(manifest, timeout=30)\n"
    )
    bench.commit(root)
    bench.output(root, "git", "config", "user.email", "bench@example.com")
    title = "A zeppelin manifest upload may take 30 seconds"
    bench.output(root, "teamlore", "add", title, "--cite", "upload.py#upload", "--yes")
    bench.commit(root)
    return root


def measure(bench: harness.Bench, root: Path, query: str, prompt: str, rounds: int) -> None:
    files = sorted(root.rglob("*.md"))
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    print(f"{len(files):,} files, {megabytes:.1f} MB")

    def grep() -> harness.Sample:
        return bench.timed(root, "grep", "-ril", "--exclude-dir=.git", "--", query, ok=(0, 1))

    def first_index() -> harness.Sample:
        shutil.rmtree(root / ".git/teamlore", ignore_errors=True)
        return bench.timed(root, "teamlore", "search", query)

    def after_an_edit() -> harness.Sample:
        with files[-1].open("a") as file:
            file.write("\nOne more line.\n")
        return bench.timed(root, "teamlore", "search", query)

    def hook(event: str, payload: dict[str, object], must_speak: bool = False) -> harness.Sample:
        feed = json.dumps({"session_id": os.urandom(8).hex(), "cwd": str(root), **payload})
        sample = bench.timed(root, "teamlore-hook", "claude", event, feed=feed)
        if must_speak and "additionalContext" not in bench.last_output():
            raise SystemExit(
                f"The {event} hook said nothing, so its time would prove nothing."
                " Try another --prompt."
            )
        return sample

    def with_a_cited_record() -> harness.Sample:
        return hook("prompt", {"prompt": CITED_PROMPT}, must_speak=True)

    def after_a_start() -> harness.Sample:
        forget_doubts()
        hook("start", {})
        return with_a_cited_record()

    def with_nothing_cached() -> harness.Sample:
        forget_doubts()
        return with_a_cited_record()

    def forget_doubts() -> None:
        for file in root.glob(".git/teamlore/index/*.sqlite-citations"):
            file.unlink()

    cases = {
        "grep -ril": grep,
        "first index and search": first_index,
        "search after one edit": after_an_edit,
        "search": lambda: bench.timed(root, "teamlore", "search", query),
        "search --json": lambda: bench.timed(root, "teamlore", "search", "--json", query),
        "search --grep": lambda: bench.timed(root, "teamlore", "search", "--grep", query),
        "prompt hook, delivering": lambda: hook("prompt", {"prompt": prompt}, must_speak=True),
        "prompt hook, a cited record, nothing cached": with_nothing_cached,
        "prompt hook, a cited record, first time after a start": after_a_start,
        "prompt hook, a cited record": with_a_cited_record,
        "prompt hook, silent": lambda: hook("prompt", {"prompt": UNRELATED_PROMPT}),
        "tool hook": lambda: hook("after-tool", TOOL_CALL),
        "start hook": lambda: hook("start", {}, must_speak=True),
        "list --json, first time": lambda: bench.timed(root, "teamlore", "list", "--json"),
        "list --json": lambda: bench.timed(root, "teamlore", "list", "--json"),
        "check": lambda: bench.timed(root, "teamlore", "check", ok=(0, 1)),
    }
    if reads_sentences(bench, root):
        refuse_unless_doubtful(bench, root)
        doubtful = functools.partial(hook, "prompt", {"prompt": DOUBTFUL_PROMPT})
        cases["doubtful prompt, nothing cached"] = functools.partial(uncached, root, doubtful)
        cases["doubtful prompt"] = doubtful
        cases["search, nothing cached"] = functools.partial(uncached, root, cases["search"])
    bench.report(cases, rounds)


def reads_sentences(bench: harness.Bench, root: Path) -> bool:
    return json.loads(bench.output(root, "teamlore", "model", "--json")).get("reads_sentences")


def refuse_unless_doubtful(bench: harness.Bench, root: Path) -> None:
    explained = bench.output(root, "teamlore", "brief", DOUBTFUL_PROMPT, "--explain", "--json")
    if json.loads(explained)["step"] != "sentence-model":
        raise SystemExit("In this store the doubtful prompt does not reach the sentence model.")


def uncached(root: Path, case: Callable[[], harness.Sample]) -> harness.Sample:
    (root / ".git/teamlore/index/sentences.cache").unlink(missing_ok=True)
    return case()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "store", type=Path, help="a project root with lore/ or .serena/memories/; it is copied"
    )
    parser.add_argument("--query", default=QUERY)
    parser.add_argument("--prompt", default=PROMPT)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--model", help="what to give `teamlore model install`")
    arguments = parser.parse_args()
    with harness.installed(arguments.model) as bench:
        root = copy_store(bench, arguments.store)
        measure(bench, root, arguments.query, arguments.prompt, arguments.rounds)


if __name__ == "__main__":
    main()
