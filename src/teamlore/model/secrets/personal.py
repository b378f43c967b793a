"""Data about a person, which may be shared, but should not be shared unnoticed."""

import re

from teamlore.model.messages import Message

_PATTERNS = {
    Message("an e-mail address"): (
        r"(?<![\w.+:/-])(?!git@|noreply@)[\w.+-]{1,64}"
        r"@[\w-]{1,63}(?:\.[\w-]{1,63})*\.[a-z]{2,}\b"
    ),
    Message(
        "a phone number"
    ): r"(?<![\w+])\+\d{1,3}(?:[ .-]?\(?\d\)?){8,12}\b|\(\d{3}\) ?\d{3}-\d{4}\b",
    Message(
        "a home folder"
    ): r"(?:/home/|/Users/|\\Users\\)(?!user\b|runner\b|you\b|me\b)\w[\w.-]*",
}


def personal_data(text: str) -> list[str]:
    """Return the kinds of personal data that the text holds."""
    return [kind for kind, pattern in _PATTERNS.items() if re.search(pattern, text)]
