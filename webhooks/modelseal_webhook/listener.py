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
# What is read is parsed at once, so the connections can share this.
_BUFFER = memoryview(bytearray(64 * limits.KIB))

_log = logging.getLogger(__name__)


class Response(msgspec.Struct, gc=False):
    body: bytes
    content_type: bytes = b"text/plain"
    status: http.HTTPStatus = http.HTTPStatus.OK


Later = Coroutine[None, None, Response]
Handler = Callable[[bytes, bytes, bytes], Response | Later]
"""Is given the method, URL and body. Of a body past the limit, only enough is kept to show that."""
_Request = tuple[bytes, bytes, bytes]


class Listener:
    def __init__(self, handler: Handler) -> None:
        self.listening = False
        self.leaving = False
        """Asks each client to close: the one way to end a connection that races with no request."""
        self.open: set[_Connection] = set()
        self.unanswered: set[asyncio.Task[None]] = set()
        self._handler = handler
        self._loop = asyncio.get_running_loop()
        self._quiet: set[_Connection] = set()
        self._arrived: dict[_Connection, _Request] = {}

    async def run(self, address: str, port: int, tls: ssl.SSLContext | None = None) -> None:
        """With no address, it listens on every one of both families."""
        both = not address and socket.has_dualstack_ipv6()
        family = socket.AF_INET6 if both else socket.AF_INET
        bound = socket.create_server((address, port), family=family, dualstack_ipv6=both)
        server = await self._loop.create_server(lambda: _Connection(self), sock=bound, backlog=_BACKLOG, ssl=tls)
        self.listening = True
        try:
            while True:
                self._quiet = set(self.open)
                await asyncio.sleep(_IDLE_SECONDS)
                for connection in list(self._quiet):
                    connection.abort()
        finally:
            server.close()

    def take(self, connection: _Connection, request: _Request) -> None:
        if not self._arrived:
            self._loop.call_soon(self._answer)
        self._arrived[connection] = request

    def forget(self, connection: _Connection) -> None:
        self.open.discard(connection)
        self._quiet.discard(connection)

    def _answer(self) -> None:
        """Handle all that one turn of the loop brought, then send it all. Taking turns costs a fifth more."""
        arrived, self._arrived = self._arrived, {}
        self._quiet.difference_update(arrived)
        answers = []
        for connection, request in arrived.items():
            try:
                answers.append((connection, self._handler(*request)))
            except Exception:
                _log.exception("could not answer a request")
                connection.abort()
        for connection, answer in answers:
            if isinstance(answer, Response):
                connection.send(answer)
            else:
                task = asyncio.create_task(connection.send_later(answer))
                self.unanswered.add(task)
                task.add_done_callback(self.unanswered.discard)


class _Connection(asyncio.BufferedProtocol):
    _transport: asyncio.Transport

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._parser = httptools.HttpRequestParser(self)
        self._url = b""
        self._body: list[bytes] = []
        self._size = 0
        self._waiting = self._keep = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._listener.open.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._listener.forget(self)
        # Both refer back to this object, which would keep the connection's buffers until a full collection.
        del self._parser, self._transport

    def abort(self) -> None:
        if self in self._listener.open:
            self._transport.abort()

    def pause_writing(self) -> None:
        self._transport.pause_reading()

    def resume_writing(self) -> None:
        self._transport.resume_reading()

    def get_buffer(self, sizehint: int) -> memoryview:
        return _BUFFER

    def buffer_updated(self, nbytes: int) -> None:
        try:
            self._parser.feed_data(_BUFFER[:nbytes])
        except httptools.HttpParserError, httptools.HttpParserUpgrade:
            self._keep = False
            self.send(Response(b"this is not plain HTTP/1.1\n", status=http.HTTPStatus.BAD_REQUEST))

    def on_url(self, part: bytes) -> None:
        self._url = (self._url + part)[:_URL_BYTES]

    def on_body(self, part: bytes) -> None:
        if self._size <= limits.REVIEW_BYTES:
            self._size += len(part)
            self._body.append(part)

    def on_message_complete(self) -> None:
        if self._waiting:
            # The API server does not pipeline, and an answer out of turn would go to the wrong request.
            self._transport.abort()
        else:
            self._waiting, self._keep = True, self._parser.should_keep_alive()
            self._listener.take(self, (self._parser.get_method(), self._url, b"".join(self._body)))
        self._url, self._body, self._size = b"", [], 0

    async def send_later(self, answer: Later) -> None:
        self.send(await answer)

    def send(self, response: Response) -> None:
        if self not in self._listener.open or self._transport.is_closing():
            return
        self._waiting, keep = False, self._keep and not self._listener.leaving
        status, body, last = _STATUS_LINES[response.status], response.body, b"" if keep else b"connection: close\r\n"
        self._transport.write(_RESPONSE % (status, response.content_type, len(body), last, body))
        if not keep:
            self._transport.close()
