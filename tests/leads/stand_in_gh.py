"""A stand-in for `gh`, which pages and fails as the real one does. It uses no network.

`github.json`, beside the program, has the repository's `url`, its merged `pulls`, and the
`failures` by the number of the call. Each call is added to `calls.jsonl`.
"""

import itertools
import json
import os
import sys
import time
from pathlib import Path

FOLDER = Path(sys.argv[0]).parent
GITHUB = json.loads((FOLDER / "github.json").read_text())
MOST_IN_A_PAGE = 100


def fail(complaint, status=1):
    print(complaint, file=sys.stderr)
    sys.exit(status)


def answer(data):
    is_coloured = os.environ.get("CLICOLOR_FORCE") or os.environ.get("GH_FORCE_TTY")
    print("\x1b[1;38m" if is_coloured else "", json.dumps(data))


def fields(arguments):
    found = {}
    for flag, field in itertools.pairwise(arguments):
        name, _, value = field.partition("=")
        if flag == "-f":
            found[name] = value
        elif flag == "-F":
            found[name] = int(value) if value.isdigit() else value
    return found


def page(asked):
    """Answer with a cursor that is a place in the order, so that it outlasts new pull requests."""
    if not 1 <= asked["size"] <= MOST_IN_A_PAGE:
        fail("gh: Requesting too many records on the connection exceeds the `first` limit")
    pulls = sorted(GITHUB["pulls"], key=lambda pull: pull["updatedAt"], reverse=True)
    left = [pull for pull in pulls if pull["updatedAt"] < asked.get("after", "9")]
    nodes = left[: asked["size"]]
    cursor = nodes[-1]["updatedAt"] if nodes else None
    info = {"hasNextPage": len(left) > len(nodes), "endCursor": cursor}
    connection = {"totalCount": len(pulls), "pageInfo": info, "nodes": nodes}
    return {"data": {"repository": {"pullRequests": connection}}}


def main(arguments):
    with open(FOLDER / "calls.jsonl", "a+") as calls:
        calls.write(json.dumps(arguments) + "\n")
        calls.seek(0)
        failure = GITHUB["failures"].get(str(len(calls.readlines())))
    if failure == "hang":
        time.sleep(60)
    if failure:
        fail(*failure)
    if arguments == ["repo", "view", "--json", "url"]:
        answer({"url": GITHUB["url"]})
        return
    assert arguments[:2] == ["api", "graphql"]
    # `gh api` does not take the host from the remotes.
    host = "github.com"
    if "--hostname" in arguments:
        host = arguments[arguments.index("--hostname") + 1]
    asked = fields(arguments)
    if GITHUB["url"].split("/")[2:] != [host, asked["owner"], asked["name"]]:
        fail("gh: Could not resolve to a Repository with the name 'that'.")
    answer(page(asked))


main(sys.argv[1:])
