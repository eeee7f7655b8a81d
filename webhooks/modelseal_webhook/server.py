"""The two ports: reviews over TLS, and health and metrics in the clear."""

import http
import re
import time

import prometheus_client

from modelseal_webhook import cache, certificate, listener, reviewer, telemetry

_JSON = b"application/json"
_TIMEOUT = re.compile(rb"\btimeout=(\d{1,2})s")
_DEFAULT_TIMEOUT_SECONDS = 10
_SHARE_OF_TIMEOUT = 0.8


class Server:
    def __init__(self, known: cache.Cache, reviews: reviewer.Reviewer) -> None:
        self.certificate = certificate.Certificate()
        self.secure = listener.Listener(self._review)
        self.plain = listener.Listener(self._observe)
        self._cache = known
        self._reviews = reviews

    async def serve_reviews(self, address: str, port: int) -> None:
        """The port stays closed until there is both a certificate and a whole picture of the cluster."""
        await self._cache.wait_synced()
        await self.certificate.loaded.wait()
        await self.secure.run(address, port, self.certificate.context)

    def _review(self, method: bytes, url: bytes, body: bytes) -> listener.Response | listener.Later:
        path, _, query = url.partition(b"?")
        if path != b"/validate" or method != b"POST":
            return listener.Response(b"POST an AdmissionReview to /validate\n", status=http.HTTPStatus.NOT_FOUND)
        started = time.monotonic()
        answer = self._reviews.at_once(body, started)
        return listener.Response(answer, _JSON) if answer else self._review_slowly(body, started, _patience(query))

    async def _review_slowly(self, body: bytes, started: float, seconds: float) -> listener.Response:
        return listener.Response(await self._reviews.answer(body, started, seconds), _JSON)

    def _observe(self, method: bytes, url: bytes, body: bytes) -> listener.Response:
        match url.partition(b"?")[0]:
            case b"/readyz" if reason := self._unready():
                return listener.Response(f"{reason}\n".encode(), status=http.HTTPStatus.SERVICE_UNAVAILABLE)
            case b"/healthz" | b"/readyz":
                return listener.Response(b"ok\n")
            case b"/metrics":
                self._reviews.journal.count()
                telemetry.WATCH_AGE.set(self._cache.age())
                content_type = prometheus_client.CONTENT_TYPE_PLAIN_0_0_4.encode()
                return listener.Response(prometheus_client.generate_latest(), content_type)
        return listener.Response(b"try /healthz, /readyz or /metrics\n", status=http.HTTPStatus.NOT_FOUND)

    def _unready(self) -> str | None:
        if self.secure.leaving:
            return "shutting down"
        if not self._cache.current():
            return "the watches are not confirmed: are the CRDs installed, and does the API server answer?"
        return None if self.secure.listening else "waiting for the TLS Secret"


def _patience(query: bytes) -> float:
    """The API server says how long it will wait."""
    match = _TIMEOUT.search(query)
    return _SHARE_OF_TIMEOUT * (int(match[1]) if match else _DEFAULT_TIMEOUT_SECONDS)
