"""A mail, or a mailbox of them. What each quotes from earlier mails is left out."""

import re
from typing import TYPE_CHECKING, Any, cast

from teamlore.sources.document import Document, Passage, normalize
from teamlore.sources.formats import plain_text, quoted_mail, web_page
from teamlore.sources.formats.decoding import decode

if TYPE_CHECKING:
    from email.message import EmailMessage, MIMEPart

ENDINGS = (".eml", ".mbox", ".mbx")
# This much of a text's start is searched for a mail's headers.
_HEAD_CHARACTERS = 8000
# The time to parse a header grows with the square of its length.
_HEADER_CHARACTERS = 2000
_ANY_HEADER = re.compile(r"[\w-]+: ")
_FROM_HEADER = re.compile(r"(?m)^From: ")
_SUBJECT_HEADER = re.compile(r"(?m)^Subject:")
# Only a program writes these, whereas a person may head a memo with "From:" and "Subject:".
_PROGRAM_HEADER = re.compile(r"(?mi)^(?:MIME-Version|Message-ID|Received): ")
# In a mailbox, each mail follows a line such as "From ana@example.org Mon Mar  2 16:22:00 2026".
_NEXT_MAIL = re.compile(
    rb"(?m)^From (?:.{0,200} \d\d?:\d\d.{0,30}\d{4}.{0,20}|(?:[^\s@]+@\S+|-)? ?\r?)\n(?=[\w-]+:)"
)
_ESCAPED_FROM = re.compile(rb"(?m)^>(>*From )")
# The archives of mailing lists have senders such as "ana at example.org (Ana Ruiz)".
_NAME_IN_BRACKETS = re.compile(r"\S+ at \S+ \((.+)\)")


def looks_like(text: str, has_an_ending: bool) -> bool:
    head = text[:_HEAD_CHARACTERS].lstrip().partition("\n\n")[0]
    if _NEXT_MAIL.match(head.encode(errors="replace")):
        return True
    if not _ANY_HEADER.match(head) or (has_an_ending and not _PROGRAM_HEADER.search(head)):
        return False
    return bool(_FROM_HEADER.search(head) and _SUBJECT_HEADER.search(head))


def parse(data: bytes) -> Document:
    document = Document()
    for mail in _mails(data.lstrip()):
        message = _message(mail)
        _add(message, document)
        for part in message.walk():
            if file_name := part.get_filename():
                document.attachments.append(file_name)
            if part.get_content_type() == "message/rfc822":
                _add(cast("EmailMessage", part.get_payload(0)), document)
    document.people = list(dict.fromkeys(document.people))
    return document


def _mails(data: bytes) -> list[bytes]:
    if _NEXT_MAIL.match(data):
        return [_ESCAPED_FROM.sub(rb"\1", mail) for mail in _NEXT_MAIL.split(data)[1:]]
    if data and not re.match(rb"[!-9;-~]+:", data):
        raise ValueError("its first line starts neither a mail nor a mailbox")
    return [data]


def _add(message: "EmailMessage", document: Document) -> None:
    subject = str(message["subject"] or "")
    document.passages.append(Passage(subject, is_heading=True))
    sender = _sender_name(message)
    if sender:
        document.people.append(sender)
    body = message.get_body(preferencelist=("plain", "html"))
    if body is not None and not _text_of(body).strip():
        body = message.get_body(preferencelist=("html",))
    if body is not None:
        document.passages += _body_passages(body, subject, sender)


def _message(data: bytes) -> "EmailMessage":
    import email.policy

    def shortened_header(name: str, value: str) -> Any:
        return email.policy.default.header_factory(name, value[:_HEADER_CHARACTERS])

    policy = email.policy.default.clone(header_factory=shortened_header)
    return email.message_from_bytes(data, policy=policy)


def _sender_name(message: "EmailMessage") -> str:
    import email.utils

    for header, value in message.raw_items():
        archived = _NAME_IN_BRACKETS.fullmatch(value[:_HEADER_CHARACTERS])
        if header.lower() == "from" and archived:
            # Any header of free text decodes the name's encoded words.
            name = str(message.policy.header_fetch_parse("comments", archived[1]))
            return plain_text.first_name_first(name)
    name, _address = email.utils.parseaddr(str(message["from"] or ""))
    return plain_text.first_name_first(name)


def _text_of(body: "MIMEPart") -> str:
    content = body.get_payload(decode=True)
    assert isinstance(content, bytes)
    text = decode(content, expected=body.get_content_charset() or "utf-8").text
    if str(body.get_param("delsp")).lower() == "yes":
        # Such a mail is wrapped even within words. A space at its end marks a wrapped line.
        text = re.sub(r"(?m)^(?!>|-- $)(.*) \n(?!>)", r"\1", text)
    elif str(body.get_param("format")).lower() == "flowed":
        text = re.sub(r"(?m)^(?!>|-- $)(.*\S) \n(?![>\n])", r"\1 ", text)
    return normalize(text)


def _body_passages(body: "MIMEPart", subject: str, sender: str) -> list[Passage]:
    text = _text_of(body)
    is_html = body.get_content_subtype() == "html"
    blocks = web_page.blocks_in(text, marks_quotes=True) if is_html else []
    headings = {block.text for block in blocks if block.is_heading}
    lines = [block.text for block in blocks] if is_html else text.split("\n")
    passages = []
    for part in quoted_mail.own_parts(lines, subject, sender):
        speaker = "" if part.is_forwarded else sender
        if is_html:
            own_blocks = [Passage(line, is_heading=line in headings) for line in part.lines]
            passages += web_page.passages_of(own_blocks, speaker)
        else:
            passages += plain_text.passages_in("\n".join(part.lines), speaker)
    return passages
