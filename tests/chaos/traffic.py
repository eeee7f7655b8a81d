"""Steady, bounded traffic. It runs in the node's network, and prints each answer as a line of JSON.

Each line of input is `ADDRESS PORT` for a pod, asked once, or `ADDRESS PORT NAMESPACE` for a Service, asked until
the input ends.
"""

import contextlib
import http.client
import json
import os
import sys
import threading
import time

_PAUSE_SECONDS = 0.25


def ask(address, port, service=None):
    asked, lines = time.time(), []
    with (
        contextlib.suppress(OSError, http.client.HTTPException),
        contextlib.closing(http.client.HTTPConnection(address, int(port), timeout=2)) as connection,
    ):
        connection.request("GET", "/cgi-bin/answer")
        lines = connection.getresponse().read().decode().split()
    # A pod that is stopped in the middle of an answer has given none.
    pod, *parts = lines[:-1] if lines[-1:] == ["end"] else [None]
    os.write(1, json.dumps([asked, service, pod, [part.partition("-")[2] for part in parts]]).encode() + b"\n")


def keep_asking(*target):
    while True:
        ask(*target)
        time.sleep(_PAUSE_SECONDS)


if __name__ == "__main__":
    for target in map(str.split, sys.stdin):
        threading.Thread(target=keep_asking if target[2:] else ask, args=target, daemon=True).start()
