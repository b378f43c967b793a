"""Makes an episode of a transcript. A link needs evidence: a rerun that passed, or a commit that holds the file."""

import heapq
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta

from teamlore.hosts import shell
from teamlore.model import episode as episodes
from teamlore.model import names
from teamlore.model.episode import Episode
from teamlore.sessions import causes, commands, places, wording
from teamlore.sessions.causes import Edge, Event
from teamlore.sessions.contract import Act, Reader, reader_for
from teamlore.sessions.echoes import Echoes
from teamlore.sessions.transcript import Transcript
from teamlore.system import git
from teamlore.system.project import Project

_MOST_EVENTS, _FIRST_EVENTS = 400, 100
_MOST_DECISIONS = 20
_MOST_STEPS = 6
_DECIDED = re.compile(
    r"(?i)##decision: *(?P<typed>.+)|(?P<said>[^.!?\n]*\b"
    r"(?:(?:I|we)(?:'ve| have)? (?:decided|chose|opted|went with)|going with|let's go with"
    r"|(?:I|we)(?:'ll| will) (?:use|keep|go with|switch to)\b[^.!?\n]*\b(?:instead|rather than|because))"
    r"\b[^!?\n]*?(?:\.(?= |$)|$))",
    re.M,
)
# Somebody said no, which is no fault of the code.
_REFUSED = re.compile(
    r"(?i)doesn't want to proceed|blocked by|execution blocked|denied by|permission to use|was rejected by"
    r"|teamlore (?:stopped|held)|interrupted by user"
)


@dataclass
class _Trouble:
    """A command that is failing, its latest error, and what has been done since."""

    command: str
    error: str
    event: Event
    shell_calls: int
    steps: list[Event] = field(default_factory=list)


def told(project: Project, found: Transcript) -> Episode | None:
    """None where nothing happened."""
    found, *helpers = places.family(found)
    cwd = found.head().get("cwd") or project.root
    reader = reader_for(found.host)({})
    echoes = Echoes()
    story = _Story(project, cwd)
    story.hear(echoes.noted(_acts(found, reader, helpers)))
    if echoes.secrets:
        # A secret may stand bare in a prompt long before a command shows it to be one.
        again, *others = (Transcript(one.location, one.host, one.part) for one in (found, *helpers))
        story = _Story(project, cwd)
        story.hear(map(echoes.removed, _acts(again, reader_for(found.host)({}), others)))
    if not story.first_at:
        return None
    session = reader.state.get("session") or os.path.basename(found.location)
    name = f"{story.first_at[:10]}-{found.host}-{names.short_hash(found.host, session)[:8]}"
    return {"id": f"episode-{name}", "session": name, **story.whole(), "host": found.host}


def _acts(main: Transcript, reader: Reader, helpers: list[Transcript]) -> Iterable[Act]:
    """Return what happens in a conversation and what its sub-agents do, in order of time."""
    work = []
    for helper in helpers:
        acts = helper.acts(reader_for(helper.host)({}))
        work.append([act for act in acts if act.kind not in ("prompt", "say")])
    return heapq.merge(main.acts(reader), *work, key=lambda act: act.at)


