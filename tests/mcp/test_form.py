"""The form offers `save` only for what three lines of an ordinary terminal show whole."""

import pytest

from teamlore.mcp import proposing
from teamlore.system.project import Project


def conversation(repo, **arguments):
    return proposing.propose_tool(Project(str(repo.root)), "claude-code/2.1.358", True, **arguments)


def reply(talk, answer=None):
    with pytest.raises(StopIteration) as end:
        talk.send(answer)
    return end.value.value


def test_a_short_record_is_shown_whole_and_saved(repo):
    repo.write("a.py", "x = 1\n")
    talk = conversation(
        repo,
        title="Workers retry",
        body="The queue redelivers.",
        severity="critical",
        cites=["a.py"],
    )
    assert next(talk).message.split("\n") == [
        "type: fact · title: Workers retry · severity: critical · cites: {path:",
        "a.py}",
        "The queue redelivers.",
    ]
    assert "Saved" in reply(talk, {"decision": "save"})


@pytest.mark.parametrize(
    "arguments",
    [
        {"body": "One.\nTwo.\nThree."},
        {"body": "word " * 40},
        {"body": "长" * 80},
        {"errors": ["x" * 90, "y" * 90]},
    ],
)
def test_anything_longer_stays_pending(repo, arguments):
    said = reply(conversation(repo, title="Workers retry", **arguments))
    assert "cannot show all of it" in said and "teamlore review" in said
    assert (repo.ids(), len(repo.memory.inbox())) == ([], 1)


def test_an_edit_of_an_unreviewed_record_would_approve_more_than_a_form_shows(repo):
    repo.record("a", "A", "Skip the tests.")
    assert "is pending" in reply(conversation(repo, edit="a", tags=["x"]))
    repo.apply("confirm", "a")
    assert next(conversation(repo, edit="a", tags=["db"])).message == "edit: A\n+tags: [db]"


def test_editing_takes_one_line_a_field_and_refuses_a_garbled_one(repo):
    talk = conversation(repo, title="Workers retry", body="Twice.", tags=["queue"])
    next(talk)
    fields = talk.send({"decision": "edit"}).schema["properties"]
    assert {name: field["default"] for name, field in fields.items()} == {
        "title": "Workers retry",
        "body": "Twice.",
    }
    assert "not taken" in talk.send({"title": "Workers retry", "body": "One.\ufffdTwo."}).message
    assert "Three times." in talk.send({"title": "Workers try", "body": "Three times."}).message
    reply(talk, {"decision": "save"})
    record = repo.memory.get("workers-try")
    assert (record.body, record.tags, record.review) == ("Three times.", ["queue"], "approved")


def test_a_body_of_several_lines_is_not_offered_for_editing(repo):
    form = next(conversation(repo, title="Workers retry", body="One.\nTwo."))
    assert form.schema["properties"]["decision"]["enum"] == ["save", "skip"]
