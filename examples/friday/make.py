"""Write this folder's manifests again, through the real commands and with keys that are then thrown away."""

import contextlib
import hashlib
import json
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from modelseal import files
from modelseal.cli import main as modelseal

SOURCE = Path(__file__).with_name("source")
OUTPUTS = ("policy.yaml", "candidate-a.yaml", "candidate-b.yaml")
SIGNERS = {"trainer": "builder", "evaluator": "evaluator", "data-office": "data-office", "ana": "release-approver"}
AT = "--at 2026-08-28T15:00:00Z"


def run(command: str) -> None:
    if modelseal.cli(shlex.split(command), standalone_mode=False):
        raise SystemExit(f"failed: modelseal {command}")


def image(name: str) -> str:
    """No such image exists. These manifests are only ever verified."""
    return f"registry.example/{name}@sha256:{hashlib.sha256(name.encode()).hexdigest()}"


def build(release: str, weights: str, lowercase: bool, sources: list[str]) -> None:
    """The files are stand-ins of a few bytes: a verdict rests on their digests alone."""
    files.write_atomic(f"{release}/model.safetensors", f"the weights of {weights}")
    files.write_atomic(f"{release}/tokenizer.json", json.dumps({"normalizer": {"lowercase": lowercase}}))
    files.write_atomic(f"{release}.recipe.json", json.dumps({"sources": sources}))
    for name in (*sources, "held-out", "train.py"):
        files.write_atomic(f"data/{name}", name)
    manifest = (SOURCE / "deployment.yaml.in").read_text().replace("IMAGE", image("triage"))
    files.write_atomic(f"{release}.deployment.yaml", manifest.replace("RELEASE", release))
    plan = {
        "name": f"triage-{release}",
        "model": "triage",
        "workload": f"{release}.deployment.yaml",
        "volumes": {"models": release},
        "datasets": {name: {"path": f"data/{name}", "licence": "CC-BY-4.0"} for name in (*sources, "held-out")},
        "code": {"train.py": "data/train.py"},
        "recipes": {"recipe": f"{release}.recipe.json"},
        "transformations": {
            "train": {"trainedOn": sources, "code": "train.py", "recipe": "recipe", "outputs": "weights"}
        },
        "heldOut": "held-out",
        "rollback": None if release == "r6" else "triage-r6",
    }
    files.write_atomic(f"{release}.yaml", files.dump_yaml([plan]))
    run(f"build {release}.yaml")
    run(f"attest build triage-{release} --key trainer.key {AT}")
    permit(release, "--dataset helpdesk --dataset held-out", "2027-08-01")


def permit(release: str, datasets: str, until: str) -> None:
    run(f"attest data-use triage-{release} {datasets} --until {until} --key data-office.key {AT}")


def approve(release: str, score: float, plan: str = "") -> None:
    files.write_atomic("metrics.json", json.dumps({"cases": 1200, "macro_f1": score}))
    run(f"attest evaluation triage-{release} --metrics metrics.json --key evaluator.key {AT}")
    run(f"approve triage-{release} {plan} --yes --key ana.key {AT}")


def make(out: Path) -> None:
    out = out.resolve()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        shutil.copyfile(SOURCE / "policy.yaml.in", "policy.yaml")
        for name, role in SIGNERS.items():
            run(f"keygen {name} --role {role}")

        build("r6", "r6", True, ["helpdesk"])
        approve("r6", 0.88, "--stop-plan")

        build("r7", "r7", True, ["helpdesk", "partner-inbox"])
        permit("r7", "--dataset partner-inbox", "2027-02-01")
        approve("r7", 0.91)

        # The same weights, another tokenizer, r7's paperwork, and a permission that has run out.
        build("r8", "r7", False, ["helpdesk", "partner-inbox"])
        permit("r8", "--dataset partner-inbox", "2026-08-29")
        borrowed = [
            str(next(Path("releases/triage-r7/claims").glob(f"{kind}-*"))) for kind in ("evaluation", "approval")
        ]
        run(f"attach triage-r8 {shlex.join(borrowed)} {AT}")

        run(f"render triage-r7 --out candidate-a.yaml --checker-image {image('modelseal')} {AT}")
        run(f"render triage-r8 --out candidate-b.yaml {AT}")
        for name in OUTPUTS:
            shutil.copyfile(name, out / name)


if __name__ == "__main__":
    make(Path(sys.argv[1]) if sys.argv[1:] else SOURCE.parent)
