- id: teamlore-check
  name: teamlore check
  description: Reports records whose cited code this commit changes or removes, and constraints that it breaks.
  entry: teamlore check --since HEAD
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
