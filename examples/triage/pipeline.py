"""Text to queue. The server, training and evaluation all run this code."""

import hashlib
import io
import json
from pathlib import Path

import numpy as np
import onnxruntime
import tokenizers


class Encoder:
    """MiniLM sentence embeddings."""

    def __init__(self, weights: bytes, tokenizer: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._tokenizer = tokenizers.Tokenizer.from_str(tokenizer.decode()).compile()

    def embed(self, text: str) -> np.ndarray:
        # Never batched: the quantised model scales by the whole batch, so neighbours would change a result.
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = self._session.run(None, inputs)[0][0].mean(axis=0)
        return vector / np.linalg.norm(vector)


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


class Pipeline:
    def __init__(self, models: Path, config: Path) -> None:
        # Each file is read once, so `digests` describes the very bytes that answer.
        loaded = {
            "weights": (models / "encoder.onnx").read_bytes(),
            "head": (models / "head.npz").read_bytes(),
            "tokenizer": (models / "tokenizer.json").read_bytes(),
            "calibration": (config / "calibration.json").read_bytes(),
            "routing": (config / "routing.json").read_bytes(),
        }
        self.digests = {part: "sha256:" + hashlib.sha256(data).hexdigest() for part, data in loaded.items()}
        self._encoder = Encoder(loaded["weights"], loaded["tokenizer"])
        self._head = dict(np.load(io.BytesIO(loaded["head"])))
        self._temperature = json.loads(loaded["calibration"])["temperature"]
        self._routing = json.loads(loaded["routing"])

    def triage(self, text: str) -> dict:
        logits = self._encoder.embed(text) @ self._head["weights"] + self._head["bias"]
        probabilities = softmax(logits / self._temperature)
        label = str(self._head["labels"][probabilities.argmax()])
        confidence = round(float(probabilities.max()), 4)
        sure = confidence >= self._routing["min_confidence"]
        queue = self._routing["queues"][label] if sure else self._routing["fallback"]
        return {"label": label, "confidence": confidence, "queue": queue}
