"""Finds the question in a long prompt, which is often a pasted issue, log or plan.

A long text shares some words with every record. So code, logs, addresses and the fixed parts of a
template are left out. An error's own line stays, since it is often the question.
"""

import re

# An error is reported first or last, and what lies between is its consequences.
_ERROR_LINES_AT_EACH_END = 1
_LONGEST_ERROR_LINE = 300
# A line with less than this share of plain words is code, output or data.
_PLAIN_SHARE = 0.5
# A longer line is somebody's sentence, whichever words it has.
_MOST_WORDS_OF_A_LABEL = 10

# The patterns are compiled when they are first used, which a prompt of one line never does.
_ADDRESS = r"\b[a-z][a-z0-9+]{1,9}://\S+"
_ERROR = (
    r"\w(?:Error|Exception|Warning)(?:: |$)"
    r"|(?i:\b(?:error|fatal|panic)\b(?:\[\w+\]| [A-Z]+\d+)?(?::|\]))"
    r"|\b(?:ERROR|FATAL|ERR!) "
)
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


def question(prompt: str) -> str:
    """Return what a prompt asks in its author's own words, with its error lines."""
    if "://" in prompt:
        prompt = re.sub(_ADDRESS, " ", prompt)
    prompt = prompt.strip()
    if "\n" not in prompt:
        return prompt
    lines: list[str] = []
    seen_errors = set()
    error_positions = []
    for line, is_fenced in _lines(prompt):
        is_prose = not is_fenced and _is_prose(line)
        start = line.strip()[:_LONGEST_ERROR_LINE]
        if _is_an_error(start, is_prose):
            if start not in seen_errors:
                seen_errors.add(start)
                error_positions.append(len(lines))
                lines.append(start)
        elif is_prose:
            lines.append(line.strip())
    middle_errors = set(error_positions[_ERROR_LINES_AT_EACH_END:-_ERROR_LINES_AT_EACH_END])
    return "\n".join(line for position, line in enumerate(lines) if position not in middle_errors)


def _lines(prompt: str) -> list[tuple[str, bool]]:
    """Return each line outside HTML comments, and whether it lies between fences."""
    before_comments, *commented = prompt.split("<!--")
    text = before_comments + "".join(part.partition("-->")[2] for part in commented)
    lines = []
    is_fenced = False
    for line in text.splitlines():
        if line.lstrip().startswith(("```", "~~~")) and line.count("```") < 2:
            is_fenced = not is_fenced
        elif line.strip():
            lines.append((line, is_fenced))
    return lines


def _is_an_error(line: str, is_prose: bool) -> bool:
    """Code may name an error, and so may a sentence, without being the error."""
    error = re.search(_ERROR, line)
    if error is None or line.startswith(("raise ", "except ", "throw ", "catch ", "class ")):
        return False
    return not is_prose or " " not in line[: error.start()]


def _is_prose(line: str) -> bool:
    text = line.strip()
    is_an_item = text.startswith(("- ", "* ")) or text.partition(". ")[0].isdigit()
    if line.startswith(("    ", "\t")) and not is_an_item:
        return False
    if re.match(_OUTPUT, text) or re.match(_CHECKBOX, text):
        return False
    words = [word.strip(_PUNCTUATION) for word in text.split()]
    words = [word for word in words if word]
    if _is_a_label(words):
        return False
    plain_words = [word for word in words if _is_plain(word)]
    return len(plain_words) >= _PLAIN_SHARE * len(words)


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
