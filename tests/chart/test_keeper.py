"""The certificate loop on a real API server, with the operator's own permissions."""

import asyncio
import base64
import contextlib
import threading
import time
from datetime import UTC, datetime

import pytest

from harness import install, processes
from modelseal.kube import client
from modelseal_operator import certificates
from modelseal_operator.certificates import keeper, pki
from tests.chart import accounts

SECRET = "modelseal-webhook-tls"
HOST = f"modelseal-webhook.{install.HOME}.svc"
CONFIGURATION = ["validatingwebhookconfiguration", "modelseal"]


@pytest.fixture
def keep(server, tmp_path, monkeypatch):
    """Puts the webhook configuration back for one test, and gives a function that starts the loop."""
    monkeypatch.setattr(keeper, "_POLL_SECONDS", 0.05)
    server.apply(each for each in install.objects() if each["kind"] == "ValidatingWebhookConfiguration")
    kubeconfig = accounts.kubeconfig(server, install.HOME, "modelseal-operator", tmp_path)
    done = threading.Event()

    async def run():
        async with client.connect(kubeconfig) as cluster, asyncio.TaskGroup() as tasks:
            loop = tasks.create_task(certificates.run(cluster, install.HOME))
            await asyncio.to_thread(done.wait)
            loop.cancel()

    def start(duty):
        monkeypatch.setenv("MODELSEAL_CERTIFICATES", duty)
        thread = threading.Thread(target=asyncio.run, args=[run()])
        thread.start()
        stack.callback(thread.join)
        stack.callback(done.set)

    with contextlib.ExitStack() as stack:
        yield start
    server.kubectl("delete", *CONFIGURATION, "--ignore-not-found")
    server.kubectl("delete", "secret", SECRET, f"--namespace={install.HOME}", "--ignore-not-found")


def secret(server):
    return {
        key: base64.b64decode(value)
        for key, value in (server.get("secret", SECRET, install.HOME) or {})["data"].items()
    }


def trusted(server, data):
    bundles = map(base64.b64decode, install.ca_bundles(server))
    return all(pki.chain(data["tls.crt"], data["tls.key"], bundle, HOST, datetime.now(UTC)) for bundle in bundles)


def test_a_certificate_is_issued_and_a_blanked_bundle_and_a_deleted_secret_are_repaired(server, keep):
    keep("issue")
    processes.eventually(lambda: trusted(server, secret(server)))
    first = secret(server)
    assert first.keys() == {"ca.crt", "tls.crt", "tls.key"}

    blank = '--patch=[{"op": "remove", "path": "/webhooks/0/clientConfig/caBundle"}]'
    server.kubectl("patch", *CONFIGURATION, "--type=json", blank)
    processes.eventually(lambda: trusted(server, first))

    server.kubectl("delete", "secret", SECRET, f"--namespace={install.HOME}", "--wait=false")
    staged = processes.eventually(
        lambda: {"tls.crt": secret(server)["next.crt"], "tls.key": secret(server)["next.key"]}
    )
    processes.eventually(lambda: trusted(server, staged))
    assert trusted(server, first)


def test_a_webhook_that_was_switched_off_stays_off(server, keep):
    server.kubectl("delete", *CONFIGURATION)
    keep("issue")
    processes.eventually(lambda: secret(server)["tls.crt"])
    time.sleep(0.3)
    assert server.get(*CONFIGURATION) is None


def test_a_supplied_secret_is_published_and_never_written(server, keep):
    supplied = {"ca.crt": b"ours", "tls.crt": b"opaque", "tls.key": b"opaque"}
    literals = [f"--from-literal={key}={value.decode()}" for key, value in supplied.items()]
    server.kubectl("create", "secret", "generic", SECRET, f"--namespace={install.HOME}", *literals)
    keep("publish")
    processes.eventually(lambda: set(map(base64.b64decode, install.ca_bundles(server))) == {b"ours"})
    assert secret(server) == supplied
