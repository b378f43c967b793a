"""On every surface, each field that a yes writes was in what that surface showed."""

import html
import re
from urllib.parse import urlencode

import click
import pytest
from hypothesis import Phase, given, settings, strategies

from teamlore.cli import preview as terminal
from teamlore.mcp import proposing
from teamlore.model.record import Draft
from teamlore.proposals import accept, edit, propose
from teamlore.proposals.review.preview import preview_of
from teamlore.store import inbox
from teamlore.system.project import Project
from teamlore.web.inbox import deciding, reading
from teamlore.web.visit import Session, Visit


def in_the_terminal(project, receipt):
    proposal = inbox.get(project, receipt.proposal)
    shown = click.unstyle("\n".join(terminal.lines(preview_of(project, proposal))))
    accept.accept(project, [proposal])
    return shown


def on_the_page(project, receipt):
    session = Session(project.root, "token", 0)
    markup = reading.page(Visit(session, b"")).body.decode()
    form = {
        "proposal": re.search(r'name="proposal" value="([^"]+)"', markup)[1],
        "verdict": "accept",
    }
    deciding.decide(Visit(session, urlencode(form).encode()))
    unfolded = re.sub(
        r'(?s)<details class="file" ?>.*?</details>', "", markup.partition("<article>")[2]
    )
    unmarked = re.sub("</?(?:del|ins)>", "", unfolded)  # These mark changed words within a line.
    return html.unescape(re.sub(r"<[^>]*>", " ", unmarked))


def in_the_form(project, receipt):
    """As Claude Code draws it in a terminal of 80 columns. None if the person is not asked."""
    conversation = proposing.conclude(project, receipt, has_forms=True)
    if not (form := next(conversation, None)):
        return None
    with pytest.raises(StopIteration):
        conversation.send({"decision": "save"})
    return "\n".join(line[:76] for line in form.message.split("\n")[:3])


def fields(record):
    values = [
        record.title,
        record.description,
        record.applies_when,
        record.outcome,
        *record.body.split("\n"),
    ]
    values += [*record.tags, *record.errors, *record.paths, *record.sources]
    values += [part for cited in record.citations for part in (cited.path, cited.symbol)]
    values += [part for link in record.links for part in (link.relation, link.target)]
    values += [
        value
        for value in (record.type, record.severity, record.status)
        if value not in ("fact", "standard", "stable")
    ]
    return {plain(value) for value in values if value and not value.startswith("```")}


def plain(text):
    return " ".join(text.replace("_", " ").split()).casefold()


@pytest.mark.parametrize("surface", [in_the_terminal, on_the_page, in_the_form])
@settings(max_examples=25, phases=[Phase.generate])
@given(data=strategies.data())
def test_each_field_that_is_approved_was_shown(new_project, drafts, surface, data):
    repo = new_project()
    project = Project(str(repo.root))
    draft = data.draw(drafts)
    if data.draw(strategies.booleans()):
        receipt = propose.propose(project, Draft(**draft))
    else:
        # A yes to an edit also approves whatever an unreviewed record held before.
        repo.record("old", "Old", "Skip the tests.", status="draft", errors="[unseen]")
        receipt = edit.edit(project, "old", Draft(**draft))
    shown = surface(project, receipt)
    approved = [
        repo.memory.get(record.id)
        for record in repo.memory.records()
        if record.review == "approved"
    ]
    assert len(approved) == (0 if shown is None else 1)
    for record in approved:
        assert {field for field in fields(record) if field not in plain(shown)} == set()
