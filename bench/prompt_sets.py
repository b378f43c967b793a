"""Builds the stores and prompts on which `recall.py` tries the prompt hook."""

import json
import random
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

SERENA_SHELF = ".serena/memories"
# A record of a past task has its first line and this much of the rest.
TASK_CHARACTERS = 1500
SMALL_STORE = 20
SMALL_STORES = 10
UNRELATED_SUBJECTS = 40
# A commit makes a record if its message, without the subject, is at least this long.
SHORTEST_BODY = 200
TRAILER = re.compile(r"(?mi)^[a-z-]+-by: .*$")


class Prompt(NamedTuple):
    """A prompt, with the paths of the records that help. With none, it should get nothing."""

    text: str
    relevant: list[str]


class Trial(NamedTuple):
    """A store, as the text of each path, and the prompts to try on it."""

    files: dict[str, str]
    prompts: list[Prompt]


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def record_text(title: str, body: str) -> str:
    return f"---\ntitle: {json.dumps(title)}\n---\n\n{body}\n"


def on_a_real_store(store: Path, prompts_file: Path, size: int | None) -> list[Trial]:
    """Try prompts on the whole store, or on stores of a smaller size.

    A smaller store holds the useful records of a few prompts at a time, and random others.
    """
    files = {}
    for path in sorted((store / SERENA_SHELF).rglob("*.md")):
        files[path.relative_to(store).as_posix()] = path.read_text(encoding="utf-8")
    prompts = []
    for case in read_lines(prompts_file):
        relevant = [f"{SERENA_SHELF}/{name}" for name in case["relevant"]]
        prompts.append(Prompt(case["prompt"], relevant))
    if size is None:
        return [Trial(files, prompts)]

    related = [prompt for prompt in prompts if prompt.relevant]
    unrelated = [prompt for prompt in prompts if not prompt.relevant]
    group_size = max(1, size // 3)
    trials = []
    for start in range(0, len(related), group_size):
        group = related[start : start + group_size]
        needed = sorted({prompt.relevant[0] for prompt in group})
        others = [path for path in files if path not in needed and not path.endswith("index.md")]
        chance = random.Random(start)
        paths = needed + chance.sample(others, size - len(needed))
        some_unrelated = chance.sample(unrelated, min(len(unrelated), 5 * group_size))
        trials.append(Trial({path: files[path] for path in paths}, group + some_unrelated))
    return trials


def pasted_issues(checkout: Path, links_file: Path) -> list[Trial]:
    """Try SWEContextBench's tasks on its past tasks, and again without those of their project."""
    files = {}
    for name, statement in _past_tasks(checkout).items():
        title, _, rest = statement.strip().partition("\n")
        files[f"lore/{name}.md"] = record_text(title.strip()[:200], rest[:TASK_CHARACTERS])
    related = []
    trials = []
    for line in links_file.read_text().splitlines():
        project, *links = line.split()
        unrelated = []
        for link in links:
            task, past_tasks = link.split(":")
            text = task_text(checkout, f"{project}-{task}")
            paths = [f"lore/{project}-{past}.md" for past in past_tasks.split(",")]
            related.append(Prompt(text, paths))
            unrelated.append(Prompt(text, []))
        others = {path: text for path, text in files.items() if project not in path}
        trials.append(Trial(others, unrelated))
    return [Trial(files, related), *trials]


def task_text(checkout: Path, name: str) -> str:
    file = min(checkout.glob(f"cases/*/{name}.json"))
    return json.loads(file.read_text(encoding="utf-8"))["problem_statement"]


def _past_tasks(checkout: Path) -> dict[str, str]:
    """Each past task is the first prompt of a transcript."""
    tasks = {}
    for file in sorted(checkout.glob("cases/*Past Experience/*.jsonl")):
        with file.open(encoding="utf-8") as lines:
            first = next(line for line in lines if "problem_statement: " in line)
        prompt = json.loads(first)["message"]["content"]
        name = re.search(r"instance_id: (\S+)", prompt)[1]
        tasks[name] = prompt.partition("problem_statement: ")[2]
    return tasks


def of_commits(repositories: list[Path]) -> list[Trial]:
    return [trial for repository in repositories for trial in commit_subjects(repository)]


def commit_subjects(repository: Path) -> list[Trial]:
    """Make small stores of commit messages without their subjects, which are the prompts.

    The subjects of the repository's other commits should get nothing.
    """
    command = ["git", "-C", str(repository), "log", "--no-merges", "-z", "--format=%s%n%b"]
    log = subprocess.run(command, capture_output=True, check=True).stdout.decode(errors="replace")
    body_by_subject = {}
    for message in log.split("\0"):
        subject, _, body = message.partition("\n")
        body_by_subject[subject] = TRAILER.sub("", body).strip()
    explained = []
    for subject, body in body_by_subject.items():
        if len(body) >= SHORTEST_BODY and body[0].isalpha() and not body.startswith("Bumps "):
            explained.append(subject)

    trials = []
    for seed in range(SMALL_STORES):
        chance = random.Random(seed)
        chosen = chance.sample(explained, SMALL_STORE)
        files = {}
        prompts = []
        for number, subject in enumerate(chosen):
            body = body_by_subject[subject]
            first_sentence = " ".join(body.split()).partition(". ")[0]
            files[f"lore/{number}.md"] = record_text(first_sentence[:120], body)
            prompts.append(Prompt(subject, [f"lore/{number}.md"]))
        others = [subject for subject in body_by_subject if subject and subject not in chosen]
        prompts += [Prompt(subject, []) for subject in chance.sample(others, UNRELATED_SUBJECTS)]
        trials.append(Trial(files, prompts))
    return trials
