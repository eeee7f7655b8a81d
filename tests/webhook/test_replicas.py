import contextlib
import http.client
import json
import ssl
import threading
import time
from concurrent import futures

import pytest

from benchmarks import fleets
from harness import pki, processes, webhooks
from tests import builder


def test_a_replica_waits_for_its_secret_and_rotates_with_no_failed_request(server, draft, tmp_path):
    """gatekeeper#248 and gatekeeper#1045."""
    pki.create(tmp_path / "next", ["127.0.0.1"])
    review = fleets.review(fleets.pod(draft, "p"))
    with webhooks.Webhook(server, MODELSEAL_TLS_SECRET="rotating") as replica:
        processes.eventually(lambda: "TLS Secret" in replica.get("/readyz")[1])
        with pytest.raises(ConnectionRefusedError):
            replica.ask(review)
        server.apply(webhooks.tls_secret(server.pki, "rotating"))
        replica.wait_ready()
        replica.context.load_verify_locations(tmp_path / "next/ca.crt")
        rotated, trusting_next = threading.Event(), ssl.create_default_context(cafile=tmp_path / "next/ca.crt")

        def keep_asking():
            connection = replica.connect()
            while not rotated.is_set():
                connection.request("POST", "/validate", review)
                assert json.load(connection.getresponse())["response"]["allowed"]
                assert replica.ask(review)["allowed"]

        def serves_only_the_next():
            with contextlib.suppress(ssl.SSLCertVerificationError):
                for _ in range(50):
                    connection = http.client.HTTPSConnection("127.0.0.1", replica.port, context=trusting_next)
                    with contextlib.closing(connection):
                        connection.connect()
                    time.sleep(0.02)
                return True

        with futures.ThreadPoolExecutor() as pool:
            clients = [pool.submit(keep_asking) for _ in range(4)]
            try:
                server.apply(webhooks.tls_secret(tmp_path / "next", "rotating"))
                processes.eventually(serves_only_the_next)
            finally:
                rotated.set()
            for each in clients:
                each.result()
        replica.context = trusting_next
        assert all(replica.ask(review)["allowed"] for _ in range(20))

        mismatched = webhooks.tls_secret(server.pki, "rotating")
        mismatched["data"]["tls.key"] = webhooks.tls_secret(tmp_path / "next")["data"]["tls.key"]
        assert '"error"' not in replica.log.read_text()
        server.apply(mismatched)
        processes.eventually(lambda: "holds no usable certificate" in replica.log.read_text())
        assert replica.ask(review)["allowed"]

        replica.process.terminate()
        processes.eventually(lambda: replica.get("/readyz")[0] == http.client.SERVICE_UNAVAILABLE)
        assert replica.ask(review)["allowed"]
        assert replica.process.wait(30) == 0
        assert replica.log.read_text().count('"error"') == 1


def test_a_replica_can_start_before_the_crds_exist(start_apiserver):
    draft = builder.Draft()
    with start_apiserver() as bare, webhooks.Webhook(bare) as replica:
        processes.eventually(lambda: "lost track of modelreleases" in replica.log.read_text())
        assert replica.get("/healthz")[0] == http.client.OK
        assert "are the CRDs installed" in replica.get("/readyz")[1]
        webhooks.prepare(bare)
        fleets.install(bare, [draft])
        replica.wait_ready()
        assert replica.ask(fleets.review(fleets.pod(draft, "p")))["allowed"]
