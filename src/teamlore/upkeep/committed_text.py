"""All the text that a record puts into the repository, for checks of what must not be there."""

from teamlore.index.memo import Words


def of(words: Words) -> str:
    # The words of a record's JSON half are in the body alone.
    if words.body in words.whole:
        return words.whole
    return f"{words.whole}\n{words.body}"


def lines_before(words: Words, text: str, offset: int) -> int:
    """Count the record's lines before an offset. A JSON half's words are put on the last line."""
    return min(words.whole.count("\n"), text.count("\n", 0, offset))
