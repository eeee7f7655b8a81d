import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from modelseal import files
from modelseal.pins import check
from tests import builder
from tests.authoring import support
from tests.authoring.support import run, verdict


def manifest(**container):
    server = {"name": "server", "image": "vllm/vllm-openai:v1"} | container
    support.dump(
        "in.yaml", {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "llm"}, "spec": {"containers": [server]}}
    )


def test_the_sandbox_takes_a_model_folder_to_an_admitted_release_in_four_commands(stand_in):
    files.write_atomic("My Model/model.onnx", "weights")
    run("init 'My Model' --image team/server:1 --preset sandbox")
    run("build")
    run("render --out my.yaml --checker-image team/modelseal:1")
    assert verdict("my.yaml") == set()
    assert "sha256" not in Path("modelseal.yaml").read_text() + Path("workload.yaml").read_text()


@pytest.mark.parametrize(("preset", "approvers"), [("standard", ["ana"]), ("safety-critical", ["ana", "ben"])])
def test_a_preset_is_met_by_its_own_release_file_filled_in(preset, approvers):
    for path in ("model/model.onnx", "data/train.jsonl", "data/test.jsonl", "train.py", "recipe.json"):
        files.write_atomic(path, path)
    run(f"init model --image {support.IMAGE} --preset {preset}")
    assert "RequirementUnmet" in run("build", 1)
    head, _, lineage = Path("modelseal.yaml").read_text().partition('"# ".\n')
    Path("modelseal.yaml").write_text(head + "\n" + re.sub("(?m)^# ", "", lineage))
    run("build")
    for name, role in (support.SIGNERS | {"ben": "release-approver"}).items():
        run(f"keygen {name} --role {role}")
    scores = {"cases": 1000, "metrics": {"accuracy": 0.99}}
    support.dump("metrics.json.yaml", scores | {"cohorts": {"all": scores}})
    run("attest build --key trainer.key")
    run("attest data-use --key office.key")
    run("attest evaluation --metrics metrics.json.yaml --key evaluator.key")
    for name in approvers:
        run(f"render --out out.yaml --checker-image {builder.CHECKER}")
        assert verdict("out.yaml", status=1) <= {"ApprovalMissing", "QuorumNotMet"}
        run(f"approve --key {name}.key" + " --stop-plan --condition 'review in May'" * (name == "ana"))
    run("render --out out.yaml")
    assert verdict("out.yaml") == set()


def test_init_overwrites_nothing(sandbox):
    Path("policy.yaml").write_text(edited := Path("policy.yaml").read_text() + "# mine\n")
    assert "never overwritten" in run("init model --workload deployment.yaml", 2)
    Path("modelseal.yaml").unlink()
    run("init model --workload deployment.yaml --preset safety-critical")
    assert Path("policy.yaml").read_text() == edited


@pytest.mark.parametrize("name", support.SAMPLES)
def test_other_projects_deployments_are_pinned_and_admitted(samples, stand_in, name):
    rendered = support.from_sample(samples, name)
    assert verdict("out.yaml") == set()
    pod = rendered[-1]["spec"]["template"]["spec"]
    models = 3 if name == "vllm-lora-sidecar" else 1
    assert len(pod["initContainers"][-1]["args"]) == 2 * models


def test_a_manifest_that_is_not_yaml_is_refused_by_its_line(samples):
    assert "line 17: not valid YAML" in run(f"init --from {samples}/serving/vllm-lora-sidecar.yaml", 2)
    assert not os.listdir()


