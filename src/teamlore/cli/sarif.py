"""Writes the result of `check` as SARIF 2.1.0, which code scanning reads."""

import urllib.parse

from teamlore import __version__
from teamlore.cli import check_words, output
from teamlore.model import visible
from teamlore.upkeep.changed_line import Spot
from teamlore.upkeep.check import Outcome
from teamlore.upkeep.codes import CODES
from teamlore.upkeep.constraints import weakened
from teamlore.upkeep.remarks import LOSSES, Remark

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_SARIF_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
Json = dict[str, object]


def encoded(outcome: Outcome) -> str:
    codes = sorted({remark.code for remark in outcome.remarks})
    driver = {"name": "teamlore", "version": __version__, "rules": [_rule(code) for code in codes]}
    notifications = []
    for entries in check_words.by_cause(outcome.report.unchecked):
        notifications.append({"level": "warning", "message": _message(check_words.cause(entries))})
    run = {
        "tool": {"driver": driver},
        # This says that teamlore ran to its end, and not that the check passed.
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(remark, codes.index(remark.code)) for remark in outcome.remarks],
    }
    text = output.encoded({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, "json")
    # The runner of GitHub Actions obeys `##[` in a log. To a JSON parser this is the same text.
    return text.replace("##[", "#\\u0023[")


def _rule(code: str) -> Json:
    meaning = LOSSES.get(code) or CODES.get(code, code)
    title = meaning[0].upper() + meaning[1:]
    advice = f"List these with: teamlore check --code {code}"
    if code in LOSSES:
        advice = "Make sure that the record no longer holds. If it does, restore it."
    if code == weakened.CODE:
        advice = "Make sure that the team means to give that up. If not, restore it."
    return {
        "id": code,
        "shortDescription": {"text": title},
        "fullDescription": {"text": f"{title}."},
        "help": {"text": f"{title}. {advice}"},
    }


def _result(remark: Remark, rule_index: int) -> Json:
    paragraphs = [remark.message]
    if remark.title and f"“{remark.title}”" not in remark.message:
        paragraphs = [f"“{remark.title}”: {remark.message}"]
    if remark.lesson:
        paragraphs.append(f"The record says: {remark.lesson}")
    result: Json = {
        "ruleId": remark.code,
        "ruleIndex": rule_index,
        "level": _SARIF_LEVELS[remark.level],
        "message": _message(*paragraphs),
        "locations": [_location(remark.spot)],
        "partialFingerprints": {"teamloreKey/v1": remark.key},
    }
    if remark.source != remark.spot:
        result["relatedLocations"] = [
            _location(remark.source) | {"message": _message("The record")}
        ]
    return result


def _location(spot: Spot) -> Json:
    uri = urllib.parse.quote(spot.path, errors="replace")
    artifact = {"uri": uri, "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": spot.line}}}


def _message(*paragraphs: str) -> Json:
    """Return the text so that SARIF reads no `{0}` as a placeholder, nor `[a](b)` as a link."""
    text = "\n\n".join(visible.one_line(paragraph) for paragraph in paragraphs)
    text = text.replace("{", "{{").replace("}", "}}")
    # SARIF has no escape for a bracket outside a link, so a space keeps the two parts apart.
    return {"text": text.replace("](", "] (")}
