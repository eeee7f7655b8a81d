"""The real command, in a process that is short of memory and time."""

import resource
import subprocess
import sys

from modelseal import limits


def run(*arguments, memory=400 * limits.MIB, seconds=10, **options):
    """Time is counted on the CPU, so that a busy machine fails no test."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    command = [sys.executable, "-c", "from modelseal.cli import main; main.main()", *map(str, arguments)]
    result = subprocess.run(command, preexec_fn=cap, capture_output=True, text=True, check=False, **options)
    assert result.returncode >= 0 and "Traceback" not in result.stderr, result.stderr[-2000:]
    return result


def refusal(*arguments, **options):
    """The message of a command that cannot decide. It must be short enough to read."""
    result = run(*arguments, **options)
    assert result.returncode == 2, result.stdout[-2000:]
    assert len(result.stderr) < 1000
    return result.stderr
