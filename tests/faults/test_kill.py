"""Real processes get SIGKILL, which can also land inside a system call or inside SQLite."""

import json
import os
import random
import signal
import subprocess
import sys
import time

import pytest

from teamlore.model import dates

from . import driver, operations, world

# An approval carries its time, and the files are compared byte for byte.
AT_A_FIXED_TIME = """
from teamlore.model import dates
dates.now = lambda: {!r}
from teamlore.cli.main import main
main()
"""


def many_links(repo):
    for number in range(40):
        repo.record(
            f"f{number % 4}/n{number}", f"Otter {number}", "See [retries](../net/retry.md)."
        )
    return operations.rename(repo)


def killed(repo, arguments, signs, delay):
    """Kill the command, and say whether the kill came before its end.

    Most of a run is imports, so the delay counts from the first sign of its work.
    """
    command = [sys.executable, "-c", AT_A_FIXED_TIME.format(dates.now()), *arguments]
    with subprocess.Popen(command, cwd=repo.root, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not any(map(os.path.exists, signs)):
            time.sleep(0.0005)
        time.sleep(delay)
        process.kill()
    assert process.returncode in (0, -signal.SIGKILL)
    return bool(process.returncode)


@pytest.mark.parametrize("case", [many_links], indirect=True)
def test_accept_is_killed(case, copy_of):
    dice = random.Random(1)
    outcomes = []
    for sign in ["index/main.sqlite-journal", "unfinished", "unfinished", "../../lore/bucket"] * 2:
        repo = copy_of(case.repo)
        outcomes.append(killed(repo, case.arguments, [repo.state / sign], dice.uniform(0, 0.03)))
        answer = None
        if len(outcomes) < 4:
            answer = json.dumps(repo.hook("claude", "prompt", prompt=operations.PROMPT))
        side = world.assert_whole(repo, case)
        assert side == case.after or outcomes[-1]
        assert answer is None or json.dumps(side.seen.pushed) in answer
    assert any(outcomes)


def test_a_build_is_killed_again_and_again(repo):
    dice = random.Random(2)
    titles = [f"Otter {number}" for number in range(1200)]
    for title in titles:
        repo.record(title.replace(" ", "-"), title)
    signs = [repo.state / "index/main.sqlite-journal"]
    for _ in range(4):
        killed(repo, ["list"], signs, dice.uniform(0.05, 0.4))
    assert sorted(record["title"] for record in driver.run(repo, "list")["records"]) == sorted(
        titles
    )
