"""A download that breaks off installs nothing, and leaves the earlier model at work."""

import hashlib
import http.server
import threading
from pathlib import Path

import pytest
from meaning.tiny_models import write_model


class Hub(http.server.BaseHTTPRequestHandler):
    """Serves the server's `folder` as a model, with its `fault` for the file named `faulty`."""

    def do_GET(self):
        name = self.path.partition("/resolve/main/")[2]
        file = self.server.folder / name
        fault = self.server.fault if name == self.server.faulty else None
        if fault == "hang up":
            return
        if fault == "overloaded" or not file.is_file():
            self.send_error(500 if fault else 403)
            return
        content = file.read_bytes()
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content[:10] if fault == "cut" else content)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder = write_model(tmp_path / "served")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("file", "fault"),
    [
        ("model.safetensors", "cut"),
        ("tokenizer.json", "hang up"),
        ("config.json", "overloaded"),
        ("README.md", "cut"),
    ],
)
def test_nothing_changes_until_a_download_is_whole(repo, hub, tmp_path, file, fault):
    repo.record("cars", "Automobile maintenance", "Truck repairs.")
    repo.run("model", "install", str(write_model(tmp_path / "earlier")))
    installed = Path.home() / ".local/share/teamlore"
    before = {path: path.read_bytes() for path in installed.iterdir()}
    # The client pauses between its attempts.
    repo.write(tmp_path / "sitecustomize.py", "import time\ntime.sleep = lambda seconds: None")
    env = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "PYTHONPATH": str(tmp_path)}

    hub.faulty, hub.fault = file, fault
    error = repo.error("model", "install", "team/tiny", env=env)
    assert f"The download of {file} from team/tiny did not finish" in error["message"]
    assert {path: path.read_bytes() for path in installed.iterdir()} == before
    assert not list(Path.home().rglob("*.incomplete"))
    assert repo.found("mend vehicles") == ["cars"]

    hub.fault = None
    recall = repo.json("model", "install", "team/tiny", env=env)
    assert (recall["model"], recall["licence"]) == ("team/tiny", "mit")
