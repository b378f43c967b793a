"""Previews proposals, and runs each one's trials only once while the code stays as it is."""

from typing import NamedTuple

from teamlore.constraints.trial import Trial
from teamlore.model.proposal import Proposal
from teamlore.proposals.review import code_state
from teamlore.proposals.review.preview import Preview, preview_of
from teamlore.system.project import Project


class _Tried(NamedTuple):
    version: str
    code_state: list[str]
    trials: list[Trial]


class KeptTrials:
    """The last trials of each proposal that has any."""

    def __init__(self) -> None:
        self._tried: dict[str, _Tried] = {}

    def preview(self, project: Project, proposal: Proposal, version: str) -> Preview:
        """Return the preview of the proposal, which is at this version."""
        # Taken first, so that a change during the trial counts as a change since.
        state = code_state.of(project)
        last = self._tried.get(proposal.id)
        if last and last.version == version and last.code_state == state:
            return preview_of(project, proposal, last.trials)
        preview = preview_of(project, proposal)
        if preview.trials:
            self._tried[proposal.id] = _Tried(version, state, preview.trials)
        return preview
