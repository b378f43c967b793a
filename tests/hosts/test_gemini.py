"""What only Gemini CLI would make of a record's words."""

import re

from hook.answers import build_the_index, context

# Gemini CLI takes this in a prompt for a file to read.
MENTION = re.compile(r"(?<!\\)@")


def test_the_start_brief_mentions_no_file_and_other_briefs_keep_their_code(repo):
    body = "Wrap invoice exports in @retry. See @.env and a@b."
    repo.record("retry", "Invoice exports need @retry", body, severity="critical")
    build_the_index(repo)

    brief = context(repo.hook("gemini", "start"))
    assert "\\@retry" in brief
    assert not MENTION.search(brief)

    asked = repo.hook("gemini", "prompt", prompt="invoice exports need retry", session_id="two")
    assert body in context(asked)
