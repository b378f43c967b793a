import datetime

import pytest

TODAY = datetime.datetime.now(datetime.UTC).date().isoformat()
ROUTES = """## Routing table

| About | Load |
|---|---|
| Meetings, cadences | `memory/day-to-day.md` |
| Invoices and refunds | `memory/topics/billing.md` |
| Tasks | Your tracker (see `memory/day-to-day.md`) |
| Working style | `CLAUDE.md` |
| Escapes | `memory/../../out.md` |
| A project | `memory/projects/<name>.md` (as they recur) |
"""


def without_comments(lines):
    return [line for line in lines if "<!-- teamlore" not in line]


@pytest.mark.parametrize(
    ("flags", "file"),
    [
        (["Refunds take five days"], "topics/billing"),
        (["The planning meeting is on Mondays"], "day-to-day"),
        (["Tasks need an owner"], "scope"),
        (["Working style escapes notice"], "scope"),
        (["Launch is in May", "--tag", "Atlas"], "projects/atlas"),
        (["Refunds go through Stripe", "--type", "decision"], "decisions"),
        (["Ana", "--type", "person"], "colleagues"),
    ],
)
def test_a_fact_is_routed(repo, stocked, flags, file):
    repo.write("AGENTS.md", ROUTES)
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    stocked("memory-keeper")
    assert repo.add(*flags, "--shelf", "keeper")["path"] == f"memory/{file}.md"
    assert list(repo.diff()) == [f"memory/{file}.md"]


def test_a_few_lines_and_a_changelog_line(repo, stocked):
    known = stocked("memory-keeper")
    flags = ("--shelf", "keeper", "--reason", "Said in the review")
    repo.add("Ana Ruiz", "--type", "person", "--description", "Payments - peer", *flags)
    repo.add(
        "Use uv",
        "--type",
        "decision",
        "--body",
        "It is quick.\nAlternatives considered: pip",
        *flags,
    )
    repo.add("Use ruff", "--type", "decision", *flags)
    repo.apply("retire", known.id, "--reason", "No longer so.")
    diff = repo.diff()
    assert without_comments(diff["memory/colleagues.md"]) == [
        "+- **Ana Ruiz** - Payments - peer",
        "+",
        f"+- [{TODAY}] Added “Ana Ruiz”. Said in the review.",
    ]
    assert diff["memory/scope.md"] == [
        "-- We retry uploads three times.",
        "+- ~~We retry uploads three times.~~",
        f"+- [{TODAY}] Retired “We retry uploads three times.”. No longer so.",
    ]
    below_the_rule = repo.read("memory/decisions.md").partition("---\n\n")[2]
    assert without_comments(below_the_rule.split("\n"))[:5] == [
        f"[{TODAY}] Decision: Use ruff",
        "",
        f"[{TODAY}] Decision: Use uv",
        "Why: It is quick.",
        "Alternatives considered: pip",
    ]


def test_entries_as_people_write_them(repo):
    repo.write(
        "memory/decisions.md",
        "# Decisions\n\n---\n\n**[2026-02-03] Decision: Ship weekly**\n\nWhy: Less risk.\n\n"
        "## 2026-01-02 Decision: Drop IE\n\nNobody has it.\n\n## Changelog\n"
        "- [2026-02-03] Added one.\n",
    )
    repo.write(
        "memory/day-to-day.md",
        "# Day\n\n> Fill this in.\n\n## Tools\n* **Chat:** Slack\n* **Mail:** [which]\n\n"
        "Stand-up is at\nnine.\n\n"
        "## VIPs\n1. **Bo Lin** — CFO\n   - signs budgets\n",
    )
    repo.write("memory/context-gaps.md", "- pending: the deck\n")
    records = [repo.memory.get(record.id) for record in repo.memory.records()]
    assert [(record.type, record.title, record.date, record.body) for record in records] == [
        ("decision", "Ship weekly", "2026-02-03", "Less risk."),
        ("decision", "Drop IE", "2026-01-02", "Nobody has it."),
        ("fact", "Chat", None, "Slack"),
        ("fact", "Stand-up is at nine.", None, ""),
        ("person", "Bo Lin", None, "CFO\n- signs budgets"),
    ]
    assert repo.json("search", "slack", "--grep")["hits"][0]["lines"][0]["line"] == 6
    assert repo.error("show", "memory/decisions.md")["code"] == "ambiguous"
    repo.apply("edit", "chat", "--body", "Zulip")
    assert "\n* **Chat**: Zulip\n* **Mail:**" in repo.read("memory/day-to-day.md")


