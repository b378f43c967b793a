"""Finds the sentences that are the writer's own, and spells their words in one way."""

from teamlore.durable import grammar
from teamlore.durable.grammar import words

# Stands for a quotation or for code within a line.
QUOTED = "<quoted>"
# Stands for a comma, a dash, a bracket or a semicolon.
PAUSE = ","

_STARTS_OF_PASTED_LINES = (">", "    ", "\t", "#", "//", "/*", "$ ", "+", "@@", "|", "<", "{", "[")
_ENDS_OF_CODE_LINES = (";", "{", "}", "*/")
_LOG_LEVELS = words("ERROR WARN WARNING INFO DEBUG FATAL FAILED FAIL TODO FIXME E npm")
_MARKS = str.maketrans(
    {"’": "'", "“": '"', "”": '"', "*": "", "—": " , ", "–": " , ", "(": " , ", ")": " , "}
)
# The middle of a longer turn is mostly pasted, and reading it would slow the prompt.
_WORDS_AT_EACH_END = 150
_PAUSES = words("- -- -> => , ;")
_ABBREVIATIONS = words("vs. e.g. i.e. approx. dr. mr. ms. inc.")

_SHORT_FORMS = {
    "im": "i am", "ive": "i have", "weve": "we have", "youre": "you are", "theyre": "they are",
    "theyve": "they have", "shes": "she is", "hes": "he is", "its": "it is", "thats": "that is",
    "whats": "what is", "whos": "who is", "theres": "there is", "heres": "here is",
    "lets": "let us", "let's": "let us", "can't": "can not", "cant": "can not", "cannot": "can not",
    "won't": "will not", "wont": "will not", "gonna": "going to", "gotta": "have to", "u": "you",
    "ur": "your", "r": "are", "pls": "please", "plz": "please", "w/": "with", "w": "with",
    "w/o": "without", "bc": "because", "cuz": "because", "cos": "because", "thru": "through",
    "rn": "right now", "teh": "the", "fwd": "forward", "ppl": "people", "mgmt": "management",
    "msgs": "messages", "prob": "probably", "prolly": "probably", "b4": "before", "&": "and",
    "=": "is", "nevermind": "nvm",
}  # fmt: skip
_SUBJECTS_OF_WERE = grammar.SUBJECT_PRONOUNS | words("the these those there any")
_CONTRACTIONS = {"re": "are", "ve": "have", "ll": "will", "m": "am", "d": "would"}
# A slip in one of these would hide a fact. No other English word is one slip away.
_OFTEN_MISTYPED = words("""
    always never decided decision agreed remember forward future going switching sticking dropping
    joined leaving policy convention announced acquired competitor deprecating requires approval
    approvals conversion customers before maybe anymore whenever every cancelled manager taking
""")
_BY_SORTED_LETTERS = {"".join(sorted(word)): word for word in _OFTEN_MISTYPED}
_BY_LOST_LETTER = {
    word[:at] + word[at + 1 :]: word for word in _OFTEN_MISTYPED for at in range(1, len(word) - 1)
}


def sentences(text: str) -> list[list[str]]:
    """Return the words of each sentence. `?`, `:` and `PAUSE` count as words."""
    # Every second piece lies between two fences.
    outside_fences = "\n".join(text.translate(_MARKS).split("```")[::2])
    own_lines = [line for line in outside_fences.split("\n") if not is_pasted(line)]
    own_text = _without_quotations("\n".join(own_lines).lower())
    found = []
    for line in own_text.split("\n"):
        found.extend(_sentences_of_line(line))
    return [_spelt_out(sentence) for sentence in _first_and_last(found) if sentence]


def _first_and_last(found: list[list[str]]) -> list[list[str]]:
    """Return the sentences that are near either end."""
    total = sum(len(sentence) for sentence in found)
    kept = []
    words_before = 0
    for sentence in found:
        is_near_an_end = min(words_before, total - words_before) <= _WORDS_AT_EACH_END
        if is_near_an_end and len(sentence) <= _WORDS_AT_EACH_END:
            kept.append(sentence)
        words_before += len(sentence)
    return kept


