"""Fit a softmax head on frozen MiniLM embeddings, and the temperature that calibrates it."""

import json
from pathlib import Path

import numpy as np

from . import documents, pipeline

_FOLDS = 4


def train(prepared: Path, recipe: dict, model: Path, config: Path) -> None:
    """Write head.npz beside the encoder and tokenizer in `model`, and calibration.json in `config`."""
    rows = documents.read(prepared)
    encoder = pipeline.Encoder((model / "encoder.onnx").read_bytes(), (model / "tokenizer.json").read_bytes())
    vectors = np.array([encoder.embed(row["text"]) for row in rows])
    labels, classes = np.unique([row["label"] for row in rows], return_inverse=True)
    targets = np.eye(len(labels), dtype=np.float32)[classes]

    weights, bias = _fit(vectors, targets, recipe)
    np.savez(model / "head.npz", labels=labels, weights=weights, bias=bias)

    # Folds go by template: a head is far too sure of wordings that it has seen.
    folds = np.unique([row["template"] for row in rows], return_inverse=True)[1] % _FOLDS
    logits = np.empty_like(targets)
    for fold in range(_FOLDS):
        weights, bias = _fit(vectors[folds != fold], targets[folds != fold], recipe)
        logits[folds == fold] = vectors[folds == fold] @ weights + bias
    (config / "calibration.json").write_text(json.dumps({"temperature": _temperature(logits, targets)}) + "\n")


def _fit(vectors: np.ndarray, targets: np.ndarray, recipe: dict) -> tuple[np.ndarray, np.ndarray]:
    weights = np.zeros((vectors.shape[1], targets.shape[1]), dtype=np.float32)
    bias = np.zeros(targets.shape[1], dtype=np.float32)
    for _ in range(recipe["steps"]):
        error = (pipeline.softmax(vectors @ weights + bias) - targets) / len(vectors)
        weights -= recipe["learning_rate"] * (vectors.T @ error + recipe["weight_decay"] * weights)
        bias -= recipe["learning_rate"] * error.sum(axis=0)
    return weights, bias


def _temperature(logits: np.ndarray, targets: np.ndarray) -> float:
    def loss(temperature: float) -> float:
        return -np.log((pipeline.softmax(logits / temperature) * targets).sum(axis=1)).mean()

    return round(float(min(np.geomspace(0.1, 10, 200), key=loss)), 3)
