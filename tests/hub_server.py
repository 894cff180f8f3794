"""A loopback stand-in for the Hugging Face Hub and an Inference Endpoint: what the real client needs, in memory."""

import base64
import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

USER, WRITE_TOKEN, READ_TOKEN = "owner", "hf_standin_write", "hf_standin_read"


@dataclass
class Repo:
    private: bool
    files: dict[str, bytes] = field(default_factory=dict)
    commits: int = 0

    @property
    def sha(self):
        return hashlib.sha1(repr((self.commits, id(self))).encode()).hexdigest()


class Hub(ThreadingHTTPServer):
    """`repos` contains what was pushed. `handler`, once set, serves /endpoint."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _RequestHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.downloads, self.handler, self.refuses_commits = {}, [], None, False
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def build_environment(self, home):
        """Return the variables that point a subprocess's client here, and away from the user's token and cache."""
        return {
            "HF_ENDPOINT": self.url,
            "HF_HOME": str(home),
            "HF_HUB_CACHE": str(home / "hub"),
            "HF_TOKEN": WRITE_TOKEN,
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_ETAG_TIMEOUT": "10",  # a very large inherited value overflows in the HTTP client
            "HF_HUB_DOWNLOAD_TIMEOUT": "10",
            "no_proxy": "127.0.0.1",
        }


class _RequestHandler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def send_body(self, body, status=200, headers=()):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": str(len(body)), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def send_error_code(self, status, code, headers=()):
        self.send_body({"error": code}, status, {"X-Error-Code": code, **dict(headers)})

    def handle_request(self):
        path, body = unquote(urlsplit(self.path).path), self.rfile.read(int(self.headers["Content-Length"] or 0))
        token = (self.headers["Authorization"] or "").removeprefix("Bearer ")
        if path == "/endpoint":
            return self.call_handler(json.loads(body))
        if (self.command == "POST" or path.endswith("/write")) and token != WRITE_TOKEN:
            return self.send_error_code(403 if token == READ_TOKEN else 401, "Unauthorized")
        if path == "/api/validate-yaml":
            return self.send_body({})
        if path == "/api/repos/create":
            return self.create_repo(json.loads(body))
        match = re.fullmatch(r"(?:/api/models)?/([^/]+/[^/]+)/?([^/]*)/?[^/]*/?(.*)", path)
        name, action, file = match.groups() if match else ("", "", "")
        repo = self.server.repos.get(name)
        if repo is None or (repo.private and token not in (WRITE_TOKEN, READ_TOKEN)):
            return self.send_error_code(404, "RepoNotFound")
        if action == "commit":
            return self.create_commit(name, repo, body)
        if action == "preupload":
            files = json.loads(body)["files"]
            return self.send_body({"files": [{**f, "uploadMode": "regular", "shouldIgnore": False} for f in files]})
        if action in ("", "revision", "auth-check"):
            siblings = [{"rfilename": file} for file in repo.files]
            return self.send_body({"id": name, "sha": repo.sha, "private": repo.private, "siblings": siblings})
        if action == "tree" and not file:
            return self.send_body(
                [
                    {"type": "file", "path": f, "size": len(data), "oid": _compute_oid(data)}
                    for f, data in repo.files.items()
                ]
            )
        if action == "resolve" and file in repo.files:
            self.server.downloads.append((name, file))
            return self.send_body(
                repo.files[file], 200, {"ETag": f'"{_compute_oid(repo.files[file])}"', "X-Repo-Commit": repo.sha}
            )
        return self.send_error_code(404, "EntryNotFound", {"X-Repo-Commit": repo.sha})

    do_GET = do_HEAD = do_POST = handle_request

    def create_repo(self, request):
        name = f"{request['organization'] or USER}/{request['name']}"
        status = 409 if name in self.server.repos else 200
        self.server.repos.setdefault(name, Repo(private=request.get("visibility") == "private"))
        self.send_body({"url": f"{self.server.url}/{name}"}, status)

    def create_commit(self, name, repo, body):
        if self.server.refuses_commits:
            return self.send_error_code(400, "The storage quota is used up")
        files = [line["value"] for line in map(json.loads, body.splitlines()) if line["key"] == "file"]
        repo.files |= {file["path"]: base64.b64decode(file["content"]) for file in files}
        repo.commits += 1
        return self.send_body({"commitUrl": f"{self.server.url}/{name}/commit/{repo.sha}", "commitOid": repo.sha})

    def call_handler(self, request):
        try:
            self.send_body(self.server.handler(request))
        except ValueError as error:
            self.send_body({"error": str(error)}, 400)


def _compute_oid(data):
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()
