"""Words as the index sees them, for documents and queries alike.

SQLite stems English and drops Latin accents. The rest is done here, because not every Python
can load a tokenizer: identifiers, `C++` and `C#`, scripts without spaces, and Russian endings.
"""

import functools
import re
import unicodedata

_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese, Khmer
    "\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"  # Japanese, Chinese, Korean
)
_UNSPACED_RUN = f"[{_UNSPACED}]+"
_HUMP = r"(?<=[a-zа-яё])(?=[A-ZА-ЯЁ])|(?<=[A-ZА-ЯЁ0-9])(?=[A-ZА-ЯЁ][a-zа-яё]{2})"
_HAS_HUMP = r"[A-ZА-ЯЁ0-9](?:(?<=[a-zа-яё]\D)|(?<=[A-ZА-ЯЁ0-9]\D)[a-zа-яё]{2}|(?<=[A-Za-z]{3}\d))"
_LETTERS = {"ё": "е", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"} | dict(
    zip("άέήίόύώϊϋ", "αεηιουωιυ", strict=True)
)
_RUSSIAN_ENDINGS = (
    *(
        "иями",
        "ться",
        "ями",
        "ами",
        "ого",
        "его",
        "ому",
        "ему",
        "ыми",
        "ими",
        "иях",
        "ием",
        "иям",
        "ать",
        "ять",
    ),
    *(
        "ить",
        "еть",
        "тся",
        "ов",
        "ев",
        "ей",
        "ий",
        "ый",
        "ой",
        "ая",
        "яя",
        "ое",
        "ее",
        "ые",
        "ие",
        "ых",
        "их",
    ),
    *(
        "ам",
        "ям",
        "ах",
        "ях",
        "ом",
        "ем",
        "ую",
        "юю",
        "ия",
        "ию",
        "ии",
        "ым",
        "им",
        "ет",
        "ют",
        "ит",
        *"аяоеыиуюьй",
    ),
)
_STOP_TEXT = """
a about after again all also am an and any are as at be because been before being but by can could d did do
does doing don for from had has have having he her here him his how i if in into is it its just ll m me my no
not of on or our out over please re s she should so some t than that the their them then there these they this
those to too up us ve very was we were what when where which while who whom why will with would you your
а в вы где да для же за и из или к как когда ли мы на не но о он она от по почему при с то у что это я
"""
_SPACES = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
STOP_WORDS = frozenset(_STOP_TEXT.split())
_MOST_PHRASES = 16


def for_index(text: str) -> str:
    """The text between spaces and without ASCII punctuation.

    The parts of names such as `getUser` and `OAuth2` are appended.
    """
    text = _normal(text)
    parts = []
    end = 0
    for hump in re.finditer(_HAS_HUMP, text):
        if hump.start() >= end:
            start = end = hump.start()
            while start and text[start - 1].isalnum():
                start -= 1
            while end < len(text) and text[end].isalnum():
                end += 1
            parts.append(_parts(text[start:end]))
    text = (
        folded(" ".join(("", text, *parts, "")))
        .encode(errors="replace")
        .translate(_SPACES)
        .decode()
    )
    # Pairs, then the last character alone, so that every character starts a token.
    return (
        text
        if text.isascii()
        else re.sub(_UNSPACED_RUN, lambda run: f" {' '.join(pairs(run[0]))} {run[0][-1]} ", text)
    )


@functools.lru_cache(maxsize=20_000)
def _parts(word: str) -> str:
    return " ".join(
        part for part in (re.sub(_HUMP, " ", word), word.rstrip("0123456789")) if part != word
    )


def _normal(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    if "++" in text:
        text = re.sub(r"\+\+(?<=[a-zA-Z]..)", "plusplus ", text)
    return (
        re.sub(r"#(?<=[CcFf].)(?<![A-Za-z0-9]..)(?![A-Za-z])", "sharp ", text)
        if "#" in text
        else text
    )


def folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return re.sub(f"[{''.join(_LETTERS)}]", lambda letter: _LETTERS[letter[0]], text.casefold())


def pairs(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(len(run) - 1)]


def is_unspaced(word: str) -> bool:
    return not word.isascii() and re.match(_UNSPACED_RUN, word) is not None


def name_words(record_id: str, title: str) -> str:
    """The words of a file's name that its title lacks. In some stores the name is the main vocabulary."""
    name = re.sub(r"^[\w-]+:|\d{4}-\d\d-\d\d", "", record_id)
    return " ".join(word for word in re.split(r"[\W_]+", name) if word.lower() not in title.lower())


def groups(query: str) -> list[list[list[str]]]:
    """For each stretch between spaces, its words, each as its parts: `getUser.id` is [[get, user], [id]]."""
    found = []
    for chunk in _normal(query).split():
        if chunk.isascii():
            words = re.findall(r"[A-Za-z0-9]+", chunk)
        else:
            kept = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in chunk)
            words = re.sub(_UNSPACED_RUN, r" \g<0> ", kept).split()
        if words:
            found.append([folded(re.sub(_HUMP, " ", word)).split() for word in words])
    return found


def words(text: str) -> list[str]:
    """The text's distinct telling words in order, or all of its words where none is telling."""
    found: list[str] = []
    for parts in (word for group in groups(text) for word in group):
        whole = "".join(parts)
        found += pairs(whole) or [whole] if is_unspaced(whole) else [whole, *parts]
    return list(dict.fromkeys([word for word in found if word not in STOP_WORDS] or found))


def phrases(query: str) -> list[str]:
    """FTS5 phrases for words that were written as one, such as `pre-commit` and `src/app.py`."""
    found = []
    for group in groups(query):
        parts = [part for word in group for part in word]
        if any(map(is_unspaced, parts)):
            found += [
                " ".join(pairs(part)) for part in parts if is_unspaced(part) and len(part) > 2
            ]
        elif len(parts) > 1 and not STOP_WORDS.issuperset(parts):
            found.append(" ".join(parts))
    return [f'"{phrase}"' for phrase in list(dict.fromkeys(found))[:_MOST_PHRASES]]


def spelled_out(query: str) -> str:
    """Lower-case, with the parts of each name apart."""
    return " ".join(part for group in groups(query) for word in group for part in word)


@functools.lru_cache(maxsize=256)
def needle(word: str) -> str:
    """What to look for in indexed text to find the word's forms. A short word has to stand alone."""
    return f" {word} " if len(word) < 4 and word.isascii() else f" {stem(word)}"


def expression(word: str) -> str:
    if (len(word) == 1 and is_unspaced(word)) or (len(word) > 2 and "а" <= word[-1] <= "я"):
        return f'"{stem(word)}"*'
    return f'"{word}"'


def stem(word: str) -> str:
    """A beginning that the word's other forms share. Rough: for snippets, likeness and Russian prefixes."""
    endings = (
        ("ies", "ied", "ing", "ed", "es", "s", "e", "y") if word.isascii() else _RUSSIAN_ENDINGS
    )
    ending = next((end for end in endings if word.endswith(end) and len(word) - len(end) >= 3), "")
    return word.removesuffix(ending)


def comparable(text: str) -> str:
    """Folded, and without accents, for matching words outside SQLite."""
    text = folded(_normal(text))
    return (
        text
        if text.isascii()
        else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    )
