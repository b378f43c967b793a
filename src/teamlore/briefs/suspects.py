"""Picks out the records that may be in doubt, for those who would otherwise judge them all."""

import functools
import sqlite3

from teamlore.briefs.freshness import claim_of
from teamlore.citations.verify import Verifier
from teamlore.doubt.uncited import survey
from teamlore.index.indexed import IndexedRecord
from teamlore.index.memo import Memo
from teamlore.model import names


def among(
    verifier: Verifier, db: sqlite3.Connection, memo: Memo, records: list[IndexedRecord]
) -> list[IndexedRecord]:
    """Leave out the records that cite nothing, and name nothing that the repository has lost.

    It looks at HEAD and the working tree anew, as `uncited.refresh` does.
    """
    if not verifier.project.git_dir:
        return [record for record in records if record.cites]
    losses = survey.of(verifier).losses(verifier)
    losses_key = names.short_hash(*losses.listed())

    def names_a_loss(record: IndexedRecord) -> bool:
        return losses.may_concern(claim_of(db, record).text)

    def is_suspect(record: IndexedRecord) -> bool:
        if record.cites:
            return True
        if not losses:
            return False
        inputs = [losses_key, memo.key_of(record)]
        return memo.recall("names a loss", inputs, functools.partial(names_a_loss, record))

    return [record for record in records if is_suspect(record)]
