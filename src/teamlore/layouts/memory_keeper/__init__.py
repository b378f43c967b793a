"""memory-keeper: a few topic files, each a list of facts that ends in a changelog."""

import dataclasses
import posixpath
import re
from collections.abc import Iterator

from teamlore.layouts import extra_keys, facts
from teamlore.layouts.contract import Reading
from teamlore.layouts.entries import Entered, Placed
from teamlore.layouts.memory_keeper import routes
from teamlore.layouts.shelves import QUEUES
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Parts
from teamlore.markdown import blocks, frontmatter, labels, prose
from teamlore.markdown.changes import Changes
from teamlore.markdown.frontmatter import Value
from teamlore.model import secrets
from teamlore.model.record import Draft, RecordText, StoredRecord

_BLANKS = r"\[[^\[\]\n]*\](?![(\[:])|<[^<>\n]*>|\{[^{}\n]*\}|\.\.\.|…|\b(?:TODO|TBD)\b|\(e\.g\.[^)\n]{0,300}\)"
_EXAMPLE = re.compile(
    r"(?i)(?:[-*] +)?\**(?:\[(?:date|y{4}-m+-d+)\]|\[?name\]?\*\* +-|(?:format|example)s?\b[^\n]{0,40}:)"
)

_NEUTRAL = ("Notes", "Other", "Others", "General", "Misc", "Facts")
# Whatever stands under such a heading is urgent, or is not so.
_LOADED = re.compile(
    r"(?i)\b(?:vips?|not?|non|never|don.t|out of|avoid|former|past|old|left|rejected|archived?)\b"
)
_INSTRUCTION = re.compile(
    r"(?i)\b(?:fill|add|list|replace|here|your?|e\.g|examples?|empty|yet|this file)\b"
)


