import json
import os

import pytest
from kubernetes.aio.config import incluster_config

from modelseal import errors
from modelseal.kube import client, credentials, resources
from tests.kube import support


async def token_of_a_new_account(server):
    async with support.workspace(server) as cluster:
        accounts = await cluster.discover("v1", "ServiceAccount")
        await cluster.create(accounts, {"metadata": {"name": "robot", "namespace": cluster.namespace}})
        answer = await cluster.request("POST", accounts.path(cluster.namespace, "robot", "token"), {"spec": {}})
        return answer["status"]["token"]


async def who(cluster):
    review = await cluster.request("POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews", {})
    return review["status"]["userInfo"]["username"]


@support.synchronous
async def test_the_first_kubeconfig_picks_the_context_unless_one_is_named(apiserver, tmp_path, monkeypatch):
    paths = [support.kubeconfig(apiserver, tmp_path / name, namespace=name) for name in ("first", "second")]
    monkeypatch.setenv("KUBECONFIG", os.pathsep.join(map(str, paths)))
    async with client.connect() as cluster:
        assert cluster.namespace == "first"
    async with client.connect(context="second") as cluster:
        assert cluster.namespace == "second"
    with pytest.raises(errors.UnavailableError, match="third"):
        await credentials.load(None, "third")


@support.synchronous
async def test_an_exec_plugin_is_run_again_when_its_token_is_refused(apiserver, tmp_path):
    version, output = "client.authentication.k8s.io/v1", tmp_path / "output"

    def issue(token):
        output.write_text(json.dumps({"apiVersion": version, "kind": "ExecCredential", "status": {"token": token}}))

    issue("expired-secret")
    user = {"exec": {"apiVersion": version, "command": "cat", "args": [str(output)]}}
    async with client.connect(support.kubeconfig(apiserver, tmp_path / "config", user=user)) as cluster:
        with pytest.raises(client.ApiError, match=r"401.*log in") as caught:
            await who(cluster)
        assert "expired-secret" not in str(caught.value)
        issue(await token_of_a_new_account(apiserver))
        assert (await who(cluster)).endswith(":robot")
        with pytest.raises(client.ApiError, match=r"403.*cannot get resource"):
            await cluster.get(resources.SECRETS, "absent", "default")


@support.synchronous
async def test_a_pod_uses_its_service_account_and_follows_its_token(apiserver, tmp_path, monkeypatch):
    (tmp_path / "token").write_text("expired")
    (tmp_path / "namespace").write_text("home")
    monkeypatch.setattr(incluster_config, "SERVICE_TOKEN_FILENAME", str(tmp_path / "token"))
    monkeypatch.setattr(incluster_config, "SERVICE_CERT_FILENAME", str(apiserver.pki / "ca.crt"))
    monkeypatch.setattr(credentials, "_POD_NAMESPACE", tmp_path / "namespace")
    monkeypatch.delenv("KUBECONFIG", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(apiserver.port))
    async with client.connect() as cluster:
        (tmp_path / "token").write_text(await token_of_a_new_account(apiserver))
        assert (await who(cluster)).endswith(":robot")
        assert cluster.namespace == "home"


NO_SERVER = """
current-context: a
contexts: [{name: a, context: {cluster: a}}]
clusters: [{name: a, cluster: {insecure-skip-tls-verify: false}}]
"""


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "no kubeconfig at"),
        ("", "no current context"),
        ("a: [", "cannot be used"),
        ("just words", "cannot be used"),
        ("current-context: absent", "cannot be used"),
        (NO_SERVER, "names no server"),
    ],
)
@support.synchronous
async def test_a_missing_or_broken_kubeconfig_is_named(tmp_path, text, cause):
    if text is not None:
        (tmp_path / "config").write_text(text)
    with pytest.raises(errors.UnavailableError, match=cause) as caught:
        await credentials.load(tmp_path / "config", None)
    assert str(tmp_path / "config") in str(caught.value)
