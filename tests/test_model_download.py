import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from puppet import PuppetError, downloads
from puppet.vision.neural import model

CONTENT = b"weights " * 10_000


@pytest.fixture
def server(monkeypatch):
    state = SimpleNamespace(status=200, body=CONTENT, length=len(CONTENT), stall=False, asked=0)
    over = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.asked += 1
            if state.stall:
                over.wait()
                return
            self.send_response(state.status)
            self.send_header("Content-Length", str(state.length))
            self.end_headers()
            self.wfile.write(state.body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,)).start()
        monkeypatch.delenv("PUPPET_MODELS", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(model, "URL", f"http://127.0.0.1:{http.server_port}/model")
        monkeypatch.setattr(model, "SHA256", hashlib.sha256(CONTENT).hexdigest())
        yield state
        over.set()
        http.shutdown()


def test_the_model_is_downloaded_once(server, tmp_path):
    assert model.fetch_model() == model.fetch_model() == tmp_path / "cache" / model.FILE_NAME
    assert (model.fetch_model().read_bytes(), server.asked) == (CONTENT, 1)


def test_a_terminal_sees_the_downloads_progress(server, capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    model.fetch_model()
    assert "100%" in capsys.readouterr().err


def test_a_damaged_copy_in_the_cache_is_replaced(server):
    model.fetch_model().write_bytes(CONTENT[:100])
    assert model.fetch_model().read_bytes() == CONTENT


def test_puppet_models_comes_before_any_download(server, tmp_path, monkeypatch):
    monkeypatch.setenv("PUPPET_MODELS", str(tmp_path))
    (tmp_path / model.FILE_NAME).write_bytes(CONTENT)
    assert model.fetch_model() == tmp_path / model.FILE_NAME
    (tmp_path / model.FILE_NAME).write_bytes(CONTENT[:100])
    with pytest.raises(PuppetError, match="damaged"):
        model.fetch_model()
    assert server.asked == 0


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 404}, "answered 404"),
        ({"body": CONTENT.upper()}, "wrong checksum"),
        ({"body": CONTENT[:999]}, "stopped answering"),
        ({"stall": True}, "stopped answering"),
    ],
)
def test_a_failed_download_says_why_and_leaves_nothing(server, tmp_path, monkeypatch, fault, cause):
    vars(server).update(fault)
    if server.stall:
        monkeypatch.setattr(downloads, "TIMEOUT_S", 0.2)
    with pytest.raises(PuppetError, match=f"{model.FILE_NAME}: .*{cause}.*PUPPET_MODELS"):
        model.fetch_model()
    assert not any((tmp_path / "cache").iterdir())
