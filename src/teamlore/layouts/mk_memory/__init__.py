"""mk:memory: topic files of lessons, each in Markdown, in a JSON file of the same name, or in both.

A lesson that is in both files is one record with two halves. Its `RecordText` has the Markdown as
`text` and the JSON as `json_half`, and either of them may be empty.

    layout         the contract, built from the modules below
    topics         the files, and the type of lesson that each holds
    quick_notes    the one file that has list items, and not lessons
    markdown_file  the Markdown half
    json_entry     the JSON half
    json_file      the file that lists the JSON halves
    pairing        which halves belong together
    halves         reading and changing both halves at once
    archive        retiring a lesson, and bringing it back
"""
