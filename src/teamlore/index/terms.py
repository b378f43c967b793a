"""Words as the index sees them, for documents and queries alike.

SQLite stems English and drops Latin accents. The rest is done here, because not every Python
can load a tokenizer: identifiers, `C++` and `C#`, scripts without spaces, and Russian endings.
"""

import functools
import re
import unicodedata

# The patterns are compiled when they are first used, which for most of them the hook never does.
_UNSPACED_LETTERS = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese, Khmer
    "\u3005\u3041-\u30fa\u30fc"  # Japanese
    "\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"  # Chinese, Korean
)
_UNSPACED_RUN = f"[{_UNSPACED_LETTERS}]+"
# The place between two parts of an identifier.
_PART_BOUNDARY = (
    r"(?<=[a-zа-яё])(?=[A-ZА-ЯЁ])"  # get|User
    r"|(?<=[A-ZА-ЯЁ0-9])(?=[A-ZА-ЯЁ][a-zа-яё]{2})"  # HTTP|Response
)
# A capital or a digit that starts a later part of a word. This is quick to search a long text for.
_LATER_PART = (
    r"[A-ZА-ЯЁ0-9](?:"
    r"(?<=[a-zа-яё]\D)"  # getUser
    r"|(?<=[A-ZА-ЯЁ0-9]\D)[a-zа-яё]{2}"  # HTTPResponse
    r"|(?<=[A-Za-z]{3}\d)"  # OAuth2
    r")"
)
_PLUS_PLUS = r"\+\+(?<=[a-zA-Z]..)"  # C++
_SHARP = r"#(?<=[CcFf].)(?<![A-Za-z0-9]..)(?![A-Za-z])"  # C# and F#
_SHELF_OR_DATE = r"^[\w-]+:|\d{4}-\d\d-\d\d"
_COMBINING_ACCENT = "[\u0300-\u036f]"

