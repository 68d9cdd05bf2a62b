"""The labelling page's server. It answers only on this machine, and only to its secret address."""

import os
import re
import secrets
import shlex
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Blueprint, Flask, Response, abort, jsonify, request
from pydantic import BaseModel, NonNegativeInt, ValidationError
from werkzeug.exceptions import HTTPException
from werkzeug.serving import WSGIRequestHandler, make_server

from vissl_uota import console
from vissl_uota.data.decoding import BrokenImage
from vissl_uota.errors import UotaError, UsageError, cause_of
from vissl_uota.labelling.adviser import Adviser, Status
from vissl_uota.labelling.label_list import Change
from vissl_uota.labelling.pictures import SIDES, picture
from vissl_uota.labelling.watched_list import Snapshot, WatchedList, digest

_HOST = "127.0.0.1"
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # a tunnel may begin at any port
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class _Changes(BaseModel):
    changes: list[Change]
    restoring: bool = False


class _Name(BaseModel):
    name: str
    replacing: set[str] = set()


class _Round(BaseModel):
    count: NonNegativeInt = 0
    test: NonNegativeInt = 0


@contextmanager
def serving(watched: WatchedList, adviser: Adviser, port: int = 0) -> Iterator[str]:
    """Serve the page from other threads, and yield its address. Port 0 is any free one."""
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as problem:
        raise UsageError(
            f"Cannot use port {port}: {os.strerror(problem.errno or 0)}. Give another port, or "
            "leave out --port to take a free one."
        ) from problem
    token = secrets.token_hex(16)
    app = create_app(watched, adviser, token)
    with listener:
        server = make_server(
            _HOST, port, app, threaded=True, request_handler=_SilentHandler, fd=listener.fileno()
        )
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield f"http://{_HOST}:{listener.getsockname()[1]}/{token}/"
        finally:
            server.shutdown()


def create_app(watched: WatchedList, adviser: Adviser, token: str) -> Flask:
    """Return the application. Every path begins with `token`, so relative links carry it."""
    app = Flask(__name__, static_folder=None)
    app.register_blueprint(_routes(watched, adviser), url_prefix=f"/{token}")

    @app.before_request
    def admit() -> None:
        if not _OWN_HOST.fullmatch(request.headers.get("Host", "")):
            abort(403, "This page answers only at 127.0.0.1 and localhost.")
        if not secrets.compare_digest(request.path.split("/")[1].encode(), token.encode()):
            abort(403, "Open the whole address that `vissl-uota label` printed.")

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    app.register_error_handler(Exception, _failure)  # Flask's own would log the path
    return app


def _routes(watched: WatchedList, adviser: Adviser) -> Blueprint:
    routes = Blueprint("page", __name__, static_folder="page")

    @routes.get("/")
    def page() -> Response:
        return routes.send_static_file("index.html")

    @routes.get("/state")
    def state() -> Response:
        """All that the page shows, or no content if it has the version `since` already."""
        status = adviser.status  # first, so that the list has every row that the advice names
        snapshot = watched.current(look_for_images="since" not in request.args)
        version = f"{snapshot.version}-{status.version}"
        if request.args.get("since") == version:
            return Response(status=204)
        file = watched.labels.file
        pick = f"vissl-uota pick MODEL --data IMAGES --count 20 -o {shlex.quote(str(file))}"
        return jsonify(
            version=version, name=file.name, pickCommand=pick, **_shown(snapshot, status)
        )

    @routes.get("/image/<key>/<any(small, large):size>")
    def image(key: str, size: str) -> Response:
        snapshot = watched.latest if key in watched.latest.indices else watched.current()
        if key not in snapshot.indices:
            abort(404, "The list has no such image.")
        preprocessing = adviser.status.preprocessing
        jpeg = picture(snapshot.images, snapshot.indices[key], preprocessing, SIDES[size])
        return Response(jpeg, mimetype="image/jpeg")

    @routes.post("/labels")
    def labels() -> Response:
        """Answer only once the changes are on disk, with those that were made."""
        asked = _Changes.model_validate(request.json)
        return jsonify(made=watched.set_labels(asked.changes, asked.restoring))

    @routes.post("/class-name")
    def class_name() -> Response:
        asked = _Name.model_validate(request.json)
        return jsonify(name=watched.class_names([asked.name], asked.replacing)[asked.name])

    @routes.post("/round")
    def next_round() -> Response:
        asked = _Round.model_validate(request.json)
        adviser.ask_for_round(asked.count, asked.test)
        return Response(status=204)

    return routes


def _shown(snapshot: Snapshot, status: Status) -> dict[str, Any]:
    advice, preprocessing = status.advice, status.preprocessing
    return {
        "rows": [[key, *snapshot.rows[index]] for key, index in snapshot.indices.items()],
        "missing": snapshot.missing,
        "activity": status.activity,
        "problem": status.problem,
        "lastRound": status.last_round,
        "nextCommand": status.next_command,
        "decoding": digest(preprocessing.as_json().encode()) if preprocessing else "",
        "advice": advice
        and {
            "order": advice.order,
            "suggestions": [
                [path, g.label, g.confidence] for path, g in advice.suggestions.items()
            ],
            "suspects": [[path, g.label, g.confidence] for path, g in advice.suspects.items()],
            "accuracy": advice.accuracy and advice.accuracy._asdict(),
        },
    }


def _failure(problem: Exception) -> Response:
    """Answer with the cause as plain text, which the page shows."""
    if isinstance(problem, HTTPException):
        code, text = problem.code, problem.description
    elif isinstance(problem, ValidationError):
        code, text = 400, "The request is malformed."
    elif isinstance(problem, BrokenImage):
        code, text = 422, f"Cannot read {problem.path}: {problem.reason}."
    elif isinstance(problem, UotaError):
        code, text = 409, str(problem)
    else:
        code, text = 500, f"{cause_of(problem)}."
    return Response(console.printable(text or ""), code, mimetype="text/plain")


class _SilentHandler(WSGIRequestHandler):
    def log(self, *_: Any, **__: Any) -> None:
        """Log nothing: each request's path holds the token."""
