"""`propose`, and the conversation with a person that may follow it."""

from collections.abc import Generator
from typing import Any, NamedTuple

from teamlore.constraints import trial_words
from teamlore.mcp import form, reading
from teamlore.model import visible
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.messages import Message
from teamlore.model.proposal import Proposal
from teamlore.model.record import Draft
from teamlore.proposals import accept, edit, inbox, propose, retire
from teamlore.proposals.receipt import Receipt
from teamlore.proposals.review import choices, revise
from teamlore.proposals.review.preview import preview_of
from teamlore.proposals.review.revise import Wording
from teamlore.system import language
from teamlore.system.language import Catalogue
from teamlore.system.project import Project

# How often a form is sent again, so that a client that answers by itself cannot loop for ever.
_MOST_ROUNDS = 10
# What a decoder puts in the place of bytes that it cannot read.
_REPLACEMENT_CHARACTER = "\ufffd"


class Form(NamedTuple):
    message: str
    schema: dict[str, Any]


# What the person filled in. It is empty for any other outcome.
Answer = dict[str, Any]
# A conversation yields forms, is sent the answers, and returns the tool's reply.
Conversation = Generator[Form, Answer, str]


def propose_tool(project: Project, by: str, has_forms: bool, **arguments: Any) -> Conversation:
    receipt = _propose(project, by, arguments)
    return (yield from conclude(project, receipt, has_forms))


def _propose(project: Project, by: str, arguments: dict[str, Any]) -> Receipt:
    record_to_edit = arguments.pop("edit", None)
    record_to_retire = arguments.pop("retire", None)
    if record_to_retire:
        if record_to_edit or arguments.keys() - {"reason", "title"}:
            hint = "To replace a record, propose one with `supersedes`."
            raise UsageError("`retire` takes only a `reason`.", hint)
        return retire.retire(project, record_to_retire, reason=arguments.get("reason"), by=by)
    if record_to_edit:
        return edit.edit(project, record_to_edit, Draft(**arguments), by)
    if "observe" in arguments:
        raise UsageError("`observe` needs `edit`, the id of the record that came up again.")
    if "uncites" in arguments:
        raise UsageError("`uncites` needs `edit`, the id of the record that has the citations.")
    if "clear" in arguments:
        raise UsageError("`clear` needs `edit`, the id of the record that has the keys.")
    return propose.propose(project, Draft(**arguments), by)


def conclude(project: Project, receipt: Receipt, has_forms: bool) -> Conversation:
    """Ask the person about a pending proposal if the client can, and tell the agent the outcome."""
    notes = _notes(receipt)
    location = project.at(receipt.path)
    outcome = _settled_outcome(receipt, location)
    if outcome is None:
        proposal = inbox.load(project, receipt.proposal or "")
        if has_forms:
            outcome = yield from _ask(project, proposal, notes)
        if outcome is None:
            outcome = (
                f"Proposal {proposal.id} is pending, for {location}."
                " It is not saved or searchable until a person accepts it."
                " Tell them to run `teamlore review`; do not run it yourself."
            )
            if proposal.kind == "add" and any(trial.warnings for trial in receipt.trials):
                notes.append("To correct it, propose it again with other constraints or paths.")
    return "\n".join(visible.one_line(line) for line in [outcome, *notes])


def _notes(receipt: Receipt) -> list[str]:
    notes = [f"Similar: {reading.line(hit).removeprefix('- ')}" for hit in receipt.similar]
    notes += receipt.warnings
    notes += [trial_words.brief(trial) for trial in receipt.trials]
    if receipt.suggested_cites:
        notes.append(f"It could cite: {', '.join(receipt.suggested_cites)}")
    if receipt.state == "observed":
        notes.append("The lesson is known, so this adds a dated sighting to its record.")
    return notes


def _settled_outcome(receipt: Receipt, location: str) -> str | None:
    """Return what became of the draft, or None if it waits for a person."""
    if receipt.state == "duplicate" and not receipt.proposal:
        return f"Duplicate: {location} already says this. Nothing was proposed."
    if receipt.state == "rejected-before":
        return "Rejected before: a person said no to this text, so it is not asked again."
    if receipt.state == "written":
        return (
            f"Written to {location}, unreviewed."
            " Commit it: merging the pull request is the approval."
        )
    return None


