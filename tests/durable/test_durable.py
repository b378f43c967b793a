"""Which turns hold a fact worth keeping. The examples are model-written and model-labelled."""

import random

import pytest

from teamlore import durable


@pytest.mark.parametrize(
    "text",
    [
        "We’re going with Postgres for the ledger.",
        "We killed the mobile app project yesterday.",
        "the mobile rewrite is dead",
        "were not gonna support safari 14 anymore",
        "monorepo it is",
        "dark mode got cut from v2",
        "scrapping the plugin system, too much upkeep",
        "after the retro we all agreed standups are async",
        "let's standardise on uv",
        "Decision: one queue for each tenant",
    ],
)
def test_a_decision_is_heard(text):
    assert durable.from_a_person(text)


@pytest.mark.parametrize(
    "text",
    [
        "The platform team now owns billing.",
        "Raj moved to the Growth team last week.",
        "she leads billing now",
        "jen's last day is friday",
        "greg doesnt work here anymore",
        "our new PM is Sara",
        "the sdk is maintained by yuki these days",
        "Our designer, Mei, has resigned.",
    ],
)
def test_a_change_of_role_is_heard(text):
    assert durable.from_a_person(text)


@pytest.mark.parametrize(
    "text",
    [
        "No, we use uv here, not pip.",
        "We always squash before merging.",
        "prs need 2 approvals",
        "no deploys after 3pm on fridays",
        "staging gets wiped every sunday night",
        "only the release captain can push tags",
        "release branches are cut from main",
        "anything touching pii has to go past legal first",
    ],
)
def test_a_rule_is_heard(text):
    assert durable.from_a_person(text)


@pytest.mark.parametrize(
    "text",
    [
        "Our payment provider is deprecating the v1 API.",
        "stripe caps metadata at 50 keys",
        "globex got bought by initech",
        "acme just raised a 40m series c",
        "the bank only accepts sftp uploads before 4pm",
        "Zenith doesnt offer a sandbox",
    ],
)
def test_an_outside_fact_is_heard(text):
    assert durable.from_a_person(text)


@pytest.mark.parametrize(
    "text",
    [
        "Never deploy on a Friday, please.",
        "No, use pnpm, not npm.",
        "no, always squash here",
        "stop being so verbose",
        "keep ur answers short",
        "ask before installing anything",
        "i prefer small commits",
        "whenever you change the schema regenerate the types",
        "can you stop summarizing at the end of every message?",
        "Capture that for the team please",
        "remember this",
    ],
)
def test_a_standing_instruction_is_heard(text):
    assert durable.from_a_person(text)


@pytest.mark.parametrize(
    "text",
    [
        "The latency budget is 200 ms for search.",
        "The pilot showed a 12% lift in activation.",
        "60% of our traffic is mobile",
        "7 of 10 people in the usability sessions couldnt find export",
        "build times went from 22 min to 6 after the move to bazel",
        "nobody in the survey wanted a dashboard, customers want alerts",
    ],
)
def test_a_finding_is_heard(text):
    assert durable.from_a_person(text)


def test_a_fact_in_unknown_words_is_heard_by_its_signs():
    assert durable.from_a_person("Our kilns cool for two days before anybody unloads them.")
    assert not durable.from_a_person("The kiln cools quite unevenly near the door.")


@pytest.mark.parametrize("fact", ["priya owns billing now", "we went with postgres"])
@pytest.mark.parametrize(
    ("frame", "is_stated"),
    [
        ("fyi {}, can you fix the test?", True),
        ("{} can you update the docs?", True),
        ("update the readme since {}", True),
        ("Thanks, that works. Also, {}. What is next?", True),
        ("remember this: {}", True),
        ("{}?", False),
        ("{}, right?", False),
        ("i think {}", False),
        ("suppose we say {}, hypothetically", False),
        ("{} but im not sure", False),
        ("check whether {}", False),
        ("write a note saying that {}", False),
        ('add a fixture with the text "{}"', False),
        ("translate this: {}", False),
        ("Summarise the following:\n\n{}", False),
        ("Explain\n```\n{}\n```", False),
        ("> {}\nwhat does that mean", False),
        ("2031-04-05 12:00:01 {}", False),
    ],
)
def test_a_fact_counts_only_where_the_writer_states_it(fact, frame, is_stated):
    assert durable.from_a_person(frame.format(fact)) == is_stated


@pytest.mark.parametrize("text", ["we deicded on vite", "alwyas lint first", "nevr force push it"])
def test_a_slip_of_the_finger_hides_nothing(text):
    assert durable.from_a_person(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "We killed the process and it moved to the queue.",
        "We always get a timeout when running this",
        "The header is now the wrong colour after your change",
        "The bug is the new parser crashing on tabs",
        "Have we decided on a database?",
        "Maybe we never needed this cache.",
        "Fix the failing test and run it again.",
        "Explain this:\n```\n# we decided to skip it here\n```\n> we agreed to ship it",
        "never mind",
        "stop the dev server",
        "dont commit yet",
        "let's go with your first suggestion",
        "when youre done run the linter",
        "add validation so users must enter an email",
        "make sure the dialog always opens centered",
        "each row needs a delete button",
        "sarah joined the thread and wants a screenshot",
        "stripe returns a 402 on this card, why",
        "coverage is at 81% now, get it to 85",
        "we need to fix the login bug",
    ],
)
def test_an_ordinary_turn_is_not_heard(text):
    assert not durable.from_a_person(text)


@pytest.mark.parametrize(
    ("text", "is_durable"),
    [
        ("The root cause was a stale lock file.", True),
        ("**Root cause:** a stale lock file.", True),
        ("We decided to use uv.", True),
        ("Understood. From now on, I'll squash before merging.", True),
        ("I went with a dictionary, and dropped the old helper.", False),
        ("All tests pass. Requests now require a token, and p95 fell by 40%.", False),
        ("From now on, the parser skips blank lines.", False),
        ("As we agreed, I removed the flag.", False),
        ("The root cause is still unclear.", False),
        ("The decision tree is pruned to four levels.", False),
        ("The decision is yours. Should we go with uv?", False),
    ],
)
def test_an_agent_is_heard_only_for_a_cause_or_what_the_team_settled(text, is_durable):
    assert durable.from_an_agent(text) == is_durable


def test_any_jumble_of_words_and_marks_is_judged():
    pieces = "we i you no not is the when stop rule decision of , : ? . ' \" ` 's so only to 5% \n"
    choices = [*pieces.split(" "), "going", "needs", "dead", "owns", "İ", "ed", "s", "n't"]
    chance = random.Random(1)
    answers = set()
    for _ in range(1000):
        text = " ".join(chance.choices(choices, k=chance.randint(1, 7)))
        answers |= {durable.from_a_person(text), durable.from_an_agent(text)}
    assert answers == {True, False}


def test_only_the_ends_of_a_long_turn_are_read():
    filler = "Then open the next page. " * 100
    fact = "Priya owns billing now. "
    assert durable.from_a_person(fact + filler)
    assert durable.from_a_person(filler + fact)
    assert not durable.from_a_person(filler + fact + filler)
