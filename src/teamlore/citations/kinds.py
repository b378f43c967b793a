"""How each kind of file is read.

The tables are our own, so that a library's new guess cannot change a fingerprint.
"""

import posixpath
import re
from typing import Literal, NamedTuple

Method = Literal["grammar", "free-form", "by-line", "prose"]


class Kind(NamedTuple):
    """The method by which a file becomes tokens, and its language, which is empty if unknown."""

    method: Method
    language: str = ""


def _by_suffix(suffixes_by_language: dict[str, str]) -> dict[str, str]:
    """Invert a table. An entry that does not start with a dot is a whole file name."""
    languages = {}
    for language, suffixes in suffixes_by_language.items():
        for suffix in suffixes.split():
            languages[suffix] = language
    return languages


# Languages with a tree-sitter grammar. Only these have symbols.
_GRAMMAR_LANGUAGES = _by_suffix(
    {
        "python": ".py .pyi .pyw",
        "javascript": ".js .jsx .mjs .cjs",
        "typescript": ".ts .mts .cts",
        "tsx": ".tsx",
        "go": ".go",
        "rust": ".rs",
        "java": ".java",
        "c": ".c",
        "cpp": ".h .cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl",
        "csharp": ".cs",
        "ruby": ".rb .rake .gemspec .ru gemfile rakefile",
    }
)
# Pygments lexers for languages in which a line break is only layout.
_FREE_FORM_LANGUAGES = _by_suffix(
    {
        "json": ".json .jsonc .json5",
        "toml": ".toml",
        "css": ".css",
        "scss": ".scss .less",
        "sql": ".sql",
        "php": ".php",
        "kotlin": ".kt .kts",
        "swift": ".swift",
        "dart": ".dart",
        "groovy": ".groovy .gradle",
        "lua": ".lua",
        "zig": ".zig",
        "elixir": ".ex .exs",
        "protobuf": ".proto",
        "terraform": ".tf .tfvars .hcl",
        "graphql": ".graphql .gql",
        "html": ".html .htm .vue .svelte",
        "xml": ".xml .svg .csproj",
        "cmake": ".cmake cmakelists.txt",
    }
)
# Pygments lexers for languages in which lines and indentation carry meaning.
# `plain` has no lexer, since it has only whole-line comments.
_BY_LINE_LANGUAGES = _by_suffix(
    {
        "bash": ".sh .bash .zsh",
        "powershell": ".ps1 .psm1",
        "make": ".mk makefile gnumakefile",
        "docker": ".dockerfile dockerfile containerfile",
        "plain": ".ini .cfg .conf .properties .env .editorconfig"
        " .gitignore .gitattributes .dockerignore codeowners go.mod",
        "yaml": ".yml .yaml",
        "perl": ".pl .pm",
        "scala": ".scala .sbt",
        "haskell": ".hs",
        "r": ".r",
    }
)
_LANGUAGES_BY_METHOD: dict[Method, dict[str, str]] = {
    "grammar": _GRAMMAR_LANGUAGES,
    "free-form": _FREE_FORM_LANGUAGES,
    "by-line": _BY_LINE_LANGUAGES,
}
_PROSE_SUFFIXES = (".md", ".markdown", ".rst", ".txt", ".adoc")
_FAMILIES = {"typescript": "javascript", "tsx": "javascript", "cpp": "c"}

# As in `#!/usr/bin/env python3.12`.
_SHEBANG = re.compile(r"#!.*?\b(?P<program>python|ruby|node|(?:ba|z)?sh)[\d.]*\b")
_SUFFIX_OF_PROGRAM = {"python": ".py", "ruby": ".rb", "node": ".js"}


def kind_of(path: str, opening: str = "") -> Kind:
    """Return how to read a file. `opening` is the start of its text, which may hold a shebang."""
    name = _telling_name(path, opening)
    suffix = posixpath.splitext(name)[1]
    for key in (name, suffix):
        for method, languages in _LANGUAGES_BY_METHOD.items():
            if key in languages:
                return Kind(method, languages[key])
    if name.endswith(_PROSE_SUFFIXES):
        return Kind("prose")
    return Kind("by-line")


def has_grammar(path: str) -> bool:
    return kind_of(path).method == "grammar"


def family(path: str) -> str:
    """Return a name that is equal for files between which code can move."""
    kind = kind_of(path)
    if kind.language:
        return _FAMILIES.get(kind.language, kind.language)
    if kind.method == "prose":
        return "prose"
    return posixpath.splitext(path)[1].lower()


def _telling_name(path: str, opening: str) -> str:
    """Return the file's name as the tables would have it, such as `dockerfile`."""
    name = posixpath.basename(path).lower()
    if name.startswith(("dockerfile.", ".env.")):
        return name.rpartition(".")[0]
    if name.startswith(("requirements", "constraints")) and name.endswith((".txt", ".in")):
        return ".conf"
    if "." not in name:
        shebang = _SHEBANG.match(opening)
        if shebang:
            return name + _SUFFIX_OF_PROGRAM.get(shebang["program"], ".sh")
    return name
