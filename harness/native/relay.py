"""Carry connections from a listener in the owner's network to a port in the node's."""

import contextlib
import socket
import threading


def start(listener: socket.socket, port: int) -> None:
    threading.Thread(target=_accept, args=(listener, port), daemon=True).start()


def _accept(listener: socket.socket, port: int) -> None:
    while True:
        outside, _ = listener.accept()
        threading.Thread(target=_relay, args=(outside, port), daemon=True).start()


def _relay(outside: socket.socket, port: int) -> None:
    with outside, contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)) as inside:
        requests = threading.Thread(target=_copy, args=(outside, inside), daemon=True)
        requests.start()
        _copy(inside, outside)
        requests.join()


def _copy(source: socket.socket, sink: socket.socket) -> None:
    with contextlib.suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(1 << 18):
            sink.sendall(data)
    # Both ways, so that the opposite copy wakes. HTTP clients do not half-close.
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)