class Layout(Entered):
    def read(self, path: str, text: str, twin: str = "") -> Reading:
        if self.shelf.name_at(path) in QUEUES:
            return Reading(role="queue")
        prose.refuse_conflict_markers(text)
        return self.readings((entry.raw for entry in self.entries(path, text)), "template")

    def entries(self, path: str, text: str) -> list[Placed]:
        return self.named(path, text, _spans(text, self.shelf.name_at(path)))

    def with_annex(self, raw: RecordText, values: dict[str, Value]) -> RecordText:
        return raw._replace(
            text=extra_keys.written(raw.text, values, f"\n{blocks.margin(raw.text)}")
        )

    def reading(self, raw: RecordText) -> Reading:
        """`Mobile app` under `Not in scope` means something else without its heading."""
        reading = super().reading(raw)
        (record,) = reading.records
        if (
            raw.section not in ("", *_NEUTRAL, record.title)
            and "description" not in self.parts(raw).values
        ):
            record = dataclasses.replace(
                record, description=f"{raw.section}: {record.description or record.title}"
            )
        return Reading([record], reading.findings)

    def alone(self, text: str) -> str:
        return f"# File\n\n---\n\n## Entries\n\n{text}\n"

    def native(self, raw: RecordText) -> Parts:
        fact = facts.read(raw.text)
        is_among_people = raw.name.startswith("colleagues/") or re.search(r"\bVIPs?\b", raw.section)
        kind = (
            "decision"
            if fact.form == "decision"
            else "person"
            if is_among_people and fact.lead
            else "fact"
        )
        values: dict[str, Value] = {
            "type": kind,
            "title": fact.title,
            "description": fact.summary,
            "date": fact.date,
        }
        if raw.text.startswith("|"):
            values["title"], fact = raw.section or fact.title, fact._replace(body=raw.text)
        values["status"] = "deprecated" * fact.is_struck
        return Parts({key: value for key, value in values.items() if value}, fact.body)

    def spliced(self, raw: RecordText, values: Changes, body: str | None) -> RecordText:
        if raw.text.startswith("|"):
            added = None if body is None else body.removeprefix(raw.text)
            return (
                raw
                if added is None
                else raw._replace(
                    text=raw.text + blocks.indented(added) if added != body else added
                )
            )
        return raw._replace(text=facts.spliced(raw.text, values, body))

    def blank(self, staged: StagedFiles, draft: Draft, by: str) -> RecordText:
        file = routes.route(self.shelf, staged, draft)
        forms = {
            "decision": f"[{draft.date or staged.at[:10]}] Decision: New",
            "person": "- **New**",
        }
        return RecordText(
            self.shelf.path_of(file),
            f"{file}/new",
            forms.get(draft.type or "", "- New"),
            is_entry=True,
        )

    def created(self, staged: StagedFiles, draft: Draft, by: str) -> StoredRecord:
        draft = dataclasses.replace(
            draft, date=draft.date or staged.at[:10], type=draft.type or "fact"
        )
        if draft.description and not draft.body:
            draft = dataclasses.replace(draft, body=draft.description, description=None)
        return super().created(staged, draft, by)

    def is_reserved(self, name: str) -> bool:
        return posixpath.dirname(name) in ("", *QUEUES)

    def file(self, staged: StagedFiles, old: StoredRecord | None, new: StoredRecord | None) -> None:
        self.file_entry(staged, old, new)
        why = (
            "It was replaced."
            if old and old.id in staged.reason and staged.reason.startswith("Replaces")
            else staged.reason
        )
        if what := self._what_changed(old, new):
            for path in dict.fromkeys(record.path for record in (old, new) if record):
                line = f"- [{staged.at[:10]}] {what} {why}".rstrip()
                line = extra_keys.defused(secrets.redacted(line) + "." * (line[-1] not in ".!?。"))
                staged.put(path, _with_changelog(staged.text(path) or "", line))

    def _what_changed(self, old: StoredRecord | None, new: StoredRecord | None) -> str:
        if not old or not new:
            return f"Added “{new.title}”." if new else f"Removed “{old.title}”." if old else ""
        if old.id != new.id:
            return f"Renamed “{new.title}”."
        if old.status != new.status:
            return f"{'Retired' if new.status == 'deprecated' else 'Restored'} “{new.title}”."
        before, after = (self.parts(record.raw) for record in (old, new))
        is_same = before.body == after.body and before.values | {"verified": ""} == after.values | {
            "verified": ""
        }
        return "" if is_same else f"Updated “{new.title}”."

    def with_entry(self, text: str | None, record: StoredRecord) -> str:
        entry, is_decision = record.raw.text, facts.read(record.raw.text).form == "decision"
        if not text or not text.strip():
            heading = (
                posixpath.basename(self.shelf.name_at(record.path)).replace("-", " ").capitalize()
            )
            return labels.joined(f"# {heading}", "---" * is_decision, entry) + "\n"
        log = labels.section(text, "Changelog")
        end = log[0] if log else len(text)
        every = [block for block in blocks.blocks(text, facts.OPENING) if block.end <= end]
        known = self.entries(record.path, text)
        decisions = [other for other in known if facts.read(other.raw.text).form == "decision"]
        if is_decision and decisions:
            older = [d for d in decisions if facts.read(d.raw.text).date <= (record.date or "")]
            at = older[0].start if older else decisions[-1].end
        elif is_decision and (rules := [block for block in every if block.kind == "rule"]):
            at = rules[0].end
        else:
            last = _fitting_place(text, [block for block in every if block.kind != "rule"], record)
            at = last.end if last else end
            entry = entry if last or not every else f"## {_NEUTRAL[0]}\n\n{entry}"
            if last and last.kind == "item" and entry.startswith("- "):
                at += len(text[at:].partition("\n")[0])
                return f"{text[:at]}\n{entry}{text[at:]}"
        return labels.with_content(text, at, at, entry)


