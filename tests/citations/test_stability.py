"""Other people's repositories hold these fingerprints and digests.

If one moves, it needs a new algorithm number.
"""

import pytest

from teamlore.citations import cite
from teamlore.citations.source import Source
from teamlore.model import citation

COMMITTED = [
    (
        "a.py#f",
        "@d\ndef f(a, *b):\n    if not a: return f'{a!r}x', b[1:]\n",
        "1:006066a50099859693fe657104aed21",
    ),
    (
        "a.py:2-2",
        "x = 1\ny = g(x) + 2\nz = 3\n",
        "1:84bb2aceb0b570b824f8b116f914f4000000100000000bac6b8b275a4dd",
    ),
    (
        "a.js#f",
        "export const f = async (a) => ({ k: `x${a}`, n: new A?.b });",
        "1:856ad237399b798374fe65013184d21",
    ),
    ("a.ts#T", "type T<A> = { a?: A | 'x'; b(): void };", "1:bb3a07dc09d2da30bdfe650104aed21"),
    ("a.tsx#F", "const F = () => <p a='1'>Hi {x}</p>;", "1:399602d5faff7b8128fe653004a0321"),
    (
        "a.go#S.F",
        "package p\nfunc (s *S) F(a ...int) error { for range a { go g() }; return nil }",
        "1:5e3d421f80a79640a77eb54e511bf91",
    ),
    (
        "a.rs#f",
        "#[test]\nfn f<'a>(a: &'a u8) { match a { 1 => p!(\"x\"), _ => {} } }",
        "1:2def56d7f43919eb382e957400af321",
    ),
    (
        "A.java#A.f",
        "class A { @B public <T> int f(T a) { return g(x -> 'c', \"s\"); } }",
        "1:cc79096f2567d5ec100e651600a7f01",
    ),
    (
        "a.c#f",
        "static int f(char *a) { return a[0] ? sizeof(int) : 'x'; }",
        "1:b8b4c51c0a9fda40d8fea5acde00d21",
    ),
    (
        "a.cpp#f",
        "template <class T> auto f(T&& a) { return [&] { return a->b; }; }",
        "1:0950db85eddecf845d7e65310027d21",
    ),
    (
        "a.cs#A.F",
        'class A { [B] async Task F(int? a) => await G($"x{a}"); }',
        "1:ef4c860c3c0befc9d51e65a00755421",
    ),
    (
        "a.rb#f",
        'def f(a, b: 1)\n  a.map { |x| "v#{x}" } unless b\nend',
        "1:78695e159eb8d9aeeffe653104aedb1",
    ),
    ("a.yml", "a: [1, 'no']\nb: {c: d}\n", "1:24406e6ae2f1b6f8d50e45710aabd2000000"),
    ("a.json", '{"a": [1, "b c"]}', "1:24a2c7fb4200e3fe350e653104aed2000000"),
    ("a.toml", "[a]\nb = 'c' # d\n", "1:1917d8f38a99bef0e50e653104bed2000000"),
    ("a.sql", "select 'a b' from t -- c\n", "1:a6ee242146063b4c2ebef54b0e8e5206eac0"),
    ("a.css", "a .b { color: #FFF } /* c */", "1:3f4ed32946124c149e6e75310bbed20548e9"),
    ("a.sh", 'if a; then\n  echo "$b c" # d\nfi\n', "1:15709672ae4532d2310e66c101bec704a1f2"),
    ("a.md", "# A\n\n* b *c*\n", "1:920bce6c05401cc28406490154bedd000000"),
]


@pytest.mark.parametrize(
    ("target", "code", "fingerprint"), COMMITTED, ids=[target for target, _, _ in COMMITTED]
)
def test_fingerprints_are_as_committed(target, code, fingerprint):
    wanted = citation.parse(target)
    assert (
        cite.with_fingerprint(Source(wanted.path, code.encode()), wanted).fingerprint == fingerprint
    )


@pytest.mark.parametrize("state", ["", ', state: "1:17b479f10906"'])
def test_a_digest_is_as_committed(repo, state):
    verified = f'[{{by: "human:dev", digest: "1:4e273bf1dc1e"{state}}}]'
    repo.record(
        "a",
        "Café",
        "One.\nTwo.",
        tags="[x, y]",
        owner="ops",
        cites="[{path: a.py}]",
        verified=verified,
    )
    assert repo.memory.get("a").review == "approved"
