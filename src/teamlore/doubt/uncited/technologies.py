"""The technologies that a repository cannot use without a file of a certain name.

Tools that can also be set up in a shared file, such as `pyproject.toml`, are left out.
"""

# Each name, with the endings of its files. An ending that starts with `/` is a whole file name.
LANGUAGES = {
    "PowerShell": ".ps1 .psm1 .psd1",
    "Pester": ".tests.ps1",
    "Python": ".py",
    "Cython": ".pyx",
    "Ruby": ".rb",
    "RSpec": "_spec.rb",
    "Perl": ".pl .pm",
    "PHP": ".php",
    "Java": ".java",
    "Kotlin": ".kt .kts",
    "Scala": ".scala",
    "Groovy": ".groovy .gradle /jenkinsfile",
    "Clojure": ".clj .cljs .cljc",
    "Elixir": ".ex .exs",
    "Erlang": ".erl",
    "Haskell": ".hs",
    "Lua": ".lua",
    "Rust": ".rs",
    "Golang": ".go",
    "Objective-C": ".m .mm",
    "TypeScript": ".ts .tsx .mts .cts .vue .svelte",
    "CoffeeScript": ".coffee",
    "Vue": ".vue",
    "Svelte": ".svelte",
    "Sass": ".scss .sass",
    "SCSS": ".scss",
    "Haml": ".haml",
    "Handlebars": ".hbs .handlebars",
    "Cucumber": ".feature",
    "Terraform": ".tf",
    "Protobuf": ".proto",
    "Thrift": ".thrift",
}
TOOLS = {
    "Docker": "/dockerfile .dockerfile /containerfile /.dockerignore /docker-compose.yml"
    " /docker-compose.yaml /compose.yml /compose.yaml",
    "Vagrant": "/vagrantfile",
    "Helm": "/chart.yaml",
    "Jenkins": "/jenkinsfile",
    "Travis": "/.travis.yml",
    "CircleCI": "/.circleci/config.yml",
    "AppVeyor": "appveyor.yml",
    "Gradle": ".gradle .gradle.kts",
    "Maven": "/pom.xml",
    "Bazel": ".bazel .bzl /workspace",
    "CMake": "/cmakelists.txt .cmake",
    "Meson": "/meson.build",
    "Poetry": "/poetry.lock",
    "Pipenv": "/pipfile",
    "Yarn": "/yarn.lock",
    "pnpm": "/pnpm-lock.yaml",
    "Bower": "/bower.json",
    "Lerna": "/lerna.json",
    "Grunt": "/gruntfile.js /gruntfile.cjs /gruntfile.coffee",
    "Gulp": "/gulpfile.js /gulpfile.mjs /gulpfile.ts /gulpfile.babel.js",
    "CocoaPods": "/podfile .podspec",
    "Capistrano": "/capfile",
}
ENDINGS = {name: tuple(endings.split()) for name, endings in (LANGUAGES | TOOLS).items()}
_BY_WORD = {name.lower(): name for name in ENDINGS} | {"pwsh": "PowerShell"}


def named_by(word: str) -> str | None:
    """Return the technology that a lower-case word names."""
    return _BY_WORD.get(word)


def is_file_of(technology: str, path: str) -> bool:
    return f"/{path}".lower().endswith(ENDINGS[technology])
