"""Makes the bytes of a new snapshot, and refuses what is no JSON, is too large or has a secret."""

import io
import json
import math
import re
from typing import NoReturn

from teamlore.model import dates, limits, secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.secrets import decoded
from teamlore.store.snapshots import FILE_BYTES

# A key that an error may name. Any other may be the secret itself, or the end of one.
_ORDINARY_KEY = re.compile(r"[A-Za-z_ -]{1,30}")
_MOST_DIGITS_SHOWN = 20


def file_bytes(
    content: str, category: str, identifier: str, session: str | None, branch: str | None
) -> bytes:
    """Return the content, which is JSON text, in manage-memories' envelope."""
    if len(content.encode(errors="replace")) > limits.SNAPSHOT_BYTES:
        raise _invalid(
            Message("The content is over the limit of 10 MiB."), Message("Save a summary instead.")
        )
    meta = {
        "created": dates.now(),
        "category": category,
        "summary": identifier,
        "session_id": session,
        "branch": branch,
    }
    try:
        value = _parse_strictly(content)
        data = _indented({"meta": meta, "content": value}).encode()
    except UnicodeEncodeError:
        raise _invalid(
            Message("The content holds half of a character."),
            Message("It may have been cut short."),
        ) from None
    except (ValueError, RecursionError) as error:
        hint = Message(
            "Pass one JSON value, such as {example}, or - to read it from standard input.",
            example="""'{"notes": "…"}'""",
        )
        message = Message("The content is not valid JSON: {error}.", error=error)
        raise _invalid(message, hint) from None
    if len(data) > FILE_BYTES:
        raise _invalid(
            Message("Indented, the content is far over 10 MiB."), Message("Nest it less deeply.")
        )
    secrets.refuse(identifier, "the identifier")
    secrets.refuse(session or "", "the session id")
    _refuse_secrets_in(value)
    return data


def _invalid(message: str, hint: str) -> TeamloreError:
    return TeamloreError("invalid_content", message, hint)


def _parse_strictly(content: str) -> object:
    """Parse JSON without the NaN and Infinity that Python would take."""
    without_bom = content.removeprefix("\ufeff")
    return json.loads(without_bom, parse_constant=_refuse_constant, parse_float=_finite_number)


def _refuse_constant(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a JSON value")


def _finite_number(written: str) -> float:
    number = float(written)
    if math.isinf(number):
        raise ValueError(f"{written[:_MOST_DIGITS_SHOWN]} is too large a number")
    return number


def _indented(envelope: object) -> str:
    """Return indented JSON, but stop once it is too long. Deep nesting multiplies the size."""
    text = io.StringIO()
    for piece in json.JSONEncoder(indent=2, ensure_ascii=False).iterencode(envelope):
        text.write(piece)
        if text.tell() > FILE_BYTES:
            break
    return text.getvalue() + "\n"


def _refuse_secrets_in(value: object) -> None:
    secret = decoded.secret_in(value)
    if not secret:
        return
    kind, key = secret
    if _ORDINARY_KEY.fullmatch(key) and secrets.scrubbed(key) == key:
        raise secrets.refusal(Message("`{key}` in the snapshot", key=key), kind)
    raise secrets.refusal(Message("The snapshot"), kind)
