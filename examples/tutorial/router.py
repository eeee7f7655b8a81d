"""Send a customer's question to the team whose examples it is nearest to: GET /route?text=…"""

import http.server
import json
import signal
import sys
import urllib.parse
from pathlib import Path

import encoder


class Router:
    def __init__(self, model: Path, head: Path) -> None:
        self._encoder = encoder.Encoder(model)
        self._centres = json.loads(head.read_text())

    def route(self, text: str) -> str:
        embedding = self._encoder.embed(text)
        return max(self._centres, key=lambda team: embedding @ self._centres[team])


def serve(router: Router) -> None:
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            url = urllib.parse.urlsplit(self.path)
            texts = urllib.parse.parse_qs(url.query).get("text")
            if url.path != "/route" or not texts:
                self.send_error(400, "Ask for /route?text=QUESTION")
                return
            body = json.dumps({"team": router.route(texts[0])}).encode() + b"\n"
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(body)

    # As PID 1, Python would ignore SIGTERM.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    http.server.ThreadingHTTPServer(("", 8080), Handler).serve_forever()


if __name__ == "__main__":
    serve(Router(Path("/model"), Path("/config/head.json")))
