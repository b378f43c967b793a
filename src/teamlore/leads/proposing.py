"""Puts leads in the inbox, each as a record that quotes its source."""

import dataclasses
import re

from teamlore.leads.lead import Lead
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.proposal import LEAD_PREFIX
from teamlore.model.record import Draft
from teamlore.proposals import propose
from teamlore.proposals.receipt import Receipt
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
    proposed = []
    for lead in leads:
        try:
            receipt = _propose(project, _draft(lead))
        except TeamloreError as error:
            if error.code in _STOPS_ALL:
                raise
            project.notify(Message("Left out {source}: {error}", source=lead.source, error=error))
            proposed.append(lead)
            continue
        proposed.append(dataclasses.replace(lead, proposal=receipt.proposal))
    return proposed


def propose_one(project: Project, lead: Lead, title: str, body: str, by: str) -> Receipt:
    """Propose a lead in a person's own words. Where they gave none, it keeps the source's."""
    draft = _draft(lead)
    draft = dataclasses.replace(draft, title=title or draft.title, body=body or draft.body)
    return _propose(project, draft, by)


def body_for(lead: Lead) -> str:
    """Return the text of the record that a lead would become."""
    quoted = "\n".join(f"> {line}".rstrip() for line in _as_text(lead.quote).split("\n"))
    return "\n\n".join(part for part in (quoted, _as_text(lead.note)) if part)


def _propose(project: Project, draft: Draft, by: str | None = None) -> Receipt:
    # Citations are from the root, wherever the command was started.
    at_the_root = Project(project.root, notify=project.notify, progress=project.progress)
    # The words may be a stranger's or private, so they wait for a yes in pull-request mode too.
    return propose.propose(at_the_root, draft, by, is_private=True)


def _as_text(words: str) -> str:
    """Escape a stranger's words, so that Markdown shows them as they were written."""
    return _MARKUP.sub(lambda found: found["code"] or "\\" + found[0], words)


def _draft(lead: Lead) -> Draft:
    return Draft(
        title=lead.title,
        type=lead.type,
        body=body_for(lead),
        cites=lead.cites,
        errors=lead.errors,
        sources=[lead.source, LEAD_PREFIX + lead.key],
        reason=Message("A lead, in the words of {source}.", source=lead.source),
    )
