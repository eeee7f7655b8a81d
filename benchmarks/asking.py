"""Steady requests to one Service, for the rollback benchmark. Run it in the node's network: `asking.py ADDRESS`.

It prints a line once answers flow. When its input ends, it prints what it saw as JSON, by the monotonic clock.
"""

import contextlib
import http.client
import json
import sys
import threading
import time

PATH = "/models/head.json"
_PAUSE_SECONDS = 0.005
_KEPT = 8
_KEPT_PAUSE_SECONDS = 0.1
_LONGEST_SECONDS = 300


def _connect(address: str) -> http.client.HTTPConnection:
    return http.client.HTTPConnection(address, 80, timeout=2)


def _ask(connection: http.client.HTTPConnection) -> str | None:
    try:
        connection.request("GET", PATH)
        response = connection.getresponse()
        text = response.read().decode()
    except OSError, http.client.HTTPException:
        return None
    return text if response.status == 200 and not response.will_close else None


def _ask_anew(address: str, answers: list[tuple[float, str | None]], stop: threading.Event) -> None:
    while not stop.wait(_PAUSE_SECONDS):
        with contextlib.closing(_connect(address)) as connection:
            text = _ask(connection)
        answers.append((time.monotonic(), text))


def _hold(connection: http.client.HTTPConnection, ends: list[float], stop: threading.Event) -> None:
    while not stop.wait(_KEPT_PAUSE_SECONDS):
        if _ask(connection) is None:
            ends.append(time.monotonic())
            return


def main(address: str) -> None:
    answers, ends, stop = [], [], threading.Event()
    kept = [_connect(address) for _ in range(_KEPT)]
    if not all(map(_ask, kept)):
        sys.exit(f"{address} does not answer on a kept-alive connection")
    threads = [threading.Thread(target=_hold, args=(connection, ends, stop)) for connection in kept]
    threads.append(threading.Thread(target=_ask_anew, args=(address, answers, stop)))
    for thread in threads:
        thread.start()
    limit = threading.Timer(_LONGEST_SECONDS, stop.set)
    limit.start()
    while len(answers) < 10 and not stop.wait(_PAUSE_SECONDS):
        pass
    print("asking", flush=True)
    sys.stdin.read()
    stop.set()
    limit.cancel()
    for thread in threads:
        thread.join()
    print(json.dumps({"answers": answers, "ends": ends, "still_open": _KEPT - len(ends)}))


if __name__ == "__main__":
    main(sys.argv[1])
