"""The proposed record itself, which the review page shows as a card above the diffs."""

from teamlore.markdown.fields import as_text
from teamlore.model import secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import Proposal
from teamlore.model.record import CONSTRAINTS, StoredRecord
from teamlore.proposals.planning import steps, steps_from_files
from teamlore.system.project import Project

_KEYS_IN_THE_HEADING = ("title", "type", "severity", "tags", "generated")


def proposed_record(project: Project, proposal: Proposal) -> StoredRecord | None:
    """Return the record that an addition or an edit would write, or None for anything else."""
    if proposal.kind not in ("add", "edit"):
        return None
    try:
        proposed = steps_from_files.in_proposal(project, proposal)
    except TeamloreError:
        return None
    if not proposed:
        return None
    return proposed[0].record


def fields(project: Project, record: StoredRecord) -> list[tuple[str, str]]:
    """Return a label and a text for each key that the record sets and the heading does not show."""
    values = steps.writer_for(project, record).parts(record.raw).values
    labelled = []
    for key, value in values.items():
        if key in _KEYS_IN_THE_HEADING:
            continue
        label = key.replace("_", " ").capitalize()
        if key in CONSTRAINTS:
            # Code has commas of its own, so each text gets a line.
            labelled += [(label, secrets.redacted(text)) for text in getattr(record, key)]
            continue
        if key == "cites":
            text = ", ".join(str(cited) for cited in record.cites)
        elif key == "sources":
            text = as_text(value).replace("resource: ", "")
        else:
            text = as_text(value)
        if text:
            labelled.append((label, secrets.redacted(text)))
    return labelled


def hides_a_comment(record: StoredRecord) -> bool:
    """Say whether the front matter may have a comment, which a card does not show."""
    front_matter = record.raw.text.partition("\n---")[0]
    return front_matter.startswith("---") and "#" in front_matter