class _Story:
    def __init__(self, project: Project, cwd: str) -> None:
        self.project, self.cwd = project, cwd
        self.root = next(
            (
                root
                for root in sorted(project.checkouts(), key=len, reverse=True)
                if f"{cwd}/".startswith(f"{root}/")
            ),
            cwd,
        )
        self.task = self.first_at = self.last_at = ""
        self.events: list[Event] = []
        self.decisions: list[Event] = []
        self.recoveries: list[dict[str, object]] = []
        self.edges: set[Edge] = set()
        self.troubles: list[_Trouble] = []
        self.edits: dict[str, Event] = {}
        self.counts = dict.fromkeys(("tool_calls", "shell_calls", "errors", "commits"), 0)
        self.last_failed = False

    def hear(self, acts: Iterable[Act]) -> None:
        for act in acts:
            if not episodes.moment(act.at):
                continue
            self.first_at, self.last_at = self.first_at or act.at, act.at
            self.counts["tool_calls"] += act.kind not in ("prompt", "say")
            if act.kind in ("prompt", "say"):
                self._words(act)
            elif act.kind == "edit" and not act.failed:
                self.last_failed = False
                self._edit(act, act.paths)
            elif act.kind == "shell" and not (act.failed and _REFUSED.search(act.output[:300])):
                self._shell(act)

    def _shell(self, act: Act) -> None:
        if not act.failed and re.match(r"Command running in background", act.output):
            return
        failed = act.failed or (
            commands.hides_its_status(act.text) and wording.shows_failure(act.output)
        )
        # A look between a mistake and its correction does not part them.
        self.counts["shell_calls"] += failed or not commands.only_looks(act.text)
        self._failure(act) if failed else self._success(act)

    def _event(self, kind: str, act: Act, content: str) -> Event:
        event = {
            "id": f"e{len(self.events) + 1:03}",
            "timestamp": act.at,
            "type": kind,
            "content": content,
        }
        self.events.append(event)
        return event

    def _decision(self, act: Act, kind: str, context: str, chosen: str, effects: list[str]) -> None:
        if len(self.decisions) < _MOST_DECISIONS and all(
            other["chosen"] != chosen for other in self.decisions
        ):
            fields = {
                "type": kind,
                "context": context,
                "chosen": chosen,
                "outcome": "success",
                "effects": effects,
            }
            self.decisions.append(
                {"id": f"d{len(self.decisions) + 1:03}", "timestamp": act.at, **fields}
            )

    def _words(self, act: Act) -> None:
        if act.kind == "prompt":
            if not (request := wording.request(act.text, self.root)):
                return
            self.task = self.task or request
            self._event("milestone", act, f"Asked: {request}")
        for line in (
            wording.clean(act.text, self.root).split("\n")
            if re.search(r"(?i)deci|chose|opted|with|instead|rather|because", act.text)
            else ()
        ):
            if found := _DECIDED.search(line[:600]):
                self._decision(act, "design", "", wording.line(found["typed"] or found["said"]), [])

    def _edit(self, act: Act, written: Iterable[str]) -> None:
        relative = (
            os.path.relpath(os.path.join(self.cwd, path), self.root).replace(os.sep, "/")
            for path in written
            if path
        )
        for path in (wording.line(place) for place in relative if not place.startswith("..")):
            is_repeat = self.events and self.events[-1] is self.edits.get(path)
            self.edits[path] = (
                self.edits[path] if is_repeat else self._event("tool_call", act, f"Edited {path}")
            )
            self._step(self.edits[path])

    def _step(self, event: Event) -> None:
        for trouble in self.troubles:
            trouble.steps = [
                *(step for step in trouble.steps if step["content"] != event["content"]),
                event,
            ][-_MOST_STEPS:]

    def _failure(self, act: Act) -> None:
        command, error = (
            wording.line(act.text, self.root, 160),
            wording.error_in(act.output, self.root),
        )
        if not error and commands.only_looks(command):
            return  # A search that found nothing.
        self.counts["errors"] += 1
        has_worked = self.counts["commits"] or any(
            event["type"] == "test" for event in self.events[-20:]
        )
        self.last_failed = not (has_worked and commands.only_looks(command))
        event = self._event("error", act, f"`{command}` failed" + f": {error}" * bool(error))
        earlier = next(
            (t for t in self.troubles if commands.retries(t.command, command, False)), None
        )
        self.troubles = [trouble for trouble in self.troubles if trouble is not earlier][
            -_MOST_STEPS * 3 :
        ]
        # What was tried for the same error did not work by itself, but may be part of what does.
        tried = earlier.steps if earlier and earlier.error == error else []
        self.troubles.append(_Trouble(command, error, event, self.counts["shell_calls"], tried))

    def _success(self, act: Act) -> None:
        self.last_failed = False
        if not self.troubles and commands.only_looks(act.text):
            return
        command, calls = wording.line(act.text, self.root, 160), self.counts["shell_calls"]
        ended = [
            t
            for t in self.troubles
            if commands.retries(t.command, command, calls == t.shell_calls + 1)
        ]
        self.troubles = [
            trouble for trouble in self.troubles if all(trouble is not other for other in ended)
        ]
        self._edit(act, shell_writes(act.text))
        if ended or (commands.is_a_test(command) and not commands.proves_nothing(command)):
            event = self._event(
                "test" if commands.is_a_test(command) else "tool_call", act, f"`{command}` passed"
            )
            for trouble in ended:
                self._recovery(act, trouble, command, event)
        elif (
            self.troubles
            and not commands.only_looks(command)
            and not commands.is_a_commit(act.text)
            and not shell_writes(act.text)
        ):
            self._step(self._event("tool_call", act, f"Ran `{command}`"))
        if commands.is_a_commit(act.text):
            self._commit(act)

    def _recovery(self, act: Act, trouble: _Trouble, command: str, passed: Event) -> None:
        steps = [step["content"] for step in trouble.steps]
        steps += [f"Ran `{command}` instead"] * (
            command != trouble.command
            and not (steps and commands.retries(trouble.command, command, False))
        )
        between = [step["id"] for step in trouble.steps]
        self.edges |= {(trouble.event["id"], step) for step in between} | {
            (step, passed["id"]) for step in between
        }
        self.edges.add((trouble.event["id"], passed["id"]))
        fix = "; ".join(steps)
        files = [step.removeprefix("Edited ") for step in steps if step.startswith("Edited ")]
        self.recoveries.append(
            {
                "error": trouble.error,
                "command": trouble.command,
                "fix": fix,
                "files": files,
                "at": act.at,
            }
        )
        if fix:
            self._decision(
                act, "recovery", trouble.error or trouble.event["content"], fix, [passed["id"]]
            )

    def _commit(self, act: Act) -> None:
        printed = re.search(r"(?m)^\[[^\]\n]* ([0-9a-f]{7,64})\] ", act.output)
        logged = "git log" in act.text and re.search(
            r"(?m)^(?:commit )?([0-9a-f]{7,64})\b", act.output
        )
        printed = printed or logged or None
        if not (commit := printed[1] if printed else self._commit_at(act.at)):
            return
        self.counts["commits"] += 1
        event = self._event("commit", act, f"Commit: {commit}")
        held = git.fields(
            git.run(
                self.project,
                "diff-tree",
                "-r",
                "-z",
                "--root",
                "--name-only",
                "--no-commit-id",
                commit,
            )
        )
        self.edges |= {(self.edits[path]["id"], event["id"]) for path in held if path in self.edits}

    def _commit_at(self, at: str) -> str | None:
        """A quiet commit prints nothing, but git knows when it was made."""
        moment = episodes.moment(at)
        assert moment
        span = (
            f"--since={(moment - timedelta(seconds=10)).isoformat()}",
            f"--until={moment.isoformat()}",
        )
        return git.line(self.project, "log", "--all", "-1", "--format=%h", *span)

    def _outcome(self) -> str:
        """A look that failed matters only if it was the last thing tried."""
        open_ = [trouble for trouble in self.troubles if not commands.only_looks(trouble.command)]
        if not open_ and not self.last_failed:
            return "success"
        is_broken = self.last_failed or any(
            commands.is_a_test(trouble.command) for trouble in open_
        )
        return (
            "failure"
            if is_broken and not self.counts["commits"] and not self.recoveries
            else "partial"
        )

    def whole(self) -> Episode:
        start, end = episodes.moment(self.first_at), episodes.moment(self.last_at)
        # Of a very long conversation the start and the end are kept.
        kept = (
            self.events[:_FIRST_EVENTS]
            + self.events[_FIRST_EVENTS:][_FIRST_EVENTS - _MOST_EVENTS :]
        )
        ids = {event["id"]: f"e{number:03}" for number, event in enumerate(kept, 1)}
        events, precedes = {event["id"]: event for event in kept}, causes.order(self.project)
        edges = {
            (ids[a], ids[b])
            for a, b in self.edges
            if a in ids and b in ids and precedes(events[a], events[b])
        }
        decisions = [
            d | {"effects": [ids[name] for name in d["effects"] if name in ids]}
            for d in self.decisions
        ]
        outcome = self._outcome()
        episode = {
            "timestamp": self.first_at,
            "outcome": outcome,
            "task": self.task or "(no prompt was recorded)",
            "decisions": [
                d if d["type"] == "recovery" else d | {"outcome": outcome} for d in decisions
            ],
            "events": [event | {"id": ids[event["id"]]} for event in kept],
            "omitted_events": len(self.events) - len(kept),
            "metrics": {
                "duration_minutes": round((end - start).total_seconds() / 60)
                if start and end
                else None,
                **{key: self.counts[key] for key in ("tool_calls", "errors")},
                "recoveries": len(self.recoveries),
                "commits": self.counts["commits"],
                "files_changed": len(self.edits),
            },
            "lessons": [],
            "causal_order_version": 2,
            "files": sorted(self.edits)[:_MOST_EVENTS],
            "recoveries": self.recoveries[-_MOST_EVENTS:],
        }
        return causes.linked(episode, edges)


def shell_writes(command: str) -> list[str]:
    """The files that a command plainly writes. One with a variable or a pattern in its name could be any."""
    written = (
        shell.effects(command[:100_000]).writes
        if re.search(r">|sed|tee|patch|perl", command)
        else []
    )
    return [path for path in written if not re.search(r"[$*~]|^/dev/", path)]
