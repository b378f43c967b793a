"""Finds the question in a long prompt, which is often a pasted issue, log or plan.

A long text shares some words with every record. So code, logs, addresses and the fixed parts of a
template are left out. An error's own line stays, since it is often the question.
"""

import re
from collections.abc import Callable

# An error is reported first or last, and what lies between is its consequences.
_ERROR_LINES_AT_EACH_END = 1
_LONGEST_ERROR_LINE = 300
# A line with less than this share of plain words is code, output or data.
_PLAIN_SHARE = 0.5
# So few lines of prose in a block are a quoted request, and no log.
_MOST_QUOTED_LINES = 8
_FEWEST_WORDS_OF_A_QUOTED_LINE = 4
# A longer line is somebody's sentence, whichever words it has.
_MOST_WORDS_OF_A_LABEL = 10

# The patterns are compiled when they are first used, which a prompt of one line never does.
_ADDRESS = r"\b[a-z][a-z0-9+]{1,9}://\S+"
_ERROR = (
    r"\w(?:Error|Exception)(?:: |$)"
    r"|(?i:\b(?:error|fatal|panic)\b(?:\[\w+\]| [A-Z]+\d+)?(?::|\]))"
    r"|\b(?:ERROR|FATAL|ERR!) |^FAILED \S+ - "
)
# Every failed job ends in such a line, which names no cause.
_FOOTER = r"(?i)exit (?:code|status):? \d+\W*$|\] Error \d+$"
# Rust gives the message on the line below.
_PANIC = r"(?m)^.*\bpanicked at \S+:\r?\n"
_COMMENT = r"(?s)<!--(?:(?!<!--).)*?-->"
_ITEM = r"[-*] |\d+[.)] "
_OUTPUT = (
    r"(?:\[?\d{1,4}[-/:.]\d\d[-/:]\d\d"  # It starts with a date or a time.
    r"|\[?(?:INFO|DEBUG|TRACE|WARN|WARNING|PASSED|FAILED)\b"
    r"|Traceback \(|File \"|at [\w$.<>]+ ?\(|During handling of|The above exception"
    r"|>>> |\$ |In \[\d+\]|Out\[\d+\]|@@ |diff --git |\+\+\+ |--- "
    r"|(?:import|from) [\w.]+(?: import | as |$)|(?:def|class|func|fn) \w+[(:])"
)
_CHECKBOX = r"[-*] \[[xX]\] (?:I |I'|This )"
_PUNCTUATION = "\"'“”‘’()[]*_.,;:!?`#>-"
# Issue and pull-request templates make their headings of these words.
_TEMPLATE_TEXT = """
a about acceptance actual actually additional alternatives an and any anything are background
behavior behaviour browser bug by can changes checklist code command complete configuration
considered context criteria current d describe description details did do else environment error
example expect expected extra feature for happen happened happening happens how i info information
instead is issue it last like log logs minimal modified more motivation no notes of operating or os
other output outcome platform please possible problem proposal proposed python related relevant
report reproduce reproducer reproduction request response result results s sample screenshots see
setup should solution steps suggested summary system test the this to type use used using verifiable
version versions we what you your
"""


def question(prompt: str, says_nothing: Callable[[str], bool]) -> str:
    """Return what a prompt asks in its author's own words, with its error lines.

    If that `says_nothing`, as "fix this:" does, a short quoted text is the question.
    """
    if "://" in prompt:
        prompt = re.sub(_ADDRESS, " ", prompt)
    if "\n" not in prompt.strip():
        return prompt.strip()
    kept: list[str] = []
    quoted = []
    error_positions = []
    seen_errors = set()
    for line, is_fenced in _lines(re.sub(_PANIC, "panic: ", prompt)):
        is_prose = not is_fenced and _is_prose(line)
        start = line.strip()[:_LONGEST_ERROR_LINE]
        if _is_an_error(start, is_prose):
            if start not in seen_errors and not re.search(_FOOTER, start):
                seen_errors.add(start)
                error_positions.append(len(kept))
                kept.append(start)
        elif is_prose:
            kept.append(line.strip())
        elif _reads_as_a_sentence(line):
            quoted.append(line.strip())
    middle_errors = set(error_positions[_ERROR_LINES_AT_EACH_END:-_ERROR_LINES_AT_EACH_END])
    kept = [line for position, line in enumerate(kept) if position not in middle_errors]
    # A greeting would be taken for the title.
    while kept and says_nothing(kept[0]):
        del kept[0]
    if not kept and len(quoted) <= _MOST_QUOTED_LINES:
        kept = quoted
    return "\n".join(kept)


def _lines(prompt: str) -> list[tuple[str, bool]]:
    """Return each line outside HTML comments, and whether it lies between fences."""
    parts = re.split("```+|(?m:^~~~+)", prompt)
    lines = []
    for number, part in enumerate(parts):
        # A fence that is never closed must not swallow the question after it.
        is_fenced = number % 2 == 1 and number < len(parts) - 1
        if not is_fenced and "<!--" in part:
            part = re.sub(_COMMENT, "", part)
        lines += [(line, is_fenced) for line in part.splitlines() if line.strip()]
    return lines


def _is_an_error(line: str, is_prose: bool) -> bool:
    """Code may name an error, and so may a sentence, without being the error."""
    error = re.search(_ERROR, line)
    if error is None or line.startswith(("raise ", "except ", "throw ", "catch ", "class ")):
        return False
    return not is_prose or " " not in line[: error.start()]


def _is_prose(line: str) -> bool:
    text = line.strip()
    if line.startswith(("    ", "\t")) and not re.match(_ITEM, text):
        return False
    if re.match(_OUTPUT, text) or re.match(_CHECKBOX, text):
        return False
    words = _words(text)
    return not _is_a_label(words) and _is_mostly_plain(words)


def _reads_as_a_sentence(line: str) -> bool:
    words = _words(line)
    if len(words) < _FEWEST_WORDS_OF_A_QUOTED_LINE or _is_a_label(words):
        return False
    return _is_mostly_plain(words) and not re.match(_CHECKBOX, line.strip())


def _words(line: str) -> list[str]:
    words = [word.strip(_PUNCTUATION) for word in line.split()]
    return [word for word in words if word]


def _is_mostly_plain(words: list[str]) -> bool:
    return sum(_is_plain(word) for word in words) >= _PLAIN_SHARE * len(words)


def _is_a_label(words: list[str]) -> bool:
    if len(words) > _MOST_WORDS_OF_A_LABEL:
        return False
    parts = re.findall(r"[^\W\d]+", " ".join(words).lower())
    return set(parts).issubset(_TEMPLATE_TEXT.split())


def _is_plain(word: str) -> bool:
    # A script without spaces has its punctuation within what `split` takes for a word.
    if not word.isascii():
        return True
    return word.replace("'", "").replace("-", "").isalpha()
