"""The technologies that a repository cannot use without a file of a certain name.

Tools that can also be set up in a shared file, such as `pyproject.toml`, are left out.
"""

# Each name, with the endings of its files. An ending that starts with `/` is a whole file name.
_LANGUAGES = {
    "PowerShell": ".ps1 .psm1",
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
_TOOLS = {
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
# One stray script does not make a language one of the repository's technologies.
_FEWEST_FILES_OF_A_LANGUAGE = 2


def last_files(present: set[str], removed: list[str]) -> dict[str, str]:
    """Map each technology with no file left to its last. `removed` has the oldest first."""
    # One search of a long text is far quicker than a test of each path.
    listing = "".join(f"/{path}\n" for path in present).lower()
    spellings = [(f"/{path}".lower(), path) for path in removed]
    last = {}
    for name, listed in (_LANGUAGES | _TOOLS).items():
        endings = tuple(listed.split())
        if any(f"{ending}\n" in listing for ending in endings):
            continue
        its_files = [path for spelling, path in spellings if spelling.endswith(endings)]
        fewest = _FEWEST_FILES_OF_A_LANGUAGE if name in _LANGUAGES else 1
        if len(its_files) >= fewest:
            last[name] = its_files[-1]
    return last