def test_a_folder_that_only_has_the_name(repo):
    repo.write("memory/allocator.md", "# Arenas\n")
    assert repo.ids() == []
    assert "Skipped memory/" in repo.run("shelf", "list").stderr


def test_namesakes_are_told_apart_by_their_place(repo):
    repo.write(
        "memory/scope.md",
        "# Scope\n" + "".join(f"\n## Team {team}\n\n- Owner Anna\n" for team in "ABC"),
    )
    name = "keeper:scope/owner-anna"
    edits = (
        ("edit", f"{name}--3", "--title", "Owner Cy"),
        ("retire", name, "--delete"),
        ("edit", f"{name}--2", "--title", "Owner Bo"),
    )
    repo.run("accept", *(repo.json(*edit)["proposal"] for edit in edits), "--yes")
    assert sorted(record.description for record in repo.memory.records()) == [
        "Team B: Owner Bo",
        "Team C: Owner Cy",
    ]


def test_decisions_without_a_gap_and_facts_that_look_like_asides(repo):
    repo.write(
        "memory/decisions.md",
        "---\n\n[2026-05-02] Decision: A\nWhy: quick.\n[2026-04-02] Decision: B\nWhy: cheap.\n",
    )
    repo.write("memory/colleagues.md", "# People\n\n| Name | Role |\n|---|---|\n| Eve | CFO |\n")
    repo.write(
        "memory/scope.md", "# Scope\n\n## Refunds\n\n> Never over 500.\n\n_Add your rules here._\n"
    )
    repo.apply("retire", "decisions/a", "--delete")
    assert repo.memory.get("decisions/b").body == "cheap."
    assert len(repo.ids()) == 3
    assert len(repo.found("Eve 500")) == 2


def test_a_heading_goes_with_its_entry_and_is_not_given_to_a_new_one(repo):
    repo.write(
        "memory/scope.md", "# Scope\n\n## Not in scope\n\n1. Mobile app\n\t- iOS\n\n## Changelog\n"
    )
    assert "Not in scope" in repo.memory.brief("is the mobile app in scope").text
    repo.add("Checkout is in scope", "--shelf", "keeper")
    repo.apply("edit", "mobile-app", "--title", "Phone app", "--observe", "Asked again.")
    text = repo.read("memory/scope.md")
    assert "## Notes\n\n- Checkout is in scope\n" in text
    assert "\n   - iOS\n" in text
    flags = ("--supersedes", "mobile-app", "--tag", "apps", "--shelf", "keeper")
    assert repo.add("Tablet app", *flags)["path"] == "memory/scope.md"


BLANK_FORM = """# Role

About you.

- **Team:**
- **Desk:** (floor, and the nearest window)
- **The one result that you would most like to have by summer:** (e.g. a launch)
- **Tracker:** (e.g. Jira) - and its columns (the ones in use)

## Allies
(Whoever unblocks things.)

## Samples
Paste two of your mails. Claude copies their tone.

## [Title]
- **Decision:** [what]
- **Why:** ...
"""
QUEUE = """# Decisions

## 2026-03-02: Postgres for the queue

- **Picked**: Postgres.
- **Why**: One database.

## Mail goes through SES (2026-02-01)
**Why:** It is cheap.
"""


def titles(repo):
    return [record.title for record in repo.memory.records()]


