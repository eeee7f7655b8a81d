"""Serve r6, promote r7, refuse r8, then withdraw a source and watch r6 come back whole.

Each step is a real `modelseal` or `kubectl` command, and what it should cause is asserted.
"""

import argparse
import contextlib
import hashlib
import json
import re
import shlex
import subprocess
import tempfile
import textwrap
import threading
import time
from collections.abc import Iterator
from concurrent import futures
from datetime import UTC, datetime, timedelta
from pathlib import Path

import jinja2

from harness import apiserver, client, clusters, errors, images, install, processes, tools, webhooks
from harness import cluster as backends
from modelseal import files

from . import evaluate, make

SIGNERS = {"trainer": "builder", "evaluator": "evaluator", "data-office": "data-office", "ana": "release-approver"}
RELEASES = ("r6", "r7", "r8")
PORT = 8080
WITHDRAW = "modelseal withdraw partner-inbox --reason 'the partner revoked consent' --yes"


def step(title: str) -> None:
    print(f"\n=== {title}", flush=True)


class Story:
    """Told in full on a cluster, up to admission on a bare API server, and up to `verify` with neither."""

    def __init__(self, folder: Path, kubernetes: client.Kubernetes | None, namespace: str = "triage") -> None:
        self.folder, self.kubernetes = folder, kubernetes
        self.namespace, self.hot = namespace, f"{namespace}-hot"
        self.releases: dict[str, make.Release] = {}

    @property
    def cluster(self) -> backends.Cluster | None:
        return self.kubernetes if isinstance(self.kubernetes, backends.Cluster) else None

    def run(self, command: str, status: int = 0, show: bool = True) -> str:
        env = self.kubernetes.env if self.kubernetes else None
        print(f"$ {command}", flush=True)
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        result = subprocess.run(shlex.split(command), cwd=self.folder, env=env, text=True, timeout=300, **streams)
        if show or result.returncode != status:
            # kubectl quotes the whole of a refused patch.
            output = re.sub(r'^\{"metadata":.*', "{…}", result.stdout, flags=re.MULTILINE)
            print(textwrap.indent(output, "  "), end="", flush=True)
        assert result.returncode == status, f"{command}: exited with {result.returncode}, not {status}"
        return result.stdout

    def train(self, seed: int) -> None:
        self.releases = make.make(self.folder, seed)

    def publish(self, baked: dict[str, str]) -> None:
        """Put each release's image in the registry and its files on the node, as a team's pipeline would."""
        for name, release in self.releases.items():
            config_map, deployment, service = files.documents(release.manifest)
            pod = deployment["spec"]["template"]["spec"]
            tag = "r7" if name == "r8" else name
            if self.cluster:
                self.cluster.push(baked[tag], f"triage:{tag}")
                pod["volumes"][0]["hostPath"]["path"] = self.cluster.put_on_node(
                    release.model, f"{self.namespace}-{name}"
                )
            pod["containers"][0]["image"] = f"{self.cluster.registry}/triage:{tag}" if self.cluster else _unbuilt(tag)
            files.write_atomic(release.manifest, files.dump_yaml([config_map, deployment, service]))

    def author(self) -> None:
        step("Start from a model folder and an ordinary Deployment")
        self.run(f"modelseal init r6/model --workload r6/deployment.yaml -n {self.namespace} --use document-triage")
        (self.folder / "modelseal.yaml").unlink()
        template = jinja2.Template((make.HERE / "modelseal.yaml.j2").read_text(), trim_blocks=True)
        for name, release in self.releases.items():
            values = {"namespace": self.namespace, "code": make.HERE, "base_model": make.BASE_MODEL}
            (self.folder / f"{name}.yaml").write_text(template.render(name=name, release=release, **values) + "\n")
        second = {"name": self.hot, "labels": {"modelseal.dev/contract": self.namespace}}
        with (self.folder / "policy.yaml").open("a") as policy:
            policy.write("---\n" + files.dump_yaml([{"apiVersion": "v1", "kind": "Namespace", "metadata": second}]))
        for name, role in SIGNERS.items():
            self.run(f"modelseal keygen {name} --role {role}", show=False)

        for name, plan in (("r6", " --stop-plan"), ("r7", "")):
            step(f"Build {name}. Trainer, data office, evaluator and approver each sign with their own key")
            self.run(f"modelseal build {name}.yaml")
            self.run(f"modelseal attest build triage-{name} --key trainer.key", show=False)
            self.run(f"modelseal attest data-use triage-{name} --until {_day(365)} --key data-office.key", show=False)
            scores = f"--metrics {name}/metrics.json"
            self.run(f"modelseal attest evaluation triage-{name} {scores} --key evaluator.key", show=False)
            self.run(f"modelseal approve triage-{name}{plan} --key ana.key")

        step("Build r8: r7's weights, another tokenizer, r7's paperwork, and a permission that ended yesterday")
        self.run("modelseal build r8.yaml", show=False)
        self.run("modelseal attest build triage-r8 --key trainer.key", show=False)
        permit = "modelseal attest data-use triage-r8 --key data-office.key"
        self.run(f"{permit} --dataset helpdesk --dataset mailroom --dataset held-out", show=False)
        self.run(f"{permit} --dataset partner-inbox --until {_day(-1)}", show=False)
        for kind in ("evaluation", "approval"):
            claim = next(self.folder.glob(f"releases/triage-r7/claims/{kind}-*.json"))
            self.run(f"modelseal attach triage-r8 {claim.relative_to(self.folder)}", show=False)

    def verify(self) -> None:
        step("Render the manifests, and get the webhook's verdict offline")
        # With a cluster, render asks it which image checks the pins.
        checker = "" if self.cluster else f" --checker-image {_unbuilt('modelseal')}"
        for name in RELEASES:
            self.run(f"modelseal render triage-{name} --out deploy/{name}.yaml{checker}", show=False)
        self.run("modelseal verify policy.yaml deploy/r7.yaml")
        # Where there is an API server, it is about to say the same.
        refusal = self.run("modelseal verify policy.yaml deploy/r8.yaml", status=1, show=not self.kubernetes)
        _assert_three_gates(refusal)
        print("  r8 is refused on Authority, Time and Evidence")

    def admit(self) -> None:
        step("The API server admits r7")
        self.run("kubectl apply -f policy.yaml -f deploy/r7.yaml")
        self.refuse_r8()
        step("Withdraw partner-inbox, a source far above r7")
        self.run(WITHDRAW)
        step("r6 is still admitted. On a cluster, the operator would put it back by itself")
        self.run("kubectl apply -f deploy/r6.yaml")
        self.refuse_r7()

    def refuse_r8(self) -> None:
        step("The API server refuses r8")
        _assert_three_gates(self.run("kubectl apply -f deploy/r8.yaml", status=1))

    def refuse_r7(self) -> None:
        step("r7 cannot come back")
        refusal = self.run("kubectl apply -f deploy/r7.yaml", status=1)
        assert "[Withdrawn]" in refusal and "rollback, triage-r6" in refusal

    def serve(self) -> None:
        step("Serve r6")
        self.run("kubectl apply -f policy.yaml")
        self.promote("r6")
        step("Promote r7, with one apply")
        self.promote("r7")
        self.run(f"kubectl get modelreleases -n {self.namespace}")
        self.refuse_r8()
        self.expect(self.namespace, "r7")

    def promote(self, name: str) -> None:
        self.run(f"kubectl apply -f deploy/{name}.yaml")
        self.run(f"kubectl rollout status deployment/triage -n {self.namespace} --timeout=2m", show=False)
        promoted = "--for=jsonpath={.status.phase}=Promoted --timeout=1m"
        self.run(f"kubectl wait modelrelease/triage-{name} -n {self.namespace} {promoted}", show=False)
        self.expect(self.namespace, name)

    def stand_by(self) -> None:
        step("In a second namespace, serve r7 as a ModelEndpoint with r6 standing by")
        self.run(f"modelseal render triage-r7 -n {self.hot} --endpoint --hot --out deploy/endpoint.yaml", show=False)
        self.run("kubectl apply -f deploy/endpoint.yaml")
        hot = "--for=jsonpath={.status.rollbackReadiness}=Hot --timeout=2m"
        self.run(f"kubectl wait modelendpoint/triage -n {self.hot} {hot}", show=False)
        self.run(f"kubectl get modelendpoints -n {self.hot}")
        self.expect(self.hot, "r7")

    def withdraw(self) -> None:
        step("Withdraw partner-inbox, a source far above r7. No other command follows")
        with self.traffic(self.hot) as answers:
            self.run(WITHDRAW)
            self.expect(self.namespace, "r6")
            self.refuse_r7()
            step("The hot cut-over, under steady requests")
            self.expect(self.hot, "r6")

        served = [release for _, release in answers]
        turn = served.index("r6")
        assert set(served[:turn]) == {"r7"} and set(served[turn:]) == {"r6"}, served
        gap = (answers[turn][0] - answers[turn - 1][0]) * 1000
        print(f"  {turn} answers from r7, then {len(served) - turn} from r6, {gap:.0f} ms apart. None failed.")
        self.run(f"kubectl get modelendpoints -n {self.hot}")
        assert "modelendpoint.modelseal.dev/triage unchanged" in self.run("kubectl apply -f deploy/endpoint.yaml")

    def report(self, page: Path) -> None:
        step("Write the report")
        sources = "" if self.kubernetes else " policy.yaml deploy/r8.yaml"
        self.run(f"modelseal report{sources} --out {shlex.quote(str(page))}", show=False)
        assert "triage-r6" in page.read_text()

    def expect(self, namespace: str, name: str) -> None:
        """Wait until the Service gives this release's answer, from this release's every part."""
        assert self.cluster
        cluster, release = self.cluster, self.releases[name]
        parts = {"weights": "encoder.onnx", "head": "head.npz", "tokenizer": "tokenizer.json"}
        paths = {part: release.model / file for part, file in parts.items()}
        paths |= {part: release.config / f"{part}.json" for part in ("calibration", "routing")}
        about = {part: _digest(path.read_bytes()) for part, path in paths.items()} | {"image": name}
        address = cluster.service_ip("triage", namespace)

        def answer() -> dict:
            # Several times over, since a Service may still reach a pod of either release.
            for _ in range(10):
                assert cluster.http(address, PORT, "/about", timeout=2).json() == about
            return self.ask(address)

        given = processes.eventually(answer, timeout=120)
        assert self.whose(given) == name, given
        print(f"  {evaluate.SAMPLE!r} -> {json.dumps(given)}")
        print(f"  The server in {namespace} reports {name}'s {', '.join(about)}", flush=True)

    def ask(self, address: str) -> dict:
        assert self.cluster
        return self.cluster.http(address, PORT, "/triage", {"text": evaluate.SAMPLE}, timeout=5).json()

    def whose(self, answer: dict) -> str:
        """The release that gave this answer when it was evaluated."""
        for name in ("r6", "r7"):
            probe = json.loads(self.releases[name].metrics.read_text())["probes"][0]
            close = abs(answer["confidence"] - probe["expect"]["confidence"]) <= probe["tolerance"]
            if close and answer["queue"] == probe["expect"]["queue"]:
                return name
        return repr(answer)

    @contextlib.contextmanager
    def traffic(self, namespace: str) -> Iterator[list[tuple[float, str]]]:
        """When each answer came, and whose it was. Every request is a new connection."""
        assert self.cluster
        address, answers, done = self.cluster.service_ip("triage", namespace), [], threading.Event()

        def send() -> None:
            while not done.wait(0.02):
                release = self.whose(self.ask(address))
                answers.append((time.monotonic(), release))

        with futures.ThreadPoolExecutor(1) as pool:
            sender = pool.submit(send)
            try:
                yield answers
            finally:
                done.set()
            sender.result()

    def tell(self, baked: dict[str, str], page: Path) -> None:
        self.publish(baked)
        self.author()
        self.verify()
        if self.cluster:
            self.serve()
            self.stand_by()
            self.withdraw()
        elif self.kubernetes:
            self.admit()
        self.report(page)


