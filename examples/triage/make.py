"""Produce the data, models, config, metrics and manifests of r6, r7 and r8."""

import argparse
import json
import shutil
from pathlib import Path
from typing import NamedTuple

import huggingface_hub
import yaml

from . import documents, evaluate, prepare, train

HERE = Path(__file__).parent
BASE_MODEL = "Xenova/all-MiniLM-L6-v2"
BASE_COMMIT = "751bff37182d3f1213fa05d7196b954e230abad9"


class Release(NamedTuple):
    """Where one release's inputs and outputs are."""

    sources: dict[str, Path]
    prepared: Path
    recipe: Path
    held_out: Path
    model: Path
    config: Path
    metrics: Path
    manifest: Path


def make(out_dir: Path, seed: int = 0) -> dict[str, Release]:
    data = out_dir.resolve() / "data"
    for name in documents.TEMPLATES["sources"]:
        documents.write(data / f"{name}.jsonl", documents.source(name, seed))
    documents.write(data / "held-out.jsonl", documents.held_out(seed))

    releases = {name: _trained(name, data) for name in ("r6", "r7")}
    releases["r8"] = _retokenized(releases["r7"], data.parent / "r8")
    for name, release in releases.items():
        evaluate.evaluate(release.model, release.config, release.held_out, release.metrics)
        _write_manifest(name, release)
    return releases


def _trained(name: str, data: Path) -> Release:
    recipe_file = HERE / "recipes" / f"{name}.json"
    recipe = json.loads(recipe_file.read_text())
    release = Release(
        sources={source: data / f"{source}.jsonl" for source in recipe["sources"]},
        prepared=data / f"prepared-{name}.jsonl",
        recipe=recipe_file,
        held_out=data / "held-out.jsonl",
        **_outputs(data.parent / name),
    )
    release.model.mkdir(parents=True, exist_ok=True)
    release.config.mkdir(exist_ok=True)
    shutil.copyfile(_base_file("onnx/model_quantized.onnx"), release.model / "encoder.onnx")
    shutil.copyfile(HERE / "routing" / f"{name}.json", release.config / "routing.json")
    tokenizer = json.loads(_base_file("tokenizer.json").read_bytes())
    tokenizer["padding"] = None
    tokenizer["truncation"]["max_length"] = recipe["max_tokens"]
    (release.model / "tokenizer.json").write_text(json.dumps(tokenizer))

    prepare.prepare(release.sources.values(), release.prepared)
    train.train(release.prepared, recipe, release.model, release.config)
    return release


def _retokenized(original: Release, folder: Path) -> Release:
    """The same weights behind a normaliser that keeps capitals, which the vocabulary does not have."""
    release = original._replace(**_outputs(folder))
    shutil.copytree(original.model, release.model, dirs_exist_ok=True)
    shutil.copytree(original.config, release.config, dirs_exist_ok=True)
    tokenizer = json.loads((original.model / "tokenizer.json").read_bytes())
    tokenizer["normalizer"]["lowercase"] = False
    (release.model / "tokenizer.json").write_text(json.dumps(tokenizer))
    return release


def _outputs(folder: Path) -> dict[str, Path]:
    return {
        "model": folder / "model",
        "config": folder / "config",
        "metrics": folder / "metrics.json",
        "manifest": folder / "deployment.yaml",
    }


def _base_file(name: str) -> Path:
    return Path(huggingface_hub.hf_hub_download(BASE_MODEL, name, revision=BASE_COMMIT))


def _write_manifest(name: str, release: Release) -> None:
    """deployment.yaml with this release's image tag, model folder and config."""
    config_map, deployment, service = yaml.safe_load_all((HERE / "deployment.yaml").read_text())
    config_map["data"] = {path.name: path.read_text() for path in sorted(release.config.iterdir())}
    pod = deployment["spec"]["template"]["spec"]
    server = pod["containers"][0]
    server["image"] = f"{server['image'].rpartition(':')[0]}:{name}"
    pod["volumes"][0]["hostPath"]["path"] = str(release.model)
    release.manifest.write_text(yaml.safe_dump_all([config_map, deployment, service], sort_keys=False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out_dir", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for name, release in make(options.out_dir, options.seed).items():
        report = json.loads(release.metrics.read_text())
        print(name, json.dumps(report["metrics"]), json.dumps(report["probes"][0]["expect"]))


if __name__ == "__main__":
    main()
