import contextlib
import hashlib
import http.client
import json
import signal
import subprocess
import sys

import pytest
import yaml

from examples.triage import documents, evaluate, make


@pytest.fixture(scope="module")
def releases(tmp_path_factory):
    return make.make(tmp_path_factory.mktemp("triage"))


@contextlib.contextmanager
def serving(release):
    command = [sys.executable, "-m", "examples.triage.server", "--host", "127.0.0.1", "--port", "0"]
    command += ["--models", release.model, "--config", release.config]
    with subprocess.Popen(command, cwd=make.HERE.parents[1], stdout=subprocess.PIPE, text=True) as process:
        try:
            port = int(process.stdout.readline().split()[-1])
            with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
                yield process, connection
        finally:
            process.kill()


def ask(connection, method, path, body=None, **options):
    connection.request(method, path, body, **options)
    response = connection.getresponse()
    return response.status, json.load(response)


def report(release):
    return json.loads(release.metrics.read_text())


def digests(release):
    files = [*release.model.iterdir(), *release.config.iterdir()]
    return {path.stem: "sha256:" + hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


def differences(one, other):
    return {name for name, _ in digests(one).items() - digests(other).items()}


def test_r7_differs_from_r6_in_all_but_the_encoder_and_r8_from_r7_in_the_tokenizer_alone(releases):
    assert differences(releases["r6"], releases["r7"]) == {"head", "tokenizer", "calibration", "routing"}
    assert differences(releases["r7"], releases["r8"]) == {"tokenizer"}
    assert releases["r6"].sources.keys() < releases["r7"].sources.keys()


def test_the_same_seed_gives_the_same_bytes(releases, tmp_path):
    assert differences(make.make(tmp_path)["r7"], releases["r7"]) == set()


def test_no_held_out_template_is_trained_on():
    def sentences(group):
        return {text for labels in documents.TEMPLATES[group].values() for row in labels.values() for text in row}

    assert sentences("sources").isdisjoint(sentences("held-out"))


def test_scores_match_a_worked_example():
    cases = [("a", "a", 0.95), ("a", "b", 0.95), ("b", "b", 0.6), ("b", "b", 1.0)]
    metrics = evaluate.score([evaluate.Case(*case) for case in cases])["metrics"]
    assert metrics == {"macro_f1": 0.7333, "accuracy": 0.75, "ece": 0.325}


@pytest.mark.parametrize(("name", "label"), [("r6", "support"), ("r7", "legal")])
def test_the_server_answers_as_evaluated_and_reports_what_it_loaded(releases, name, label):
    release = releases[name]
    assert report(release)["metrics"]["macro_f1"] > 0.9
    (probe,) = report(release)["probes"]
    assert probe["expect"]["label"] == label
    loaded = digests(release)
    loaded["weights"] = loaded.pop("encoder")
    with serving(release) as (process, connection):
        assert ask(connection, probe["method"], probe["path"], probe["body"]) == (200, probe["expect"])
        assert ask(connection, "GET", "/about") == (200, {**loaded, "image": None})
        assert connection.sock, "the connection is kept alive"
        process.send_signal(signal.SIGTERM)
        assert process.wait(timeout=2) == 0


def test_the_server_refuses_bad_requests_and_carries_on(releases):
    with serving(releases["r6"]) as (_, connection):
        for body in ("", "[]", "{}", '{"text": 1}', '{"text": ""}', r'{"text": "\ud800"}', b"\xff"):
            assert ask(connection, "POST", "/triage", body)[0] == 400
        assert ask(connection, "POST", "/triage", headers={"Content-Length": "1000000"})[0] == 413
        assert ask(connection, "GET", "/nothing")[0] == 404
        assert ask(connection, "POST", "/triage", json.dumps({"text": "refund " * 5000}))[0] == 200
        assert ask(connection, "GET", "/healthz")[0] == 200


def test_a_releases_manifest_carries_its_own_config_image_and_model(releases):
    release = releases["r7"]
    config_map, deployment, _ = yaml.safe_load_all(release.manifest.read_text())
    pod = deployment["spec"]["template"]["spec"]
    assert config_map["data"] == {path.name: path.read_text() for path in release.config.iterdir()}
    assert pod["containers"][0]["image"].endswith("/triage:r7")
    assert pod["volumes"][0]["hostPath"]["path"] == str(release.model)
