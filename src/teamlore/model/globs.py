"""The patterns in a record's `paths`. They read like .gitignore lines, with `{a,b}` besides."""

import re
from fnmatch import fnmatchcase

_MOST_ALTERNATIVES = 64


def covers(pattern: str, path: str) -> bool:
    """A pattern without `/` matches at any depth, and one that matches a folder covers all that is in it."""
    names = path.split("/")
    for single in _alternatives(pattern.replace("\\", "/")):
        anchored = "/" in single.rstrip("/")
        parts = [part for part in single.split("/") if part not in ("", ".")]
        reached = {0} if anchored else set(range(len(names)))
        for part in parts:
            if part == "**":
                reached = set(range(min(reached), len(names) + 1)) if reached else reached
            else:
                # Brackets are literal too, as in the folder `[id]` of a web route.
                reached = {
                    at + 1
                    for at in reached
                    if at < len(names) and (names[at] == part or fnmatchcase(names[at], part))
                }
        if reached:
            return True
    return False


def _alternatives(pattern: str) -> list[str]:
    done: list[str] = []
    waiting = [pattern]
    while waiting and len(done) < _MOST_ALTERNATIVES:
        text = waiting.pop()
        if found := re.search(r"\{([^{}]*)\}", text):
            waiting += [
                text[: found.start()] + choice + text[found.end() :]
                for choice in found[1].split(",")
            ]
        else:
            done.append(text)
    return done
