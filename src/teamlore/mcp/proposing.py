"""`propose`, and the conversation with a person that may follow it."""

from collections.abc import Generator
from typing import Any, NamedTuple

from teamlore.mcp import form, reading
from teamlore.model import visible
from teamlore.model.errors import TeamloreError, UsageError
from teamlore.model.proposal import Proposal
from teamlore.model.record import Draft
from teamlore.proposals import accept, drafts, edit, inbox, preview, propose, retire, reviewer_edits
from teamlore.proposals.submit import Receipt
from teamlore.system import language
from teamlore.system.project import Project

_ROUNDS = 10


class Form(NamedTuple):
    message: str
    schema: dict[str, Any]


# Yields forms, is sent what the person filled in (empty for any other outcome), and returns the tool's reply.
Conversation = Generator[Form, dict[str, Any], str]


def propose_tool(project: Project, by: str, has_forms: bool, **arguments: Any) -> Conversation:
    return (yield from concluded(project, _submitted(project, by, arguments), has_forms))


def concluded(project: Project, receipt: Receipt, has_forms: bool) -> Conversation:
    notes = [f"Similar: {reading.line(hit)[2:]}" for hit in receipt.similar] + receipt.warnings
    notes += [f"It could cite: {', '.join(receipt.suggested_cites)}"] * bool(
        receipt.suggested_cites
    )
    notes += ["The lesson is known, so this adds a dated sighting to its record."] * (
        receipt.state == "observed"
    )
    location = project.at(receipt.path)
    if receipt.state == "duplicate" and not receipt.proposal:
        outcome = f"Duplicate: {location} already says this. Nothing was proposed."
    elif receipt.state == "rejected-before":
        outcome = "Rejected before: a person said no to this text, so it is not asked again."
    elif receipt.state == "written":
        outcome = f"Written to {location}, unreviewed. Commit it: merging the pull request is the approval."
    else:
        (proposal,) = inbox.with_ids(project, [receipt.proposal or ""])
        saved = (yield from _ask(project, proposal, notes)) if has_forms else None
        outcome = saved or (
            f"Proposal {proposal.id} is pending, for {location}. It is not saved or searchable until a person"
            " accepts it. Tell them to run `teamlore review`; do not run it yourself."
        )
    return "\n".join(map(visible.one_line, [outcome, *notes]))


def _submitted(project: Project, by: str, arguments: dict[str, Any]) -> Receipt:
    changed, retired = arguments.pop("edit", None), arguments.pop("retire", None)
    if retired and (changed or arguments.keys() - {"reason", "title"}):
        raise UsageError(
            "`retire` takes only a `reason`.", "To replace a record, propose one with `supersedes`."
        )
    if retired:
        return retire.retire(project, retired, reason=arguments.get("reason"), by=by)
    if changed:
        return edit.edit(project, changed, Draft(**arguments), by)
    if "observe" in arguments:
        raise UsageError("`observe` needs `edit`, the id of the record that came up again.")
    return propose.propose(project, Draft(**arguments), by)


def _ask(
    project: Project, proposal: Proposal, notes: list[str]
) -> Generator[Form, dict[str, Any], str | None]:
    """Only `save` in the required field is a yes. Returns None where the proposal stays pending."""
    words = language.chosen(project)
    for _ in range(_ROUNDS):
        shown = preview.preview(project, proposal)
        message = None if shown.obstacle else form.message(shown, words)
        if message is None:
            notes.append(
                f"The person was not asked. {shown.obstacle or 'A form cannot show all of it.'}"
            )
            return None
        fields = reviewer_edits.one_line_fields(project, proposal)
        choices = ["save", "edit", "skip"] if fields else ["save", "skip"]
        decision = (yield _decision_form(message, choices, words)).get("decision")
        if decision == "save":
            return _saved(project, proposal, notes)
        if decision != "edit" or not fields:
            return None
        revised = yield from _edited(project, proposal, fields, words)
        if not revised:
            return None
        proposal = revised
    return None


def _saved(project: Project, proposal: Proposal, notes: list[str]) -> str | None:
    verdicts = accept.accept(project, [proposal])
    notes += [*verdicts.warnings, *(refusal.message for refusal in verdicts.conflicts)]
    for done in verdicts.accepted:
        if done.push:
            return f"The person accepted it. It is on a branch of another repository, to push with: {done.push}"
        return f"The person accepted it. Saved: {project.at(done.path)}"
    return None


def _edited(
    project: Project, proposal: Proposal, fields: dict[str, str], words: language.Catalogue
) -> Generator[Form, dict[str, Any], Proposal | None]:
    """A form's field is one line, and a client may mangle any line break in it. So each holds a text without one."""
    message = words.gettext("Edit the record.")
    for _ in range(_ROUNDS):
        answer = yield _edit_form(message, fields, words)
        title, body = answer.get("title"), answer.get("body", "")
        if not isinstance(title, str) or not isinstance(body, str):
            return None
        fields = {"title": title, "body": body}
        try:
            if "\ufffd" in title + body:
                raise TeamloreError(
                    "bad-encoding", "The form garbled a character.", "Write it on one line."
                )
            return reviewer_edits.amend(
                project, proposal, drafts.checked(Draft(title=title, body=body))
            )
        except TeamloreError as error:
            message = (
                words.gettext("Your edit was not taken.") + "\n" + words.translated(error.message)
            )
    return None


def _decision_form(message: str, choices: list[str], words: language.Catalogue) -> Form:
    field = {
        "type": "string",
        "title": words.gettext("Save this change to team memory?"),
        "description": words.gettext("skip leaves it in the inbox."),
        "enum": choices,
    }
    if words.language:
        # The values are the protocol's. Only their labels are translated.
        labels = {
            "save": words.gettext("save"),
            "edit": words.gettext("edit"),
            "skip": words.gettext("skip"),
        }
        field["enumNames"] = [labels[choice] for choice in choices]
    return Form(
        message, {"type": "object", "properties": {"decision": field}, "required": ["decision"]}
    )


def _edit_form(message: str, fields: dict[str, str], words: language.Catalogue) -> Form:
    labels = {"title": words.gettext("Title"), "body": words.gettext("Text")}
    properties = {
        name: {"type": "string", "title": labels[name], "default": fields[name]} for name in labels
    }
    return Form(message, {"type": "object", "properties": properties, "required": ["title"]})
