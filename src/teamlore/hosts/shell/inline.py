"""The files that a script on the command line plainly writes: Python, Node, Ruby, awk and sed."""

import re

from teamlore.hosts.shell.changes import Invocation
from teamlore.hosts.shell.options import Options

# A closing quote is optional, so that an unclosed text is read only once.
_TEXT = (
    r'"""(?P<a>(?s:.*?))(?:"""|\Z)'
    r"|'''(?P<b>(?s:.*?))(?:'''|\Z)"
    r'|"(?P<c>(?:\\.|[^"\\\n])*+)"?'
    r"|'(?P<d>(?:\\.|[^'\\\n])*+)'?"
    r"|`(?P<e>(?:\\.|[^`\\])*+)`?"
)
# These patterns read code in which each quoted text is a number between quotes.
_VALUE = r'(?:[rf]?"\d++"|\w++)'
_PATH = rf"(?:pathlib\.)?Path\(\s*+{_VALUE}\s*+\)"
_FILE = rf"({_PATH}|{_VALUE})"
# `self.path` is not the variable `path`.
_RECEIVER = rf"\b({_PATH}|(?<!\.)\w++)"
_WRITERS = (
    r"os\.remove|os\.unlink|rmtree|File\.write|File\.delete"
    r"|(?:writeFile|appendFile)(?:Sync)?|unlinkSync|rmSync"
)
_MODE = r'(?:mode\s*+=\s*+)?"(?P<mode>\d++)"'
_WRITES = (
    rf"\bopen(?:Sync)?\(\s*+{_FILE}\s*+,\s*+{_MODE}",
    rf"{_RECEIVER}\.open\(\s*+{_MODE}",
    rf"{_RECEIVER}\.(?:write_text|write_bytes|unlink)\(",
    rf"\b(?:{_WRITERS})\(\s*+{_FILE}\s*+[,)]",
    # Whatever is added to a quoted path, it stays in that path's folder.
    rf'\b(?:{_WRITERS})\(\s*+("\d++")\s*+\+',
)
# The value is taken only where it is the whole of what is assigned.
_ASSIGNMENT = rf"(?<![\w.])(\w++)[ \t]*+=(?!=)[ \t]*+(?:{_FILE}[ \t]*+(?:[;,\n]|\Z))?"
# After one of these, the values of the names in it are not known.
_REBINDING = r"\b(?:for|as|def|lambda|function)\b[\w ,(]*+|\b\w++ *+(?:[+/]=|=>)"
_SED_ADDRESS = r"(?:\d++|\$|/(?:\\.|[^/\\])*+/)"
_SED_COMMAND = (
    rf"[\s;{{}}]*+(?:{_SED_ADDRESS}(?:,{_SED_ADDRESS})?)?[ !]*+"
    r"(?:[wW] *+(?P<file>.+)"
    r"|s(?P<mark>[^\w\s\\])(?:(?:\\.|(?!(?P=mark))[^\\])*+(?P=mark)){2}[gpiI\d]*+"
    r"|[{dDgGhHnNpPqx=])"
)


def written_by_code(call: Invocation) -> list[str]:
    """Return the paths that are quoted in a call that writes, or in a variable that it is given."""
    options = Options(call.arguments, "-c -e --eval -X -W", in_order=True)
    script = options.value("-c -e --eval")
    if not script and options.operands[:1] in ([], ["-"]):
        script = call.stdin.text
    if not script or "chdir" in script:
        return []
    comment_mark = "//" if call.program == "node" else "#"
    code, texts = _without_texts(script, comment_mark)
    patterns = (_ASSIGNMENT, _REBINDING, *_WRITES)
    steps = [step for pattern in patterns for step in re.finditer(pattern, code)]
    variables: dict[str, str] = {}
    paths = []
    for step in sorted(steps, key=re.Match.start):
        if step.re.pattern == _ASSIGNMENT:
            variables[step[1]] = _value(step[2] or "", texts, variables)
        elif step.re.pattern == _REBINDING:
            variables.update(dict.fromkeys(re.findall(r"\w+", step[0]), ""))
        elif "mode" not in step.re.groupindex or _is_for_writing(texts.get(step["mode"], "")):
            paths.append(_value(step[1], texts, variables))
    return paths


def written_by_awk(script: str) -> list[str]:
    """Return the quoted paths to which `print` and `printf` are redirected."""
    code, texts = _without_texts(script, "#")
    paths = []
    for statement in re.split(r"[;{}\n]", code):
        printed = statement.partition("print")[2]
        if target := re.search(r'>[ (]*+"(\d++)"(.*)', printed):
            path = texts.get(target[1], "")
            is_whole = not target[2].strip(" )")
            if is_whole or "/" in path:
                paths.append(path)
    return paths


def written_by_sed(script: str) -> list[str]:
    """Return the files of its `w` commands and flags, up to the first command that is not known."""
    command = re.compile(_SED_COMMAND)
    paths = []
    index = 0
    while match := command.match(script, index):
        if match["file"]:
            paths.append(match["file"])
        index = match.end()
    return paths


def _without_texts(script: str, comment: str) -> tuple[str, dict[str, str]]:
    """Return the code with no comments and a number for each quoted text, and the texts."""
    texts: dict[str, str] = {}

    def numbered(match: re.Match[str]) -> str:
        if not match.lastgroup:
            return ""
        number = str(len(texts))
        texts[number] = match[match.lastgroup]
        return f'"{number}"'

    return re.sub(f"{_TEXT}|{comment}.*", numbered, script), texts


def _value(expression: str, texts: dict[str, str], variables: dict[str, str]) -> str:
    """Return the path that a text, a variable or a `Path` of one stands for, if that is known."""
    inner = expression.rpartition("(")[2].removesuffix(")").strip()
    if '"' in inner:
        return texts.get(inner.split('"')[1], "")
    return variables.get(inner, "")


def _is_for_writing(mode: str) -> bool:
    return mode.startswith(("w", "a", "x", "r+", "rb+"))
