"""Sites on loopback."""

import socket
import ssl
import sys
import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from urllib.parse import urlsplit


@dataclass
class Reply:
    body: str | bytes = b""
    status: int = 200
    headers: dict[str, str | None] = field(default_factory=dict)
    """None leaves out a header that is sent by default."""


@dataclass
class Request:
    url: str
    path: str
    """With the query."""
    headers: Message
    time: float
    connection: BaseHTTPRequestHandler
    """For a handler that misbehaves: it writes to `connection.wfile` itself and returns None."""

    @property
    def is_routine(self):
        """Whether every site is asked for it: robots.txt, the sitemap, and a made-up page."""
        return self.path == "/robots.txt" or self.path.endswith("sitemap.xml") or "webdir-no-such-page" in self.path


def html(title, *links, body="", head=""):
    """A page whose text is its title. A link is an href, or a pair of href and text."""
    pairs = [(link, link) if isinstance(link, str) else link for link in links]
    anchors = " ".join(f'<a href="{href}">{text}</a>' for href, text in pairs)
    return f"<html><head><title>{title}</title>{head}</head><body><h1>{title}</h1>{body}<p>{anchors}</p></body></html>"


def redirect(location, status=301):
    return Reply(status=status, headers={"Location": location})


class SiteServer(ThreadingHTTPServer):
    """Answers from `routes`, which may be changed at any time, and with 404 for all else.

    A route's key is a path, with or without its query, and `*` at its end matches any rest. Its value is HTML, a
    Reply, or a function from a Request to one of those.

    It is also a proxy that forwards nothing, so a key may be a whole URL on a made-up host: see `Project.proxy`.
    For https URLs, give it `tls`. It then also takes a connection that begins with TLS, with no proxy.
    """

    request_queue_size = 256

    def __init__(self, routes=None, tls: ssl.SSLContext | None = None, *, ipv6=False):
        self.address_family = socket.AF_INET6 if ipv6 else socket.AF_INET
        super().__init__(("::1" if ipv6 else "127.0.0.1", 0), _Handler)
        self.routes, self.tls = dict(routes or {}), tls
        self.requests: list[Request] = []
        self.host = f"{'[::1]' if ipv6 else '127.0.0.1'}:{self.server_port}"
        self.closing = threading.Event()
        """A handler that hangs waits for this."""

    def server_bind(self):
        TCPServer.server_bind(self)  # HTTPServer's would look up the address's name
        self.server_port = self.server_address[1]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def url(self, path="/"):
        return f"http://{self.host}{path}"

    def paths(self, under=""):
        """What was asked for, in order and without the routine requests, at the URLs that begin with `under`."""
        return [r.path for r in self.requests if r.url.startswith(under) and not r.is_routine]

    def route_of(self, request):
        names = [request.url, request.path, request.url.partition("?")[0], request.path.partition("?")[0]]
        patterns = (key for key in self.routes if key.endswith("*") and any(n.startswith(key[:-1]) for n in names))
        key = next((name for name in names if name in self.routes), None) or max(patterns, key=len, default=None)
        return self.routes.get(key, Reply("Not found", 404))

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):  # a client may hang up at any time
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    scheme = "http"

    def handle(self):
        if self.server.tls and self.request.recv(1, socket.MSG_PEEK) == b"\x16":
            self._start_tls()
        super().handle()

    def finish(self):
        super().finish()
        if self.scheme == "https":  # the server knows only the socket that this one replaced
            self.request.close()

    def _start_tls(self):
        self.request, self.scheme = self.server.tls.wrap_socket(self.request, server_side=True), "https"
        self.setup()

    def do_CONNECT(self):
        self.send_response(200 if self.server.tls else 502)
        self.end_headers()
        self.close_connection = not self.server.tls
        if self.server.tls:
            self._start_tls()

    def do_GET(self):
        url = f"{self.scheme}://{self.headers['Host']}{self.path}" if self.path.startswith("/") else self.path
        path = url.removeprefix(f"{self.scheme}://{urlsplit(url).netloc}")
        self.server.requests.append(request := Request(url, path, self.headers, time.monotonic(), self))
        route = self.server.route_of(request)
        if (reply := route(request) if callable(route) else route) is None:
            self.close_connection = True
        else:
            self._send(reply if isinstance(reply, Reply) else Reply(reply))

    def do_POST(self):
        """A route reads the body from `connection.rfile`."""
        self.do_GET()

    def _send(self, reply):
        is_text = isinstance(reply.body, str)
        body = reply.body.encode() if is_text else reply.body
        self.send_response(reply.status)
        media = "text/html; charset=utf-8" if is_text else "text/html"
        for name, value in ({"Content-Type": media, "Content-Length": len(body)} | reply.headers).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
