"""A user's folder with the real commands, and a registry and a hub on loopback."""

import contextlib
import hashlib
import http.server
import json
import re
import shlex
import threading
from pathlib import Path

from click import testing

from modelseal import files
from modelseal.authoring import workspace
from modelseal.cli import main
from tests import builder

IMAGE = "registry.example/server@" + builder.sha("server")
COMMIT = "c0ffee" * 6 + "beef"
SIGNERS = {"trainer": "builder", "evaluator": "evaluator", "office": "data-office", "ana": "release-approver"}


def run(command, status=0, **options):
    result = testing.CliRunner().invoke(main.cli, shlex.split(command), catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result.output


def dump(path, *documents):
    files.write_atomic(path, files.dump_yaml(documents))


def verdict(*paths, status=0):
    """The reason codes that `verify` gives."""
    results = json.loads(run(f"verify policy.yaml {' '.join(paths)} -o json", status))["results"]
    return {finding["code"] for result in results for finding in result["findings"]}


class Project:
    """Edit `pod`, `others` and `plan`, then build. It lives in the working directory."""

    def __init__(self, preset="sandbox"):
        self.container = {"name": "server", "image": IMAGE, "volumeMounts": [{"name": "models", "mountPath": "/m"}]}
        self.volume = {"name": "models", "persistentVolumeClaim": {"claimName": "models"}}
        self.pod = {"containers": [self.container], "volumes": [self.volume]}
        self.others = []
        for path in ("model/model.safetensors", "model/tokenizer.json", "train.jsonl", "test.jsonl", "train.py", "hp"):
            files.write_atomic(path, path)
        self.write_workload()
        run(f"init model --workload deployment.yaml --preset {preset}")
        self.plan = files.documents("modelseal.yaml")[0]
        if preset != "sandbox":
            self.plan |= {
                "datasets": {"training": {"path": "train.jsonl", "licence": "MIT"}, "held-out": "test.jsonl"},
                "code": {"trainer": "train.py"},
                "recipes": {"settings": "hp"},
                "transformations": {
                    "train": {"trainedOn": "training", "code": "trainer", "recipe": "settings", "outputs": "weights"}
                },
                "heldOut": "held-out",
            }
            for name, role in SIGNERS.items():
                run(f"keygen {name} --role {role}")
            files.write_atomic("metrics.json", '{"cases": 200, "accuracy": 0.97}')

    def write_workload(self):
        labels = {"app": "triage"}
        spec = {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": self.pod}}
        deployment = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "triage"}, "spec": spec}
        dump("deployment.yaml", deployment, *self.others)

    def build(self, status=0, flags=""):
        self.write_workload()
        dump("modelseal.yaml", self.plan)
        return run(f"build {flags}", status)

    def attest(self):
        run("attest build --key trainer.key")
        run("attest data-use --key office.key")
        return run("attest evaluation --metrics metrics.json --key evaluator.key")

    def render(self, flags=""):
        run(f"render --out out.yaml --checker-image {builder.CHECKER} {flags}")
        return files.documents("out.yaml")

    def pod_spec(self):
        """That of the rendered workload, which must be admitted."""
        rendered = self.render()
        assert verdict("out.yaml") == set()
        return rendered[-1]["spec"]["template"]["spec"]

    @property
    def closure(self):
        return workspace.find().closure()

    def claim_files(self, label="*"):
        return sorted(Path("releases", self.plan["name"], "claims").glob(f"{label}-*"))


class StandIn(http.server.BaseHTTPRequestHandler):
    """Has every image and every model but those named `missing`."""

    FILES = ("config.json", "model.safetensors", "tokenizer.json", "onnx/model.onnx")

    def do_GET(self):
        path = self.path.partition("?")[0]
        if "missing" in path:
            self.answer(404, b"{}", {"X-Error-Code": "RepoNotFound"})
        elif path.startswith("/v2/"):
            self.answer(200, json.dumps({"schemaVersion": 2, "annotations": {"path": path}}).encode())
        elif match := re.fullmatch(r"/api/models/(.+?)/tree/.*", path):
            bodies = {name: f"{match[1]} {name}".encode() for name in self.FILES}
            tree = [{"type": "file", "path": n, "size": len(b), "oid": self.oid(b)} for n, b in bodies.items()]
            self.answer(200, json.dumps(tree).encode())
        elif match := re.fullmatch(r"/api/models/(.+?)(/revision/.*)?", path):
            siblings = [{"rfilename": name} for name in self.FILES]
            self.answer(200, json.dumps({"id": match[1], "sha": COMMIT, "siblings": siblings}).encode())
        elif match := re.fullmatch(rf"/(.+)/resolve/{COMMIT}/(.+)", path):
            body = f"{match[1]} {match[2]}".encode()
            self.answer(200, body, {"X-Repo-Commit": COMMIT, "ETag": f'"{self.oid(body)}"'})
        else:
            self.answer(404, b"{}")

    do_HEAD = do_GET

    def oid(self, body):
        return hashlib.sha1(body).hexdigest()

    def answer(self, status, body, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def stand_in(monkeypatch, folder):
    """Yields its address, with the hub's client and these registries pointed at it."""
    from huggingface_hub import constants, hf_api

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"127.0.0.1:{server.server_port}"
        registries = ("docker.io", "us-docker.pkg.dev", "us-central1-docker.pkg.dev")
        monkeypatch.setenv("MODELSEAL_MIRRORS", " ".join(f"{name}={address}" for name in registries))
        monkeypatch.setattr(hf_api.api, "endpoint", f"http://{address}")
        settings = {
            "ENDPOINT": f"http://{address}",
            "HUGGINGFACE_CO_URL_TEMPLATE": f"http://{address}/{{repo_id}}/resolve/{{revision}}/{{filename}}",
            "HF_HUB_CACHE": str(folder / "hub"),
            "HF_ASSETS_CACHE": str(folder / "assets"),
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        try:
            yield address
        finally:
            server.shutdown()


SAMPLES = ("tfserving-pvc", "tgi-gke", "vllm-deployment", "vllm-lora-sidecar")


def from_sample(samples, name, flags="", checker=builder.CHECKER):
    """From another project's manifest to policy.yaml and out.yaml."""
    text = (samples / "serving" / f"{name}.yaml").read_text()
    # Upstream, all but this file's first line is indented too far.
    Path("sample.yaml").write_text(re.sub(r"(?m)^    ", "", text) if name == "vllm-lora-sidecar" else text)
    files.write_atomic("model/1/saved_model.pb", "graph")
    run(f"init {'model' * (name == 'tfserving-pvc')} --from sample.yaml --preset sandbox {flags}")
    run("build")
    run(f"render --out out.yaml --checker-image {checker}")
    return files.documents("out.yaml")
