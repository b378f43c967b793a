"""How long `budget` takes over a folder of made-up Claude Code transcripts, against only parsing their lines."""

import argparse
import json
import random
import shutil
from collections.abc import Iterator
from pathlib import Path

import harness

BARE = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    for line in open(path, "rb"):
        json.loads(line)
"""
SOURCE = (harness.PROJECT / "src/teamlore/sessions/story.py").read_text() * 20


def conversation(
    chance: random.Random, session: int, result_size: int
) -> Iterator[dict[str, object]]:
    """Each response takes two lines, as one with a text and a tool call does, and is followed by the tool's result."""
    common = {
        "sessionId": f"s{session}",
        "cwd": "/project",
        "version": "2.1.0",
        "isSidechain": False,
    }
    common["timestamp"] = f"2026-{session % 6 + 1:02}-{session % 28 + 1:02}T10:00:00.000Z"
    yield common | {
        "type": "user",
        "message": {"role": "user", "content": f"Finish task {session}"},
    }
    for _ in range(chance.randrange(20, 600)):
        name = f"{chance.getrandbits(96):024x}"
        usage = {
            "input_tokens": 4,
            "output_tokens": chance.randrange(900),
            "cache_creation_input_tokens": 800,
        }
        usage["cache_read_input_tokens"] = chance.randrange(180_000)
        call = {
            "type": "tool_use",
            "id": f"t{name}",
            "name": "Bash",
            "input": {"command": "cat story.py"},
        }
        for block in ({"type": "text", "text": SOURCE[:200]}, call):
            message = {
                "id": f"msg_{name}",
                "model": "claude-sonnet-4-5",
                "content": [block],
                "usage": usage,
            }
            yield common | {
                "type": "assistant",
                "uuid": name,
                "requestId": f"req_{name}",
                "message": message,
            }
        text = SOURCE[: int(chance.expovariate(1 / result_size))]
        result = {"type": "tool_result", "tool_use_id": f"t{name}", "content": text}
        yield common | {
            "type": "user",
            "message": {"content": [result]},
            "toolUseResult": {"stdout": text},
        }


def fill(folder: Path, megabytes: int, result_size: int) -> None:
    folder.mkdir()
    chance, size, session = random.Random(8), 0, 0
    while size < megabytes * 10**6:
        session += 1
        lines = (json.dumps(line) + "\n" for line in conversation(chance, session, result_size))
        size += (folder / f"s{session}.jsonl").write_text("".join(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=500)
    parser.add_argument(
        "--result-size", type=int, default=2000, help="a tool result's mean length in characters"
    )
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with harness.installed() as bench:
        root, folder = bench.folder / "project", bench.folder / "transcripts"
        root.mkdir()
        bench.commit(root)
        fill(folder, arguments.megabytes, arguments.result_size)

        def budget(anew: bool) -> harness.Sample:
            if anew:
                shutil.rmtree(root / ".git/teamlore", ignore_errors=True)
            return bench.timed(root, "teamlore", "budget", "--transcripts", str(folder))

        cases = {
            "json.loads": lambda: bench.timed(root, "python", "-c", BARE, str(folder)),
            "first run": lambda: budget(anew=True),
            "second run": lambda: budget(anew=False),
        }
        units = bench.report(cases, arguments.rounds)
    print(
        f"The first run takes {units['first run'] / units['json.loads']:.2f} times as long as parsing."
    )
    print(f"The second takes {units['second run'] / units['first run']:.3f} of the first.")


if __name__ == "__main__":
    main()
