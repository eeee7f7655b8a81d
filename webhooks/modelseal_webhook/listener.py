"""Granian servers that take over one listening socket from each other, so that no connection is lost between them."""

import asyncio
import contextlib
import os
import pathlib
import socket
from collections.abc import Callable
from typing import Any

from granian import _granian, constants, http, log, net, rsgi
from granian.server.embed import asyncio as embed

Exchange = _granian.RSGIHTTPProtocol
Handler = Callable[[Exchange, rsgi.Scope], None]
"""Called on granian's one Python thread, which it must not block. It answers through `send`, then or later."""
Headers = list[tuple[str, str]]

# The API server closes an idle connection after 90 s. If we closed it first, we could race with its next review.
IDLE_SECONDS = 100

_BACKLOG = 1024
_LOGGING = {"loggers": {"_granian": {"propagate": True}, "granian.access": {}}}


def bind(address: str, port: int) -> socket.socket:
    """With no address, on every one of both families."""
    both = not address and socket.has_dualstack_ipv6()
    family = socket.AF_INET6 if both else socket.AF_INET
    listening = socket.create_server((address, port), family=family, backlog=_BACKLOG, dualstack_ipv6=both)
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listening.setblocking(False)
    return listening


def send(exchange: Exchange, status: int, headers: Headers, body: bytes) -> None:
    try:
        with contextlib.suppress(rsgi.RSGIProtocolClosed):  # the client has left
            exchange.write_bytes(status, headers, body)
    finally:
        exchange.close()


class Listener(embed.Server):
    """Granian would bind a socket of its own, and reset the connections queued on it when it stops."""

    def __init__(
        self, listening: socket.socket, handler: Handler, tls: tuple[pathlib.Path, pathlib.Path] | None = None
    ) -> None:
        super().__init__(
            handler,
            http=constants.HTTPModes.http1,
            http1_settings=http.HTTP1Settings(header_read_timeout=IDLE_SECONDS * 1000),
            websockets=False,
            backpressure=16 * _BACKLOG,
            log_level=log.LogLevels.error,
            log_dictconfig=_LOGGING,
            ssl_cert=tls[0] if tls else None,
            ssl_key=tls[1] if tls else None,
        )
        self._descriptor = os.dup(listening.fileno())

    def _init_shared_socket(self) -> None:
        self._shd = net.SocketHolder(self._descriptor, False, _BACKLOG)  # type: ignore[attr-defined, call-arg, assignment]

    async def run(self) -> None:
        try:
            await self.serve(self._work)  # type: ignore[arg-type]
        finally:
            # Cancelled any other way, granian logs that its worker crashed.
            await self.shutdown()  # type: ignore[no-untyped-call]

    async def _work(self, number: int, shutdown: _granian.WorkerSignal, handler: Handler, *_: Any) -> None:
        """Granian's own worker makes a task of each request, and that costs about as much as judging a pod."""
        loop, ended = asyncio.get_running_loop(), asyncio.Event()
        shutdown.add_cb(lambda: loop.call_soon_threadsafe(ended.set))
        threads = (self.runtime_threads, self.runtime_blocking_threads, 1, 0, False)
        backpressure = (self.backpressure, self.backpressure_timeout, self.backpressure_response)
        protocols = (self.http, self.http1_settings, self.http2_settings, self.websockets, self.static_path)
        settings: Any = ((None, self._shd), None, *threads, backpressure, *protocols, *self.ssl_ctx, (None, None))
        worker: Any = _granian.RSGIWorker(number, *settings)
        worker.serve_async(_granian.App(handler, handler), loop, shutdown)
        await ended.wait()

    def stop_accepting(self) -> None:
        """Leave new connections to the successor, and go on serving the open ones.

        Granian has no call for this, so its descriptor is pointed at a socket that nobody connects to.
        """
        with bind("127.0.0.1", 0) as unused:
            os.dup2(unused.fileno(), self._descriptor, inheritable=False)

    async def stop_when_idle(self) -> None:
        self.stop_accepting()
        await asyncio.sleep(IDLE_SECONDS)
        self.stop()  # type: ignore[no-untyped-call]
