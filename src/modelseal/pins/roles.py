"""A first guess at what a file is for, from the names that model folders usually have."""

import fnmatch

# The first match wins, so `adapter_model.safetensors` is an adapter and `tokenizer.model` a tokenizer.
_NAMES = {
    "chat-template": "chat_template* *.jinja",
    "generation-config": "generation_config*",
    "adapter": "adapter_* adapter.* lora[._-]* *[._-]lora[._-]*",
    "tokenizer": "tokenizer* vocab.* merges.txt special_tokens_map.json added_tokens.json tekken.json "
    "spiece.model sentencepiece* spm.model *.spm *.tiktoken",
    "calibration": "calibration* *[._-]calibration.*",
    "routing": "routing* routes.* *[._-]routing.*",
    "weights": "*.safetensors *.bin *.index.json *.onnx *.onnx_data *.onnx.data *.gguf *.pt *.pth *.h5 "
    "*.ckpt *.keras *.pb *.tflite *.msgpack *.ot *.npy *.npz *.joblib *.pkl "
    "*.engine *.plan *.data-?????-of-?????",
}


def propose(path: str) -> str:
    """The likely role of a logical path. It only labels the file: every file is pinned whatever its role."""
    name = path.rpartition("/")[2].lower()
    for role, patterns in _NAMES.items():
        if any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns.split()):
            return role
    return "config"
