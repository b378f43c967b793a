"""Error texts in a form that ignores the paths and numbers in them. Each of those becomes `0`."""

import re

# The patterns are compiled when they are first used, which the hook often never does.
_COLOUR = r"\x1b\[[0-9;]*m"
_BLOB = r"\S{300,}"
_PATH = (
    r"[^\s'\"`(),;]*[/\\][^\s'\"`(),;]*"  # src/app.py
    r"|\b[\w-]+\.[a-z]{1,5}\b(?![.(]\w)(?::\d+)*"  # app.py:12, but not os.path.join
)
_NUMBER = (
    r"\b(?:0x[0-9a-f]+"  # 0x7ffe
    r"|(?=[a-f]*\d)[0-9a-f]{7,}(?:-[0-9a-f]+)*"  # A hash or a UUID.
    r"|\d[\d.,:]*(?:[a-z]{1,3}\b)?)"  # 12:30, 1.5s
)
# In `exit code 137` and `HTTP 502` the number is the error.
_CODE = r"\b(code|status|http|errno|error|signal|ora)[ :=-]{1,2}(\d+)\b"
# A package's name looks like a path, but it is what the error is about.
_PACKAGE = r"(\b(?:module named|module|package) ['\"]?)([@a-z][\w@./-]*)"
# Outside ASCII each letter counts as a word, since some scripts have no spaces.
_WORD = r"[a-z0-9_]+|[^\W\x00-\x7f]"
_RUN_OF_ZEROS = r"(?: 0)+(?= |$)"
_HAS_MANY_CAUSES = (
    r"no such file|assert|not found$|syntaxerror|indentationerror|permission denied"
    r"|mismatched types|cannot find (?:symbol|value|name)|segmentation fault"
    r"|tests? failed|0 failed|exit|error_\d+$"
)
_FEWEST_TELLING_WORDS = 3


def form(text: str) -> str:
    """Return the text's words between single spaces, so that one form can contain another."""
    text = re.sub(_COLOUR, "", text).casefold()
    text = re.sub(_BLOB, " ", text)
    # Underscores protect these two from being taken for a number or a path.
    text = re.sub(_CODE, r"\1_\2", text)
    text = re.sub(_PACKAGE, _with_underscores, text)
    text = re.sub(_PATH, " 0 ", text)
    text = re.sub(_NUMBER, " 0 ", text)
    text = " " + " ".join(re.findall(_WORD, text))
    return re.sub(_RUN_OF_ZEROS, " 0", text) + " "


def _with_underscores(match: re.Match[str]) -> str:
    introduction, package = match.groups()
    return introduction + re.sub(r"\W", "_", package)


def pattern(error: str) -> str:
    """Return what to look for in the `form` of an output, or "" if no word is left to match."""
    words = form(error).strip().removeprefix("0 ").removesuffix(" 0")
    if words in ("", "0"):
        return ""
    return f" {words} "


def is_commonplace(pattern: str) -> bool:
    """Say whether a pattern tells too little to mean one cause."""
    words = pattern.replace(" 0", "").split()
    if len(words) < _FEWEST_TELLING_WORDS:
        return True
    return re.search(_HAS_MANY_CAUSES, pattern.strip()) is not None
