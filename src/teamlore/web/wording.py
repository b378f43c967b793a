"""Words the operations' messages for the page, which has buttons and fields in place of flags."""

from teamlore.model.messages import Message

# Each is a message's template, and the one that stands in its place. A test finds each key in
# the catalogue of messages, so rewording a message cannot leave its row behind.
PAGE_TEMPLATES = {
    # Fields of the editor.
    "--{flag} is empty.": "The {flag} is empty.",
    "{flag} does not take `{value}`.": "The {flag} cannot be `{value}`.",
    "Move the detail to --body.": "Move the detail to the text.",
    "Put further lines in --body.": "Put further lines in the text.",
    "Say what to change, such as --body, --tag or --observe.": "Change a field first.",
    "Cite whole files, or cover a folder with --path.": (
        "Cite whole files, or cover a folder with a pattern under Paths."
    ),
    "Cite a file in it, or cover it with: --path '{folder}/**'": (
        "Cite a file in it, or cover it with `{folder}/**` under Paths."
    ),
    "Leave out --cite. --path GLOB works everywhere.": (
        "Take the citations out. Paths work everywhere."
    ),
    "The record has no paths, other than any exceptions."
    " Name the files that must not change alone: --path GLOB": (
        "The record has no paths, other than any exceptions."
        " Name the files that must not change alone, under Paths."
    ),
    "The record cites no code. Cite the place that must keep it: --cite PATH#SYMBOL": (
        "The record cites no code. Cite the place that must keep it, under Cited code."
    ),
    "{fault} (To drop the constraint too: --clear {kind})": "{fault} Or remove this constraint.",
    "Leave out headings and unusual marks, or use another shelf with --shelf.": (
        "Leave out headings and unusual marks, or choose another shelf."
    ),
    "Leave the link out, or first: teamlore shelf copy {from_shelf} {to_shelf} {record}": (
        "Leave the link out, or choose that record's shelf."
    ),
    "Replace that one instead: --supersedes {rival}": "Replace that one instead: {rival}",
    "Its dated observations stay. To take them out too, add: --clear observations": (
        "Its dated observations stay."
    ),
    "`{key}` is part of the record's own text, so --clear leaves it. Edit the text instead.": (
        "`{key}` is part of the record's own text. Edit the text instead."
    ),
    "The file stays in its folder. To move it too, add: --rename {category}/NAME": (
        "The file stays in its folder."
    ),
    # Buttons of a record.
    "Retire it, or cite other code: {command}": "Retire it, or re-point or drop that citation.",
    "Take it out first, with: teamlore edit {record}": "Take it out first, with Edit.",
    "`{old}` is now `{new}`, but the record still says “{quote}”."
    " Reword it with: teamlore edit {record}": (
        "`{old}` is now `{new}`, but the record still says “{quote}”. Reword it with Edit."
    ),
    "{record} has this text already. The new details go to it, as with: teamlore edit": (
        "{record} has this text already. The new details go to it."
    ),
    "Keep both, or first give them the same paths, citations and status with: teamlore edit": (
        "Keep both, or first give them the same paths, citations and status with Edit."
    ),
    "First take that away: teamlore edit {successor} --clear supersedes": (
        "Bring it back on its own page, which also changes {successor}."
    ),
    "Replace the record with: teamlore propose TITLE --supersedes {record}": (
        "Write a record that replaces it."
    ),
    "Change the file yourself, or replace a record with: teamlore propose TITLE --supersedes ID": (
        "Change the file yourself, or replace a record by a new one."
    ),
    "Cite a file inside it, with teamlore edit.": "Cite a file inside it, with Edit.",
    "Cite a file in it, with teamlore edit.": "Cite a file in it, with Edit.",
    "Cite the file itself, with teamlore edit.": "Cite the file itself, with Edit.",
    "If the record is still true: teamlore confirm ID": "If the record is still true, confirm it.",
    "Propose its approval with: teamlore confirm {record}": "Confirm proposes its approval.",
    # Other sections.
    "See the ids with: teamlore list --all": "Look for it in Browse.",
    "See the pending ones with: teamlore inbox --all": "The inbox has those that are.",
    "Decide on it with: teamlore review": "Decide on it in the inbox.",
    "Run teamlore tidy again.": "Reject it, and propose the fix again under Health.",
    "Undo the later change first, or use teamlore edit or retire.": (
        "Undo the later change first, or edit or retire the record."
    ),
    "Delete a record with: teamlore retire ID --delete": "To take it out of recall, retire it.",
    "If one of them is enough: teamlore retire ID --into OWNER": (
        "If one of them is enough, merge them under Health."
    ),
    "Which record owns this lesson: this one, or {records}?"
    " Merge with: teamlore retire ID --into OWNER": (
        "Which record owns this lesson: this one, or {records}?"
    ),
    "It has {count:,} entries{length}; the limits are {most_entries} and {most_lines}."
    " Retire or merge some, or move them with: teamlore edit ID --rename TOPIC/NAME": (
        "It has {count:,} entries{length}; the limits are {most_entries} and {most_lines}."
        " Retire or merge some."
    ),
}


def for_the_page(text: str) -> str:
    """Reword a message, and the messages among its values. A person's own text stays as it is."""
    if not isinstance(text, Message):
        return text
    values = dict(text.values)
    for name, value in values.items():
        if isinstance(value, Message):
            values[name] = for_the_page(value)
        elif name == "flag":
            values[name] = str(value).removeprefix("--")
    return PAGE_TEMPLATES.get(text.template, text.template).format(**values)
