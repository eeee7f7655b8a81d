import glob
import json
import pathlib
import subprocess
import sys

import pytest

from harness import clusters, images, kind, processes
from harness.native import isolation


def serve(cluster, name, folder):
    """Serve a folder behind a Service, and return the Service's address."""
    container = {
        "name": "httpd",
        "image": cluster.busybox,
        "command": ["httpd", "-f", "-p", "8080", "-h", "/files"],
        "volumeMounts": [{"name": "files", "mountPath": "/files"}],
    }
    spec = {
        "containers": [container],
        "volumes": [{"name": "files", "hostPath": {"path": cluster.put_on_node(folder, name)}}],
        "securityContext": {"runAsUser": 1000},
        "terminationGracePeriodSeconds": 0,
    }
    metadata = {"name": name, "labels": {"app": name}}
    cluster.apply({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})
    cluster.kubectl("expose", "pod", name, "--port=80", "--target-port=8080")
    return cluster.service_ip(name)


def test_a_service_serves_files_put_on_the_node(cluster, tmp_path):
    (tmp_path / "greeting").write_text("hello")
    try:
        ip = serve(cluster, "harness-files", tmp_path)
        assert processes.eventually(lambda: cluster.http(ip, 80, "/greeting", timeout=1)).text == "hello"
        assert cluster.http(ip, 80, "/absent").status == 404
        assert cluster.kubectl("exec", "harness-files", "--", "id", "-u").stdout == "1000\n"
        connect = f"import socket; print(socket.create_connection(('{ip}', 80), 5).getpeername()[0])"
        assert cluster.run([sys.executable, "-c", connect]).stdout.strip() == ip
        assert cluster.run(["kubectl", "get", "--raw=/readyz"]).stdout == "ok"
    finally:
        cluster.kubectl("delete", "pod,service", "harness-files", "--ignore-not-found")


def test_the_image_has_every_command_precompiled_and_runs_as_a_user(cluster, modelseal_image):
    script = """
import importlib.util, os, shutil
assert os.getuid() != 0
for command in ["modelseal", "modelseal-operator", "modelseal-webhook", "modelseal-pin-check"]:
    assert shutil.which(command), command
for name in ["argparse", "kopf", "modelseal", "modelseal_operator", "modelseal_webhook"]:
    spec = importlib.util.find_spec(name)
    stamp = int.from_bytes(open(spec.cached, "rb").read()[8:12], "little")
    assert stamp == int(os.stat(spec.origin).st_mtime), name
print("complete")
"""
    pod = "harness-image"
    try:
        cluster.kubectl(
            "run",
            pod,
            f"--image={modelseal_image}",
            "--restart=Never",
            "--command",
            "--",
            "python",
            "-c",
            script,
        )
        processes.eventually(lambda: cluster.get("pod", pod)["status"]["phase"] in ("Succeeded", "Failed"), 120)
        assert cluster.kubectl("logs", pod).stdout == "complete\n"
    finally:
        cluster.kubectl("delete", "pod", pod, "--ignore-not-found")


@pytest.mark.cluster
def test_a_cluster_survives_a_cold_start_and_leaves_nothing_when_its_owner_is_killed(tmp_path):
    clusters.prepare()
    if kind.available():
        pytest.skip("this inspects a native cluster's namespaces")
    directory, files = tmp_path / "cluster", tmp_path / "files"
    files.mkdir()
    (files / "index.html").write_text("up")
    script = (
        "import pathlib; from harness import clusters\n"
        f"clusters.start(pathlib.Path({str(directory)!r})); print(); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", script], cwd=images.REPOSITORY, **pipes) as owner:
        assert owner.stdout.readline() == b"\n"
        cluster = clusters.attach(directory)
        ip = serve(cluster, "survivor", files)
        processes.eventually(lambda: cluster.http(ip, 80, timeout=1).text == "up")

        cluster.cold_start()
        processes.eventually(lambda: cluster.get("pod", "survivor")["status"]["containerStatuses"][0]["restartCount"])
        processes.eventually(lambda: cluster.http(ip, 80, timeout=1).text == "up")

        network = cluster.run(["readlink", "/proc/self/ns/net"]).stdout.strip()
        warden = json.loads((directory / "cluster.json").read_text())["warden_pid"]

        def traces():
            members = processes.run(
                ["find", *pathlib.Path("/proc").glob("[0-9]*/ns/net"), "-lname", glob.escape(network)],
                check=False,
            )
            cgroups = processes.run(["find", "/sys/fs/cgroup", "-name", isolation.cgroup_name(warden)], check=False)
            return [
                bool(members.stdout),
                bool(cgroups.stdout),
                [path.name for path in directory.iterdir()] != ["log"],
            ]

        assert all(traces())
        assert str(directory) not in pathlib.Path("/proc/mounts").read_text()
        owner.kill()
    processes.eventually(lambda: not any(traces()))
