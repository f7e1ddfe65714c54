"""A package index on loopback."""

import hashlib
import io
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer


class Index(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.asked = {}, []

    def publish(self, version, code, attributes="", digest=None, name="lib"):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as wheel:
            wheel.writestr(f"{name}/__init__.py", code)
            wheel.writestr(
                f"{name}-{version}.dist-info/METADATA", f"Name: {name}\nVersion: {version}\n"
            )
        path = f"/files/{name}-{version}-py3-none-any.whl"
        self.pages[path] = content.getvalue()
        digest = digest or hashlib.sha256(self.pages[path]).hexdigest()
        links = f'<a href="{path}#sha256={digest}" {attributes}></a>'
        links += f'<a href="/{name}-{version}.tar.gz" {attributes}></a>'
        page = f"/simple/{name}/"
        self.pages[page] = self.pages.get(page, b"") + links.encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers["Authorization"]))
        self.send_response(200 if self.path in self.server.pages else 404)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(self.server.pages.get(self.path, b""))

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(monkeypatch):
    with Index() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv(
            "PIP_INDEX_URL", f"http://me:secret@127.0.0.1:{server.server_port}/simple"
        )
        yield server
        server.shutdown()
