"""Static word vectors, which let a search find a paraphrase.

Installing: `sources` reads a published model, with `vocabulary` and `networks`, and `build` turns
it into one file. Using: `lexicon` reads that file and makes a query's vector, and `records` makes a
record's. Only `lexicon` works on the standard library. The rest needs the extra `semantic`.
"""
