"""Changes to records, from a draft to a person's yes or no."""
