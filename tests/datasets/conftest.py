import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from skewmetric.datasets import downloads


@pytest.fixture
def data_directory(tmp_path, monkeypatch):
    """An empty SKEWMETRIC_DATA, with an empty cache in the same parent, in offline mode."""
    monkeypatch.setenv("SKEWMETRIC_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("SKEWMETRIC_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("SKEWMETRIC_OFFLINE", "1")
    return tmp_path / "data"


class FileHandler(BaseHTTPRequestHandler):
    """Serves `server.files`. Each item of `server.failures` modifies one response."""

    def do_GET(self):
        server = self.server
        server.request_count += 1
        failure = server.failures.pop(0) if server.failures else {}
        if failure.get("stall"):
            server.shutdown_event.wait()
            return
        content = server.files[self.path.removeprefix("/")]
        self.send_response(failure.get("status", 200))
        if failure.get("send_length", True):
            self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(failure.get("body", content))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def http_server(data_directory, monkeypatch):
    """A file server on 127.0.0.1, with downloads enabled and no delay between retries."""
    monkeypatch.delenv("SKEWMETRIC_OFFLINE")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloads, "_RETRY_DELAYS_SECONDS", (0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), FileHandler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.files, server.failures, server.request_count = {}, [], 0
        server.shutdown_event = threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown_event.set()
        server.shutdown()
