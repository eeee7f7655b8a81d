"""The HTTP server, over real sockets."""

import asyncio
import gc

import pytest
import uvloop

from harness import apiserver
from modelseal import limits
from modelseal_webhook import listener


def echo(method, url, body):
    async def slowly():
        await asyncio.sleep(0.05)
        return listener.Response(b"late")

    if url == b"/broken":
        raise KeyError(url)
    return slowly() if url == b"/slow" else listener.Response(b"%b %d %d %b" % (method, len(url), len(body), body[:9]))


def exchange(*pieces, leaving=False):
    """All that the server sends until it hangs up."""

    async def run():
        served, [port] = listener.Listener(echo), apiserver.free_ports(1)
        served.leaving = leaving
        serving = asyncio.create_task(served.run("127.0.0.1", port))
        while not served.listening:
            await asyncio.sleep(0.001)
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for piece in pieces:
            if isinstance(piece, bytes):
                writer.write(piece)
            await asyncio.sleep(0.001 if isinstance(piece, bytes) else piece)
        try:
            return await asyncio.wait_for(reader.read(), 20)
        finally:
            writer.close()
            serving.cancel()

    return uvloop.run(run())


def post(url=b"/", body=b"hello", headers=b"connection: close\r\n"):
    return b"POST %b HTTP/1.1\r\n%bcontent-length: %d\r\n\r\n%b" % (url, headers, len(body), body)


CHUNKED = b"POST / HTTP/1.1\r\nconnection: close\r\ntransfer-encoding: chunked\r\n\r\n2\r\nhe\r\n3\r\nllo\r\n0\r\n\r\n"


@pytest.mark.parametrize("request_", [post(), CHUNKED], ids=["length", "chunked"])
def test_a_request_may_arrive_byte_by_byte(request_):
    assert exchange(*(bytes([byte]) for byte in request_)).endswith(b"connection: close\r\n\r\nPOST 1 5 hello")


def test_a_connection_serves_on_after_a_slow_answer():
    answers = exchange(post(b"/slow", headers=b""), 0.5, post()).split(b"HTTP/1.1 200 OK")
    assert [answer.rpartition(b"\n")[2] for answer in answers] == [b"", b"late", b"POST 1 5 hello"]


def test_no_answer_is_sent_out_of_turn():
    assert exchange(post(b"/slow", headers=b"") + post()) == b""


def test_a_replica_that_is_leaving_asks_the_client_to_close():
    assert b"connection: close" in exchange(post(headers=b""), leaving=True)


def test_little_is_kept_of_a_body_or_url_past_its_limit():
    answer = exchange(post(b"/" * limits.MIB, b"x" * 2 * limits.REVIEW_BYTES))
    url, body = map(int, answer.split()[-3:-1])
    assert url < 4 * limits.KIB and limits.REVIEW_BYTES < body < limits.REVIEW_BYTES + limits.MIB


def test_what_is_not_http_is_refused():
    assert exchange(b"\x16\x03\x01 hello\r\n\r\n").startswith(b"HTTP/1.1 400")


def test_a_handler_that_fails_answers_nothing(caplog):
    assert exchange(post(b"/broken")) == b""
    assert "could not answer" in caplog.text


def test_a_silent_connection_is_closed(monkeypatch):
    monkeypatch.setattr(listener, "_IDLE_SECONDS", 0.05)
    assert exchange(b"POST / HT") == b""


def test_a_closed_connection_is_freed_without_a_collection():
    """The API server keeps 25 connections, and opens and closes any more as it needs them."""
    gc.collect()
    gc.disable()
    try:
        exchange(post())
        assert not [each for each in gc.get_objects() if type(each) is listener._Connection]
    finally:
        gc.enable()
