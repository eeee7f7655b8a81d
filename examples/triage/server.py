"""The HTTP service: POST /triage, GET /about and GET /healthz."""

import argparse
import http.server
import json
import os
import signal
import socketserver
from collections.abc import Callable
from pathlib import Path

BODY_BYTES = 64 * 1024


class Server(socketserver.ThreadingTCPServer):
    """Not http.server's, which asks DNS for its own name before it listens."""

    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, address: tuple[str, int], triage: Callable[[str], dict], about: dict) -> None:
        super().__init__(address, Handler)
        self.triage = triage
        self.about = about


class Handler(http.server.BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 60

    def do_GET(self) -> None:
        if self.path == "/healthz":
            self._reply(200, {"ok": True})
        elif self.path == "/about":
            self._reply(200, self.server.about)
        else:
            self._refuse(404, "GET /about or /healthz")

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if self.path != "/triage":
            self._refuse(404, "POST /triage")
        elif not length.isdecimal():
            self._refuse(411, "send a Content-Length")
        elif float(length) > BODY_BYTES:
            self._refuse(413, f"send at most {BODY_BYTES} bytes")
        elif text := _text(self.rfile.read(int(length))):
            self._reply(200, self.server.triage(text))
        else:
            self._refuse(400, 'send {"text": "the document"}')

    def log_message(self, format: str, *args: object) -> None:
        """Log nothing: readiness probes would fill the log."""

    def _refuse(self, status: int, fix: str) -> None:
        # An unread body would be taken for the next request.
        self.close_connection = True
        self._reply(status, {"error": fix})

    def _reply(self, status: int, value: dict) -> None:
        body = json.dumps(value).encode() + b"\n"
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        if self.close_connection:
            self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body)


def _text(body: bytes) -> str | None:
    try:
        # The round trip refuses what is not a string, and the lone surrogates that JSON can spell.
        return json.loads(body)["text"].encode().decode()
    except AttributeError, KeyError, RecursionError, TypeError, ValueError:
        return None


def main() -> None:
    # A container's first process ignores SIGTERM until it has a handler, so this precedes the slow import.
    signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    from . import pipeline

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=Path, default=Path("/models"))
    parser.add_argument("--config", type=Path, default=Path("/config"))
    parser.add_argument("--host", default="0.0.0.0")
    parser.add_argument("--port", type=int, default=8080)
    options = parser.parse_args()

    model = pipeline.Pipeline(options.models, options.config)
    # A file that the Dockerfile writes: a pod could override a variable.
    label = Path(__file__).with_name("RELEASE")
    about = {**model.digests, "image": label.read_text().strip() if label.exists() else None}
    with Server((options.host, options.port), model.triage, about) as server:
        print(f"listening on port {server.server_address[1]}", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
