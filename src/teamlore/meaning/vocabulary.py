"""Reads the word pieces of a model's `tokenizer.json`."""

from typing import Any

from teamlore.meaning.lexicon import CONTINUATION

# SentencePiece and byte-level tokenizers mark where a word starts, not where it goes on.
_WORD_START_MARKS = ("▁", "Ġ")


def token_ids_by_piece(tokenizer: Any) -> dict[str, int]:
    """Return the lower-case word pieces in the order of their ids, spelled as WordPiece does."""
    is_word_piece = not word_start(tokenizer)
    ids = ids_by_token(tokenizer)
    ids_by_piece: dict[str, int] = {}
    for token in sorted(ids, key=lambda token: ids[token]):
        piece = token if is_word_piece else _as_word_piece(token)
        if piece.removeprefix(CONTINUATION).isalpha() and piece == piece.lower():
            ids_by_piece.setdefault(piece, ids[token])
    if not ids_by_piece:
        raise ValueError("its vocabulary has no words")
    return ids_by_piece


def sentence_marks(tokenizer: Any) -> tuple[int, int]:
    """Return the ids of the tokens that open and close a sentence."""
    special_ids = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    if "[CLS]" in special_ids:
        return special_ids["[CLS]"], special_ids["[SEP]"]
    return special_ids["<s>"], special_ids["</s>"]


def word_start(tokenizer: Any) -> str:
    """Return the mark with which a word's first token starts. WordPiece has none."""
    model = tokenizer["model"]
    if model.get("type") == "WordPiece" or model.get("continuing_subword_prefix") == CONTINUATION:
        return ""
    tokens = list(ids_by_token(tokenizer))
    return max(_WORD_START_MARKS, key=lambda mark: sum(token[:1] == mark for token in tokens))


def is_uncased(tokenizer: Any) -> bool:
    """Say whether the model takes only small letters. Its special tokens are not words."""
    mark = word_start(tokenizer)
    words = [token.removeprefix(mark) for token in ids_by_token(tokenizer)]
    return not any(word.isascii() and word.isalpha() and word.istitle() for word in words)


def ids_by_token(tokenizer: Any) -> dict[str, int]:
    vocabulary = tokenizer["model"]["vocab"]
    if isinstance(vocabulary, dict):
        return vocabulary
    # A Unigram tokenizer has a list of tokens with their scores.
    return {token: token_id for token_id, (token, _score) in enumerate(vocabulary)}


def _as_word_piece(token: str) -> str:
    if token[0] in _WORD_START_MARKS:
        return token[1:]
    return CONTINUATION + token
