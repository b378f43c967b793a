"""Which code a constraint's text matches."""

import pytest
from constraints.samples import SAMPLES, marked_lines

from teamlore.constraints import pattern
from teamlore.constraints.code import Code


def lines(path, code, text):
    return sorted(match.line for match in Code(path, code.encode()).matches(text))


@pytest.mark.parametrize("path", SAMPLES)
def test_code_matches_but_comments_strings_and_near_misses_do_not(path):
    text, code = SAMPLES[path]
    assert lines(path, code, text) == marked_lines(code)


@pytest.mark.parametrize(
    ("path", "text", "code"),
    [
        ("a.py", "print(", "print (\n  1)"),
        ("a.py", "open(..., 'w')", 'open(\n    name,\n    "w",\n)'),
        ("a.py", "except ...: pass", "try:\n  go()\nexcept (A, B):\n  pass"),
        ("a.py", "except: pass", "try:\n  go()\nexcept:\n  # Why not.\n  pass"),
        ("a.py", "from typing import ... Optional", "from typing import (\n  Any,\n  Optional,\n)"),
        ("a.py", "from a import (b)", "from a import b"),
        ("a.py", "return None", "def f():\n  return (\n    None\n  )"),
        ("a.py", 'execute(f"...")', 'db.execute(f"select {name}")'),
        ("a.py", 'get("http://...")', "get('http://'\n  'example.com')"),
        ("a.py", "with lock: ... save()", "with lock:\n  load()\n  if a:\n    b()\n  save()"),
        ("a.py", "def ...(..., items=[], ...)", "def add(a, items=[]): pass"),
        ("a.py", "x = 0.50", "x = .5"),
        ("a.js", "if (debug) {", "if (debug)\n{ go() }"),
        ("a.js", "(x) => x", "list.map(x => x)"),
        ("a.js", "x => x", "list.map((x) => x)"),
        ("a.js", "secure: false", "set({ 'secure': false })"),
        ("a.js", "debugger;", "debugger"),
        ("a.js", "query(`...`)", "query(`select ${a}`)"),
        ("a.js", "import ... from 'moment'", 'import { a,\n b } from "moment";'),
        ("a.js", "if (...) { ... return ... }", "if (a) { b(); return c; }"),
        ("a.ts", ": any", "let a:any"),
        ("a.ts", "Array<any>", "let a: Set<Array<any>>"),
        ("a.tsx", "dangerouslySetInnerHTML={...}", "const a = <p dangerouslySetInnerHTML={b} />"),
        ("a.go", '"io/ioutil"', 'package a\nimport (\n"fmt"\n"io/ioutil"\n)'),
        ("a.go", "_ = ....Close()", "package a\nfunc f() { _ = a.file.Close() }"),
        ("a.go", "mu.Lock(); defer mu.Unlock()", "func f() {\nmu.Lock()\ndefer mu.Unlock()\n}"),
        ("a.rs", "&'static str", "fn f(a: &'static str) {}"),
        ("a.rs", "unsafe { ... }", "fn f() { unsafe { a(); b(); } }"),
        ("a.rs", "#[allow(dead_code)]", "#[allow(dead_code)]\nfn f() {}"),
        ("a.rs", "|a| a.go()", "fn f() { b.map(|a| {\n a.go()\n }) }"),
        ("a.c", "#include <stdio.h>", "#  include <stdio.h>\n"),
        ("A.java", "public static ... instance", "class A { public static A instance; }"),
        ("a.rb", "each do ... end", "list.each { |a| go(a) }"),
        ("a.rb", "each { ... }", "list.each do |a|\n  go(a)\nend"),
        ("a.rb", "require 'pry'", 'require("pry")'),
        ("a.yml", "image: ...:latest", "web:\n  image: 'nginx:latest'"),
        ("a.yml", "uses: actions/checkout@v2", "steps:\n- uses: actions/checkout@v2"),
        ("a.yml", "npm install", "steps:\n- run: |\n    cd web\n    npm install\n"),
        ("a.yml", "run: ... npm install", "run: |\n  cd web\n  npm install\n"),
        ("a.yml", "on: [push]", "on:\n  - push"),
        ("a.yml", "pod: ... root: true", "pod:\n  a: 1\n  root: true"),
        ("a.yml", "root: true", "{{- if .Values.a }}\nroot: true\n{{- end }}"),
        ("a.sql", "drop table", "DROP\n  TABLE a;"),
        ("a.sh", 'rm -rf "$DIR"', 'rm \\\n  -rf "$DIR"'),
        ("a.sh", "curl ... | sh", "curl x |\n  sh"),
        ("a.sh", "| sh", "cat <<EOF | sh\nls\nEOF"),
        ("Dockerfile", "FROM ...:latest", "FROM node:latest"),
        ("a.json", '"private": false', '{"private":false}'),
        ("a.css", "!important", "a { color: red !important }"),
        ("a.py", 'log(f"...{password}...")', 'log(f"is { password }!")'),
        ("a.py", 'execute(f"...")', 'db.execute("select " f"{name}")'),
        ("a.js", "query(`...${...}...`)", "query(`a ${b}`); query(`c`)"),
        ("a.ts", "enum ... {", "enum A { b }"),
        ("a.rb", 'where("...#{...}...")', 'where("a = #{b}"); where("a = ?", b)'),
        ("a.sql", "from users", "select a from `users`"),
        ("a.sh", "eval", "a=$((1<<b))\neval x"),
        ("a.sh", "eval", "echo $'it\\'s'\neval a"),
        ("a.sh", "eval", 'a="$(b "it\'s")"\neval a'),
        ("a.sh", "if ... then exit", "if a\nthen\n  exit\nfi"),
        ("a.md", "click here", "Please click\nhere, it's free."),
    ],
)
def test_a_text_matches_however_the_code_is_spelled(path, text, code):
    assert pattern.problem(text) is None
    assert len(lines(path, code, text)) == 1


