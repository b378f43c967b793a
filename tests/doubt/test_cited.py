"""What a cited record says is compared with what changed in its code."""

import pytest

SEND = """\
def send(row, retries):
    log(row)
    payload = encode(row)
    if retries < 3 and row.is_open:
        return post(payload, timeout=30, verify=True)
    raise Refused("could not send the invoice to the bank")
"""
LOG, ENCODE = SEND.splitlines(keepends=True)[1:3]
TYPED = SEND.replace("(row, retries)", "(row: Invoice, retries: int) -> Timeout")


def judged(repo, cite, says, files, changes):
    """Commit a record about the files, apply each `(path, old, new)`, and return the record."""
    for path, content in files.items():
        repo.write(path, content)
    record = repo.add("A note", "--cite", cite, "--body", says)
    repo.commit()
    assert repo.memory.get(record["id"]).doubt == "none"
    for path, old, new in changes:
        assert old in repo.read(path)
        repo.write(path, repo.read(path).replace(old, new))
    return repo.memory.get(record["id"])


@pytest.mark.parametrize(
    ("says", "old", "new", "level"),
    [
        ("It waits 30 seconds.", "30", "5", "high"),
        ("It waits thirty seconds.", "30", "5", "high"),
        ("The timeout is half a minute.", "30", "5", "high"),
        ("It waits 30 seconds.", "30", "30.0", "low"),
        ("Rows are logged first.", "30", "5", "low"),
        ("It always verifies certificates.", "True", "False", "high"),
        ("It tries fewer than three times.", "< 3", "<= 3", "high"),
        ("Only open rows go out.", "and row", "and not row", "high"),
        ("It calls `encode`.", "encode(", "encode_fast(", "high"),
        ("Nothing is compressed.", "encode(row)", "compress(encode(row))", "high"),
        ("It raises `Refused`.", "Refused", "Denied", "high"),
        ("It passes True to the bank.", "True", "False", "high"),
        ("It logs before encoding.", LOG + ENCODE, ENCODE + LOG, "high"),
        ("It logs each row.", LOG + ENCODE, ENCODE + LOG, "low"),
        ("The payload is small.", "payload", "body", "low"),
        ("The bank gets each invoice.", "the invoice to the bank", "it", "low"),
        ('It says "could not send".', "could not send", "failed to deliver", "high"),
        ("An invoice has no timeout.", SEND, TYPED, "low"),
        ("It waits 30 seconds.", "timeout=30, ", "\n  timeout = 30,  # seconds\n", "none"),
    ],
)
def test_doubt_is_high_only_if_the_record_speaks_of_the_change(repo, says, old, new, level):
    record = judged(repo, "a.py#send", says, {"a.py": SEND}, [("a.py", old, new)])
    assert record.doubt == level


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", "WAIT = 30\nOTHER = 7\ndef send(): post(WAIT)\n"),
        ("a.py", "A = 30\nB = A * 2\nOTHER = 7\ndef wait(): return B\ndef send(): wait()\n"),
        ("a.go", "package a\nconst Wait = 30\nconst Other = 7\nfunc send() { post(Wait) }\n"),
        ("a.js", "const WAIT = 30;\nconst OTHER = 7;\nfunction send() { post(WAIT); }\n"),
        ("a.ts", "const W: number = 30;\nconst O = 7;\nexport const send = () => post(W);\n"),
        ("a.rs", "const WAIT: u8 = 30;\nconst OTHER: u8 = 7;\nfn send() { post(WAIT); }\n"),
        ("A.java", "class A { static int W = 30; static int O = 7; void send() { post(W); } }\n"),
        ("A.cs", "class A { const int W = 30; const int O = 7; void send() { Post(W); } }\n"),
        ("a.c", "#define WAIT 30\n#define OTHER 7\nvoid send(void) { post(WAIT); }\n"),
        ("a.cpp", "constexpr int kWait = 30;\nint other = 7;\nvoid send() { post(kWait); }\n"),
        ("a.rb", "class A\n  WAIT = 30\n  OTHER = 7\n  def send\n    post(WAIT)\n  end\nend\n"),
    ],
)
def test_a_constant_is_followed_in_every_language(repo, path, code):
    record = judged(repo, f"{path}#send", "It waits 30 seconds.", {path: code}, [(path, "7", "8")])
    assert record.doubt == "none"
    repo.write(path, code.replace("30", "3"))
    record = repo.memory.get(record.id)
    assert (record.freshness, record.doubt) == ("current", "high")