def test_a_template_holds_just_what_was_filled_in(repo):
    repo.write("memory/role.md", BLANK_FORM)
    assert titles(repo) == []
    filled = BLANK_FORM.replace("**Team:**", "**Team:** Billing (EU)")
    filled = filled.replace("(floor, and the nearest window)", "(Oslo, 3rd floor)")
    filled = filled.replace("things.)", "things.)\n- Bo Lin\n\n(Bo is away in May.)")
    repo.write("memory/role.md", filled + "\n## Pager\nAnswer your pager within an hour.\n")
    assert set(titles(repo)) == {
        "Team",
        "Desk",
        "Bo Lin",
        "(Bo is away in May.)",
        "Answer your pager within an hour.",
    }


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        ("decisions", QUEUE, {"Postgres for the queue", "Mail goes through SES"}),
        ("decisions", "## 2026-01-02\n- Decision: Ship weekly\n- Why: Less risk", {"Ship weekly"}),
        ("decisions", "## A\n- Wahl: x\n- Grund: y\n## B\n- Wahl: z\n- Grund: w", {"A", "B"}),
        ("decisions", "## Tools\n- **Queue**: Postgres\n- **Mail**: SES", {"Queue", "Mail"}),
        ("topics/mail", "## SES\n- **Chosen**: SES\n- **Why**: Price", {"SES"}),
        ("decisions", "## Queue\n1. **Picked** — Postgres\n2. **Why** — Cheap", {"Queue"}),
        ("decisions", "## Queue\n- __Context__: Slow mail\n- __Outcome__: Postgres", {"Queue"}),
        ("topics/mail", "## Launch\n- **Day**: Monday\n- **Why**: Quiet", {"Day", "Why"}),
    ],
)
def test_a_heading_with_labelled_lines_is_one_decision(repo, file, text, expected):
    repo.write(f"memory/{file}.md", text + "\n")
    assert set(titles(repo)) == expected


def test_a_decision_with_a_heading_is_changed_in_place(repo):
    repo.write("memory/decisions.md", QUEUE)
    name = "keeper:decisions/postgres-for-the-queue"
    repo.apply("confirm", name)
    repo.apply("edit", name, "--title", "Queue in Postgres", "--observe", "Still so.")
    repo.add("Use a mail queue", "--type", "decision", "--shelf", "keeper")
    record = repo.memory.get(name)
    assert (record.type, record.date, record.review) == ("decision", "2026-03-02", "approved")
    assert record.body.startswith("- **Picked**: Postgres.\n- **Why**: One database.\n")
    assert titles(repo).count("Queue in Postgres") == 1

    repo.apply("edit", "mail-goes-through-ses", "--body", "We have an account.")
    assert repo.memory.get("mail-goes-through-ses").body == "We have an account."
    repo.apply("retire", name)
    assert "\n## ~~2026-03-02: Queue in Postgres~~\n" in repo.read("memory/decisions.md")
    assert set(titles(repo)) == {"Use a mail queue", "Mail goes through SES"}


def test_a_labelled_line_that_was_approved_by_itself_stays_a_record(repo):
    repo.write("memory/decisions.md", "# Decisions\n\n## Queue\n\n- **Store**: Postgres.\n")
    repo.apply("confirm", "store")
    text = repo.read("memory/decisions.md")
    repo.write("memory/decisions.md", text.replace("- **Store", "- **Why**: Cheap.\n- **Store"))
    assert repo.memory.get("keeper:decisions/store").review == "approved"


def test_blanks_of_other_forms_are_told_from_answers_that_look_like_them(repo):
    blanks = [
        "- Name: _your name_",
        "- **Team:** ___",
        "- **Desk:** ?",
        "- **Goal:** e.g. a launch",
        "- **Tools:**\n  - (tool name)",
        "| Name | Role |\n|-|-|\n| [name] | |",
        "Format of an entry: `name - role`",
        "1. ",
    ]
    answers = {
        "Mail": "<ada@example.org>",
        "Site": "<https://example.org>",
        "Wiki": "[[Onboarding]]",
        "Format": "short bullets",
        "Example apps": "we keep them building",
        "Editors": "\n  - Vim",
    }
    lines = [*blanks, *(f"- **{label}:** {answer}" for label, answer in answers.items())]
    repo.write("memory/role.md", "# Role\n\n## Me\n\n" + "\n\n".join(lines) + "\n")
    assert {title.rstrip(":") for title in titles(repo)} == set(answers)
