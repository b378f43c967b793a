"""Bytes to a document. Each parser is imported only for its own format."""

import contextlib
import html
import io
import json
import os
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable
from typing import Any

from teamlore.hosts.contract import text as text_at
from teamlore.model import limits
from teamlore.model.errors import TeamloreError
from teamlore.sources.document import Document, Passage, normal, plain
from teamlore.system import text as texts

_MOST_OPEN_BRACKETS = 1000
ENDINGS = (
    ".txt",
    ".md",
    ".markdown",
    ".rst",
    ".eml",
    ".vtt",
    ".srt",
    ".html",
    ".htm",
    ".docx",
    ".json",
)
_HINT = "Save it as text, Markdown, .eml, .vtt, .srt, HTML, .docx or a Slack export's JSON, or pipe its text in."
_UNPACKED_BYTES = 10 * limits.SOURCE_BYTES
# Parsed, a tag takes far more memory than its bytes.
_MOST_TAGS = 2_000_000
_MOST_COLUMNS = 63
_HEADER_CHARACTERS = 2000
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = (
    "p",
    "div",
    "li",
    "tr",
    "br",
    "dt",
    "dd",
    "section",
    "article",
    "blockquote",
    "table",
    *_HEADINGS,
)


def parsed(name: str, data: bytes) -> Document:
    if len(data) > limits.SOURCE_BYTES:
        raise _too_large(name, "20 MiB")
    ending = "" if "://" in name else os.path.splitext(name)[1].lower()
    try:
        if data.startswith(b"PK\3\4"):
            return _docx(name, data)
        text = _decoded(data, is_html=ending in (".html", ".htm"))
        if text is None or text.startswith(("%PDF-", "{\\rtf")) or ending == ".docx":
            raise TeamloreError(
                "unsupported", f"{name} is not in a format that can be read.", _HINT
            )
        if ending == ".eml" or (not ending and _is_mail(text)):
            is_bytes = texts.encoding_of(data) == (b"", "utf-8")
            return _mail(data.lstrip() if is_bytes else text.lstrip().encode())
        return _parser(ending, text.lstrip()[:2000])(normal(text))
    except TeamloreError:
        raise
    except Exception as error:  # noqa: BLE001 (each parser has errors of its own)
        cause = f"{name} is damaged, or in a format that cannot be read ({str(error)[:100]})."
        raise TeamloreError("unsupported", cause, _HINT) from None


def _too_large(name: str, limit: str) -> TeamloreError:
    return TeamloreError(
        "too-large", f"{name} is over the limit of {limit}.", "Split it, or read a part."
    )


def _parser(ending: str, start: str) -> Callable[[str], Document]:
    if (
        start.startswith("WEBVTT")
        or re.match(r"\d+ *\n[\d:,.]+ *--> ", start)
        or ending in (".vtt", ".srt")
    ):
        return _subtitles if start else _text
    if ending in (".html", ".htm") or re.match(r"(?i)<(?:!doctype html|html|body|\?xml)", start):
        return _html
    if ending == ".json" or re.match(r'\[\s*\{\s*"|\{\s*"(?:ok|messages)"', start):
        return _slack
    is_markdown = ending in (".md", ".markdown") or (
        ending != ".txt" and re.search(r"(?m)^#+ |\*\*|\]\(", start)
    )
    return _markdown if is_markdown else _text


def _decoded(data: bytes, is_html: bool) -> str | None:
    """Unlike a record, a source is never written back, so a legacy code page may be guessed."""
    with contextlib.suppress(TeamloreError):
        return texts.decode(data)
    if re.search(rb"[\0-\x08]", data[:8000]):
        return None
    if declared := is_html and re.search(rb"""(?i)charset=["']?([\w-]+)""", data[:2000]):
        with contextlib.suppress(LookupError, ValueError):
            return texts.with_lf(data.decode(declared[1].decode()))
    # Accents come one at a time, and other scripts in runs. A detector often mistakes a short Western text.
    runs = re.findall(rb"[\x80-\xff]+", data[:100_000])
    if sum(map(len, runs)) <= 1.5 * len(runs):
        is_mostly_utf8 = re.search(rb"[\xc2-\xef][\x80-\xbf]", data)
        return texts.with_lf(data.decode("utf-8" if is_mostly_utf8 else "cp1252", "replace"))
    import charset_normalizer

    guess = charset_normalizer.from_bytes(data).best()
    return texts.with_lf(str(guess) if guess else data.decode(errors="replace"))


