"""GitHub on loopback: comments and pull requests in the REST API, and git over HTTP."""

import base64
import json
import os
import re
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

TOKEN = "token-of-the-job"
REPOSITORY = "acme/lib"
BOT = {"login": "github-actions[bot]", "type": "Bot"}
NO_ACCESS = {"message": "Resource not accessible by integration"}
_LONGEST_COMMENT = 65_536


class Fault(NamedTuple):
    """The answer to the next request of that method."""

    method: str
    status: int
    message: str = "Server Error"
    headers: tuple = ()
    after_storing: bool = False


class GitHub(ThreadingHTTPServer):
    def __init__(self, repositories):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.api = f"{self.url}/api/v3"
        self.repositories = repositories
        self.comments, self.requests, self.faults = [], [], []
        self.pulls = {}
        self.user = BOT
        self.is_read_only = False
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def writes(self):
        return [method for method, _ in self.requests if method != "GET"]

    def add_comment(self, body, user):
        self.comments.append({"id": 9000 + len(self.comments), "body": body, "user": user})
        return self.comments[-1]

    def answer(self, method, url, body):
        self.requests.append((method, url.path))
        fault = next((fault for fault in self.faults if fault.method == method), None)
        if fault is None:
            return self._route(method, url, body)
        self.faults.remove(fault)
        if fault.after_storing:
            self._route(method, url, body)
        return fault.status, {"message": fault.message}, dict(fault.headers)

    def _route(self, method, url, body):
        path = url.path.removeprefix("/api/v3").removeprefix(f"/repos/{REPOSITORY}/issues")
        if (method, path) == ("GET", "/user"):
            return (403, NO_ACCESS, {}) if self.user is BOT else (200, self.user, {})
        if (method, path) == ("GET", "/7/comments"):
            return self._page(url)
        if method == "GET" and "/pulls/" in path:
            pull = self.pulls.get(int(path.rpartition("/")[2]))
            return (200, pull, {}) if pull else (403, NO_ACCESS, {})
        if self.is_read_only:
            return 403, NO_ACCESS, {}
        if len(body["body"]) > _LONGEST_COMMENT:
            return 422, {"message": "Validation Failed"}, {}
        if (method, path) == ("POST", "/7/comments"):
            return 201, self.add_comment(body["body"], self.user), {}
        for comment in self.comments:
            if (method, path) == ("PATCH", f"/comments/{comment['id']}"):
                comment["body"] = body["body"]
                return 200, comment, {}
        return 404, {"message": "Not Found"}, {}

    def _page(self, url):
        query = {key: int(value) for key, [value] in parse_qs(url.query).items()}
        size, page = min(query.get("per_page", 30), 100), query.get("page", 1)
        links = {"prev": page - 1} if page > 1 else {}
        if page * size < len(self.comments):
            links |= {"next": page + 1, "last": -(-len(self.comments) // size)}
        link = ", ".join(
            f'<{self.url}{url.path}?per_page={size}&page={number}>; rel="{relation}"'
            for relation, number in links.items()
        )
        return 200, self.comments[(page - 1) * size : page * size], {"Link": link} if link else {}


class _Handler(BaseHTTPRequestHandler):
    def serve(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        credentials = self.headers.get_all("Authorization", [])
        if not url.path.startswith("/api/"):
            self._git(url, body, credentials)
        elif credentials != [f"Bearer {TOKEN}"]:
            self._reply(401, {}, b'{"message": "Bad credentials"}')
        else:
            status, data, headers = self.server.answer(self.command, url, json.loads(body or "0"))
            self._reply(status, headers, json.dumps(data).encode())

    do_GET = do_POST = do_PATCH = serve  # noqa: N815

    def _git(self, url, body, credentials):
        """A private repository, which refuses a second Authorization header as GitHub does."""
        if [value.split()[-1] for value in credentials] != [basic(TOKEN)]:
            self._reply(400 if len(credentials) > 1 else 404, {}, b"")
            return
        request = {
            "GIT_PROJECT_ROOT": str(self.server.repositories),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": url.path,
            "QUERY_STRING": url.query,
        }
        backend = subprocess.run(
            ["git", "http-backend"], input=body, env=os.environ | request, capture_output=True
        )
        head, _, content = backend.stdout.partition(b"\r\n\r\n")
        self._reply(200, dict(re.findall(r"(Content-Type): (\S+)", head.decode())), content)

    def _reply(self, status, headers, content):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


def basic(token):
    return base64.b64encode(f"x-access-token:{token}".encode()).decode()
