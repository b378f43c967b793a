"""Lists what `check` keeps quiet about: mutes, and findings whose fix a person rejected."""

from dataclasses import dataclass

from teamlore.model.finding import Finding
from teamlore.model.proposal import Proposal
from teamlore.store import inbox, rejections
from teamlore.system.project import Project
from teamlore.upkeep import keys
from teamlore.upkeep.codes import MODULES
from teamlore.upkeep.scope import Scope, within


@dataclass(frozen=True)
class Mute:
    """`key` is a finding's key or a whole code, and `origin` is `local` or `shared`.

    `finding` is None for a whole code, and for a finding that has changed or gone.
    """

    key: str
    code: str
    origin: str
    finding: Finding | None


@dataclass(frozen=True)
class Refused:
    """A finding, and its fix that was rejected."""

    finding: Finding
    proposal: Proposal


@dataclass(frozen=True)
class Silenced:
    mutes: list[Mute]
    refused: list[Refused]


def listed(project: Project) -> Silenced:
    """Return them with their findings. Only the checks that they come from are run."""
    muted = project.settings.muted
    rejected = {fix.key: fix for fix in rejections.every(project) if fix.finding}
    codes = {keys.code_of(key) for key in muted if keys.code_of(key) != key}
    codes.update(fix.finding for fix in rejected.values())

    def look(scope: Scope) -> tuple[dict[str, Finding], list[Refused]]:
        by_key = {}
        refused = []
        for module in MODULES:
            if codes.isdisjoint(kind.code for kind in module.KINDS):
                continue
            for found in module.find(scope):
                finding = keys.with_key(scope, found)
                if finding.key in muted:
                    by_key[finding.key] = finding.public()
                elif finding.fix and (key := keys.fix_key(scope, finding)) in rejected:
                    if fix := inbox.rejected(project, key):
                        refused.append(Refused(finding.public(), fix))
        return by_key, refused

    by_key, refused = within(project, look)
    mutes = [Mute(key, keys.code_of(key), muted[key], by_key.get(key)) for key in sorted(muted)]
    return Silenced(mutes, refused)
