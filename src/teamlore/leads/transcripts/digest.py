"""Reads one conversation, and keeps only the person's remarks and the errors that were solved."""

import os
import re
import time
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.citations.worktree import OutOfTime
from teamlore.leads.search import Search
from teamlore.leads.transcripts import hearing
from teamlore.leads.transcripts.hearing import Remark
from teamlore.model import episode as episodes
from teamlore.sessions.chronicle import Chronicle, checkout_around
from teamlore.sessions.contract import Act
from teamlore.sessions.echoes import Echoes
from teamlore.sessions.episode_json import Recovery
from teamlore.sessions.places import Conversation
from teamlore.sessions.transcript import Transcript

_LONGEST_SESSION_ID = 64


class Digest(NamedTuple):
    """What is kept of a conversation. It has no secret, and no path of this machine.

    `source` names the conversation. A fork has the `family` of its parent, where the host says so.
    """

    source: str
    family: str
    remarks: list[Remark]
    recoveries: list[Recovery]
    broken_lines: int


def of(search: Search, conversation: Conversation) -> Digest:
    """Read the conversation. Raise `OutOfTime` at the search's deadline."""
    digest = _read(search, conversation, Echoes())
    if not digest.remarks and not digest.recoveries:
        return digest
    # A secret may stand bare in a prompt long before a command shows it to be one. Looking for
    # those takes most of the time, so it is done only where something is kept.
    echoes = _echoes_in(search, conversation)
    if echoes.secrets:
        return _read(search, conversation, echoes)
    return digest


def _echoes_in(search: Search, conversation: Conversation) -> Echoes:
    echoes = Echoes()
    for unread in (conversation.main, *conversation.sub_agents):
        transcript = unread.from_the_start()
        for _ in echoes.noted(_in_time(search, transcript.acts(transcript.new_reader()))):
            pass
    return echoes


def _read(search: Search, conversation: Conversation, echoes: Echoes) -> Digest:
    main = conversation.main.from_the_start()
    cwd = main.head().get("cwd") or search.project.root
    root = checkout_around(search.project, cwd)

    reader = main.new_reader()
    chronicle = Chronicle(search.project, cwd)
    remarks = []
    has_the_agent_acted = False
    for act in map(echoes.removed, _in_time(search, main.acts(reader))):
        if not act.is_message:
            chronicle.follow([act])
        elif act.kind == "prompt" and episodes.moment(act.at):
            remarks += hearing.remarks_in(act.text, act.at, root, has_the_agent_acted)
        has_the_agent_acted |= act.kind not in ("prompt", "aside")

    recoveries = chronicle.recoveries
    broken_lines = main.skipped + main.too_long
    for unread in conversation.sub_agents:
        sub_agent = unread.from_the_start()
        acts = map(echoes.removed, _in_time(search, sub_agent.acts(sub_agent.new_reader())))
        chronicle = Chronicle(search.project, cwd)
        chronicle.follow(act for act in acts if not act.is_message)
        recoveries += chronicle.recoveries
        broken_lines += sub_agent.skipped + sub_agent.too_long

    session = reader.state.get("session") or os.path.basename(main.location)
    return Digest(
        source=_name(main, session),
        family=_name(main, reader.state.get("family") or session),
        remarks=remarks,
        recoveries=[recovery for recovery in recoveries if recovery["error"] and recovery["fix"]],
        broken_lines=broken_lines,
    )


def _in_time(search: Search, acts: Iterator[Act]) -> Iterator[Act]:
    for act in acts:
        if time.monotonic() > search.deadline:
            raise OutOfTime
        yield act


def _name(transcript: Transcript, session: str) -> str:
    """Return a name by which the host can resume the conversation."""
    plain = re.sub(r"[^\w.-]", "-", session, flags=re.ASCII)
    return f"{transcript.host}:{plain[:_LONGEST_SESSION_ID]}"
