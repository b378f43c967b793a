"""How each kind of file is read. The tables are ours, so that a library's new guess cannot change a fingerprint."""

import posixpath
import re


def _table(groups: dict[str, str]) -> dict[str, str]:
    return {suffix: name for name, suffixes in groups.items() for suffix in suffixes.split()}


_GRAMMARS = _table(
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
_FREE_FORM = _table(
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
# And for those in which lines and indentation carry meaning. `plain` has only whole-line comments, and no lexer.
_BY_LINE = _table(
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
_PROSE = (".md", ".markdown", ".rst", ".txt", ".adoc")
_FAMILIES = {"typescript": "javascript", "tsx": "javascript", "cpp": "c"}


def kind_of(path: str, start: str = "") -> tuple[str, str]:
    """The way to read the file (`grammar`, `free-form`, `by-line` or `prose`) and its language, if known."""
    name = posixpath.basename(path).lower()
    if name.startswith(("dockerfile.", ".env.")):
        name = name.rpartition(".")[0]
    elif name.startswith(("requirements", "constraints")) and name.endswith((".txt", ".in")):
        name = ".conf"
    elif "." not in name and (
        program := re.match(r"#!.*?\b(python|ruby|node|(?:ba|z)?sh)[\d.]*\b", start)
    ):
        name += {"python": ".py", "ruby": ".rb", "node": ".js"}.get(program[1], ".sh")
    for key in (name, posixpath.splitext(name)[1]):
        for way, table in (
            ("grammar", _GRAMMARS),
            ("free-form", _FREE_FORM),
            ("by-line", _BY_LINE),
        ):
            if key in table:
                return way, table[key]
    return "prose" if name.endswith(_PROSE) else "by-line", ""


def family(path: str) -> str:
    """Equal for files between which code can move."""
    way, language = kind_of(path)
    return _FAMILIES.get(language, language) or (
        "prose" if way == "prose" else posixpath.splitext(path)[1].lower()
    )
