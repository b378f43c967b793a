"""The JSON of a Slack export, or of its API. One odd field is no reason to refuse all of it."""

import html
import json
import re
from typing import Any

from teamlore.hosts.contract import text as text_at
from teamlore.sources.document import Document
from teamlore.sources.formats import plain_text

ENDINGS = (".json",)
# An export is a list of messages. The API answers with an object that holds such a list.
_START = re.compile(r'\[\s*\{\s*"|\{\s*"(?:ok|messages)"')
# For example: "<@U123>", "<#C123|general>" or "<https://example.com|the plan>".
_REFERENCE = re.compile(r"<((?:[@#!]|\w+:)[^<>\n]*)>")
_CODE_BLOCK_OR_BOLD_MARK = re.compile(r"(?s)```.*?```|(?<!\w)\*|\*(?!\w)")
_USER_ID = re.compile(r"[UWB][A-Z0-9]+")
# Messages of these subtypes are Slack's own notices, such as who has joined.
_NOTICES = ("channel_", "group_")

_SlackMessage = dict[str, Any]


def looks_like(start: str) -> bool:
    return bool(_START.match(start))


def parse(text: str) -> Document:
    messages = _messages(text)
    names = _names_by_user_id(messages)
    document = Document(people=list(names.values()))
    for message in messages:
        if text_at(message, "subtype").startswith(_NOTICES):
            continue
        document.passages += plain_text.passages_in(
            _words(message, names), _speaker(message, names)
        )
        document.attachments += _texts_at(message.get("files"), "name")
    return document


def _messages(text: str) -> list[_SlackMessage]:
    content = json.loads(text)
    if isinstance(content, dict):
        content = content.get("messages")
    if not isinstance(content, list) or not all(map(_is_a_message, content)):
        raise ValueError("JSON, but no list of Slack messages")
    return content


def _is_a_message(item: object) -> bool:
    return isinstance(item, dict) and ("text" in item or "ts" in item)


def _names_by_user_id(messages: list[_SlackMessage]) -> dict[str, str]:
    names = {}
    for message in messages:
        profile = message.get("user_profile")
        if isinstance(profile, dict) and (name := text_at(profile, "real_name")):
            names[text_at(message, "user")] = name
    return names


def _speaker(message: _SlackMessage, names: dict[str, str]) -> str:
    """Return the writer's name, or "" if only an id is known."""
    if real_name := names.get(text_at(message, "user")):
        return real_name
    user = text_at(message, "user_name", "username", "user")
    if _USER_ID.fullmatch(user):
        return ""
    return user


def _words(message: _SlackMessage, names: dict[str, str]) -> str:
    """Return the text of the message and its attachments, without markup or code blocks."""
    texts = _texts_at([message], "text") + _texts_at(message.get("attachments"), "text")
    text = "\n\n".join(texts)
    text = _REFERENCE.sub(lambda match: _spell_out(match[1], names), text)
    return _CODE_BLOCK_OR_BOLD_MARK.sub("", html.unescape(text))


def _spell_out(reference: str, names: dict[str, str]) -> str:
    """Return what a reader sees for a person, a channel or a link."""
    target, _, label = reference.partition("|")
    if target.startswith("@"):
        return names.get(target[1:]) or label or "@someone"
    if target.startswith(("#", "!")):
        return label
    if label and label not in target:
        return f"{label} ({target})"
    return target


def _texts_at(items: object, key: str) -> list[str]:
    """Return the text that each item of a list has under this key."""
    if not isinstance(items, list):
        return []
    texts = [text_at(item, key) for item in items if isinstance(item, dict)]
    return [text for text in texts if text]
