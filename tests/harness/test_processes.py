import subprocess
import sys

import pytest

from harness import errors, images, processes


def is_running(pid):
    return processes.run(["ps", "-o", "stat=", "-p", pid], check=False).stdout[:1] not in ("", "Z")


def test_a_tethered_program_and_its_child_end_when_the_owner_is_killed():
    script = "from harness import processes\nprocesses.Tethered(['sh', '-c', 'sleep 60 & echo $$ $!; wait']).wait()"
    with subprocess.Popen([sys.executable, "-c", script], cwd=images.REPOSITORY, stdout=subprocess.PIPE) as owner:
        pids = [int(pid) for pid in owner.stdout.readline().split()]
        assert [is_running(pid) for pid in pids] == [True, True]
        owner.kill()
    processes.eventually(lambda: not any(map(is_running, pids)), 10)


def test_a_server_that_ends_fails_the_wait_with_its_log(tmp_path):
    daemon = processes.Daemon(["sh", "-c", "echo no such flag"], tmp_path / "log")
    daemon.start()
    with pytest.raises(ChildProcessError, match="no such flag"):
        daemon.wait_until(lambda: False)
    daemon.kill()


def test_a_timeout_names_the_last_failure():
    with pytest.raises(TimeoutError, match="not today") as raised:
        processes.eventually(lambda: processes.run(["sh", "-c", "echo not today; exit 1"]), 0)
    assert isinstance(raised.value.__cause__, errors.HarnessError)