@pytest.mark.parametrize(
    ("path", "text", "code"),
    [
        ("a.py", "print(...)", "pprint(a)\nprint_all(a)\nshow = print"),
        ("a.py", "get ... verify", "get(a)\nverify = 1"),
        ("a.py", "f(a, ...)", "f(a.b)\nf(a + 1, 2)"),
        ("a.py", "f(... b)", "g(f(a), b)"),
        ("a.py", "except ...: pass", "try:\n  go()\nexcept A:\n  if b: pass"),
        ("a.py", "except (...):", "try:\n  go()\nexcept A:\n  pass"),
        ("a.py", "with lock: ... save()", "with lock:\n  load()\nsave()"),
        ("a.py", "for ... in range(len(", "for a in b:\n  c = d in range(len(e))"),
        ("a.py", 'execute(f"...")', 'db.execute("select 1")'),
        ("a.py", '"w"', 'open(a, "wb")'),
        ("a.js", "if (...) return", "function f() { if (a) { b() } c = (d); return }"),
        ("a.js", "secret", "a ? 'secret' : b"),
        ("a.c", "(int) x", "void f() { int x; }"),
        ("a.yml", "image: ...:latest", "image: nginx:1\ntag: a:latest"),
        (
            "a.yml",
            "npm install",
            "name: Never npm install\nrun: |\n  # npm install\n  pnpm install",
        ),
        ("a.yml", "pod: ... root: true", "pod:\n  a: 1\nroot: true"),
        ("a.yml", "print(...)", "example: print(a)"),
        ("a.sql", "DELETE FROM ... users", "DELETE FROM a; SELECT 1 FROM users;"),
        ("a.sh", "push --force", "git push --force-with-lease"),
        ("a.ini", "debug = true", "; debug = true\n# debug = true"),
        ("a.html", "eval(...)", "<!-- eval(a) -->\n<script>\n// eval(b)\n</script>"),
        ("a.kt", "println(...)", '// println(a)\nval b = """\nprintln(c)\n"""'),
        ("a.py", "f(..., a, ...)", "f(b, (c, a, d))"),
        ("a.js", "eval(...)", "page.$eval(a)"),
        ("a.rb", ".save", "user.save!"),
        ("a.c", "malloc(...)", "#error Do not call malloc(n)\n"),
        ("A.cs", "DateTime.Now", "#region DateTime.Now\nclass A {}\n#endregion\n"),
        ("a.sh", "pip install", "apt-get install pip\ninstall a b"),
        ("a.sh", "git add ... secret", "git add .\ncat secret"),
        ("a.sh", "eval", "a;# eval\n"),
        ("a.sh", "eval", "cat <<\\EOF\nEOF is near\neval\nEOF\n"),
        ("a.png", "print", "\0print"),
    ],
)
def test_what_only_looks_alike_does_not_match(path, text, code):
    assert lines(path, code, text) == []


@pytest.mark.parametrize("path", SAMPLES)
@pytest.mark.parametrize(
    ("line_end", "encoding"),
    [("\r\n", "utf-8-sig"), ("\r\n", "utf-16"), ("\r", "utf-8"), ("\n", "latin-1")],
)
def test_lines_are_right_however_a_file_is_saved(path, line_end, encoding):
    text, code = SAMPLES[path]
    saved = code.replace("HERE", "é\x85").replace("\n", line_end).rstrip(line_end)
    matches = Code(path, saved.encode(encoding)).matches(text)
    assert sorted(match.line for match in matches) == marked_lines(code)


def test_code_that_was_read_in_another_file_gets_its_own_lines():
    _, code = SAMPLES["a.py"]
    assert lines("a.py", code, "verify=False)") == [5, 7, 8]
    assert lines("a.py", "\n\n" + code, "verify=False)") == [7, 9, 10]
    assert lines("a.py", "\n" + code, "get(verify") == [11]


def test_garbage_that_a_grammar_is_slow_on_is_searched_without_one():
    garbled = Code("A.java", b"f();\n" + b"a =>\n" * 600)
    assert garbled.source.syntax is None
    assert [match.line for match in garbled.matches("f(...)")] == [1]
    long_string = Code("a.py", b'x = "' + b"a => " * 600 + b'"')
    assert long_string.source.syntax is not None


def test_a_match_within_a_match_counts_too():
    assert lines("a.py", "print(\n  print(1))\n", "print(...)") == [1, 2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "empty"),
        ("...", "needs code"),
        ("print(...", "brackets"),
        ("...)", "brackets"),
        ("a[...)", "brackets"),
        ("# type: ignore", "comment"),
        ("// eslint-disable", "comment"),
        ("a " * 101, "200 characters"),
    ],
)
def test_a_text_that_can_never_match_has_its_cause(text, cause):
    assert cause in pattern.problem(text)