def _is_mail(text: str) -> bool:
    head = text[:8000].lstrip().partition("\n\n")[0]
    return bool(
        re.match(r"[\w-]+: ", head)
        and re.search(r"(?m)^From: ", head)
        and re.search(r"(?m)^Subject:", head)
    )


def _text(text: str) -> Document:
    return Document(list(plain(text)))


def _markdown(text: str) -> Document:
    from markdown_it import MarkdownIt

    text = re.sub(r"(?s)\A---\n(?:\w+:.*?\n)---\n", "", text)
    document, row, before = Document(), list[str](), ""
    # Each bracket that never closes costs the parser a hundred steps. Without the rules, a link's URL is still text.
    is_unbalanced = text.count("[") - text.count("]") > _MOST_OPEN_BRACKETS
    for token in MarkdownIt("js-default").disable(["link", "image"] * is_unbalanced).parse(text):
        if token.type == "inline":
            words = "".join(_inline(token.children or ()))
            is_label = re.fullmatch(r"\*\*[^*\n]{1,60}\*\*:?", token.content)
            if before in ("td_open", "th_open"):
                row.append(words)
            elif before == "heading_open" or is_label:
                document.passages.append(Passage(words, is_heading=True))
            else:
                document.passages += plain(words)
        elif token.type == "tr_close":
            document.passages.append(
                Passage(", ".join(filter(None, row)), is_heading=before == "th_close")
            )
            row = []
        before = token.type
    return document


def _inline(tokens: Iterable[Any]) -> Iterable[str]:
    target = ""
    for token in tokens:
        if token.type == "link_open":
            target = "" if token.markup == "autolink" else str(token.attrs["href"])
        yield f" ({target})" if token.type == "link_close" and target and target[0] != "#" else ""
        yield "\n" if token.type.endswith("break") else token.content


def _html(text: str, speaker: str = "") -> Document:
    from bs4 import BeautifulSoup
    from bs4.element import NavigableString, Tag

    # Python's parser searches the rest of the text again for each tag that is never closed.
    tags, bracket, rest = text.rpartition(">")
    with warnings.catch_warnings(action="ignore"):
        soup = BeautifulSoup(tags + bracket + rest.replace("<", "&lt;"), "html.parser")
    document, words = Document(), list[str]()

    def flush(is_heading: bool) -> None:
        line = " ".join("".join(words).split()).strip(", ")
        document.passages += (
            [Passage(line, is_heading=True)] if is_heading and line else plain(line, speaker)
        )
        words.clear()

    # No recursion, since unclosed tags nest thousands deep.
    waiting: list[tuple[Any, bool]] = [(soup, False)]
    while waiting:
        node, is_leaving = waiting.pop()
        if type(node) is NavigableString:
            words.append(node)
        elif isinstance(node, Tag) and node.name not in (
            "script",
            "style",
            "title",
            "template",
            "nav",
            "pre",
        ):
            if node.name in _BLOCKS:
                flush(is_leaving and node.name in _HEADINGS)
            if not is_leaving and not (speaker and node.name == "blockquote"):
                waiting += [(node, True), *((child, False) for child in reversed(node.contents))]
            elif node.name in ("td", "th"):
                words.append(", ")
            elif (
                str(target := node.get("href")).startswith("http")
                and node.name == "a"
                and node.string != target
            ):
                words.append(f" ({target})")
    flush(False)
    return document


def _mail(data: bytes) -> Document:
    import email.policy
    import email.utils

    def header(name: str, value: str) -> Any:
        # The time to parse one grows with the square of its length.
        return email.policy.default.header_factory(name, value[:_HEADER_CHARACTERS])

    message = email.message_from_bytes(
        data, policy=email.policy.default.clone(header_factory=header)
    )
    sender = email.utils.parseaddr(str(message["from"] or ""))[0]
    sender = " ".join(reversed(sender.split(", ")))
    document = Document(
        [Passage(str(message["subject"] or ""), is_heading=True)], [sender] * bool(sender)
    )
    document.attachments = [name for part in message.walk() if (name := part.get_filename())]
    if body := message.get_body(("plain", "html")):
        content = body.get_payload(decode=True)
        assert isinstance(content, bytes)
        try:
            text = texts.with_lf(content.decode(body.get_content_charset() or "utf-8"))
        except (LookupError, ValueError):
            text = _decoded(content, False) or ""
        if body.get_content_subtype() == "html":
            document.passages += _html(text, sender).passages
        else:
            text = re.split(r"(?m)^-+ ?Original Message ?-+$", text)[0]
            document.passages += plain(re.sub(r"(?m)^On .{5,200} wrote:$", "", text), sender)
    return document