@pytest.mark.parametrize(
    "container",
    [
        {"args": ["--model", "org/chat"]},
        {"args": ["org/chat", "--port=80"]},
        {"args": ["--model=$(WHICH)"], "env": [{"name": "WHICH", "value": "org/chat"}]},
        {"command": ["vllm", "serve", "org/chat", "--port", "80"]},
        {"command": ["sh", "-c", "vllm serve 'org/chat' --port 80"]},
        {"env": [{"name": "MODEL_ID", "value": "org/chat"}]},
        {"args": ["--model", "/opt/base", "--speculative-config", '{"model": "org/chat"}']},
        {"args": ["--model", "/opt/base", "--lora-modules", "sql=org/chat", "--port", "80"]},
    ],
)
def test_a_download_by_name_becomes_one_by_commit(stand_in, container):
    manifest(**container)
    run("init --from in.yaml --preset sandbox")
    assert files.documents("modelseal.yaml")[0]["volumes"] == {"chat": f"hf://org/chat@{support.COMMIT}"}
    server = json.dumps(files.documents("workload.yaml")[0]).replace("--served-model-name=org/chat", "")
    assert "org/chat" not in server
    assert server.count("/pinned/chat") == 2


def test_a_hub_model_with_no_owner_is_pinned_too(stand_in):
    manifest(args=["--model", "gpt2"])
    run("init --from in.yaml --preset sandbox")
    assert files.documents("modelseal.yaml")[0]["volumes"] == {"gpt2": f"hf://gpt2@{support.COMMIT}"}
    run("build")


def test_what_the_download_container_fetches_passes_the_pin_check(stand_in, folder):
    token = {"name": "HF_TOKEN", "valueFrom": {"secretKeyRef": {"name": "hub", "key": "token"}}}
    manifest(args=["--model", "org/chat"], env=[token, {"name": "HF_ENDPOINT", "value": f"http://{stand_in}"}])
    run("init --from in.yaml --preset sandbox")
    run("build")
    run(f"render --out out.yaml --checker-image {builder.CHECKER}")
    assert verdict("out.yaml") == set()

    *_, pins, pod = files.documents("out.yaml")
    download, checker = pod["spec"]["initContainers"]
    assert token in download["env"]
    assert "--served-model-name=org/chat" in pod["spec"]["containers"][0]["args"]
    mount = str(folder / "pod/source/chat")
    env = {v["name"]: v["value"].replace("/download", mount) for v in download["env"] if "value" in v}
    arguments = [word.replace('"/download"', json.dumps(mount)) for word in download["command"][1:]]
    subprocess.run([sys.executable, *arguments], env=env, check=True)
    files.write_atomic("pod/pins/chat.json", pins["data"]["chat.json"])
    assert check.main(["--base", "pod", *checker["args"]]) == 0


@pytest.mark.parametrize(
    ("container", "message"),
    [
        ({}, "no model was found"),
        ({"args": ["--model", "s3://bucket/model"]}, "would fetch s3://bucket/model unchecked"),
        ({"args": ["--model", "org/missing"]}, "org/missing@main was not found"),
        ({"args": ["--model", "org/chat"], "image": "team/missing"}, "has no such image"),
        ({"env": [{"name": "HF_TOKEN", "value": "hf_abc"}]}, "env[HF_TOKEN]: a credential"),
        ({"args": ["--model", "org/chat", "--hf-token=hf_abc"]}, "--hf-token: a credential"),
        ({"args": ["--model", "large-v3"]}, "if it is no model, pass --unpinned large-v3"),
        ({"args": ["--model", "org/chat"], "envFrom": [{"secretRef": {"name": "all"}}]}, "envFrom all"),
        ({"envFrom": [{"configMapRef": {"name": "settings"}}]}, "kubectl get configmap settings"),
        ({"volumeMounts": [{"name": "claim", "mountPath": "/m"}]}, "--volume claim=FOLDER"),
        ({"comand": ["serve"]}, "unknown field `comand`"),
    ],
)
def test_what_cannot_be_pinned_is_named_and_nothing_is_written(stand_in, container, message):
    manifest(**container)
    output = run("init --from in.yaml", 2)
    assert message in output
    assert "hf_abc" not in output
    assert not list(Path().glob("[mpw]*.yaml"))


def test_a_workload_may_come_in_several_files(sandbox):
    sandbox.container["envFrom"] = [{"configMapRef": {"name": "settings"}}]
    sandbox.write_workload()
    support.dump(
        "config.yaml", {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}, "data": {"A": "1"}}
    )
    support.run("init model --workload deployment.yaml --workload config.yaml --preset sandbox --out second")
    assert "config" in support.run("build second")
