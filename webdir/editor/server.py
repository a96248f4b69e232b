"""The screen's web application, for one person on their own machine.

All of it lies beneath a path that is new at each run. A cookie would not do, since the browser sends a host's cookies
to every port of it.
"""

import inspect
import mimetypes
import os
import secrets
import socket
import threading
from importlib.resources import files

from flask import Flask, Response, abort, jsonify, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from webdir.categories.dimensions import CATEGORIES
from webdir.editor import controls
from webdir.editor.actions import Actions
from webdir.editor.preview import Preview
from webdir.editor.refusal import RefusedError
from webdir.editor.session import Session
from webdir.errors import WebdirError
from webdir.helpers.templating import html_environment
from webdir.publish.html.theme import language_of
from webdir.publish.html.views import folder_path

LOOPBACK = "127.0.0.1"
MAX_REQUEST_BYTES = 100_000

_TYPES = mimetypes.MimeTypes()
"""Python's own table. The one in Windows's registry may call a script plain text, which a browser would not run."""
_HEADERS = {
    # The site's templates set widths and depths in `style` attributes.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data:; font-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",  # a link to a crawled site must not take the token along
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Screen:
    def __init__(self, session: Session) -> None:
        self.token = secrets.token_urlsafe(24)
        self._session = session
        self._lock = threading.Lock()
        self._language = session.options.language or language_of(session.current().directory)
        self._strings = controls.screen_strings(self._language)
        self._templates = html_environment()
        self._shown: Preview | None = None

        self.app = app = Flask(__name__, static_folder=None)
        app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
        app.before_request(self._guard)
        app.after_request(_with_headers)
        app.register_error_handler(RefusedError, self._refused)
        app.register_error_handler(WebdirError, self._failed)
        root = f"/{self.token}"
        app.get(f"{root}/")(lambda: redirect(f"{root}/index.html"))
        app.get(f"{root}/<path:path>")(self._file)
        app.get(f"{root}/edit/screen.<any(js, css):kind>")(_own_asset)
        app.get(f"{root}/edit/<any(entry, choices, answer, site, queue):what>")(self._look_up)
        app.post(f"{root}/edit/<name>")(self._do)

    def _guard(self) -> ResponseReturnValue | None:
        """Another site's page can reach loopback through a name that it controls, or send a form there."""
        port = request.environ["SERVER_PORT"]
        suffix = "" if port == "80" else f":{port}"
        host = request.headers.get("Host", "")
        is_ours = host in (f"{LOOPBACK}{suffix}", f"localhost{suffix}")
        origin = request.headers.get("Origin")
        is_from_us = origin == f"http://{host}" or (origin is None and request.method in ("GET", "HEAD"))
        token = request.path.split("/")[1]
        if is_ours and is_from_us and secrets.compare_digest(token.encode(), self.token.encode()):
            return None
        return self._problem(self._strings["forbidden"], 403)

    def _file(self, path: str) -> ResponseReturnValue:
        with self._lock:
            preview = self._preview()
            content = preview.file(path)
            if content is None:
                return self._elsewhere(preview, path)
            if not path.endswith(".html") or path.startswith("assets/"):
                return Response(content, mimetype=_type_of(path))
            draft, shown = preview.draft, preview.folder_at(path)
            data = controls.outline(draft) | controls.status(self._session, draft)
            data |= controls.page_in_view(draft, path, shown.folder.id if shown else "")
            data["spheres"] = {sphere: preview.writer.category(sphere) for sphere in CATEGORIES["sphere"]}
        data["strings"] = self._strings
        added = self._templates.get_template("editor/head.html").render(root=f"/{self.token}/", data=data)
        before, end, after = content.decode().partition("</head>")
        return before + added + end + after

    def _elsewhere(self, preview: Preview, path: str) -> ResponseReturnValue:
        """An action may take away the page in view. The downloads are only written by a build."""
        if not path.endswith(".html") or path == "index.html":
            return self._problem(self._strings["only_published"], 404)
        folder = preview.folder_at(path)
        old_id = path.removeprefix("folders/").partition(".")[0].removesuffix("_")
        heir = preview.draft.finished.curated.merged.get(old_id, "")
        if folder and folder.path != path:
            return redirect(f"/{self.token}/{folder.path}")
        return redirect(f"/{self.token}/{folder_path(heir) if heir else 'index.html'}")

    def _look_up(self, what: str) -> ResponseReturnValue:
        asked = request.args
        with self._lock:
            draft = self._session.current()
            if what == "entry":
                return controls.entry_details(draft, self._strings, asked["url"], asked["site"], asked["folder"])
            if what == "choices":
                return controls.page_choices(draft, asked["site"], asked["folder"], asked["query"])
            if what == "answer":
                return controls.answer_details(draft, asked["question"], asked["site"])
            if what == "site":
                return controls.site_details(draft, asked["site"])
            return controls.queue(draft)

    def _do(self, name: str) -> ResponseReturnValue:
        arguments = request.get_json()
        if not isinstance(arguments, dict) or not all(map(_is_text, arguments.values())):
            abort(400)
        revision = arguments.pop("revision", "")
        with self._lock:
            if name == "undo":
                self._session.undo(revision)
            elif name == "publish":
                self._session.publish(revision)
            elif name == "read_answers_again":
                self._session.read_answers_again(revision)
            else:
                _check_action(name, arguments)
                self._session.act(revision, name, lambda actions: getattr(actions, name)(**arguments))
            draft = self._session.current()
            return controls.outline(draft) | controls.status(self._session, draft)

    def _preview(self) -> Preview:
        draft = self._session.current()
        if not self._shown or self._shown.draft is not draft:
            self._shown = Preview(draft, self._language, self._strings["review"], self._shown)
        return self._shown

    def _refused(self, error: RefusedError) -> ResponseReturnValue:
        message = self._strings[f"refused_{error.cause}"].format(file=self._session.file.path.name)
        return jsonify(message=message, cause=error.cause), 409

    def _failed(self, error: WebdirError) -> ResponseReturnValue:
        return self._problem(str(error), 422)

    def _problem(self, message: str, status: int) -> ResponseReturnValue:
        if request.accept_mimetypes.best == "application/json":
            return jsonify(message=message), status
        page = self._templates.get_template("editor/problem.html")
        return page.render(message=message, heading=self._strings["problem"], language=self._language), status


class _QuietHandler(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """The terminal is left for the screen's address."""


def listening(screen: Screen, listener: socket.socket) -> BaseWSGIServer:
    """It has threads because a browser opens connections that it does not use."""
    port = listener.getsockname()[1]
    return make_server(LOOPBACK, port, screen.app, threaded=True, request_handler=_QuietHandler, fd=listener.fileno())


def reserve(port: int) -> socket.socket:
    """A port of the loopback address. 0 is any that is free."""
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise WebdirError(f"cannot use port {port}: {os.strerror(error.errno or 0)}; leave out --port") from error


def _check_action(name: str, arguments: dict[str, str]) -> None:
    if name.startswith("_") or name not in vars(Actions):
        abort(404)
    try:
        inspect.signature(getattr(Actions, name)).bind(None, **arguments)
    except TypeError:
        abort(400)


def _is_text(value: object) -> bool:
    """JSON can hold half of a surrogate pair, which no file can."""
    return isinstance(value, str) and value.encode(errors="replace").decode() == value


def _own_asset(kind: str) -> Response:
    name = f"screen.{kind}"
    return Response((files("webdir.templates") / "editor" / name).read_bytes(), mimetype=_type_of(name))


def _type_of(path: str) -> str:
    return _TYPES.guess_type(path)[0] or "application/octet-stream"


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
