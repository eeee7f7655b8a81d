import json

from prometheus_client import parser

from benchmarks import fleets
from harness import processes

SECRET = "hunter2-in-a-variable"


def samples(replica):
    families = parser.text_string_to_metric_families(replica.get("/metrics")[1])
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_a_decision_reaches_the_audit_log_the_log_and_the_metrics_without_any_value(server, webhook, draft):
    bad = fleets.pod(draft, "bad")
    bad["spec"]["containers"][0]["env"] = [{"name": "TOKEN", "value": SECRET}]
    before = samples(webhook)
    server.apply(fleets.pod(draft, "good"))
    refusal = server.kubectl("create", "--filename=-", stdin=json.dumps(bad), check=False).stderr
    assert "TOKEN" in refusal

    def audited(name):
        wanted = {"resource": "pods", "namespace": draft.name, "name": name}.items()
        notes = next((e["annotations"] for e in server.writes() if wanted <= e["objectRef"].items()), {})
        return {key.partition("/")[2]: text for key, text in notes.items() if "modelseal.dev/" in key}

    def logged(name):
        entries = map(json.loads, webhook.decisions.read_text().split("\n")[:-1])
        return {(entry["namespace"], entry["name"]): entry for entry in entries}[draft.name, name]

    assert processes.eventually(lambda: audited("good")) == {"decision": "allowed", "bundle": draft.digest}
    denied = {"decision": "denied", "bundle": draft.digest}
    assert processes.eventually(lambda: audited("bad")) == denied | {"reasons": "FieldDiffers"}
    entry = processes.eventually(lambda: logged("bad"))
    assert entry.items() >= (denied | {"kind": "Pod", "operation": "CREATE", "user": "admin"}).items()
    assert entry["reasons"] == ["FieldDiffers"]

    after = samples(webhook)
    for key, count in {
        ("modelseal_admission_reviews_total", "allowed", "Pod"): 1,
        ("modelseal_admission_reviews_total", "denied", "Pod"): 1,
        ("modelseal_admission_findings_total", "FieldDiffers"): 1,
        ("modelseal_admission_seconds_count",): 2,
    }.items():
        assert after[key] - before.get(key, 0) == count
    for text in (refusal, str(server.writes()), str(after), webhook.decisions.read_text(), webhook.log.read_text()):
        assert SECRET not in text


def test_reviews_write_nothing_and_each_is_logged_once(server, webhook, draft):
    """kyverno#5354: a report object for each request filled etcd."""
    good, unknown = fleets.pod(draft, "many"), fleets.pod(draft, "many")
    unknown["metadata"]["annotations"] = {}
    assert webhook.ask(fleets.review(fleets.pod(draft, "first")))["allowed"]
    before = len(server.writes())
    assert [webhook.ask(fleets.review(pod))["allowed"] for pod in [good, unknown] * 100] == [True, False] * 100
    processes.eventually(lambda: webhook.decisions.read_text().count('"name":"many"') == 200)
    assert {event["user"]["username"] for event in server.writes()[before:]} <= {"system:apiserver"}
