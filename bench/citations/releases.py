"""The pairs of releases that the benchmark compares, and how to get their source files."""

import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from typing import NamedTuple


class Pair(NamedTuple):
    """Two releases of a package. Only the files with `suffix` that are in `folder` are taken."""

    registry: str
    name: str
    old: str
    new: str
    suffix: str
    folder: str = ""


PAIRS = [
    Pair("pypi", "requests", "2.27.1", "2.31.0", ".py"),
    Pair("pypi", "click", "7.0", "7.1.2", ".py"),
    Pair("pypi", "paramiko", "2.4.1", "2.5.0", ".py"),
    Pair("npm", "mocha", "5.1.1", "6.2.3", ".js", "lib"),
    Pair("npm", "webpack", "3.12.0", "4.6.0", ".js", "lib"),
    Pair("npm", "rxjs", "5.5.12", "6.0.0", ".ts", "src"),
    Pair("npm", "rxjs", "6.6.7", "7.8.1", ".ts", "src"),
    Pair("npm", "react-native", "0.60.6", "0.61.5", ".java", "ReactAndroid"),
    Pair("pypi", "django", "4.0.1", "4.1", ".py"),
    Pair("pypi", "werkzeug", "0.14.1", "0.15.6", ".py"),
    Pair("pypi", "pillow", "10.0.0", "10.4.0", ".py"),
    Pair("npm", "eslint", "5.16.0", "6.0.0", ".js", "lib"),
    Pair("npm", "eslint", "9.20.0", "9.25.0", ".js", "lib"),
    Pair("npm", "immer", "7.0.0", "10.1.1", ".ts", "src"),
    Pair("npm", "react-native-maps", "0.31.1", "1.8.0", ".java"),
]


def unpack(pair: Pair, version: str, downloads: Path, into: Path) -> None:
    """Write a release's source files into a folder. It is downloaded only once."""
    folder = downloads / f"{pair.name}-{version}"
    if not any(folder.glob("*")):
        folder.mkdir(parents=True, exist_ok=True)
        command = _download_command(pair, version)
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    (archive,) = folder.iterdir()
    if pair.registry == "pypi":
        files = _read_wheel(archive)
    else:
        files = _read_npm_package(archive)
    for name, data in files.items():
        if _is_wanted(pair, name):
            file = into / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)


def _download_command(pair: Pair, version: str) -> list[str]:
    """Return a command that downloads a release and runs none of its code."""
    if pair.registry == "pypi":
        options = ["-qq", "--no-deps", "--only-binary=:all:"]
        return [sys.executable, "-m", "pip", "download", *options, f"{pair.name}=={version}"]
    return ["npm", "pack", "--silent", "--ignore-scripts", f"{pair.name}@{version}"]


def _read_wheel(archive: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(archive) as wheel:
        return {name: wheel.read(name) for name in wheel.namelist()}


def _read_npm_package(archive: Path) -> dict[str, bytes]:
    files = {}
    with tarfile.open(archive) as tar:
        for member in tar:
            if member.isfile():
                # Everything is inside one top folder.
                name = member.name.partition("/")[2]
                files[name] = tar.extractfile(member).read()
    return files


def _is_wanted(pair: Pair, name: str) -> bool:
    if ".." in name or name.endswith(".d.ts"):
        return False
    return name.startswith(pair.folder) and name.endswith(pair.suffix)
