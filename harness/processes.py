"""Run programs so that none outlives its owner, and wait for what they do."""

import os
import pathlib
import subprocess
import time
from collections.abc import Callable, Sequence
from typing import Any

from harness import errors

Argv = Sequence[str | int | os.PathLike[str]]
Result = subprocess.CompletedProcess[str]

# The subshell reads a pipe that only the owner holds open, so it wakes however the owner ends.
_TETHER = 'fd=$1; shift; (read -r -u "$fd"; kill -KILL 0) </dev/null >/dev/null 2>&1 & exec "$@"'


class Tethered(subprocess.Popen[Any]):
    """A `Popen` that ends, with its children, when this process does, even by SIGKILL."""

    def __init__(self, argv: Argv, **options: Any) -> None:
        watched, held = os.pipe()
        self._tether = os.fdopen(held, "wb")
        try:
            super().__init__(
                ["bash", "-c", _TETHER, "tether", str(watched), *map(str, argv)],
                pass_fds=[watched, *options.pop("pass_fds", [])],
                start_new_session=True,
                **options,
            )
        finally:
            os.close(watched)

    def wait(self, timeout: float | None = None) -> int:
        status = super().wait(timeout)
        self._tether.close()
        return status


class Daemon:
    """A server that logs to a file, and can be killed and started again."""

    def __init__(self, argv: Argv, log: pathlib.Path) -> None:
        self._argv = argv
        self._log = log
        self._process: Tethered | None = None

    def start(self) -> None:
        with self._log.open("ab") as log:
            self._process = Tethered(self._argv, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()

    def wait_until(self, ready: Callable[[], object], timeout: float = 120) -> None:
        """Wait for `ready`, but fail at once, with the log, if the server ends."""

        def alive_and_ready() -> object:
            if self._process is None or self._process.poll() is not None:
                raise ChildProcessError(f"{self._argv[0]} ended:\n{self._log.read_text()[-3000:]}")
            return ready()

        eventually(alive_and_ready, timeout, interval=0.1)


def run(argv: Argv, *, stdin: str | None = None, check: bool = True, timeout: float = 600, **options: Any) -> Result:
    """Run to the end and capture text. A failure raises with the program's output."""
    words = [str(word) for word in argv]
    result = subprocess.run(words, input=stdin or "", capture_output=True, text=True, timeout=timeout, **options)
    if check and result.returncode:
        output = (result.stdout[-3000:] + result.stderr[-5000:]).strip()
        raise errors.HarnessError(f"{' '.join(words)} exited with {result.returncode}:\n{output}")
    return result


def eventually[T](condition: Callable[[], T | None], timeout: float = 60, *, interval: float = 0.2) -> T:
    """Return the first true value of `condition`.

    A failed assertion or command, a missing key and a broken connection all mean "not yet".
    The last of them is the cause of the `TimeoutError`.
    """
    deadline = time.monotonic() + timeout
    while True:
        cause = None
        try:
            if value := condition():
                return value
            last = repr(value)
        except (AssertionError, LookupError, ConnectionError, TimeoutError, errors.HarnessError) as error:
            cause, last = error, repr(error)
        if time.monotonic() >= deadline:
            raise TimeoutError(f"not true after {timeout:g} s; last result: {last}") from cause
        time.sleep(interval)


def memory_mib(pid: int) -> float:
    status = pathlib.Path(f"/proc/{pid}/status").read_text()
    return round(int(status.partition("VmRSS:")[2].split()[0]) / 1024, 1)


def cpu_seconds(pid: int) -> float:
    user, system = pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
