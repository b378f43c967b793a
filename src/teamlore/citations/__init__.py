"""Fingerprints code, and finds out later whether it still says the same.

Reading a file: `source` gives its tokens and symbols. `kinds` says whether that takes a grammar
(`syntax`, with a module in `languages/`) or not (`text`).

Citing: `cite` resolves what a person typed, and `fingerprint` is what the record stores.

Checking: `verify` is the way in. `judge` gives the verdict, from what `locate` finds in one file
and `search` finds in the others. `blame` says whether a given change is at fault.
"""
