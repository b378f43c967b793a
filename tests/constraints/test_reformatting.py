"""Reformatting never changes a verdict.

Each template is spelled at random. `<<a¦b>>` is one of several spellings, `·` is where a line may
wrap, and `¶` ends a statement. `@@` is where a change adds the forbidden code.
"""

import random
import re
from typing import NamedTuple

import pytest

from teamlore.constraints import breaches
from teamlore.constraints.breaches import Change
from teamlore.constraints.code import Code
from teamlore.constraints.constraint import Constraint
from teamlore.model import citation

ROUNDS = 12


class Language(NamedTuple):
    """`template` has two matches of `text`, and `added` is a third."""

    text: str
    comment: str
    template: str
    added: str
    has_two_quotes: bool = False


def with_braces(opening, closing):
    template = (
        f"{opening}·{{¶\tlog·(·1,·f(·2·)·)·;¶\tif·(·a·)·<<{{ ¦>>go(·b·);<< }}¦>>¶@@"
        f'\tnote(·"log(3, 4)"·);¶\treturn <<(¦>>log(·1,·c·)<<)¦>>;¶}}{closing}¶'
    )
    return Language("log(1, ...)", "//", template, "\tsave(·log(·1·)·);¶")


SCRIPT = Language(
    "log('a', ...)",
    "//",
    "function f(·a<<,¦>>·)·{¶\tlog(·'a',·{·<<'b'¦b>>:·1<<,¦>>·}·)<<;¦>>¶@@"
    "\tlog(·'b'·)<<;¦>>¶\tall(·<<(x)¦x>> =>·log(·'a',·<<new B¦new B()>>·)·)<<;¦>>¶}¶",
    "\tsave(·log(·'a'<<,¦>>·)·)<<;¦>>¶",
    has_two_quotes=True,
)
LANGUAGES = {
    "a.py": Language(
        "= get(..., mode='w')",
        "#",
        "class A<<()¦>>:¶\tdef f(·a<<,¦>>·):¶\t\tb = <<(·¦>>get(·a,·mode='w'<<,¦>>·)<<·)¦>>¶@@"
        "\t\tc = get(·mode='r'·)<<;¦>>¶\t\td = get(·<<'xy'¦'x'·'y'>>,·mode·=·'w'·)¶",
        "\t\te = get(·mode='w'<<,¦>>·)¶",
        has_two_quotes=True,
    ),
    "a.js": SCRIPT,
    "a.ts": Language(
        "'a' | 'b'; id: any",
        "//",
        "interface A {¶\tkind:·<<| ¦>>'a'·|·'b'<<;¦,¦>>¶\t<<id¦'id'>>:·any<<;¦,¦>>¶}¶@@"
        "type B = {¶\tmode: 'a' | 'b'<<;¦,¦>>¶\tid: any¶\tother: 'a'¶}<<;¦>>¶",
        "let c: {·sort: 'a' | 'b'<<;¦,>>·id: any·}<<;¦>>¶",
        has_two_quotes=True,
    ),
    "a.tsx": SCRIPT,
    "a.go": Language(
        "log(1, ...)",
        "//",
        "package a¶func f() {¶\tlog(·1,·<<2¦2,·>>)<<;¦>>¶@@"
        "\tif <<(a)¦a>> {·log(·1,·b) }¶\tlog(·2)¶}¶",
        "\tsave(·log(·1))¶",
    ),
    "a.rs": Language(
        "=> a.unwrap()",
        "//",
        "fn f()·{¶\tmatch b {¶\t\tA·=>·<<{·¦>>a·.unwrap()<<·}¦,>>¶@@"
        "\t\tB => c(·|x|·<<{ ¦>>x<< }¦>>·),¶\t\tC =>·a·.unwrap()<<,¦>>¶\t}¶}¶",
        "\t\tD(·d<<,¦>>·) => <<{ ¦>>a.unwrap()<< }¦,>>¶",
    ),
    "A.java": with_braces("class A { int f()", " }"),
    "a.c": with_braces("int f()", ""),
    "a.cpp": with_braces("namespace a { int f()", " }"),
    "A.cs": with_braces("class A { int F()", " }"),
    "a.rb": Language(
        "puts('a', ...)",
        "#",
        "def f<<(a)¦ a>>¶\tputs<<(·¦ >>'a',·1<<)¦>>¶@@"
        "\tall.each <<do¦{>> |b|¶\t\tputs(·'a',·b<<,¦>>·)¶\t<<end¦}>>\n\tputs 'b'¶end¶",
        "\tsave(·puts(·'a'))<<;¦>>¶",
        has_two_quotes=True,
    ),
    "a.yml": Language(
        "on: [push, tag]",
        "#",
        "a:<< {on: [push, 'tag']}¦¶\ton:¶\t- push¶\t- tag¦¶\ton: [push,·tag,]>>¶@@"
        "b:¶\t<<on¦'on'>>:<<¶\t\t- 'push'¶\t\t- tag¦ [·push, tag]>>¶c: {on: [push]}¶",
        "d:<< {on: [push, tag]}¦¶\ton:¶\t\t- push¶\t\t- tag>>¶",
        has_two_quotes=True,
    ),
    "a.sql": Language(
        "select * from users",
        "--",
        "<<SELECT¦select>>·*·<<FROM ¦from >>·users;¶@@select 'select * from users';¶"
        '<<Select¦SELECT>> *·from <<"users"¦USERS>> ·where a = 1<<;¦>>¶',
        "insert into b ·<<SELECT¦select>>·*·from users;¶",
    ),
    "a.sh": Language(
        "curl ... | sh",
        "#",
        "if a<<; ¦¶>>then¶\tcurl << ¦\\\n>>'b' |·sh<<;¦>>¶fi¶@@"
        "curl c¶echo | sh¶curl d<< ¦ \\\n>>| sh¶",
        "curl 'e' -f |·sh¶",
        has_two_quotes=True,
    ),
}


def spelled(language, chance, added=""):
    def line_end():
        comment = f" {language.comment} it's {language.text}\n"
        return chance.choice(["\n", "\n\n", "  \n", comment])

    def choose(choice):
        alternatives = choice[1].split("¦")
        return alternatives[int(share * len(alternatives))]

    code = language.template.replace("@@", added)
    # The choices go together, so that a bracket that opens also closes.
    share = chance.random()
    code = re.sub(r"<<(.*?)>>", choose, code, flags=re.DOTALL)
    if language.has_two_quotes:
        code = code.replace("'", chance.choice("'\""))
    code = code.replace("\t", chance.choice(["  ", "    "]))
    code = re.sub("·", lambda _: chance.choice(["", " ", line_end() + " " * 9]), code)
    code = re.sub("¶", lambda _: line_end(), code)
    if chance.random() < 0.5:
        code = code.rstrip()
    code = code.replace("\n", chance.choice(["\n", "\r\n"]))
    return code.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))


@pytest.mark.parametrize("path", LANGUAGES)
def test_reformatting_never_changes_a_verdict(path):
    language = LANGUAGES[path]
    chance = random.Random(path)
    forbid = Constraint("forbid", language.text)
    require = Constraint("require", language.text, cites=[citation.parse(path)])
    for _ in range(ROUNDS):
        old = spelled(language, chance)
        new = spelled(language, chance)
        more = spelled(language, chance, language.added)
        assert len(Code(path, old).matches(language.text)) == 2, old
        assert breaches.of_code([forbid, require], [Change.of(path, old, new)]) == [], (old, new)
        [breach] = breaches.of_code([forbid, require], [Change.of(path, old, more)])
        assert breach.line == Code(path, more).matches(language.text)[1].line, (old, more)
