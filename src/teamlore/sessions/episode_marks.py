"""The empty files that say whether an episode has been mentioned to an agent."""

import os

from teamlore.briefs.earlier import UNREFLECTED
from teamlore.model.episode import LOCAL_FOLDER
from teamlore.system.project import Project


def unreflected(project: Project, episode_id: str) -> str:
    """Return the place of the empty file that makes the next brief mention the episode."""
    return os.path.join(project.state, UNREFLECTED, episode_id)


def noted(project: Project, episode_id: str) -> str:
    """Return the place of a mark that stays, so a conversation that goes on is mentioned once."""
    return os.path.join(project.state, LOCAL_FOLDER, "noted", episode_id)
