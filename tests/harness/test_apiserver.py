import json


def test_rbac_is_on_and_only_writes_are_audited(apiserver):
    config = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "audited"}}
    assert "forbidden" in apiserver.apply(config, "--as=nobody", check=False).stderr
    assert apiserver.get("configmap", "audited") is None
    apiserver.apply(config)
    events = [event for event in apiserver.writes() if event.get("objectRef", {}).get("name") == "audited"]
    assert [event["verb"] for event in events] == ["create"]


def test_an_expired_watch_is_gone_and_the_data_is_not(start_apiserver):
    with start_apiserver() as server:
        server.kubectl("create", "configmap", "kept")
        version = server.get("configmap", "kept")["metadata"]["resourceVersion"]
        server.expire_watches()
        watch = f"/api/v1/configmaps?watch=1&timeoutSeconds=3&resourceVersion={version}"
        assert json.loads(server.kubectl("get", "--raw", watch).stdout)["object"]["code"] == 410
        assert server.get("configmap", "kept")
