"""For each language: what is only formatting, and what is a change."""

import pytest

from teamlore.citations import cite, fingerprint, locate
from teamlore.citations.source import Source
from teamlore.model import citation

SAME = [
    ("a.js#f", "const f = () => a && (b && c)", "const f = () => a && b && c"),
    ("a.rs#f", "fn f() { if x {return 1} }", "fn f() { if x { return 1; } }"),
    ("a.c#M", "#define M(x) a(x); /* why */ \\\n b(x)\n", "#define M(x) a(x); \\\n b(x)\n"),
    (
        "a.rb#A#call",
        "class A\n def self.call = 1\n def call = 2\nend",
        "class A\n def self.call = 3\n def call = 2\nend",
    ),
    (
        "a.md",
        "* *a*\n    * b\n\n|x|y|\n|---|---|\n",
        "- _a_\n  - b\n\n| x | y |\n| ----- | --- |\n",
    ),
    ("a.css", "a{color:#FFF;margin:.5em}", "a {\n  color: #fff;\n  margin: 0.5em;\n}"),
    ("a.html", "<p>a<br>b</p>", "<p>\n  a<br />b\n</p>"),
    ("requirements.txt", "# one\nclick\n", "# two\nclick\n"),
    ("run", "#!/bin/bash\n# one\nls\n", "#!/bin/bash\nls # two\n"),
    (
        "a.py#f",
        "def f(a,b):\n  return g('x',[1,2])",
        'def f(\n    a,\n    b,\n):  # c\n    """Doc."""\n    return g("x", [1, 2,])',
    ),
    (
        "a.py#f",
        "def f():\n x = a + \\\n  b*c; return x, 1.",
        "def f():\n x = (\n  a + (b * c)\n )\n return (x, 1.0)",
    ),
    (
        "a.py#f",
        "def f():\n return u'it\\'s ' 'long' f'{x!r:>3}'",
        'def f():\n return f"it\'s long{x!r:>3}"',
    ),
    ("a.py#f", "def f():\n for (a, b) in c: del (a, b)", "def f():\n for a, b in c:\n  del a, b"),
    (
        "a.py#f",
        "def f():\n with a as b, c as d: pass",
        "def f():\n with (\n  a as b,\n  c as d,\n ):\n  pass",
    ),
    ("a.py#f", "def f():\n from a import b, c", "def f():\n from a import (\n  b,\n  c,\n )"),
    ("a.py#f", "def f(): return 0XFF", "if True:\n    def f():\n        return 0xff"),
    ("a.py#A", "class A():\n  x = 1", "class A:\n\n    x = 1"),
    (
        "a.js#f",
        "function f(a){return {'k':a=>1.50,b:new X}}",
        "function f(a) {\n  /* c */ return { k: (a) => 1.5, b: new X(), };\n}",
    ),
    ("a.js#f", "const f = () => a && b || c", "const f = () =>\n  (a && b) || c;"),
    (
        "a.js#A.f",
        "A.prototype.f = function(){ (function(){}()) }",
        "A.prototype.f = function () {\n(function () {})();\n};",
    ),
    (
        "a.jsx#F",
        "function F(){return <p a='1'>Hi <b>x</b> there</p>}",
        'function F() {\n return (\n<p a="1">\n Hi{" "}\n <b>x</b>{" "}\n there\n</p>);}',
    ),
    (
        "a.ts#T",
        "type T = {a: 'x'|'y', b(): void}",
        'type T = {\n  a:\n    | "x"\n    | "y";\n  b(): void;\n};',
    ),
    (
        "a.tsx#A.f",
        "class A { f = (x: number) => <i/> }",
        "class A {\n  f = (x: number) => (\n <i />\n);\n}",
    ),
    (
        "a.go#S.F",
        "package p\nfunc (s *S[T]) F(a int) { if (a>1) { g(a); h() } }",
        "package p\n// c\nfunc (s *S[T]) F(\n\ta int,\n) {\n"
        "\tif a > 1 {\n\t\tg(a) // c\n\t\th()\n\t}\n}",
    ),
    (
        "a.rs#S::f",
        'impl<T> S<T> { fn f(a:u8){ match a {1=>{g(a)} _=>p!("x")} } }',
        'impl<T> S<T> {\n /// c\n fn f(a: u8,) { match a { 1 => g(a,), _ => p!("x",), } } }',
    ),
    (
        "A.java#A.f",
        "class A { static public int[] f(){return new int[]{1,2};} }",
        "class A {\n/** c */\npublic static int[] f() {\n return new int[] {1, 2,};\n}\n}",
    ),
    (
        "A.java#A.f",
        "class A { void f(){} void f(int a){} }",
        "class A { void f(int a){} int x; void f(){} }",
    ),
    (
        "a.c#f",
        'static char *f(int a){return "ab";}',
        'static char *\nf(int a) // c\n{\n\treturn "a"\n "b";\n}',
    ),
    ("a.c#M", "#define M(a) (a+1) /* c */\n", "#  define M(a) \\\n   (a + 1)\n"),
    (
        "a.cpp#S::f",
        "template<class T> int& S<T>::f(){return x;}",
        "template <class T>\nint &S<T>::f() {\n  return x;\n}",
    ),
    (
        "a.cs#A.F",
        "namespace N { class A { int F()=>new[]{1,2}[0]; } }",
        "namespace M;\nclass A {\n/// c\nint F() => new[] { 1, 2, }[0]; }",
    ),
    (
        "a.rb#A#f",
        "class A\n def f a\n  g 'x', [1].map { |x| x }\n end\nend",
        'class A\n # c\n def f(a)\n  g("x", [1,].map do |x|\n x\n end)\n end\nend',
    ),
    ("a.yml", "a: [1, 'x']\nb: {c: d}\n", '# c\na:\n- 1\n- "x"\nb:\n    c: d  # c\n'),
    ("a.json", '{"a":[1,2]}', '{\r\n  "a": [\r\n    1,\r\n    2\r\n  ]\r\n}\r\n'),
    ("a.toml", "a = ['x']", '# c\na = [\n  "x",\n]\n'),
    ("a.sql", "select a,b from t", "-- c\nselect a, b\n  from t\n"),
    ("a.css", "a .b{color:red}", "/* c */\na .b {\n  color: red;\n}\n"),
    ("a.sh", "if a; then\n  b  c\nfi\n", "# c\nif a; then\n\tb \\\n\t\tc # c\n\nfi\n"),
    ("a.md", "One two\nthree.\n\n- x\n", "One\ntwo three.\n\n\n- x\n"),
    ("a.unknown", "a\n  b\n", "\ufeffa \r\n\r\n\tb"),
]
CHANGED = [
    ("a.rb#Q", "Q = <<~SQL\n  a where ok\nSQL\n", "Q = <<~SQL\n  a\nSQL\n"),
    ("a.rb#A.q", "class A\n def q = <<~S\n  a\n S\nend", "class A\n def q = <<~S\n  b\n S\nend"),
    (
        "a.c#M",
        "#define M(x) a(x); /* why */ \\\n b(x)\n",
        "#define M(x) a(x); /* why */ \\\n c(x)\n",
    ),
    ("a.c#M", "#define M x++ + y\n", "#define M x + ++y\n"),
    (
        "a.c",
        '#define A "*/*"\nint f(){return 1;}\n/* c */',
        '#define A "*/*"\nint f(){return 2;}\n/* c */',
    ),
    ("a.c#B", "enum { A, B };", "enum { A, X, B };"),
    ("a.py#f", "if a:\n def f(): 1\nelse:\n def f(): 2", "if a:\n def f(): 2\nelse:\n def f(): 1"),
    (
        "a.cpp#A::f",
        "struct A { int f(int x = 1); };\nint A::f(int x) {}",
        "struct A { int f(int x = 2); };\nint A::f(int x) {}",
    ),
    (
        "a.cpp#A::f",
        "class API A { int f() { return 1; } };",
        "class API A { int f() { return 2; } };",
    ),
    (
        "a.cpp#A::operator/",
        "struct A { A operator/(A) { a; } };",
        "struct A { A operator/(A) { b; } };",
    ),
    (
        "a.cs#A.operator+",
        "class A { static A operator +(A a) => 1; }",
        "class A { static A operator +(A a) => 2; }",
    ),
    ("a.go#X", "package p\n//go:embed a\nvar X F", "package p\n//go:embed b\nvar X F"),
    ("a.ts#E.B", "enum E { A, B }", "enum E { A = 1, B }"),
    ("a.ts#I.p", "interface I { p: A }", "interface I { p?: A }"),
    ("a.ts#default", "export default config({a: 1})", "export default config({a: 2})"),
    ("a.py:1", "# timeout must be >= 5\n", "# timeout must be < 5\n"),
    ("a.ini", "url = a#one\n", "url = a#two\n"),
    ("a.css", "a{margin:1 .5em}", "a{margin:1.5em}"),
    ("a.xml", "<a>-Xa -Db</a>", "<a>-Xa-Db</a>"),
    ("a.sql", "a;\n-- +goose Down\nb;\n", "a;\nb;\n"),
    ("a.md", "- a\n  - b\n    - c\n", "- a\n  - b\n  - c\n"),
    ("Makefile", "a:\n\tb\n", "a:\n    b\n"),
    ("a.py#f", "def f():\n if a:\n  b()\n  c()", "def f():\n if a:\n  b()\n c()"),
    (
        "a.py#f",
        "def f():\n for a in b:\n  if a: c\n  else: d",
        "def f():\n for a in b:\n  if a: c\n else: d",
    ),
    ("a.py#f", "def f(): pass", "@cache\ndef f(): pass"),
    ("a.py#f", "def f(): pass", "async def f(): pass"),
    *(
        ("a.py#f", f"def f(): return {old}", f"def f(): return {new}")
        for old, new in [
            ("(a + b) * c", "a + b * c"),
            ("(a,)", "(a)"),
            ("a[1,]", "a[1]"),
            ("g((a, b))", "g(a, b)"),
            ("'a b'", "'a  b'"),
            ("'a'", "b'a'"),
            ("'\\n'", "r'\\n'"),
            ("'{a}'", "f'{a}'"),
            ("'a'", "a"),
            ("1", "1.0"),
            ("(-a) ** 2", "-a ** 2"),
            ("'a # b'", "'a # c'"),
            ("['a', 'b']", "['a' 'b']"),
            *[("(await a).b", "await a.b"), ("(a < b) < c", "a < b < c"), ("r'a\\\\'", "r'a'")],
        ]
    ),
    *(
        ("a.js#f", f"function f() {{ {old} }}", f"function f() {{ {new} }}")
        for old, new in [
            ("return a", "return\na"),
            ("x = [a,,]", "x = [a,]"),
            ("(a?.b).c", "a?.b.c"),
            ("new (g())()", "new g()()"),
            ("a;(b)", "a\n(b)"),
            ("for(a;;){}", "for(;a;){}"),
            ("`a b`", "`a  b`"),
            ("x = /a b/", "x = /ab/"),
            ("if (a); b()", "if (a) b()"),
            ("x = <p>a <b/></p>", "x = <p>a<b/></p>"),
            ("g((a, b))", "g(a, b)"),
            ("x = {a: 'b'}", "x = {a: b}"),
            ("x = () => ({})", "x = () => {}"),
            ("(new A).b", "new A.b"),
        ]
    ),
    ("a.ts#A.f", "class A { f() {} }", "class A { @log()\n f() {} }"),
    ("a.ts#T", "type T = (A | B)[]", "type T = A | B[]"),
    ("a.go#B", "package p\nconst (\nA = iota\nB\n)", "package p\nconst (\nA = iota\nX\nB\n)"),
    ("a.go#F", 'package p\nfunc F() { g("a b") }', 'package p\nfunc F() { g("a  b") }'),
    ("a.go", "package p\n", "//go:build linux\npackage p\n"),
    ("a.rs#f", "fn f() {}", "#[test]\n// c\nfn f() {}"),
    ("a.rs#f", "fn f() { g((a,)) }", "fn f() { g((a)) }"),
    ("a.rs#f", "fn f() { |a| { g(a) } }", "fn f() { |a| { g(a); } }"),
    ("A.java#A.f", "class A { void f() {} }", "class A { @Deprecated void f() {} }"),
    ("a.c#M", "#define M(a) a\n", "#define M (a) a\n"),
    (
        "a.cpp#f",
        "int f(int);\nint f(int a) { return 1; }",
        "int f(int);\nint f(int a) { return 2; }",
    ),
    ("a.cs#A.F", "class A { void F() {} }", "class A { [Test] void F() {} }"),
    ("a.cs#A.F", 'class A { string F() => $"a {b}"; }', 'class A { string F() => $"a  {b}"; }'),
    ("a.rb#f", "def f\n g\n h\nend", "def f\n g h\nend"),
    ("a.rb#f", "def f\n '#{a}'\nend", 'def f\n "#{a}"\nend'),
    ("a.rb#f", "def f\n super\nend", "def f\n super()\nend"),
    ("a.rb#f", "def f\n <<~A\n  one\n A\nend", "def f\n <<~A\n  two\n A\nend"),
    ("a.yml", "a:\n  b: 1\n  c: 2\n", "a:\n  b: 1\nc: 2\n"),
    ("a.yml", "a: no\n", "a: 'no'\n"),
    ("a.json", '{"a b": 1}', '{"a  b": 1}'),
    ("a.css", "a .b {}", "a.b {}"),
    ("a.sh", "echo '$a'\n", 'echo "$a"\n'),
    ("a.sh", "a\nb\n", "a b\n"),
    ("Makefile", "a:\n\tb\n", "a:\nb\n"),
    ("a.bin", "\0\1\r\n", "\0\1\n"),
]


def match(target, old, new):
    """Cite the old text, and return how the new one matches."""
    wanted = citation.parse(target)
    cited = cite.with_fingerprint(Source(wanted.path, old.encode()), wanted)
    new_source = Source(wanted.path, new.encode())
    return locate.in_cited_file(new_source, cited, fingerprint.read(cited)).match


@pytest.mark.parametrize(("target", "old", "new"), SAME)
def test_formatting_holds(target, old, new):
    assert match(target, old, new) == match(target, new, old) == "same"


@pytest.mark.parametrize(("target", "old", "new"), CHANGED)
def test_meaning_is_a_change(target, old, new):
    assert match(target, old, new) == match(target, new, old) == "edited"


def test_a_very_deep_expression_is_no_problem():
    terms = ["a"] * 5000
    tight = "def f(): return " + "+".join(terms)
    spaced = "def f(): return " + " + ".join(terms)
    assert match("a.py#f", tight, spaced) == "same"
