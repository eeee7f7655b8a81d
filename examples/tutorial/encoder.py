"""Sentence embeddings from a BERT model's folder, in numpy: the forward pass, mean pooling, and unit length."""

import json
from pathlib import Path

import numpy as np
import safetensors.numpy
import tokenizers

MAX_TOKENS = 128


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_text())
        self._weights = safetensors.numpy.load_file(folder / "model.safetensors")
        settings = json.loads((folder / "tokenizer.json").read_text()) | {"padding": None}
        self._tokenizer = tokenizers.Tokenizer.from_str(json.dumps(settings)).compile()

    def embed(self, text: str) -> np.ndarray:
        ids = self._tokenizer.encode(text).ids[:MAX_TOKENS]
        states = (
            self._weights["embeddings.word_embeddings.weight"][ids]
            + self._weights["embeddings.position_embeddings.weight"][: len(ids)]
            + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        states = self._normalise(states, "embeddings.LayerNorm")
        for index in range(self._config["num_hidden_layers"]):
            states = self._layer(states, f"encoder.layer.{index}")
        return unit(states.mean(axis=0))

    def _layer(self, states: np.ndarray, name: str) -> np.ndarray:
        attended = self._linear(self._attend(states, f"{name}.attention.self"), f"{name}.attention.output.dense")
        states = self._normalise(states + attended, f"{name}.attention.output.LayerNorm")
        widened = _gelu(self._linear(states, f"{name}.intermediate.dense"))
        return self._normalise(states + self._linear(widened, f"{name}.output.dense"), f"{name}.output.LayerNorm")

    def _attend(self, states: np.ndarray, name: str) -> np.ndarray:
        by_head = (len(states), self._config["num_attention_heads"], -1)
        query, key, value = (
            self._linear(states, f"{name}.{part}").reshape(by_head).swapaxes(0, 1) for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        shares /= shares.sum(axis=-1, keepdims=True)
        return (shares @ value).swapaxes(0, 1).reshape(states.shape)

    def _linear(self, states: np.ndarray, name: str) -> np.ndarray:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalise(self, states: np.ndarray, name: str) -> np.ndarray:
        centred = states - states.mean(axis=-1, keepdims=True)
        scaled = centred / np.sqrt(centred.var(axis=-1, keepdims=True) + self._config["layer_norm_eps"])
        return scaled * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]


def unit(vector: np.ndarray) -> np.ndarray:
    return vector / np.linalg.norm(vector)


def _gelu(values: np.ndarray) -> np.ndarray:
    """The tanh approximation, since numpy has no erf."""
    return 0.5 * values * (1 + np.tanh(0.7978845608 * (values + 0.044715 * values * values * values)))
