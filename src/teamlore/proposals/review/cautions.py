"""What a reviewer should know about any proposal, whether or not it still fits."""

from collections.abc import Sequence

from teamlore.layouts import shelves
from teamlore.model import secrets, visible
from teamlore.model.messages import Message
from teamlore.model.proposal import FileChange, Proposal
from teamlore.model.shelf import Mount, Shelf
from teamlore.proposals import secret_check, writing
from teamlore.system.project import Project

_MOST_HIDDEN_CHARACTERS_NAMED = 8


def about(project: Project, proposal: Proposal, changes: Sequence[FileChange]) -> list[str]:
    """Return the proposal's own notes, and cautions about where it goes and what it holds."""
    cautions = [*proposal.notes, *writing.ignored_warnings(project, changes)]
    shelf = shelves.holder(shelves.every(project), proposal.path)
    destination = _about_destination(project, proposal, shelf)
    if destination:
        cautions.append(destination)

    new_text = "\n".join([proposal.title, *secret_check.new_texts(changes)])
    is_personal = shelf is not None and shelf.reach == "personal"
    if not is_personal:
        cautions += _about_personal_data(new_text)
    return cautions + _about_hidden_characters(new_text)


def _about_destination(project: Project, proposal: Proposal, shelf: Shelf | None) -> str | None:
    if isinstance(shelf, Mount):
        return Message("It is for {url}. Accepting makes a branch, which you push.", url=shelf.url)
    if shelf and shelf.repository:
        return Message("It is for your personal shelf, which is not committed.")

    is_from_this_checkout = proposal.checkout == project.checkout
    if is_from_this_checkout and proposal.branch == project.branch():
        return None
    if proposal.branch:
        place = Message("branch {branch}", branch=proposal.branch)
    else:
        place = Message("a detached commit")
    checkout = ""
    if not is_from_this_checkout:
        checkout = " " + Message("in another checkout")
    return Message(
        "It was proposed on {place}{checkout}. Accepting writes here.",
        place=place,
        checkout=checkout,
    )


def _about_personal_data(text: str) -> list[str]:
    kinds = secrets.personal_data(text)
    if not kinds:
        return []
    caution = Message(
        "It holds personal data: {kinds}. Records are committed and shared.", kinds=", ".join(kinds)
    )
    return [caution]


def _about_hidden_characters(text: str) -> list[str]:
    hidden = visible.hidden_in(text)
    if not hidden:
        return []
    caution = Message(
        "It holds invisible or control characters, shown escaped: {characters}.",
        characters=", ".join(hidden[:_MOST_HIDDEN_CHARACTERS_NAMED]),
    )
    return [caution]
