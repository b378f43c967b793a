"""Which leads come first, and how they are quoted, titled and cited."""

import pytest

from teamlore.leads.commits import lessons

RULE = "A connection must be flushed before its receipt is read."


@pytest.mark.parametrize(
    "quote",
    [
        "Previously the upload would always fail, because we did not flush. Now it works.",
        "This ensures that the prefix is always applied, so that it is possible to nest.",
        "Current behavior: the child cannot see the methods of its base.",
        "Remove the copies, we don't have to keep them.",
    ],
)
def test_a_changelog_entry_has_no_lesson(quote):
    assert lessons.chance("Fix the upload", quote) == 0


@pytest.mark.parametrize(
    "quote",
    [
        RULE,
        "The gateway expects the oldest key first.",
        "The file was still open, which failed on Windows.",
        "We leaked a handle for each retry.",
    ],
)
def test_a_rule_a_danger_and_an_outside_cause_are_lessons(quote):
    assert lessons.chance("Fix the upload", quote) > 0


def test_a_plain_rule_beats_a_well_told_bug(story):
    rule = story.fix(RULE)
    story.change(story.before, "More", "queue.py")
    told = "It turned out that the connection was broken, because we were not flushing, and failed."
    story.change(story.after, f"Fix the queue\n\nSadly, {told}", "queue.py")
    assert story.sources()[0] == rule


@pytest.mark.parametrize(
    "body",
    [
        "The new test must flush the connection, because the fake bucket is slow.",
        "A TypeVar is needed for the connection, because the signature is erased.",
    ],
)
def test_a_reason_about_tests_or_types_comes_after_a_weaker_one_about_the_code(story, body):
    story.fix(body)
    story.change(story.before, "More", "queue.py")
    weaker = "Flush the connection early, because the bucket is slow."
    about_the_code = story.change(story.after, f"Fix the queue\n\n{weaker}", "queue.py")
    assert story.sources()[0] == about_the_code


@pytest.mark.parametrize(
    ("subject", "title"),
    [
        ("net: fix empty receipts", f"net: {RULE.rstrip('.')}"),
        ("Flush before reading the receipt", "Flush before reading the receipt"),
        ("Fix truncated uploads", "Fix truncated uploads"),
    ],
)
def test_a_rule_on_the_same_topic_replaces_a_title_that_only_says_fix(story, subject, title):
    story.fix(RULE, subject)
    assert story.leads()[0]["title"] == title


def test_a_body_that_goes_on_from_its_subject_is_quoted_with_it(story):
    body = "They cannot be read otherwise, because the connection holds the last block."
    story.fix(body, "Flush ahead of receipts")
    assert story.leads()[0]["quote"] == f"Flush ahead of receipts\n{body}"


@pytest.mark.parametrize(
    "opening",
    [
        "Uploads were broken and crashed, because it turned out that we were not flushing.",
        "Uploads must be whole, since they are signed. This is a problem in some cases.",
    ],
)
def test_the_lesson_is_quoted_and_not_what_leads_up_to_it(story, opening):
    lesson = f"{RULE} The bucket expects that."
    story.fix(f"{opening}\n\n    $ upload big.bin\n\n{lesson}")
    assert story.leads()[0]["quote"] == lesson


def test_a_guard_for_the_type_checker_is_not_cited(story):
    story.change("import typing\n\nlimit = compute_limit()\n" + story.before, "More")
    guard = (
        "import typing\n\nif typing.TYPE_CHECKING:\n    import bucket\n\nlimit = compute_limit()\n"
    )
    story.change(guard + story.after, f"Fix truncated uploads\n\n{story.why}")
    assert story.leads()[0]["cites"] == ["upload.py#upload"]


def test_tests_inside_a_file_are_not_cited(story):
    text = (
        "fn upload() {\n    connection.send_everything();\nFLUSH    connection.read_receipt();\n}\n"
        '\n#[cfg(test)]\nmod tests {\n    const SAMPLE: &str = "\nfn main() {\n}\n";\n\n'
        "    fn uploads() {\n        let sent = upload_sample();\nCHECK    }\n}\n"
    )
    story.change(text.replace("FLUSH", "").replace("CHECK", ""), "More", "net.rs")
    text = text.replace("FLUSH", "    connection.flush_all_the_buffers();\n")
    text = text.replace("CHECK", "        assert_eq!(sent.last_block, expected_block);\n")
    story.change(text, f"Fix truncated uploads\n\n{story.why}", "net.rs")
    assert story.leads()[0]["cites"] == ["net.rs#upload"]


def comments(repo):
    return [lead["quote"] for lead in repo.json("learn", "--from", "comments")["leads"]]


def test_one_lesson_in_two_wordings_is_one_lead(repo):
    first = "New releases of the driver have broken the pool in the past, so we pin it."
    second = "We pin a version, because driver releases in the past have broken things."
    repo.write("ci.yml", f"# {first}\ndriver: 3\n\n\n\n\n# {second}\nother: 3\n")
    assert len(comments(repo)) == 1


def test_neighbours_that_say_different_things_are_two_leads(repo):
    first = "The driver doesn't implement timeouts yet, so each query gets a timer instead."
    second = "Drop the cursor early. This prevents a lock from being held across two slow requests."
    repo.write("store.py", f"# {first}\nstart()\n# {second}\nstop()\n")
    assert sorted(comments(repo)) == sorted([first, second])


@pytest.mark.parametrize(
    "text",
    [
        "It is an error to pass a scheme without a host, in order to avoid accidental links.",
        "Covariant type variables cannot be used as input, so we use another one instead.",
        "We sort the rows here because the report shows the rows from the oldest to the newest.",
    ],
)
def test_what_the_code_says_anyway_is_left_out(repo, text):
    repo.write("store.py", f"# {text}\nrun()\n")
    assert comments(repo) == []
