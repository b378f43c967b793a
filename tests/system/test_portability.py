import subprocess
import sys

LOAD = """
import builtins, importlib, pkgutil, teamlore
usual = builtins.__import__

POSIX_ONLY = "fcntl termios tty pty pwd grp resource posix syslog curses".split()

def guarded(name, globals=None, *rest, **options):
    importer = (globals or {}).get("__name__", "")
    assert not (name in POSIX_ONLY and importer.startswith("teamlore")), (importer, name)
    return usual(name, globals, *rest, **options)

builtins.__import__ = guarded
names = [module.name for module in pkgutil.walk_packages(teamlore.__path__, "teamlore.")]
names.remove("teamlore.__main__")
print(len(list(map(importlib.import_module, names))))
"""


def test_no_module_needs_posix_to_load():
    done = subprocess.run([sys.executable, "-c", LOAD], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) > 200