# Letters that SQLite does not reduce to their plain forms.
_PLAIN_LETTERS = {"ё": "е", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
_PLAIN_LETTERS.update(zip("άέήίόύώϊϋ", "αεηιουωιυ", strict=True))
_SPECIAL_LETTER = "[" + "".join(_PLAIN_LETTERS) + "]"

# Endings are tried in order, so the longer ones come first.
_ENGLISH_ENDINGS = ["ies", "ied", "ing", "ed", "es", "s", "e", "y"]
_RUSSIAN_ENDINGS_TEXT = """
иями ться ями ами ого его ому ему ыми ими иях ием иям ать ять ить еть тся
ов ев ей ий ый ой ая яя ое ее ые ие ых их ам ям ах ях ом ем ую юю ия ию ии ым им ет ют ит
а я о е ы и у ю ь й
"""
_RUSSIAN_ENDINGS = _RUSSIAN_ENDINGS_TEXT.split()
_SHORTEST_STEM = 3
# An ASCII word up to this long has to match whole.
_SHORT_WORD = 3
_MOST_PHRASES = 16

_STOP_WORDS_TEXT = """
a about after again all also am an and any are as at be because been before being but by can could
d did do does doing don for from had has have having he her here him his how i if in into is it its
just ll m me my no not of on or our out over please re s she should so some t than that the their
them then there these they this those to too up us ve very was we were what when where which while
who whom why will with would you your
а в вы где да для же за и из или к как когда ли мы на не но о он она от по почему при с то у что
это я
"""
STOP_WORDS = frozenset(_STOP_WORDS_TEXT.split())

_ASCII_PUNCTUATION = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_PUNCTUATION_TO_SPACES = bytes.maketrans(_ASCII_PUNCTUATION, b" " * len(_ASCII_PUNCTUATION))

# A word as its parts: `getUser` is ["get", "user"].
_Word = list[str]


def for_index(text: str) -> str:
    """Return a text as it is indexed: folded, between spaces, and without ASCII punctuation.

    The parts of names such as `getUser` and `OAuth2` are appended.
    """
    text = _normalized(text)
    text = folded(" ".join(["", text, *_identifier_parts(text), ""]))
    text = text.encode(errors="replace").translate(_PUNCTUATION_TO_SPACES).decode()
    if text.isascii():
        return text
    return re.sub(_UNSPACED_RUN, _spaced_pairs, text)


def spaced(text: str) -> str:
    """Return the text folded, and with spaces for its ASCII punctuation."""
    return f" {folded(text)} ".encode(errors="replace").translate(_PUNCTUATION_TO_SPACES).decode()


def words(text: str) -> list[str]:
    """Return the text's distinct telling words in order, or all of its words if none is telling."""
    all_words: list[str] = []
    for chunk in _chunks(text):
        for parts in chunk:
            whole = "".join(parts)
            if is_unspaced(whole):
                all_words += _pairs(whole) or [whole]
            else:
                all_words += [whole, *parts]
    telling_words = [word for word in all_words if word not in STOP_WORDS]
    return list(dict.fromkeys(telling_words or all_words))


def phrases(query: str) -> list[str]:
    """Return FTS5 phrases for words that were written as one, like `pre-commit` or `src/app.py`."""
    texts = []
    for chunk in _chunks(query):
        parts = _parts_in(chunk)
        unspaced_runs = [part for part in parts if is_unspaced(part)]
        if unspaced_runs:
            # A run of two characters is one pair, and so already a word.
            texts += [" ".join(_pairs(run)) for run in unspaced_runs if len(run) > 2]
        elif len(parts) > 1 and not STOP_WORDS.issuperset(parts):
            texts.append(" ".join(parts))
    distinct = list(dict.fromkeys(texts))
    return [f'"{text}"' for text in distinct[:_MOST_PHRASES]]


def spelled_out(query: str) -> str:
    """Return the query in lower case, with the parts of each identifier apart."""
    parts = []
    for chunk in _chunks(query):
        parts += _parts_in(chunk)
    return " ".join(parts)


def name_words(record_id: str, title: str) -> str:
    """Return the words of a file's name that its title lacks.

    In some stores the name is the main vocabulary.
    """
    name = re.sub(_SHELF_OR_DATE, "", record_id)
    lower_title = title.lower()
    return " ".join(word for word in re.split(r"[\W_]+", name) if word.lower() not in lower_title)


@functools.lru_cache(maxsize=256)
def needle(word: str) -> str:
    """Return what to look for in indexed text to find the word's forms."""
    if len(word) <= _SHORT_WORD and word.isascii():
        return f" {word} "
    return f" {stem(word)}"


def expression(word: str) -> str:
    """Return the FTS5 expression that finds the word's forms."""
    is_half_a_pair = len(word) == 1 and is_unspaced(word)
    is_russian = len(word) >= _SHORTEST_STEM and "а" <= word[-1] <= "я"
    if is_half_a_pair or is_russian:
        return f'"{stem(word)}"*'
    return f'"{word}"'


def stem(word: str) -> str:
    """Return a beginning that the word's other forms share.

    It is rough, and meant for snippets, likeness and Russian prefixes.
    """
    endings = _ENGLISH_ENDINGS if word.isascii() else _RUSSIAN_ENDINGS
    for ending in endings:
        if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_STEM:
            return word.removesuffix(ending)
    return word


def folded(text: str) -> str:
    """Return the text in lower case, with plain letters for those that SQLite leaves alone."""
    if text.isascii():
        return text.lower()
    return re.sub(_SPECIAL_LETTER, lambda letter: _PLAIN_LETTERS[letter[0]], text.casefold())


def comparable(text: str) -> str:
    """Return the text folded and without accents, for matching words outside SQLite."""
    text = folded(_normalized(text))
    if text.isascii():
        return text
    return re.sub(_COMBINING_ACCENT, "", unicodedata.normalize("NFD", text))


def _normalized(text: str) -> str:
    """Return the text with one spelling for each character, and `C++` and `C#` as words."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    if "++" in text:
        text = re.sub(_PLUS_PLUS, "plusplus ", text)
    if "#" in text:
        text = re.sub(_SHARP, "sharp ", text)
    return text


def _identifier_parts(text: str) -> list[str]:
    """Return the other spellings of each word in the text that has several parts."""
    spellings = []
    end = 0
    for match in re.finditer(_LATER_PART, text):
        if match.start() < end:
            continue  # This is still the previous word.
        start = end = match.start()
        while start > 0 and text[start - 1].isalnum():
            start -= 1
        while end < len(text) and text[end].isalnum():
            end += 1
        spellings.append(_other_spellings(text[start:end]))
    return spellings


@functools.lru_cache(maxsize=20_000)
def _other_spellings(identifier: str) -> str:
    """Return the identifier with its parts apart, and without its last digits, if those differ."""
    apart = re.sub(_PART_BOUNDARY, " ", identifier)
    without_digits = identifier.rstrip("0123456789")
    return " ".join(spelling for spelling in (apart, without_digits) if spelling != identifier)


def _spaced_pairs(match: re.Match[str]) -> str:
    """Return a run's pairs and then its last character, so that every character starts a token."""
    run = match[0]
    pairs = " ".join(_pairs(run))
    return f" {pairs} {run[-1]} "


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]


def is_unspaced(word: str) -> bool:
    """Say whether the word is in a script that puts no spaces between words."""
    return not word.isascii() and re.match(_UNSPACED_RUN, word) is not None


def _chunks(query: str) -> list[list[_Word]]:
    """Return the words of each stretch between spaces: `getUser.id` gives [[get, user], [id]]."""
    chunks = []
    for text in _normalized(query).split():
        chunk = []
        for word in _split_at_punctuation(text):
            # This test spares most prompts the compiling of the pattern.
            if word[1:] != word[1:].lower() and word != word.upper():
                word = re.sub(_PART_BOUNDARY, " ", word)
            chunk.append(folded(word).split())
        if chunk:
            chunks.append(chunk)
    return chunks


def _split_at_punctuation(text: str) -> list[str]:
    if text.isascii():
        return re.findall(r"[A-Za-z0-9]+", text)
    kept = []
    for character in text:
        # Letters, numbers and marks, as for the index's tokenizer.
        if unicodedata.category(character)[0] in "LNM":
            kept.append(character)
        else:
            kept.append(" ")
    return re.sub(_UNSPACED_RUN, r" \g<0> ", "".join(kept)).split()


def _parts_in(chunk: list[_Word]) -> list[str]:
    parts = []
    for word in chunk:
        parts += word
    return parts
