"""What a reviewer may do with a proposal besides accept, skip or reject it.

The terminal, the page and the MCP form all offer these, as far as they can show them.
`revise.py` and `deletion.py` carry them out.
"""

from dataclasses import dataclass

from teamlore.proposals.review import deletion, revise
from teamlore.proposals.review.preview import Preview
from teamlore.system.project import Project


@dataclass(frozen=True)
class Choices:
    # For `revise.rewrite` and `revise.reword`.
    can_edit: bool
    # For `revise.add_references`: the ids of records to replace, and code to cite.
    replaceable: list[str]
    citable: list[str]
    # For `revise.count_as_sighting`.
    sighting_of: str | None
    # For `deletion.delete_instead`.
    can_delete: bool


def on_offer(project: Project, preview: Preview) -> Choices:
    can_edit = revise.can_revise(preview.proposal) and not preview.obstacle
    replaceable = []
    if can_edit:
        replaceable = [hit.id for hit in preview.closest]
    return Choices(
        can_edit=can_edit,
        replaceable=replaceable,
        citable=preview.suggested_cites,
        sighting_of=preview.sighting_of,
        can_delete=not preview.obstacle and deletion.is_possible(project, preview.proposal),
    )
