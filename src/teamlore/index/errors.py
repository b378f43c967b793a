"""Error texts in a form that ignores the paths and numbers in them."""

import re

_PATH = r"[^\s'\"`(),;]*[/\\][^\s'\"`(),;]*|\b[\w-]+\.[a-z]{1,5}\b(?![.(]\w)(?::\d+)*"
_NUMBER = r"\b(?:0x[0-9a-f]+|(?=[a-f]*\d)[0-9a-f]{7,}(?:-[0-9a-f]+)*|\d[\d.,:]*(?:[a-z]{1,3}\b)?)"
# In `exit code 137` and `HTTP 502` the number is the error.
_CODE = r"\b(code|status|http|errno|error|signal|ora)[ :=-]{1,2}(\d+)\b"
# A package's name looks like a path, but it is what the error is about.
_PACKAGE = r"(\b(?:module named|module|package) ['\"]?)([@a-z][\w@./-]*)"


def form(text: str) -> str:
    """Words between single spaces, so that one form holds another as a substring."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", text).casefold()
    text = re.sub(_CODE, r"\1_\2", re.sub(r"\S{300,}", " ", text))
    text = re.sub(_PACKAGE, lambda found: found[1] + re.sub(r"\W", "_", found[2]), text)
    text = re.sub(_NUMBER, " 0 ", re.sub(_PATH, " 0 ", text))
    text = re.sub(
        r"(?: 0)+(?= |$)", " 0", " " + " ".join(re.findall(r"[a-z0-9_]+|[^\W\x00-\x7f]", text))
    )
    return f"{text} "


def is_commonplace(pattern: str) -> bool:
    """Whether it says too little to mean one cause, once its paths and numbers are gone."""
    common = (
        r"no such file|assert|not found$|syntaxerror|indentationerror|permission denied"
        r"|mismatched types|cannot find (?:symbol|value|name)|segmentation fault|tests? failed|0 failed|exit|error_\d+$"
    )
    return len(pattern.replace(" 0", "").split()) < 3 or bool(re.search(common, pattern.strip()))


def pattern(error: str) -> str:
    """Empty for a text with no word left to match."""
    words = form(error).strip().removeprefix("0 ").removesuffix(" 0")
    return "" if words in ("", "0") else f" {words} "