def _fitting_place(
    text: str, every: list[blocks.Block], record: StoredRecord
) -> blocks.Block | None:
    """The last block of the section whose heading shares most words with the record, or of one that says nothing."""
    words = routes.stems(" ".join((record.title, *record.tags, record.body)))
    ends: dict[str, blocks.Block] = {}
    heading = ""
    for block in every:
        level, name = (
            blocks.heading_of(text[block.start : block.end])
            if block.kind == "heading"
            else (0, heading)
        )
        heading = "" if level == 1 else name
        ends[heading] = block
    sections = [name for name in ends if name]
    safe = [
        name for name in sections if not _LOADED.search(name) or ("vip" in words and "VIP" in name)
    ]
    fitting = [name for name in safe if routes.stems(name) & words] or [
        name for name in safe if name in _NEUTRAL
    ]
    if not fitting and len(safe) == 1 and record.type == "person":
        fitting = safe
    if fitting:
        return ends[max(reversed(fitting), key=lambda name: len(routes.stems(name) & words))]
    return ends.get("") if not sections else None


def _spans(text: str, file: str) -> Iterator[tuple[int, int, str]]:
    """Every list item and paragraph, but for the changelog and what the templates came with."""
    skipped = frontmatter.parse(text).body_start
    every = [block for block in blocks.blocks(text, facts.OPENING) if block.start >= skipped]
    has_sections = bool(re.search(r"(?im)^##+ +(?!changelog\b)", text))
    has_an_introduction = file in ("decisions", "colleagues") or (has_sections and "/" not in file)
    headings: dict[int, str] = {}
    is_preamble, number = True, 0
    while number < len(every):
        block, number = every[number], number + 1
        written, end = text[block.start : block.end], block.end
        is_decision = block.kind != "fence" and facts.read(written).form == "decision"
        while is_decision and number < len(every) and _goes_on(text, block, every[number]):
            end, number = every[number].end, number + 1
        if block.kind == "heading" and not is_decision:
            level, name = blocks.heading_of(written)
            headings = {at: above for at, above in headings.items() if at < level} | (
                {level: name} if level > 1 else {}
            )
            is_preamble = is_preamble and level == 1
        elif block.kind == "rule":
            is_preamble = False
        elif (is_decision or block.kind in ("item", "paragraph")) and "changelog" not in map(
            str.lower, headings.values()
        ):
            is_prose = block.kind == "paragraph" and not is_decision and written[0] != "|"
            is_about_the_file = (
                is_prose and is_preamble and (has_an_introduction or written[0] == ">")
            )
            if "<!-- teamlore:" in written or not (is_about_the_file or _is_a_template(written)):
                yield block.start, end, " › ".join(headings.values())


def _goes_on(text: str, decision: blocks.Block, following: blocks.Block) -> bool:
    is_under_it = decision.kind == "heading" and following.kind not in ("heading", "rule")
    is_under_it = is_under_it and not facts.OPENING.match(text, following.start)
    return is_under_it or bool(facts.GOES_ON.match(text, following.start))


def _is_a_template(written: str) -> bool:
    """An instruction in quotes, brackets or italics, a label with nothing after it, or a line of blanks to fill in."""
    text = blocks.BULLET.sub("", written, 1) if blocks.BULLET.match(written) else written
    is_an_aside = re.fullmatch(r"(?s)>.*|_[^_].*_|\*[^*]+\*|\([^()]*\)", text)
    if (
        (is_an_aside and _INSTRUCTION.search(text))
        or _EXAMPLE.match(written)
        or re.fullmatch(r".*:\**", text)
    ):
        return True
    filled = re.sub(_BLANKS, "", text)
    return filled != text and not re.search(r"\w", re.sub(r"^\**[^:\n]{1,40}:", "", filled))


def _with_changelog(text: str, line: str) -> str:
    if not (found := labels.section(text, "Changelog")):
        return labels.joined(text, "## Changelog", line) + "\n"
    content = text[found[1] : found[2]].strip("\n")
    days = re.findall(r"(?m)^[-*] \[(\d{4}-\d\d-\d\d)", content)
    lines = (line, content) if days and days[0] > days[-1] else (content, line)
    return labels.with_content(text, found[1], found[2], "\n".join(filter(None, lines)))