def _ask(
    project: Project, proposal: Proposal, notes: list[str]
) -> Generator[Form, Answer, str | None]:
    """Return the outcome, or None if the proposal stays pending. This adds to `notes`.

    Only `save` in the required field is a yes.
    """
    catalogue = language.chosen(project)
    for _ in range(_MOST_ROUNDS):
        preview = preview_of(project, proposal)
        if preview.obstacle:
            notes.append(f"The person was not asked. {preview.obstacle}")
            return None
        message = form.message(preview, catalogue)
        if message is None:
            notes.append("The person was not asked. A form cannot show all of it.")
            return None

        wording = None
        if choices.on_offer(project, preview).can_edit:
            # A form's field is one line, and a client may mangle any line break in it.
            wording = revise.one_line_wording(project, proposal)
        answer = yield _decision_form(message, catalogue, can_edit=wording is not None)
        decision = answer.get("decision")
        if decision == "save":
            return _save(project, proposal, notes)
        if decision != "edit" or wording is None:
            return None
        revised = yield from _let_them_edit(project, proposal, wording, catalogue)
        if revised is None:
            return None
        proposal = revised
    return None


def _save(project: Project, proposal: Proposal, notes: list[str]) -> str | None:
    verdicts = accept.accept(project, [proposal])
    notes += verdicts.warnings
    notes += [refusal.message for refusal in verdicts.conflicts]
    if not verdicts.accepted:
        return None
    (accepted,) = verdicts.accepted
    if accepted.push:
        return (
            "The person accepted it."
            f" It is on a branch of another repository, to push with: {accepted.push}"
        )
    return f"The person accepted it. Saved: {project.at(accepted.path)}"


def _let_them_edit(
    project: Project, proposal: Proposal, wording: Wording, catalogue: Catalogue
) -> Generator[Form, Answer, Proposal | None]:
    """Return the revised proposal, or None if the person gives up. A refused edit is kept."""
    message = catalogue.gettext("Edit the record.")
    for _ in range(_MOST_ROUNDS):
        answer = yield _edit_form(message, wording, catalogue)
        title = answer.get("title")
        body = answer.get("body", "")
        if not isinstance(title, str) or not isinstance(body, str):
            return None
        wording = Wording(title, body)
        try:
            _refuse_garbled(wording)
            return revise.reword(project, proposal, wording)
        except TeamloreError as error:
            refusal = catalogue.gettext("Your edit was not taken.")
            message = f"{refusal}\n{catalogue.translated(error.message)}"
    return None


def _refuse_garbled(wording: Wording) -> None:
    if _REPLACEMENT_CHARACTER in wording.title + wording.body:
        message = Message("The form garbled a character.")
        raise TeamloreError("bad-encoding", message, Message("Write it on one line."))


def _decision_form(message: str, catalogue: Catalogue, can_edit: bool) -> Form:
    # The values are the protocol's. Only their labels are translated.
    labels = {
        "save": catalogue.gettext("save"),
        "edit": catalogue.gettext("edit"),
        "skip": catalogue.gettext("skip"),
    }
    if not can_edit:
        del labels["edit"]
    field: dict[str, Any] = {
        "type": "string",
        "title": catalogue.gettext("Save this change to team memory?"),
        "description": catalogue.gettext("skip leaves it in the inbox."),
    }
    if catalogue.language:
        field["oneOf"] = [{"const": value, "title": label} for value, label in labels.items()]
    else:
        field["enum"] = list(labels)
    schema = {"type": "object", "properties": {"decision": field}, "required": ["decision"]}
    return Form(message, schema)


def _edit_form(message: str, wording: Wording, catalogue: Catalogue) -> Form:
    properties = {
        "title": {"type": "string", "title": catalogue.gettext("Title"), "default": wording.title},
        "body": {"type": "string", "title": catalogue.gettext("Text"), "default": wording.body},
    }
    return Form(message, {"type": "object", "properties": properties, "required": ["title"]})