def _subtitles(text: str) -> Document:
    import webvtt

    text = re.sub(r"(?m)(?<![ \t])[ \t]+$", "", text).strip() + "\n"
    document, speaker, words = Document(), "", list[str]()
    for cue in webvtt.from_buffer(
        io.StringIO(text), format="vtt" if text.startswith("WEBVTT") else "srt"
    ).captions:
        document.people += [cue.voice] if cue.voice else []
        for turn in plain(html.unescape(cue.text), cue.voice or ""):
            # A sentence often runs over several cues.
            if words and ((turn.speaker or speaker) != speaker or words[-1][-1:] in ".?!"):
                document.passages.append(Passage(" ".join(words), speaker))
                words = []
            speaker = turn.speaker or speaker
            words += [turn.text] * (words[-1:] != [turn.text])
    document.passages.append(Passage(" ".join(words), speaker))
    return document


def _docx(name: str, data: bytes) -> Document:
    import docx
    from docx.table import Table

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "word/document.xml" not in archive.namelist():
            raise ValueError("an archive, but no Word document")
        if sum(member.file_size for member in archive.infolist()) > _UNPACKED_BYTES:
            raise ValueError("it unpacks to over 200 MiB")
        if sum(_tags(archive, member) for member in archive.infolist()) > _MOST_TAGS:
            raise _too_large(name, f"{_MOST_TAGS:,} XML tags")
    document, whole = Document(), docx.Document(io.BytesIO(data))
    headings = {
        style.style_id
        for style in whole.styles
        if (style.name or "").startswith(("Heading", "Title"))
    }
    for block in whole.iter_inner_content():
        if isinstance(block, Table):
            if any(
                cell.grid_span > _MOST_COLUMNS for row in block._tbl.tr_lst for cell in row.tc_lst
            ):
                raise ValueError("a cell spans more columns than Word allows")
            # A merged cell comes once for each of its columns.
            document.passages += (
                Passage(", ".join(c.text for c in dict.fromkeys(row.cells))) for row in block.rows
            )
            continue
        text = block.text + "".join(
            f" ({link.url})" for link in block.hyperlinks if link.url not in block.text
        )
        # Asking a paragraph for its style searches all styles each time.
        document.passages += (
            [Passage(text, is_heading=True)] if block._p.style in headings else plain(text)
        )
    if sum(len(passage.text) for passage in document.passages) > limits.SOURCE_BYTES:
        raise _too_large(f"The text of {name}", "20 MiB")
    return document


def _tags(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> int:
    with archive.open(member) as file:
        return sum(piece.count(b"<") for piece in iter(lambda: file.read(1 << 20), b""))


def _slack(text: str) -> Document:
    whole = json.loads(text)
    messages = whole.get("messages") if isinstance(whole, dict) else whole
    if not isinstance(messages, list) or not all(
        isinstance(m, dict) and m.keys() & {"text", "ts"} for m in messages
    ):
        raise ValueError("JSON, but no list of Slack messages")
    names = {
        text_at(message, "user"): name
        for message in messages
        for name in _texts([message.get("user_profile")], "real_name")
    }

    def shown(markup: re.Match[str]) -> str:
        target, _, label = markup[1].partition("|")
        if target[0] in "@#!":
            return str(names.get(target[1:]) or label or "@someone" * (target[0] == "@"))
        return f"{label} ({target})" if label and label not in target else target

    document = Document(people=list(names.values()))
    for message in messages:
        if not text_at(message, "subtype").startswith(("channel_", "group_")):
            said = _texts([message], "text") + _texts(message.get("attachments"), "text")
            words = html.unescape(re.sub(r"<((?:[@#!]|\w+:)[^<>\n]*)>", shown, "\n\n".join(said)))
            user = text_at(message, "user_name", "username", "user")
            speaker = names.get(text_at(message, "user")) or (
                "" if re.fullmatch(r"[UWB][A-Z0-9]+", user) else user
            )
            document.passages += plain(
                re.sub(r"(?s)```.*?```|(?<!\w)\*|\*(?!\w)", "", words), speaker
            )
            document.attachments += _texts(message.get("files"), "name")
    return document


def _texts(items: object, key: str) -> list[str]:
    """Each item's text under this key. One odd field is no reason to refuse a whole export."""
    found = (
        (text_at(item, key) for item in items if isinstance(item, dict))
        if isinstance(items, list)
        else ()
    )
    return list(filter(None, found))
