"""Static word vectors. `lexicon` reads them with the standard library; the rest needs the extra `semantic`."""
