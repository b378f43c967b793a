"""Makes a commit's words fit to show. Nobody has reviewed them, so they may hold anything."""

from teamlore.history import reasons
from teamlore.history.commits import Commit
from teamlore.model import secrets

_LONGEST_SUBJECT = 160
# A secret that is cut in two is no longer known as one, so texts are cut well after what is shown.
_LONGEST_SCANNED = 4000


def without_secrets(commit: Commit, *texts: str) -> list[str]:
    """Return the commit's subject and then these texts, each with its secrets redacted."""
    subject = reasons.subject_and_body(commit)[0]
    subject, *others = [secrets.scrubbed(text[:_LONGEST_SCANNED]) for text in (subject, *texts)]
    if len(subject) > _LONGEST_SUBJECT:
        subject = subject[:_LONGEST_SUBJECT] + "…"
    return [subject, *others]
