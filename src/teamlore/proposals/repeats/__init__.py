"""Recognises a text that a record or a proposal holds already, wholly or nearly."""
