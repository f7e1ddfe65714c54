"""A package index on loopback."""

import hashlib
import io
import os
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

PURE = "py3-none-any"


class Index(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.asked, self.status = {}, [], 404
        self.host = f"127.0.0.1:{self.server_port}"

    def publish(self, version, code, attributes="", digest=None, name="lib", at="", tag=PURE):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as wheel:
            wheel.writestr(f"{name}/__init__.py", code)
            wheel.writestr(
                f"{name}-{version}.dist-info/METADATA", f"Name: {name}\nVersion: {version}\n"
            )
        path = f"{at}/files/{name}-{version}-{tag}.whl"
        self.pages[path] = content.getvalue()
        digest = digest or hashlib.sha256(self.pages[path]).hexdigest()
        links = f'<a href="{path}#sha256={digest}" {attributes}></a>'
        links += f'<a href="/{name}-{version}.tar.gz" {attributes}></a>'
        page = f"{at}/simple/{name}/"
        self.pages[page] = self.pages.get(page, b"") + links.encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers["Authorization"]))
        self.send_response(200 if self.path in self.server.pages else self.server.status)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(self.server.pages.get(self.path, b""))

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(monkeypatch):
    with Index() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for name in [name for name in os.environ if name.startswith(("PIP_", "UV_"))]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        for name in ("XDG_CONFIG_HOME", "XDG_CONFIG_DIRS", "APPDATA"):
            monkeypatch.setenv(name, os.devnull)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv(
            "PIP_INDEX_URL", f"http://me:secret@127.0.0.1:{server.server_port}/simple"
        )
        yield server
        server.shutdown()
