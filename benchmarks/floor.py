"""A webhook that admits everything unread. What it adds to a request is the API server's own cost of asking."""

import contextlib
import pathlib
import socket
import sys
from collections.abc import Iterator

import uvloop

from harness import apiserver, images, processes, webhooks
from modelseal_webhook import certificate, listener

_ALLOWED = b'{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":"%b","allowed":true}}'


@contextlib.contextmanager
def url(server: apiserver.ApiServer) -> Iterator[str]:
    [port] = apiserver.free_ports(1)
    process = processes.Tethered([sys.executable, "-m", __name__, server.pki, port], cwd=images.REPOSITORY)
    try:
        processes.eventually(lambda: socket.create_connection(("127.0.0.1", port)).close() is None)
        yield f"https://127.0.0.1:{port}/"
    finally:
        process.kill()
        process.wait()


def _admit(method: bytes, path: bytes, body: bytes) -> listener.Response:
    start = body.index(b'"uid":"') + len(b'"uid":"')
    return listener.Response(_ALLOWED % body[start : body.index(b'"', start)], b"application/json")


async def _serve(pki: str, port: str) -> None:
    tls = certificate.Certificate()
    tls.take(webhooks.tls_secret(pathlib.Path(pki)))
    await listener.Listener(_admit).run("127.0.0.1", int(port), tls.context)


if __name__ == "__main__":
    uvloop.run(_serve(*sys.argv[1:]))