@pytest.mark.parametrize(
    ("path", "code", "other_path", "other"),
    [
        ("p/a.py", "from .limits import W\ndef send(): post(W)\n", "p/limits.py", "W = 30\n"),
        ("a.py", "import limits\ndef send(): post(limits.W)\n", "limits.py", "W = 30\n"),
        ("a.py", "from m import wait as w\ndef send(): w()\n", "m.py", "def wait(): sleep(30)\n"),
        ("a.go", "package a\nfunc send() { post(W) }\n", "b.go", "package a\nconst W = 30\n"),
        (
            "a.go",
            'package a\nimport "x/limits"\nfunc send() { post(limits.W) }\n',
            "limits/all.go",
            "package limits\nconst (\n\tW = 30\n)\n",
        ),
        (
            "a.ts",
            'import { W } from "./my-limits";\nfunction send() { post(W); }\n',
            "my-limits.ts",
            "export const W = 30;\n",
        ),
        (
            "a.js",
            'const { W } = require("./limits");\nfunction send() { post(W); }\n',
            "limits.js",
            "const W = 30;\n",
        ),
        ("a.rs", "use crate::m::{V, W};\nfn send() { post(W); }\n", "m.rs", "const W: u8 = 30;\n"),
        ("a.rs", "fn send() { post(m::W); }\n", "m.rs", "pub const W: u8 = 30;\n"),
        (
            "A.java",
            "class A { void send() { post(Limits.W); } }\n",
            "Limits.java",
            "class Limits {\n  static final int W = 30;\n}\n",
        ),
        (
            "A.cs",
            "class A { void send() { Post(Limits.W); } }\n",
            "Limits.cs",
            "class Limits {\n  public const int W = 30;\n}\n",
        ),
        ("a.c", '#include "m.h"\nvoid send(void) { post(W); }\n', "m.h", "#define W 30\n"),
        ("a.rb", "def send\n  post(M::W)\nend\n", "m.rb", "module M\n  W = 30\nend\n"),
    ],
)
def test_names_are_followed_into_other_files(repo, path, code, other_path, other):
    files = {path: code, other_path: other}
    record = judged(repo, f"{path}#send", "It waits 30 s.", files, [(other_path, "30", "3")])
    assert (record.doubt, record.doubts[0].path) == ("high", other_path)


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", "from hashlib import blake, sha256 as h\ndef sign(x): return h(x)\n"),
        ("a.js", 'import { blake, sha256 as h } from "c";\nfunction sign(x) { h(x); }\n'),
        ("a.js", 'import blake from "blake";\nimport h from "sha256";\nfunction sign() { h(); }\n'),
        ("a.js", 'const blake = 1;\nconst h = require("sha256");\nfunction sign() { h(); }\n'),
        ("a.go", 'package a\nimport (\n"blake"\nh "c/sha256"\n)\nfunc sign() { h.New() }\n'),
        ("a.rs", "use c::{blake, sha256 as h};\nfn sign() { h(); }\n"),
        ("A.java", "import c.blake;\nimport c.sha256.H;\nclass A { void sign() { H.of(); } }\n"),
        ("A.cs", "using blake;\nusing H = C.sha256;\nclass A { void sign() { H.Of(); } }\n"),
    ],
)
def test_an_import_is_followed_and_the_others_beside_it_are_not(repo, path, code):
    says = "It signs with SHA-256, not blake."
    record = judged(repo, f"{path}#sign", says, {path: code}, [(path, "blake", "crc")])
    assert record.doubt == "none"
    repo.write(path, code.replace("sha256", "md5"))
    assert repo.memory.get(record.id).doubt == "high"


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", "def send(row: Invoice) -> Invoice:\n    return row\n"),
        ("a.ts", "function send(row: Invoice): Invoice { return row; }\n"),
        ("a.go", "package a\nfunc send(row Invoice) Invoice { return row }\n"),
        ("a.rs", "fn send(row: Invoice) -> Invoice { row }\n"),
        ("A.java", "class A { Invoice send(Invoice row) { return row; } }\n"),
        ("A.cs", "class A { Invoice send(Invoice row) { return row; } }\n"),
        ("a.c", "Invoice send(Invoice row) { return row; }\n"),
    ],
)
def test_a_change_of_types_is_low(repo, path, code):
    changes = [(path, "Invoice", "Bill")]
    assert judged(repo, f"{path}#send", "It sends invoices.", {path: code}, changes).doubt == "low"


