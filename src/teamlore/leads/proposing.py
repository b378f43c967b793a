"""Puts leads in the inbox, each as a record that quotes its source."""

import dataclasses
import re

from teamlore.leads.lead import KEY_PREFIX, Lead
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.record import Draft
from teamlore.proposals import propose
from teamlore.system.project import Project

# After one of these no further lead could be proposed either.
_STOPS_ALL = ("inbox-full", "busy", "read-only", "read-only-shelf", "disk-full", "write-failed")
# After a code span, which is text already: what would make a link, a picture, a tag or a heading.
_MARKUP = re.compile(
    r"(?P<code>(?<!`)(?P<ticks>`++)[^`\n]++(?P=ticks)(?!`))"
    r"|\\(?=[^\w\s])|(?<=\[)\[|(?<=\])[(:]|<(?=[A-Za-z/!?])|^#(?=#* )",
    re.MULTILINE,
)


def propose_all(project: Project, leads: list[Lead]) -> list[Lead]:
    """Return the leads with their proposals. One that cannot be proposed is named, and has none."""
    # Citations are from the root, wherever the command was started.
    at_the_root = Project(project.root, notify=project.notify, progress=project.progress)
    proposed = []
    for lead in leads:
        try:
            # Nobody has chosen these words, so they wait for a yes in pull-request mode too.
            receipt = propose.propose(at_the_root, _draft(lead), is_private=True)
        except TeamloreError as error:
            if error.code in _STOPS_ALL:
                raise
            project.notify(Message("Left out {source}: {error}", source=lead.source, error=error))
            proposed.append(lead)
            continue
        proposed.append(dataclasses.replace(lead, proposal=receipt.proposal))
    return proposed


def _as_text(words: str) -> str:
    """Escape a stranger's words, so that Markdown shows them as they were written."""
    return _MARKUP.sub(lambda found: found["code"] or "\\" + found[0], words)


def _draft(lead: Lead) -> Draft:
    quoted = "\n".join(f"> {line}".rstrip() for line in _as_text(lead.quote).split("\n"))
    return Draft(
        title=lead.title,
        type=lead.type,
        body="\n\n".join(part for part in (quoted, _as_text(lead.note)) if part),
        cites=lead.cites,
        errors=lead.errors,
        sources=[lead.source, KEY_PREFIX + lead.key],
        reason=Message("A lead, in the words of {source}.", source=lead.source),
    )