def is_pasted(line: str) -> bool:
    """Say whether a line looks like a quotation, code or a log."""
    pieces = line.split()
    if not pieces or line.startswith(_STARTS_OF_PASTED_LINES):
        return True
    if pieces[-1].endswith(_ENDS_OF_CODE_LINES):
        return True
    first = pieces[0].rstrip(":")
    if first in _LOG_LEVELS or first.endswith(("Error", "Exception", "Warning")):
        return True
    # A line of a log starts with a date or a time.
    return first[:2].isdigit() and (first.count("-") > 1 or ":" in first)


def _without_quotations(text: str) -> str:
    for mark in ("`", '"'):
        pieces = text.split(mark)
        # A mark that is never closed quotes nothing.
        if len(pieces) % 2 == 0:
            pieces[-2:] = [" ".join(pieces[-2:])]
        text = f" {QUOTED} ".join(pieces[::2])
    return text


def _sentences_of_line(line: str) -> list[list[str]]:
    found: list[list[str]] = [[]]
    is_in_single_quotes = False
    for piece in line.split():
        word = piece.rstrip(".,;:!?…")
        marks = piece[len(word) :]
        if word.startswith("'") or is_in_single_quotes:
            is_in_single_quotes = not word.endswith("'")
            if is_in_single_quotes:
                continue
            word = QUOTED
        if word and word not in _PAUSES:
            found[-1].append(word)
        if "?" in marks:
            found[-1].append("?")
            found.append([])
        elif marks in (".", "!", "!!") and piece not in _ABBREVIATIONS:
            found.append([])
        elif marks == ":":
            found[-1].append(":")
        elif marks or word in _PAUSES:
            found[-1].append(PAUSE)
    return found


def _spelt_out(sentence: list[str]) -> list[str]:
    spelt: list[str] = []
    for word, following in zip(sentence, [*sentence[1:], ""], strict=True):
        before = spelt[-1] if spelt else PAUSE
        starts_a_clause = before in (PAUSE, ":") or before in grammar.OPENERS
        if word == "were" and starts_a_clause and following not in _SUBJECTS_OF_WERE:
            spelt += ["we", "are"]
        elif word == "its" and (following == "own" or before in grammar.PREPOSITIONS):
            spelt.append(word)
        else:
            spelt += _in_full(word, following)
    return spelt


def _in_full(word: str, following: str) -> list[str]:
    if word in _SHORT_FORMS:
        return _SHORT_FORMS[word].split()
    negated = word.removesuffix("n't").removesuffix("nt")
    if negated != word and negated in grammar.AUXILIARIES:
        return [negated, "not"]
    stem, _, contraction = word.partition("'")
    if contraction in _CONTRACTIONS:
        return [stem, _CONTRACTIONS[contraction]]
    if contraction == "s":
        if _is_short_for_is(stem, following):
            return [stem, "is"]
        return [stem]
    return [_corrected(word)]


def _is_short_for_is(stem: str, following: str) -> bool:
    """Tell the `'s` of `Mia's leaving` from that of `Mia's team`."""
    if stem in grammar.SUBJECT_PRONOUNS or stem in grammar.POINTERS:
        return True
    if stem in grammar.QUESTION_WORDS or following.endswith(("ing", "ed")):
        return True
    return any(
        following in small_words
        for small_words in (grammar.DETERMINERS, grammar.PREPOSITIONS, grammar.ADVERBS)
    )


def _corrected(word: str) -> str:
    """Undo swapped letters or a lost one in the words that matter most."""
    if word in _BY_LOST_LETTER:
        return _BY_LOST_LETTER[word]
    meant = _BY_SORTED_LETTERS.get("".join(sorted(word)), word)
    misplaced = sum(typed != right for typed, right in zip(word, meant, strict=True))
    if misplaced == 2:
        return meant
    return word
