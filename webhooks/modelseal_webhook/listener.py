"""HTTP/1.1 on the event loop: uvloop does the TLS, and llhttp the parsing.

No ready-made server is used. uvicorn and aiohttp spend more on a request than judging a pod takes, and granian
answers each of the API server's many handshakes by asking for a second one, on a slower curve.
"""

import asyncio
import http
import logging
import socket
import ssl
from collections.abc import Callable, Coroutine
from typing import cast

import httptools
import msgspec

from modelseal import limits

# The API server closes an idle connection after 90 s. If we closed it first, we could race with its next review.
_IDLE_SECONDS = 100
_BACKLOG = 1024
_URL_BYTES = 2 * limits.KIB
_STATUS_LINES = {status: f"HTTP/1.1 {status.value} {status.phrase}".encode() for status in http.HTTPStatus}
_RESPONSE = b"%b\r\ncontent-type: %b\r\ncontent-length: %d\r\n%b\r\n%b"

_log = logging.getLogger(__name__)


class Response(msgspec.Struct, gc=False):
    body: bytes
    content_type: bytes = b"text/plain"
    status: http.HTTPStatus = http.HTTPStatus.OK


Later = Coroutine[None, None, Response]
Handler = Callable[[bytes, bytes, bytes], Response | Later]
"""Is given the method, URL and body. Of a body past the limit, only enough is kept to show that."""


class Listener:
    def __init__(self, handler: Handler) -> None:
        self.handler = handler
        self.listening = False
        self.leaving = False
        """Asks each client to close: the one way to end a connection that races with no request."""
        self.quiet: set[asyncio.Transport] = set()
        self.open: set[asyncio.Transport] = set()
        self.unanswered: set[asyncio.Task[None]] = set()

    async def run(self, address: str, port: int, tls: ssl.SSLContext | None = None) -> None:
        """With no address, it listens on every one of both families."""
        both = not address and socket.has_dualstack_ipv6()
        family = socket.AF_INET6 if both else socket.AF_INET
        bound = socket.create_server((address, port), family=family, dualstack_ipv6=both)
        loop = asyncio.get_running_loop()
        server = await loop.create_server(lambda: _Connection(self), sock=bound, backlog=_BACKLOG, ssl=tls)
        self.listening = True
        try:
            while True:
                self.quiet = set(self.open)
                await asyncio.sleep(_IDLE_SECONDS)
                for transport in self.quiet & self.open:
                    transport.abort()
        finally:
            server.close()


class _Connection(asyncio.Protocol):
    _transport: asyncio.Transport

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._parser = httptools.HttpRequestParser(self)
        self._url = b""
        self._body: list[bytes] = []
        self._size = 0
        self._waiting = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._listener.open.add(self._transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self._listener.open.discard(self._transport)
        # The parser refers back to this object, which would keep half a body until the next collection.
        self._body.clear()

    def pause_writing(self) -> None:
        self._transport.pause_reading()

    def resume_writing(self) -> None:
        self._transport.resume_reading()

    def data_received(self, data: bytes) -> None:
        try:
            self._parser.feed_data(data)
        except httptools.HttpParserCallbackError:
            _log.exception("could not answer a request")
            self._transport.abort()
        except (httptools.HttpParserError, httptools.HttpParserUpgrade):
            self._send(Response(b"this is not plain HTTP/1.1\n", status=http.HTTPStatus.BAD_REQUEST), False)

    def on_url(self, part: bytes) -> None:
        self._url = (self._url + part)[:_URL_BYTES]

    def on_body(self, part: bytes) -> None:
        if self._size <= limits.REVIEW_BYTES:
            self._size += len(part)
            self._body.append(part)

    def on_message_complete(self) -> None:
        listener, url, body = self._listener, self._url, b"".join(self._body)
        self._url, self._body, self._size = b"", [], 0
        if self._waiting:
            # The API server does not pipeline, and an answer out of turn would go to the wrong request.
            self._transport.abort()
            return
        listener.quiet.discard(self._transport)
        answer, keep = listener.handler(self._parser.get_method(), url, body), self._parser.should_keep_alive()
        if isinstance(answer, Response):
            self._send(answer, keep)
        else:
            self._waiting = True
            task = asyncio.create_task(self._send_later(answer, keep))
            listener.unanswered.add(task)
            task.add_done_callback(listener.unanswered.discard)

    async def _send_later(self, answer: Later, keep: bool) -> None:
        self._send(await answer, keep)
        self._waiting = False

    def _send(self, response: Response, keep: bool) -> None:
        if self._transport.is_closing():
            return
        keep = keep and not self._listener.leaving
        status, body, last = _STATUS_LINES[response.status], response.body, b"" if keep else b"connection: close\r\n"
        self._transport.write(_RESPONSE % (status, response.content_type, len(body), last, body))
        if not keep:
            self._transport.close()
