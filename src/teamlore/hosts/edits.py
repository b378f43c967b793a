"""What an edit would do to a file's text, as far as the tool's arguments tell.

An edit is a list of steps. Each is plain data, since a hook may hand it to a child process:

- `["write", TEXT]` replaces the whole file, and `["append", TEXT]` adds to its end.
- `["replace", OLD, NEW]` replaces every occurrence.
- `["substitute", OLD, NEW, NUMBER]` does so where there are any, on one line if it has a number.
- `["hunk", OLD, NEW]` replaces the first whole lines that match, after those of the hunk before.
- `["insert", NUMBER, TEXT]` adds a text after that line.
- `["delete"]` removes the file, and `["copy", PATH]` starts from another. `applied` takes neither.
"""

from collections import Counter

from teamlore.system.text import with_lf

Step = list[str]

# The hosts' names for the arguments of their editing tools.
_OLD_KEYS = ("old_string", "oldString", "old_str", "oldText")
_NEW_KEYS = ("new_string", "newString", "new_str", "newText", "insert_text")
_CONTENT_KEYS = ("content", "contents", "file_text")
_FIRST_STEPS = {
    "*** Update File": ("hunk", "", ""),
    "*** Add File": ("write", ""),
    "*** Delete File": ("delete",),
}


def of_arguments(arguments: dict[str, object]) -> list[Step]:
    """Return the steps of a host's editing tool, or none if its arguments are not understood."""
    several = arguments.get("edits")
    if not isinstance(several, list):
        several = [arguments]
    steps = []
    for one in several:
        step = _step(one) if isinstance(one, dict) else None
        if step is None:
            return []
        steps.append(step)
    return steps


def _step(arguments: dict[str, object]) -> Step | None:
    old = _first_text(arguments, _OLD_KEYS)
    new = _first_text(arguments, _NEW_KEYS)
    content = _first_text(arguments, _CONTENT_KEYS)
    line_number = arguments.get("insert_line")
    if old and new is not None:
        return ["replace", old, new]
    if isinstance(line_number, int) and new is not None:
        return ["insert", str(line_number), new]
    if old == "" and new is not None:
        return ["write", new]  # That is how an editing tool makes a new file.
    if content is not None:
        return ["write", content]
    return None


def _first_text(arguments: dict[str, object], keys: tuple[str, ...]) -> str | None:
    for key in keys:
        value = arguments.get(key)
        if isinstance(value, str):
            return value
    return None


def of_patch(patch: str) -> dict[str, list[Step]]:
    """Return the steps for each file of a patch in Codex's format."""
    steps_by_path: dict[str, list[Step]] = {}
    steps: list[Step] = []
    path = ""
    for line in with_lf(patch).split("\n"):
        heading, _, name = line.partition(": ")
        if heading in _FIRST_STEPS:
            path = name.strip()
            steps = steps_by_path.setdefault(path, [])
            steps.append(list(_FIRST_STEPS[heading]))
        elif heading == "*** Move to":
            steps_by_path[path] = [["delete"]]
            steps = [["copy", path], *steps]
            steps_by_path[name.strip()] = steps
        elif line.startswith("*** "):
            steps = []
        elif steps and steps[-1][0] == "hunk":
            _add_to_hunks(steps, line)
        elif steps and steps[-1][0] == "write" and line.startswith("+"):
            steps[-1][1] += f"{line[1:]}\n"
    return steps_by_path


def _add_to_hunks(steps: list[Step], line: str) -> None:
    if line.startswith("@@"):
        # What follows the marks is a line above the hunk, which says where to look.
        if landmark := line.removeprefix("@@").removeprefix(" "):
            steps.append(["hunk", f"{landmark}\n", f"{landmark}\n"])
        steps.append(["hunk", "", ""])
        return
    hunk = steps[-1]
    if not line.startswith("+"):
        hunk[1] += f"{line[1:]}\n"
    if not line.startswith("-"):
        hunk[2] += f"{line[1:]}\n"


def applied(text: str, steps: list[Step]) -> str | None:
    """Return the text after the steps, or None if one of them does not fit it."""
    text = _with_a_last_newline(text)
    after_last_hunk = 0
    for kind, *values in steps:
        values = [with_lf(value) for value in values]
        if kind in ("delete", "copy"):
            return None
        if kind == "write":
            text = values[0]
        elif kind == "append":
            text = _with_a_last_newline(text) + values[0]
        elif kind == "insert":
            lines = text.split("\n")
            lines.insert(int(values[0]), values[1].removesuffix("\n"))
            text = "\n".join(lines)
        elif kind == "substitute":
            text = _substituted(text, *values)
        elif kind == "replace":
            old, new = values
            if old not in text:
                return None
            text = text.replace(old, new)
        elif any(values):
            old, new = values
            start = _start_of_lines(text, old, after_last_hunk)
            if start < 0:
                return None
            text = text[:start] + new + text[start + len(old) :]
            after_last_hunk = start + len(new)
    return text


def _with_a_last_newline(text: str) -> str:
    if text and not text.endswith("\n"):
        return text + "\n"
    return text


def _substituted(text: str, old: str, new: str, line_number: str) -> str:
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if line_number in ("", str(number)):
            lines[number - 1] = line.replace(old, new)
    return "\n".join(lines)


def _start_of_lines(text: str, lines: str, earliest: int) -> int:
    """Return where these whole lines start, or -1. A hunk that only adds goes at the end."""
    if not lines:
        return len(text)
    return f"\n{text}".find(f"\n{lines}", earliest)


def removes_lines(old: str, new: str) -> bool:
    """Say whether the new text lacks a line of the old, apart from blank ones and indentation."""
    lines = Counter(map(str.strip, old.split("\n")))
    return any(lines - Counter(map(str.strip, new.split("\n"))))
