"""How long `budget` takes over a folder of made-up Claude Code transcripts.

It is compared with only parsing their lines.
"""

import argparse
import json
import random
import shutil
from collections.abc import Iterator
from pathlib import Path

import harness

PARSE_ONLY = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    for line in open(path, "rb"):
        json.loads(line)
"""
# Any real code will do as the text of answers and of tool results.
FILLER = (harness.PROJECT / "src/teamlore/sessions/story.py").read_text() * 20

Line = dict[str, object]


def conversation(dice: random.Random, session: int, result_size: int) -> Iterator[Line]:
    """Yield the lines of one session: a prompt, and then responses that each call a tool."""
    month = session % 6 + 1
    day = session % 28 + 1
    common = {
        "sessionId": f"s{session}",
        "cwd": "/project",
        "version": "2.1.0",
        "isSidechain": False,
        "timestamp": f"2026-{month:02}-{day:02}T10:00:00.000Z",
    }
    prompt = {"role": "user", "content": f"Finish task {session}"}
    yield common | {"type": "user", "message": prompt}
    responses = dice.randrange(20, 600)
    for _ in range(responses):
        name = f"{dice.getrandbits(96):024x}"
        for line in response(dice, name):
            yield common | line
        yield common | tool_result(dice, name, result_size)
    yield running_total(session, responses)


def running_total(session: int, responses: int) -> Line:
    """Return the host's last line, with more of each count than the responses can add up to."""
    spent = {
        "inputTokens": 5 * responses,
        "outputTokens": 900 * responses,
        "cacheCreationInputTokens": 900 * responses,
        "cacheReadInputTokens": 180_000 * responses,
        "costUSD": 0.07 * responses,
    }
    return {"type": "cost-state", "startTime": session, "modelUsage": {"claude-sonnet-4-5": spent}}


def response(dice: random.Random, name: str) -> Iterator[Line]:
    """Yield two lines, as a real response with a text and a tool call takes."""
    usage = {
        "input_tokens": 4,
        "output_tokens": dice.randrange(900),
        "cache_creation_input_tokens": 800,
        "cache_read_input_tokens": dice.randrange(180_000),
    }
    text = {"type": "text", "text": FILLER[:200]}
    call = {
        "type": "tool_use",
        "id": f"t{name}",
        "name": "Bash",
        "input": {"command": "cat story.py"},
    }
    for block in (text, call):
        message = {
            "id": f"msg_{name}",
            "model": "claude-sonnet-4-5",
            "content": [block],
            "usage": usage,
        }
        yield {"type": "assistant", "uuid": name, "requestId": f"req_{name}", "message": message}


def tool_result(dice: random.Random, name: str, mean_size: int) -> Line:
    size = int(dice.expovariate(1 / mean_size))
    text = FILLER[:size]
    result = {"type": "tool_result", "tool_use_id": f"t{name}", "content": text}
    return {"type": "user", "message": {"content": [result]}, "toolUseResult": {"stdout": text}}


def fill(folder: Path, megabytes: int, result_size: int) -> None:
    """Write sessions into a new folder until it has this size."""
    folder.mkdir()
    dice = random.Random(8)
    size = 0
    session = 0
    while size < megabytes * 10**6:
        session += 1
        lines = conversation(dice, session, result_size)
        text = "".join(json.dumps(line) + "\n" for line in lines)
        size += (folder / f"s{session}.jsonl").write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=500)
    parser.add_argument(
        "--result-size", type=int, default=2000, help="a tool result's mean length in characters"
    )
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with harness.installed() as bench:
        root = bench.folder / "project"
        folder = bench.folder / "transcripts"
        root.mkdir()
        bench.commit(root)
        fill(folder, arguments.megabytes, arguments.result_size)

        def budget(anew: bool) -> harness.Sample:
            if anew:
                shutil.rmtree(root / ".git/teamlore", ignore_errors=True)
            return bench.timed(root, "teamlore", "budget", "--transcripts", str(folder))

        cases = {
            "json.loads": lambda: bench.timed(root, "python", "-c", PARSE_ONLY, str(folder)),
            "first run": lambda: budget(anew=True),
            "second run": lambda: budget(anew=False),
        }
        units = bench.report(cases, arguments.rounds)
    first_to_parsing = units["first run"] / units["json.loads"]
    second_to_first = units["second run"] / units["first run"]
    print(f"The first run takes {first_to_parsing:.2f} times as long as parsing.")
    print(f"The second takes {second_to_first:.3f} of the first.")


if __name__ == "__main__":
    main()