def bake() -> dict[str, str]:
    return {name: images.bake(make.HERE, {"RELEASE": name}) for name in ("r6", "r7")}


@contextlib.contextmanager
def guarded_apiserver() -> Iterator[apiserver.ApiServer]:
    """An API server that asks the webhook, which runs beside it as a local process."""
    with webhooks.cluster() as server, webhooks.Webhook(server) as webhook:
        webhook.wait_ready()
        server.apply(webhooks.configuration(server, webhook.url))
        # The API server takes a moment to start calling a new webhook.
        probe = ["create", "--dry-run=server", f"--filename={images.REPOSITORY}/examples/friday/policy.yaml"]
        processes.eventually(lambda: server.kubectl(*probe) and webhook.decisions.read_text())
        yield server


def _assert_three_gates(output: str) -> None:
    assert "fails 3 of 6 gates" in output
    assert all(code in output for code in ("ApprovalOfOtherBundle", "PermissionExpired", "EvaluationOfOtherBundle"))


def _day(offset: int) -> str:
    return (datetime.now(UTC) + timedelta(days=offset)).date().isoformat()


def _digest(data: bytes) -> str:
    return "sha256:" + hashlib.sha256(data).hexdigest()


def _unbuilt(name: str) -> str:
    return f"not-built.invalid/{name}@{_digest(name.encode())}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the generated documents")
    parser.add_argument("--report", type=Path, default=Path("build/demo-report.html"), help="the page to write")
    options = parser.parse_args()
    started, left_out = time.monotonic(), []
    tools.activate()

    with contextlib.ExitStack() as stack:
        story = Story(Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="triage-"))).resolve(), None)
        pool = stack.enter_context(futures.ThreadPoolExecutor())
        step("Train r6, r7 and r8, and start as much of Kubernetes as this machine can run")
        training, baked = pool.submit(story.train, options.seed), {}
        try:
            clusters.prepare()
        except errors.UnavailableError as no_pods:
            left_out.append(f"building images, serving, and the operator's rollback, because {no_pods}")
            try:
                story.kubernetes = stack.enter_context(guarded_apiserver())
            except errors.UnavailableError as no_server:
                left_out.append(f"admission and withdrawal on a real API server, because {no_server}")
        else:
            servers, ours = pool.submit(bake), pool.submit(images.bake, images.REPOSITORY)
            story.kubernetes = cluster = stack.enter_context(clusters.running())
            install.install(cluster, cluster.push(ours.result(), "modelseal"))
            baked = servers.result()
        training.result()
        story.tell(baked, options.report.resolve())

    print(f"\nDone in {time.monotonic() - started:.0f} s. All but {options.report} is cleaned up.")
    for part in left_out:
        print(f"Left out: {part}.")


if __name__ == "__main__":
    main()
