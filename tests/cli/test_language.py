import ast
import copy
import functools
import importlib.util
import json
import re
import string
from pathlib import Path

import pytest

from teamlore.mcp import proposing
from teamlore.model.messages import Message, from_data, joined, plural, to_data
from teamlore.system.language import LANGUAGES, Catalogue
from teamlore.system.project import Project


def load_the_catalogue_tool():
    path = Path(__file__).parents[2] / "tools/messages.py"
    specification = importlib.util.spec_from_file_location("messages", path)
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module


messages = load_the_catalogue_tool()
every_language = pytest.mark.parametrize("language", LANGUAGES)
EMPTY = "The inbox is empty."


def ids(catalogue):
    return {entry.id for entry in catalogue}


@functools.cache
def extracted_ids():
    """Return the templates in the source. Finding them is too slow to do for each language."""
    return ids(messages.extracted())


@functools.cache
def templates_and_f_strings():
    """Return the path and node of each f-string in the source, and of each call with a template."""
    nodes = []
    for path in messages.SOURCE.rglob("*.py"):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        for node in ast.walk(tree):
            if isinstance(node, ast.JoinedStr) or takes_a_template(node):
                nodes.append((path, node))
    return nodes


def takes_a_template(node):
    if not isinstance(node, ast.Call):
        return False
    if isinstance(node.func, ast.Attribute):
        return node.func.attr in messages.KEYWORDS
    return isinstance(node.func, ast.Name) and node.func.id in messages.KEYWORDS


def fields(text):
    """Return the name and format of each placeholder in a template."""
    parts = string.Formatter().parse(text)
    return {(name, form) for _, name, form, _ in parts if name is not None}


@every_language
def test_the_catalogue_is_whole_current_and_compiled(language):
    saved = messages.saved(language)
    assert "Model-translated" in saved.header_comment
    assert ids(saved) == extracted_ids(), "make messages"
    compiled = messages.location(language).with_suffix(".mo").read_bytes()
    assert messages.compiled(saved) == compiled, "make messages"
    assert messages.untranslated(saved) == []


@every_language
def test_a_translation_keeps_its_fields_and_flags(language):
    for entry in messages.saved(language):
        if not entry.id:
            continue
        if entry.pluralizable:
            english = entry.id[1]
            translations = entry.string
        else:
            english = entry.id
            translations = [entry.string]
        for translation in translations:
            assert fields(translation) <= fields(english), translation
            for flag in re.findall(r"--[a-z-]+", english):
                assert flag in translation


def test_no_template_hides_from_the_extractor_in_an_f_string():
    hidden = []
    for path, node in templates_and_f_strings():
        if isinstance(node, ast.JoinedStr) and any(map(takes_a_template, ast.walk(node))):
            hidden.append(f"{path}:{node.lineno}")
    assert hidden == []


def test_each_template_is_given_the_values_that_it_names():
    """Some messages are for rare failures, which no other test brings about."""
    wrong = []
    for path, call in templates_and_f_strings():
        if not takes_a_template(call) or ast.unparse(call.func).endswith("gettext"):
            continue
        given = {keyword.arg for keyword in call.keywords}
        named = set()
        for argument in call.args:
            if isinstance(argument, ast.Constant):
                named.update(name for name, _ in fields(str(argument.value)))
        # A keyword without a name is `**values`, and `n` is the count of a plural.
        if None not in given and named - {"n"} != given - {"n"}:
            wrong.append(f"{path}:{call.lineno}")
    assert wrong == []


@pytest.mark.parametrize(
    ("variables", "setting", "language"),
    [
        ({"LANG": "ko_KR.UTF-8"}, "", "ko"),
        ({"LANG": "ko_KR.UTF-8", "LC_ALL": "zh_CN.UTF-8"}, "", "zh"),
        ({"LANG": "de_DE.UTF-8", "LANGUAGE": "fr:es_MX:en"}, "", "es"),
        ({"LANG": "ko_KR.UTF-8", "LANGUAGE": "en:ko"}, "", ""),
        ({"LC_ALL": "C", "LANGUAGE": "ko"}, "", ""),
        ({"LANG": "ko_KR.UTF-8"}, "es", "es"),
        ({"TEAMLORE_LANGUAGE": "zh-CN"}, "es", "zh"),
        ({}, "../tlh", ""),
    ],
)
def test_the_setting_and_then_the_locale_choose(repo, variables, setting, language):
    repo.write(".teamlore.toml", f'language = "{setting or "auto"}"')
    output = repo.run("inbox", env=variables).stdout.strip()
    assert output == Catalogue(language).gettext(EMPTY)
    if language:
        assert output != EMPTY
    else:
        assert output == EMPTY


