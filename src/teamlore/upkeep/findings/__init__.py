"""One module for each kind of finding, with the fix that `tidy` proposes for it."""
