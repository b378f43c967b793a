"""team-memory: `<category>/<date>-<slug>.md` for each record, and a README that lists them."""
