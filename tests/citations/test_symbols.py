"""For each language: what is a symbol, and what it is called."""

import pytest

from teamlore.citations.source import Source


@pytest.mark.parametrize(
    ("path", "code", "names"),
    [
        (
            "a.py",
            "X: int = 1\nclass A:\n y = 2\n def f(s):\n  z = 3\n  def g(): pass",
            "X A A.y A.f A.f.g",
        ),
        (
            "a.js",
            "export const a = 1, b = {c() {}}; module.exports = {d: () => 1}; "
            "export default function () {}",
            "a b b.c d default",
        ),
        (
            "a.ts",
            "namespace N { export enum E {} }\ninterface I { m(): void }\n"
            "abstract class C { #p = 1; get q() {} }",
            "N N.E I I.m C C.#p C.q",
        ),
        (
            "a.go",
            "package p\nvar a, b int\ntype T struct{ X int }\nfunc (T) M() { var c int }",
            "a b T T.X T.M",
        ),
        (
            "a.rs",
            "mod m { const C: u8 = 1; }\nimpl<'a> Show for &'a S { fn f() {} }\n"
            "trait T { fn g(); }",
            "m m.C S.f T T.g",
        ),
        ("A.java", "class A { int x, y; A() {} enum E { V } }", "A A.x A.y A.A A.E A.E.V"),
        (
            "a.c",
            "typedef struct s { int x; } s;\nint (*p)(void);\nint **f(void) { int l; }",
            "s s.x p f",
        ),
        (
            "a.cpp",
            "namespace n { class A { ~A() {} bool operator==(A); }; void A::f() {} }",
            "n.A n.A.~A n.A.operator== n.A.f",
        ),
        ("a.cs", "namespace N.M; record R { int P { get; } int x; }", "N.M.R N.M.R.P N.M.R.x"),
        (
            "a.rb",
            "module M\n class A::B\n  C = 1\n  def self.f?; end\n end\nend",
            "M M.A.B M.A.B.C M.A.B.self.f?",
        ),
    ],
)
def test_symbols(path, code, names):
    assert [symbol.name for symbol in Source(path, code.encode()).symbols] == names.split()
