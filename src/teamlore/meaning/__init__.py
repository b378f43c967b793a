"""The model, which lets teamlore find a paraphrase.

Installing: `sources` reads a published model, with `vocabulary` and `networks`. `build` turns it
into a table of word vectors, and `sentence_files` keeps a sentence model's network beside that.
Using: `lexicon` reads the table and makes a query's vector, and `records` makes a record's.
`sentences` runs the network, with `tokenizer`.

Only `lexicon` works on the standard library. The rest needs the extra `semantic`.
"""
