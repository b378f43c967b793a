def test_the_root_finds_a_record_that_covers_every_file(repo):
    repo.write("app.py", "x = 1\n")
    repo.record("formatting", "Everything is formatted", paths='["**"]')
    repo.commit()
    assert [hit.id for hit in repo.memory.why(".").hits] == ["formatting"]
