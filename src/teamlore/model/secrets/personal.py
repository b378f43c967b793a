"""Data about a person, which may be shared, but should not be shared unnoticed."""

import re

from teamlore.model.messages import Message

_EMAIL_ADDRESS = (
    r"(?<![\w.+:/-])(?!git@|noreply@)[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})*\.[a-z]{2,}\b"
)
# `+1 555 010 0199` or `(555) 010-0199`.
_PHONE_NUMBER = r"(?<![\w+])\+\d{1,3}(?:[ .-]?\(?\d\)?){8,12}\b|\(\d{3}\) ?\d{3}-\d{4}\b"
_HOME_FOLDER = r"(?:/home/|/Users/|\\Users\\)(?!user\b|runner\b|you\b|me\b)\w[\w.-]*"
_PATTERNS = {
    Message("an e-mail address"): _EMAIL_ADDRESS,
    Message("a phone number"): _PHONE_NUMBER,
    Message("a home folder"): _HOME_FOLDER,
}


def personal_data(text: str) -> list[str]:
    """Return the kinds of personal data that the text holds."""
    return [kind for kind, pattern in _PATTERNS.items() if re.search(pattern, text)]
