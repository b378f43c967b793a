"""The limits of a record, a store, a prompt, the inbox and a brief."""

from collections.abc import Iterator

from limit_cases.trial import (
    LONG_SECONDS,
    MIB,
    REFUSAL_SECONDS,
    Case,
    Check,
    Trial,
    excerpt,
    expect,
    filled,
    numbered,
    refused,
)

# A host cuts off what a hook says beyond this.
HOST_CHARACTERS = 10_000
# The sound record of every trial answers it.
QUESTION = "why do we retry uploads when the bucket drops connections"


def served(text: str) -> Check:
    """Return a check that a record with this text, which mentions a zebra, works as any other."""

    def check(trial: Trial) -> str:
        trial.write("lore/large.md", text)
        expect(trial.search("zebra") == ["large"], "the record is not found")
        trial.works("show", "large")
        findings = trial.works("check")["findings"]
        errors = [finding for finding in findings if finding["level"] == "error"]
        expect(not errors, f"check fails: {excerpt(errors)}")
        return "searched, shown, checked"

    return check


def set_aside(text: str, limit: str, path: str = "lore/large.md") -> Check:
    """Return a check that a file with this text is reported, and that it harms no other."""

    def check(trial: Trial) -> str:
        trial.write(path, text)
        findings = trial.works("check", seconds=REFUSAL_SECONDS)["findings"]
        messages = [finding["message"] for finding in findings if finding["path"] == path]
        expect(any(limit in message for message in messages), f"no finding names {limit}")
        expect(trial.search("uploads") == ["sound"], "the other record is not served")
        return f"a finding, naming {limit}; the rest served"

    return check


