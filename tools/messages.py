"""Brings the gettext catalogues up to date with the source, compiles them, and lists what they lack."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

import polib

from teamlore.system.language import FOLDER, LANGUAGES, REPORTED

SOURCE = Path(FOLDER).parent
# Where the everyday errors, reasons and findings are made.
REPORTING = (
    *("checks/*.py", "citations/cite.py", "citations/judge.py", "citations/verify.py", "cli/*.py", "hook/start.py"),
    *("index/listing.py", "index/query.py", "layouts/shelves.py", "layouts/writing.py", "citations/causes.py"),
    *("store/apply.py", "store/branches.py", "store/inbox.py", "system/files.py", "system/project.py"),
    *(
        "system/settings.py",
        "system/text.py",
        "markdown/prose.py",
        "model/dates.py",
        "ops/shelving.py",
        "ops/read.py",
        "ops/gaps.py",
        "ops/enqueue.py",
        "ops/install.py",
        "model/secrets/__init__.py",
        "model/secrets/personal.py",
        "ops/queue.py",
        "layouts/absent.py",
        "system/sparse.py",
        "system/quick_toml.py",
    ),
    *(
        f"ops/{name}.py"
        for name in ("accept", "citing", "confirm", "copy", "drafts", "edit", "fetch", "fixes", "lookup")
    ),
    *(f"ops/{name}.py" for name in ("merge", "model", "mount", "plans", "preview", "propose", "rebase", "retire")),
    *(f"ops/{name}.py" for name in ("revise", "search", "shelf", "status", "submit", "undo", "why")),
    *(f"ops/{name}.py" for name in ("check", "code_changes", "difference", "diffs", "recurrence", "vouching")),
)
NOT_PROSE = re.compile(
    r"[\\{}|\n]|^(?:,|january |git -C|dict\[)|SELECT|(?:ORDER|GROUP) BY|(?:status !|reach |relation )="
)
# Messages that are too short to be told from a key by their form, and click's commonest.
OTHERS = (
    "new",
    "changed",
    "deleted",
    "renamed from {0}",
    "See: {0} --help",
    "Missing argument {0}.",
    "Missing option {0}.",
    "No such option {0}.",
    "Invalid value for {0}: {1}",
)


def entries() -> list[polib.POEntry]:
    found: dict[tuple[str | None, str], polib.POEntry] = {}
    reporting = {path for pattern in REPORTING for path in SOURCE.glob(pattern)}
    for path in sorted(SOURCE.rglob("*.py")):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        for entry in (*_marked(tree), *(_reported(tree, path.parent.name == "cli") if path in reporting else ())):
            entry.occurrences = [(path.relative_to(SOURCE).as_posix(), "")]
            found.setdefault((entry.msgctxt, entry.msgid), entry)
    return [*found.values(), *(polib.POEntry(msgctxt=REPORTED, msgid=s) for s in OTHERS if (REPORTED, s) not in found)]


def _marked(tree: ast.AST) -> Iterator[polib.POEntry]:
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        name = getattr(call.func, "id", "") or getattr(call.func, "attr", "").replace("count", "")
        texts = [one.value for one in call.args if isinstance(one, ast.Constant) and isinstance(one.value, str)]
        if name in ("_", "gettext") and texts:
            yield polib.POEntry(msgid=texts[0].strip())
        elif name == "counted" and texts:
            yield polib.POEntry(msgid=texts[0], msgid_plural=texts[1], msgstr_plural={0: ""})
        elif name == "count" and texts:
            many = texts[1] if texts[1:] else f"{texts[0]}s"
            yield polib.POEntry(msgid=f"{{n}} {texts[0]}", msgid_plural=f"{{n}} {many}", msgstr_plural={0: ""})


def _reported(node: ast.AST, only_errors: bool) -> Iterator[polib.POEntry]:
    """Each string that reads like a message, with its values numbered."""
    if isinstance(node, ast.Raise) or (isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "hint"):
        only_errors = False
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return  # A docstring.
    if not isinstance(node, ast.JoinedStr | ast.Constant):
        for child in ast.iter_child_nodes(node):
            yield from _reported(child, only_errors)
        return
    template, values = "", []
    for part in getattr(node, "values", [node]):
        template += str(part.value) if isinstance(part, ast.Constant) else f"{{{len(values)}}}"
        values += [ast.unparse(part.value)] if isinstance(part, ast.FormattedValue) else []
    words = re.sub(r"\{\d+\}", "", template)
    is_prose = re.search(r"[A-Za-z]{2,},? +[a-z`]|^[A-Z][a-z ]+ \.$", words) and not NOT_PROSE.search(words)
    if is_prose and not only_errors and not isinstance(getattr(node, "value", ""), bytes):
        comment = "; ".join(f"{{{at}}}: {value[:60]}" for at, value in enumerate(values))
        yield polib.POEntry(msgctxt=REPORTED, msgid=template.strip(), comment=comment)


def updated(language: str) -> polib.POFile:
    catalogue = polib.pofile(f"{FOLDER}/{language}/LC_MESSAGES/teamlore.po", wrapwidth=0)
    known = {(entry.msgctxt, entry.msgid): entry for entry in catalogue}
    forms = int(re.findall(r"\d", catalogue.metadata["Plural-Forms"])[0])
    catalogue[:] = entries()
    for entry in catalogue:
        old = known.get((entry.msgctxt, entry.msgid), entry)
        entry.msgstr, entry.flags = old.msgstr, old.flags
        entry.msgstr_plural = {form: old.msgstr_plural.get(form, "") for form in range(forms) if entry.msgid_plural}
    return catalogue


if __name__ == "__main__":
    for language in LANGUAGES:
        catalogue = updated(language)
        catalogue.save()
        catalogue.save_as_mofile(catalogue.fpath.removesuffix(".po") + ".mo")
        print(f"{language}: {len(catalogue.untranslated_entries())} of {len(catalogue)} entries have no translation")
