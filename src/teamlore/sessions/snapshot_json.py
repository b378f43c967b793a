"""The answers of the snapshot operations.

`manage-memory` prints them as manage-memories does, so the keys and their order are that tool's.
"""

from typing import Literal, NotRequired, TypedDict

ReasonToKeep = Literal["not-a-snapshot", "tracked", "git-failed", "not-removable"]


class Success(TypedDict):
    status: Literal["success"]
    success: Literal[True]
    operation: str


class Failure(TypedDict):
    status: Literal["error"]
    error: str
    message: str


class Saved(Success):
    path: str
    category: str
    identifier: str


class Loaded(Success):
    path: str
    meta: dict[str, object]
    content: object


class File(TypedDict):
    name: str
    path: str
    created: str
    size: int
    summary: str
    category: str


class Listed(Success):
    category: str
    count: int
    files: list[File]


class Queried(Success):
    pattern: str
    count: int
    files: list[File]


class KeptFile(TypedDict):
    path: str
    reason: ReasonToKeep


class CleanedUp(TypedDict):
    """`kept` lists the old files that stay."""

    status: Literal["success", "dry_run"]
    operation: str
    older_than: str
    removed_count: int
    removed: list[str]
    kept: list[KeptFile]


class Check(TypedDict):
    check: Literal["json_syntax", "required_fields"]
    passed: bool


class Validated(TypedDict):
    """Only the answer for an invalid file has an `error` and a `message`."""

    status: Literal["success", "error"]
    error: NotRequired[str]
    message: NotRequired[str]
    success: bool
    valid: bool
    file: str
    format: str
    checks: list[Check]