@every_language
def test_people_get_their_language_and_programs_the_same_json(repo, language):
    theirs = {"TEAMLORE_LANGUAGE": language}
    repo.record("a", "The inbox is empty.", "See [{0}](gone.md).")
    repo.run("propose", "Use {uv}", env=theirs)
    for command in (
        ["inbox"],
        ["list"],
        ["check"],
        ["show", "absent"],
        ["report", "inbox"],
        ["search", "inbox"],
    ):
        english = repo.run(*command, status=None)
        translated = repo.run(*command, status=None, env=theirs)
        assert english.stdout + english.stderr != translated.stdout + translated.stderr
        assert repo.json(*command, status=None) == repo.json(*command, status=None, env=theirs)
    assert repo.json("inbox")["proposals"][0]["reason"] == "A new fact."
    assert EMPTY in repo.run("list", env=theirs).stdout
    checked = repo.run("check", env=theirs).stdout
    assert "`gone.md`" in checked
    assert "[broken-link]" in checked
    assert "does not exist" not in checked
    accept = Catalogue(language).gettext("accept")
    reviewed = repo.run("review", typed=f"{accept}\n", env=theirs).stdout
    assert "Use {uv}" in reviewed
    assert "A new fact" not in reviewed
    assert len(repo.ids()) == 2


def test_an_error_in_the_settings_is_translated_too(repo):
    repo.write(".teamlore.toml", 'gate = "sometimes"')
    error = repo.run("list", status=1, env={"LANG": "ko_KR.UTF-8"}).stderr
    assert "`gate`" in error
    assert "does not know" not in error
    assert "critical, all, off" in error


def test_messages_in_a_row_keep_their_values():
    words = Catalogue("ko")
    first = Message("No record is named `{name}`.", name="Dr. {Who}")
    both = joined([first, EMPTY])
    assert both == f"No record is named `Dr. {{Who}}`. {EMPTY}"
    assert words.translated(both) == f"{words.translated(first)} {EMPTY}"
    assert "`Dr. {Who}`" in words.translated(both)
    assert "named" not in words.translated(both)


def test_a_message_outlasts_storing_and_copying():
    words = Catalogue("es")
    message = Message(EMPTY) + " " + plural("{n} record", "{n} records", 2)
    stored = from_data(json.loads(json.dumps(to_data(message))))
    for again in (stored, copy.deepcopy(message)):
        assert again == f"{EMPTY} 2 records"
        assert words.translated(again) == words.translated(message) != message


@pytest.mark.parametrize(
    "command",
    [
        ["propose", "B", "--tag", "y"],
        ["edit", "a", "--tag", "x"],
        ["retire", "a"],
        ["confirm", "a"],
        ["propose", "A", "--tag", "y"],
    ],
)
def test_a_person_s_own_reason_stays_as_it_is(repo, command):
    repo.record("a", "A")
    # The reason is a sentence that the catalogue could translate.
    repo.run(*command, "--reason", EMPTY)
    assert EMPTY in repo.run("review", env={"TEAMLORE_LANGUAGE": "es"}).stdout


def test_the_form_is_translated_but_not_its_values_or_the_reply(repo):
    repo.write(".teamlore.toml", 'language = "zh"')
    project = Project(str(repo.root))
    conversation = proposing.propose_tool(project, "process:test", True, title="Use uv")
    form = next(conversation)
    decision = form.schema["properties"]["decision"]
    assert not decision["title"].isascii()
    assert "Use uv" in form.message
    assert [choice["const"] for choice in decision["oneOf"]] == ["save", "edit", "skip"]
    assert not any(choice["title"].isascii() for choice in decision["oneOf"])
    with pytest.raises(StopIteration, match="The person accepted it"):
        conversation.send({"decision": "save"})
