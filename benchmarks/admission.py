"""Reviews a second and p99 against a tuned OPA: HTTP/1.1 with TLS, and reviews captured from a real API server."""

import contextlib
import gc
import http.server
import itertools
import json
import re
import selectors
import socket
import ssl
import statistics
import threading
import time
from typing import NamedTuple

import msgspec

from benchmarks import fleets, peers
from harness import processes, webhooks

CONNECTIONS = 32
SECONDS = 4
ROUNDS = 3

_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


class _Response(msgspec.Struct):
    uid: str
    allowed: bool


class _Answer(msgspec.Struct):
    response: _Response


class Case(NamedTuple):
    body: bytes
    expected: _Response


def case(review: bytes) -> Case:
    """For the review of one of `fleets.pods`."""
    request = json.loads(review)["request"]
    return Case(review, _Response(request["uid"], request["name"].startswith("good")))


def run(seed: int) -> dict:
    with peers.stage(seed) as stage:
        cases = _capture(stage)
        targets = {"modelseal": (stage.webhook.port, "/validate"), "opa": (stage.opa_port, "/")}
        gc.freeze()  # a collection here would pass for a server's latency
        rounds = {name: [] for name in targets}
        for _ in range(ROUNDS):
            for name, (port, path) in targets.items():
                rounds[name].append(load(stage.webhook.context, port, path, cases))
        memory = stage.webhook.memory_mib()
    ours, theirs = ({key: statistics.median(r[key] for r in each) for key in each[0]} for each in rounds.values())
    ratio, p99_ratio = ours["per_second"] / theirs["per_second"], theirs["p99_ms"] / ours["p99_ms"]
    return {
        "modelseal": ours | {"memory_mib": memory},
        "opa": theirs,
        "p99_ratio": round(p99_ratio, 2),
        "ratio": round(ratio, 2),
        "ok": ratio >= 3 and p99_ratio >= 5,
    }


def _capture(stage: peers.Stage) -> list[Case]:
    """Create each pod behind a webhook that admits everything and keeps what it is sent."""
    cases = {}

    class Recorder(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            review = json.loads(body)
            request = review.pop("request")
            cases[request["name"]] = case(body)
            answer = json.dumps(review | {"response": {"uid": request["uid"], "allowed": True}}).encode()
            head = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n" % len(answer)
            self.wfile.write(head + answer)

    server, context = stage.server, ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(server.pki / "server.crt", server.pki / "server.key")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Recorder) as recorder:
        recorder.socket = context.wrap_socket(recorder.socket, server_side=True)
        threading.Thread(target=recorder.serve_forever, daemon=True).start()
        server.apply(webhooks.configuration(server, f"https://127.0.0.1:{recorder.server_port}/"))
        processes.eventually(lambda: server.apply(stage.pods[0], "--dry-run=server") and cases)
        fleets.store(server, stage.pods)
        recorder.shutdown()
    return [cases[pod["metadata"]["name"]] for pod in stage.pods]


def load(context: ssl.SSLContext, port: int, path: str, cases: list[Case]) -> dict[str, float]:
    """Keep every connection busy, and check every answer. `generator_busy` near 1 means that this is the limit."""
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
    turns = itertools.cycle([(head.encode() % len(body) + body, expected) for body, expected in cases])
    decode, waiting, latencies = msgspec.json.Decoder(_Answer).decode, {}, []

    def send(connection: ssl.SSLSocket) -> None:
        request, expected = next(turns)
        waiting[connection] = (time.perf_counter(), expected)
        connection.sendall(request)

    with contextlib.ExitStack() as stack, selectors.DefaultSelector() as selector:
        for _ in range(CONNECTIONS):
            plain = socket.create_connection(("127.0.0.1", port))
            plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection = stack.enter_context(context.wrap_socket(plain, server_hostname="localhost"))
            # The first answer follows the session tickets, which would pass for an answer below.
            send(connection)
            _receive(connection)
            selector.register(connection, selectors.EVENT_READ)
        started, worked = time.perf_counter(), time.process_time()
        for connection in list(waiting):
            send(connection)
        while waiting:
            if not (events := selector.select(30)):
                raise TimeoutError("the server stopped answering")
            for key, _ in events:
                answer, now = _receive(key.fileobj), time.perf_counter()
                sent, expected = waiting.pop(key.fileobj)
                if decode(answer).response != expected:
                    raise RuntimeError(f"expected {expected}, and got {answer!r}")
                latencies.append(now - sent)
                if now - started < SECONDS:
                    send(key.fileobj)
        seconds = time.perf_counter() - started
    return {
        "per_second": round(len(latencies) / seconds),
        "p99_ms": round(1000 * statistics.quantiles(latencies, n=100)[-1], 2),
        "generator_busy": round((time.process_time() - worked) / seconds, 2),
    }


def _receive(connection: ssl.SSLSocket) -> bytes:
    head, _, body = connection.recv(65536).partition(b"\r\n\r\n")
    length = int(_LENGTH.search(head)[1])
    while len(body) < length:
        if not (more := connection.recv(65536)):
            raise ConnectionError("the server hung up in an answer")
        body += more
    return body
