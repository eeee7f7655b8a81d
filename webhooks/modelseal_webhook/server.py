"""The two ports: reviews over TLS, with a certificate that changes under load, and health and metrics in the clear."""

import asyncio
import base64
import functools
import logging
import pathlib
import re
import socket
import time
from collections.abc import Callable, Coroutine
from concurrent import futures

import prometheus_client
from cryptography import x509
from granian import rsgi

from modelseal import limits
from modelseal.kube import client
from modelseal_webhook import cache, listener, reviewer, telemetry

_KEEP = [("content-type", "application/json")]
_CLOSE = [*_KEEP, ("connection", "close")]
_TEXT = [("content-type", "text/plain")]
_TIMEOUT = re.compile(r"\btimeout=(\d{1,2})s")
_DEFAULT_TIMEOUT_SECONDS = 10
_SHARE_OF_TIMEOUT = 0.8
# Granian takes a moment to read its certificate and start accepting.
_TAKEOVER_SECONDS = 0.5

_log = logging.getLogger(__name__)


class Server:
    def __init__(self, known: cache.Cache, reviews: reviewer.Reviewer, folder: pathlib.Path) -> None:
        self.draining = False
        self.unanswered: set[listener.Exchange] = set()
        self._loop = asyncio.get_running_loop()
        self._cache = known
        self._reviews = reviews
        self._folder = folder
        self._pair: tuple[str, str] | None = None
        self._renewed = asyncio.Event()
        self._generation = 0
        self._listener: listener.Listener | None = None

    def take_secret(self, secret: client.Object) -> None:
        data = secret.get("data") or {}
        pair = (data.get("tls.crt", ""), data.get("tls.key", ""))
        if all(pair) and pair != self._pair:
            self._pair = pair
            self._renewed.set()

    async def serve_reviews(self, address: str, port: int) -> None:
        """The port stays closed until there is both a certificate and a whole picture of the cluster."""
        await self._cache.wait_synced()
        await self._renewed.wait()
        with listener.bind(address, port) as listening:
            async with asyncio.TaskGroup() as group:
                while await self._renewed.wait():
                    self._renewed.clear()
                    if successor := self._successor(listening):
                        group.create_task(successor.run())
                        await asyncio.sleep(_TAKEOVER_SECONDS)
                        if self._listener:
                            group.create_task(self._listener.stop_when_idle())
                        self._listener = successor
                        self._generation += 1

    def _successor(self, listening: socket.socket) -> listener.Listener | None:
        assert self._pair is not None
        paths = (self._folder / "tls.crt", self._folder / "tls.key")
        try:
            for path, text in zip(paths, self._pair, strict=True):
                path.write_bytes(base64.b64decode(text))
            expiry = x509.load_pem_x509_certificates(paths[0].read_bytes())[0].not_valid_after_utc
            successor = listener.Listener(listening, functools.partial(self._receive, self._generation + 1), paths)
        except (ValueError, OSError) as error:
            _log.error("the TLS Secret holds no usable certificate and key, and is ignored: %s", error)
            return None
        telemetry.CERTIFICATE_EXPIRY.set(expiry.timestamp())
        _log.info("serving with a certificate that expires at %s", expiry.isoformat())
        return successor

    def _receive(self, generation: int, exchange: listener.Exchange, scope: rsgi.Scope) -> None:
        """A review whose verdict is at hand is answered on granian's thread. Only the others reach the event loop."""
        if scope.path != "/validate" or scope.method != "POST":
            listener.send(exchange, 404, _TEXT, b"POST an AdmissionReview to /validate\n")
            return
        started = time.monotonic()

        def drop() -> None:
            self.unanswered.discard(exchange)
            exchange.close()

        def reply(answer: bytes) -> None:
            # Asking the client to close is the one way to end a connection that races with no request.
            leaving = self.draining or generation < self._generation
            listener.send(exchange, 200, _CLOSE if leaving else _KEEP, answer)
            self.unanswered.discard(exchange)

        def review(body: bytes) -> None:
            if answer := self._reviews.at_once(body, started):
                reply(answer)
            else:
                slow = self._reviews.answer(body, started, _patience(scope.query_string))
                self._hand_over(slow, reply, drop)

        self.unanswered.add(exchange)
        length = scope.headers.get("content-length")
        if length and int(length) <= limits.REVIEW_BYTES:
            exchange.read(review, drop)
        else:
            _read_bounded(exchange, review, drop)

    def _hand_over(
        self, slow: Coroutine[None, None, bytes], reply: Callable[[bytes], None], drop: Callable[[], None]
    ) -> None:
        def finish(answer: futures.Future[bytes]) -> None:
            try:
                reply(answer.result())
            finally:
                drop()

        asyncio.run_coroutine_threadsafe(slow, self._loop).add_done_callback(finish)

    def _unready(self) -> str | None:
        if self.draining:
            return "shutting down"
        if not self._cache.current():
            return "the watches are not confirmed: are the CRDs installed, and does the API server answer?"
        return None if self._listener else "waiting for the TLS Secret"

    def observe(self, exchange: listener.Exchange, scope: rsgi.Scope) -> None:
        """From the event loop, so that a replica whose loop is stuck fails its probes."""
        self._loop.call_soon_threadsafe(lambda: listener.send(exchange, *self._page(scope.path)))

    def _page(self, path: str) -> tuple[int, listener.Headers, bytes]:
        match path:
            case "/healthz":
                return 200, _TEXT, b"ok\n"
            case "/readyz":
                reason = self._unready()
                return 503 if reason else 200, _TEXT, f"{reason or 'ok'}\n".encode()
            case "/metrics":
                self._reviews.journal.count()
                telemetry.WATCH_AGE.set(self._cache.age())
                headers = [("content-type", prometheus_client.CONTENT_TYPE_PLAIN_0_0_4)]
                return 200, headers, prometheus_client.generate_latest()
        return 404, _TEXT, b"try /healthz, /readyz or /metrics\n"


def _read_bounded(exchange: listener.Exchange, on_body: Callable[[bytes], None], on_error: Callable[[], None]) -> None:
    """Read to the end, but keep only enough to show that the body is too large."""
    reader, body = exchange.reader(), bytearray()

    def take(chunk: bytes, last: bool) -> None:
        body.extend(chunk[: limits.REVIEW_BYTES + 1 - len(body)])
        if last:
            on_body(bytes(body))
            body.clear()  # this function refers to itself, so only a collection would free it
        else:
            reader.read(take, on_error)

    reader.read(take, on_error)


def _patience(query: str) -> float:
    """The API server says how long it will wait."""
    match = _TIMEOUT.search(query)
    return _SHARE_OF_TIMEOUT * (int(match[1]) if match else _DEFAULT_TIMEOUT_SECONDS)
