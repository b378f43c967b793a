def test_a_name_that_stands_for_many_places(repo, flagged):
    for path in ("lib/cart.rb", "theme.css", "serve.py", "tools/lint.sh"):
        repo.write(path, f"Contents of {path}\n")
    generic = ["Code goes under `lib/`.", "Keep your `theme.css` small.", "Each has a\n`tools/`."]
    one_place = [
        "Run `rubocop lib/` first.",
        "```\nrubocop lib/\n```",
        "Code goes under `./lib`.",
        "Start at `lib/cart.rb`.",
        "Start with `serve.py`.",
        "There is a `serve.py`. Run `python serve.py`.",
    ]
    for number, text in enumerate(generic):
        repo.record(f"generic-{number}", "Layout", text)
    for number, text in enumerate(one_place):
        repo.record(f"place-{number}", "Layout", text)
    repo.commit()
    repo.write("billing/lib/invoice.rb", "class Invoice\n")
    repo.write("shop/README.md", "The shop\n")
    repo.git("mv", "lib", "theme.css", "serve.py", "tools", "shop")
    repo.commit()
    assert flagged("dead-path") == [f"place-{number}" for number in range(len(one_place))]


def test_a_path_that_was_only_taken_out_of_git(repo, flagged):
    for name, path in (("a", "conf/local.ini"), ("b", "out/page.html"), ("c", "conf/old.ini")):
        repo.write(path, f"Contents of {path}\n")
        repo.record(name, "Settings", f"See `{path}`.")
    repo.record("d", "Pages", "They are built into `out/`.")
    repo.commit()
    repo.git("rm", "-r", "--quiet", "conf", "out")
    repo.write(".gitignore", "local.ini\nout/\n")
    repo.commit()
    assert flagged("dead-path") == ["c"]


def test_a_former_name(repo, flagged):
    repo.write("shop.ini", "[shop]\n")
    repo.record("former", "Settings", "The file was called `shop.ini` at first.")
    repo.record("present", "Settings", "The hook was called with `shop.ini`.")
    repo.commit()
    repo.git("mv", "shop.ini", "store.ini")
    repo.commit()
    assert flagged("dead-path") == ["present"]