def record() -> Iterator[Case]:
    pieces = {
        "prose": "The export job reads the ledger each night.\n\n",
        "one word": "a",
        "one line of words": "ab ",
        "spaces": " ",
        "blank lines": "\n",
        "backticks": "`",
        "brackets": "[",
        "one link, on one line": "[[a]] ",
        "one link, on each line": "[[a]]\n",
        "headings": "## a\n",
    }
    for name, piece in pieces.items():
        yield f"1 MiB of {name}", served(filled("# Zebra\n\nA ", piece, MIB, "z\n"))
    link_forms = {
        "wiki links": "[[note-{n}]] ",
        "inline links": "[a](note-{n}.md)\n",
        "reference links": "[a][{n}]\n\n[{n}]: note-{n}.md\n\n",
    }
    for name, form in link_forms.items():
        yield f"1 MiB of different {name}", served(numbered("# Zebra\n\n", form, MIB))
    front_matter = filled("---\ntitle: Zebra\ntags: [", "a, ", MIB, "z]\n---\n")
    yield "1 MiB of front matter", served(front_matter)
    yield "1 MiB and a byte", set_aside(filled("# Zebra\n\n", "a", MIB + 1), "1 MiB")
    body = "ab " * (MIB // 3)
    yield "proposing over 1 MiB", refused("1 MiB", "propose", "Zebra", "--body", "-", feed=body)


def nested_front_matter(depth: int) -> str:
    lists = depth - 1  # The mapping around them is the first level.
    value = "[" * lists + "a" + "]" * lists
    return f"---\ntitle: Zebra\nmore: {value}\n---\n"


def alias_bomb() -> str:
    """Return front matter in which each of 29 keys repeats the one before it nine times."""
    text = "---\nk0: &k0 a\n"
    for level in range(1, 30):
        aliases = ", ".join([f"*k{level - 1}"] * 9)
        text += f"k{level}: &k{level} [{aliases}]\n"
    return text + "---\n"


def nesting() -> Iterator[Case]:
    yield "20 deep", served(nested_front_matter(20))
    yield "21 deep", set_aside(nested_front_matter(21), "20 deep")
    yield "500,000 deep", set_aside(nested_front_matter(500_000), "20 deep")
    yield "an alias bomb", set_aside(alias_bomb(), "aliases")


def note(number: int) -> str:
    return f"# Note {number}\n\nJob j{number} is nightly.\n"


def records() -> Iterator[Case]:
    def fill_store(trial: Trial, count: int) -> None:
        for number in range(count - 1):  # The trial has one record already.
            trial.write(f"lore/part-{number % 200}/note-{number}.md", note(number))

    def at_the_limit(trial: Trial) -> str:
        fill_store(trial, 200_000)
        hits = trial.search("j199998", LONG_SECONDS)
        expect(hits[:1] == ["part-198/note-199998"], "the last record is not found")
        return "indexed and searched"

    def past_the_limit(trial: Trial) -> str:
        fill_store(trial, 200_001)
        return trial.refuses("200,000", "search", "uploads")

    graph = "".join(f'{{"type":"entity","name":"n{number}"}}\n' for number in range(200_001))
    yield "200,000 files", at_the_limit
    yield "200,001 files", past_the_limit
    yield "200,001 in one memory.jsonl", set_aside(graph, "200,000", "memory.jsonl")


def prompt() -> Iterator[Case]:
    question = f" {QUESTION}"

    def at_the_limit(trial: Trial) -> str:
        text = filled("", "zebra ", 10_000, question)
        expect(trial.search(text) == ["sound"], "the search misses the last words")
        expect("[sound]" in trial.hook("prompt", prompt=text), "the hook misses the last words")
        return "search and hook use the last words"

    def past_the_limit(trial: Trial) -> str:
        text = filled("", "zebra ", 10_000) + question
        expect(not trial.search(text), "words past the limit count")
        expect(not trial.hook("prompt", prompt=text), "words past the limit count")
        return "the rest is ignored"

    def far_past_the_limit(trial: Trial) -> str:
        trial.search("uploads")  # This builds the index.
        text = filled(question, ". ", 20 * MIB)
        expect("[sound]" in trial.hook("prompt", prompt=text), "the hook is silent")
        return "the hook uses the start"

    yield "10,000 characters", at_the_limit
    yield "words after 10,000", past_the_limit
    yield "20 MiB", far_past_the_limit


def proposals() -> Iterator[Case]:
    def fill_inbox(trial: Trial, count: int) -> None:
        script = (
            "from teamlore.api import Memory\n"
            f"for n in range({count}): Memory().propose(f'Job j{{n}} is late')"
        )
        trial.run("python", "-c", script, seconds=LONG_SECONDS)
        trial.samples.clear()  # The filling is not what is measured.

    def at_and_past_the_limit(trial: Trial) -> str:
        fill_inbox(trial, 499)
        receipt = trial.works("propose", "Zebras are striped")
        expect(receipt["state"] == "pending", "the 500th is not pending")
        refusal = trial.refuses("500", "propose", "Llamas hum")
        expect(len(trial.works("inbox")["proposals"]) == 500, "the inbox does not hold 500")
        return f"the 500th waits; the 501st is {refusal}"

    def large_import(trial: Trial) -> str:
        for number in range(501):
            trial.write(f".serena/memories/note-{number}.md", note(number))
        trial.works("shelf", "copy", "serena", "lore")
        waiting = trial.works("inbox")["proposals"]
        expect(len(waiting) == 1, f"it makes {len(waiting)} proposals")
        trial.works("accept", waiting[0]["id"], "--yes")
        files = list(trial.root.glob("lore/**/*.md"))
        expect(len(files) == 502, "not every record is written")
        return "one proposal, accepted"

    yield "500 and 501", at_and_past_the_limit
    yield "an import of 501 records", large_import


def write_long_critical_records(trial: Trial) -> None:
    """Write more than any brief can hold. The first twelve answer the question."""
    for number in range(300):
        if number < 12:
            subject = "Retry uploads when the bucket drops connections"
        else:
            subject = "Run the export nightly"
        title = f"{subject}, for job j{number} " + "and its many followers " * 9
        text = f"---\ntitle: {title}\nseverity: critical\n---\n\n{title * 9}"
        trial.write(f"lore/{number}.md", text)


def within_budget(settings: str, start_budget: int, prompt_budget: int) -> Check:
    """Return a check that both briefs keep to their tokens, and to what a host lets through."""

    def check(trial: Trial) -> str:
        trial.write(".teamlore.toml", settings)
        write_long_critical_records(trial)

        start_tokens = trial.works("brief")["tokens"]
        prompt_tokens = trial.works("brief", QUESTION)["tokens"]
        complaint = f"the briefs have {[start_tokens, prompt_tokens]} tokens"
        expect(0 < start_tokens <= start_budget, complaint)
        expect(0 < prompt_tokens <= prompt_budget, complaint)

        start_length = len(trial.hook("start"))
        prompt_length = len(trial.hook("prompt", prompt=QUESTION))
        complaint = f"the hooks push {[start_length, prompt_length]} characters"
        expect(start_length > 0 and prompt_length > 0, complaint)
        expect(start_length + prompt_length < HOST_CHARACTERS, complaint)
        return (
            f"{start_tokens:,} and {prompt_tokens:,} tokens;"
            f" the hooks push {start_length:,} and {prompt_length:,} characters"
        )

    return check


def brief() -> Iterator[Case]:
    yield "the default budgets", within_budget("", 1000, 400)
    settings = "start_budget = 1000000\nbrief_budget = 1000000\n"
    yield "budgets of a million", within_budget(settings, 10**6, 10**6)