@pytest.mark.parametrize(
    "extracted",
    [
        "TIMEOUT_SECONDS = 30\ndef send(row):\n    post(row, timeout=TIMEOUT_SECONDS)\n",
        "def invoice(row):\n    post(row, timeout=30)\ndef send(row):\n    invoice(row)\n",
    ],
)
def test_extracting_a_constant_or_a_helper_is_low(repo, extracted):
    code = "def send(row):\n    post(row, timeout=30)\n"
    says = "The timeout for an invoice is 30 seconds."
    record = judged(repo, "a.py#send", says, {"a.py": code}, [("a.py", code, extracted)])
    assert record.doubt == "low"


@pytest.mark.parametrize(
    ("cite", "content"),
    [
        ("a.toml", '[db]\nengine = "postgres"\npool = 5\n'),
        ("a.yaml:2-3", "db:\n  engine: postgres\n  pool: 5\n"),
        ("a.json", '{"engine": "postgres",\n "pool": 5}\n'),
        ("a.env", "ENGINE=postgres\nPOOL=5\n"),
    ],
)
def test_a_setting_counts_if_the_record_names_its_key(repo, cite, content):
    path = cite.partition(":")[0]
    record = judged(repo, cite, "Never change the engine.", {path: content}, [(path, "5", "9")])
    assert record.doubt == "low"
    repo.write(path, content.replace("postgres", "mysql"))
    assert repo.memory.get(record.id).doubt == "high"


def test_a_rewrite_of_what_the_record_describes_is_high(repo):
    code = "def rate(day):\n    if day not in seen:\n        seen[day] = rates.get(day) or 0\n"
    code += "    return seen[day]\n"
    changes = [("a.py", code, "def rate(day):\n    return fetch(day)\n")]
    says = "Each day is looked up just once."
    assert judged(repo, "a.py#rate", says, {"a.py": code}, changes).doubt == "high"


def test_a_reason_never_quotes_a_secret(repo):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hL3nR6"
    code = "def send():\n    post(timeout=30)\n"
    changes = [("a.py", "30", f'5, token="{token}"')]
    record = judged(repo, "a.py#send", "It waits 30 seconds.", {"a.py": code}, changes)
    assert "timeout=5" in record.doubts[0].reason
    assert token[4:12] not in record.doubts[0].reason


@pytest.mark.parametrize(
    ("cite", "before", "after"),
    [
        ("a.toml:2", "[prod]\nverify = true\n[dev]\n", "[prod]\n[dev]\nverify = true\n"),
        (
            "a.py:3",
            "def prod(u):\n    go(u)\n    audit(u)\ndef dev(u):\n    stop(u)\n",
            "def prod(u):\n    go(u)\ndef dev(u):\n    stop(u)\n    audit(u)\n",
        ),
    ],
)
def test_a_line_that_leaves_the_owner_that_the_record_names_is_high(repo, cite, before, after):
    path = cite.partition(":")[0]
    record = judged(repo, cite, "It is needed in prod.", {path: before}, [(path, before, after)])
    assert record.doubt == "high"
    assert "dev" in record.doubts[0].reason
