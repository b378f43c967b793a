"""Where rule files are, and the shelf that each belongs to."""

import os

from teamlore.system.project import Project

INSTRUCTIONS = "instructions"
CURSOR = "cursor-rules"
COPILOT = "copilot-rules"
CLAUDE = "claude-rules"
KIRO = "kiro-steering"

# Each of these shelves has a folder, and an ending for its files. A file is one record.
FOLDERS = {
    CLAUDE: (".claude/rules", ".md"),
    COPILOT: (".github/instructions", ".instructions.md"),
    CURSOR: (".cursor/rules", ".mdc"),
    KIRO: (".kiro/steering", ".md"),
}
# These are on the shelf `instructions`, where a section is one record. Of two copies of a text,
# the one that comes first here is shown.
INSTRUCTION_NAMES = (
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
    "AGENTS.override.md",
    ".claude/CLAUDE.md",
    ".claude/AGENTS.md",
    ".github/copilot-instructions.md",
    ".cursorrules",
    ".windsurfrules",
    ".clinerules",
    "CLAUDE.local.md",
)
# This is one person's, whether or not git ignores it.
PRIVATE_NAME = "CLAUDE.local.md"
AT_THE_ROOT = (*INSTRUCTION_NAMES, *(folder for folder, _ in FOLDERS.values()))


class Place:
    """A rule file's place.

    `kind` is its shelf's usual name. `base` is the folder that it applies to, which is empty for
    the root. `name` is its path from there, or from its shelf's folder.
    """

    def __init__(self, kind: str, base: str, name: str) -> None:
        self.kind = kind
        self.base = base
        self.name = name


def of(path: str) -> Place | None:
    """Return the place of a rule file, or None for any other path."""
    rooted = f"/{path}"
    for kind, (folder, ending) in FOLDERS.items():
        base, is_inside, name = rooted.partition(f"/{folder}/")
        if is_inside and name.endswith(ending):
            return Place(kind, base.lstrip("/"), name)
    names = [name for name in INSTRUCTION_NAMES if rooted.endswith(f"/{name}")]
    if not names:
        return None
    name = max(names, key=len)
    return Place(INSTRUCTIONS, rooted.removesuffix(name).strip("/"), name)


def survey_location(project: Project) -> str:
    # Its name makes it go with the index, once the checkout is gone.
    return os.path.join(project.state, "index", f"{project.checkout}.sqlite-rule-files")


def may_have_any(project: Project) -> bool:
    """Say, without looking far, whether the project may have rule files."""
    if any(os.path.exists(project.at(place)) for place in AT_THE_ROOT):
        return True
    try:
        with open(survey_location(project), encoding="ascii") as file:
            return not file.readline().startswith('{"shared": []')
    except (OSError, ValueError):
        return False
