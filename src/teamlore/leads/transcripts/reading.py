"""Finds this project's conversations, and reads those that are new or have grown."""

import os
import time

from teamlore.citations.worktree import OutOfTime
from teamlore.leads.search import Search
from teamlore.leads.transcripts import digest
from teamlore.leads.transcripts.digest import Digest
from teamlore.leads.transcripts.hearing import Remark
from teamlore.model.messages import Message, plural
from teamlore.sessions import places
from teamlore.sessions.transcript import Transcript
from teamlore.system.project import Project

# Raise this when the same transcript would get another digest.
_RULES = "1"


def digests(search: Search) -> list[Digest]:
    """Return a digest of each conversation that there is time for. The latest are read first."""
    found = []
    unread = []
    for transcript in _transcripts(search):
        saved = _saved(search, transcript)
        if saved:
            _name_if_broken(search, transcript, saved)
            found.append(saved)
        else:
            unread.append(transcript)

    unread.sort(key=Transcript.changed_at, reverse=True)
    for done, transcript in enumerate(unread):
        search.progress("conversations", done, len(unread))
        try:
            if _is_the_persons_own(search, transcript):
                found.append(_read(search, transcript))
        except OSError as error:
            search.project.notify(
                Message(
                    "Skipped {location}: {reason}.",
                    location=transcript.location,
                    reason=error.strerror,
                )
            )
        except OutOfTime:
            search.project.notify(
                plural(
                    "{n} conversation is not read yet. To read it, run: teamlore learn",
                    "{n} conversations are not read yet. To read them, run: teamlore learn",
                    len(unread) - done,
                )
            )
            break
    search.progress("conversations", len(unread), len(unread))
    if search.is_named and not found and not unread:
        search.project.notify(Message("No past conversation in this project was found."))
    return found


def _transcripts(search: Search) -> list[Transcript]:
    def is_known(transcript: Transcript) -> bool:
        return _saved(search, transcript) is not None

    project = search.project
    found = []
    for transcript in places.of_project(project, project.checkouts(), is_known=is_known):
        if time.monotonic() > search.deadline:
            project.notify(Message("Not all conversations are found yet. Run: teamlore learn"))
            break
        if not places.is_part_of_another(transcript):
            found.append(transcript)
    return found


def _is_the_persons_own(search: Search, transcript: Transcript) -> bool:
    if places.is_of_a_sub_agent(transcript):
        return False
    # A plain folder, such as the home folder, may hold other people's repositories.
    cwd = transcript.head().get("cwd", "")
    if search.project.git_dir or not os.path.isdir(cwd):
        return True
    return not Project(cwd).git_dir


def _read(search: Search, transcript: Transcript) -> Digest:
    read = digest.of(search, places.conversation_of(transcript))
    search.cache.put(_key(transcript), [transcript.stamp, *read])
    _name_if_broken(search, transcript, read)
    return read


def _saved(search: Search, transcript: Transcript) -> Digest | None:
    saved = search.cache.get(_key(transcript))
    if not saved or saved[0] != transcript.stamp:
        return None
    kept = Digest(*saved[1:])
    return kept._replace(remarks=[Remark(*remark) for remark in kept.remarks])


def _key(transcript: Transcript) -> list[str]:
    return ["transcripts", _RULES, transcript.location, transcript.database_session]


def _name_if_broken(search: Search, transcript: Transcript, read: Digest) -> None:
    if not read.broken_lines:
        return
    search.project.notify(
        plural(
            "Skipped {n} line of {location} that could not be read.",
            "Skipped {n} lines of {location} that could not be read.",
            read.broken_lines,
            location=transcript.location,
        )
    )
