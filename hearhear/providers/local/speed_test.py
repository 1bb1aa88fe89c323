"""Times this machine on the large model without downloading it.

Speed depends on the shape of the weights and not on their values, so two layers of noise in the
large model's shape take a twelfth of the time of its twenty-four.
"""

import secrets
from contextlib import closing
from pathlib import Path

import gguf
import numpy as np
from filelock import FileLock

from hearhear.providers.local.choice import Capacity
from hearhear.providers.local.conversion import describe_shape
from hearhear.providers.local.runtime import memory, start_server

_WIDTH, _INNER, _LAYERS, _VOCABULARY = 2048, 8192, 2, 256
_CONFIG = {
    "num_hidden_layers": _LAYERS,
    "max_position_embeddings": 512,
    "hidden_size": _WIDTH,
    "intermediate_size": _INNER,
    "num_attention_heads": 32,
    "num_key_value_heads": 32,
    "rope_theta": 130_000,
    "rms_norm_eps": 1e-5,
    "vocab_size": _VOCABULARY,
}
_MATRICES = {
    **dict.fromkeys(("attn_q", "attn_k", "attn_v", "attn_output"), (_WIDTH, _WIDTH)),
    **dict.fromkeys(("ffn_gate", "ffn_up"), (_INNER, _WIDTH)),
    "ffn_down": (_WIDTH, _INNER),
}
# The real model has 24 layers; to write, it also runs an output layer as heavy as three more.
_READING_COST, _WRITING_COST = 24 / _LAYERS, 27 / _LAYERS


def measure(models: Path, threads: int | None) -> Capacity:
    path = models / "trial"
    with FileLock(f"{path}.lock"):  # Two tests at once would each see half of the machine.
        _write_noise(path)
        server = start_server(path, secrets.token_urlsafe(), 512, threads)
        call = {"prompt": [100] * 96, "n_predict": 24, "ignore_eos": True, "cache_prompt": False}
        # The best of three, so that a moment's load does not settle the choice.
        timings = [server.handle_completions(call)["timings"] for _ in range(3)]
        del server
        path.unlink()
    return Capacity(
        reads=max(timing["prompt_per_second"] for timing in timings) / _READING_COST,
        writes=max(timing["predicted_per_second"] for timing in timings) / _WRITING_COST,
        memory=memory(),
    )


def _write_noise(path: Path) -> None:
    kind = gguf.GGMLQuantizationType.Q4_0
    noise = np.random.default_rng(0).normal(0, 0.02, _INNER).astype(np.float32)
    matrices = {"token_embd": (_VOCABULARY, _WIDTH)}
    vectors = ["output_norm"]
    for layer in range(_LAYERS):
        matrices |= {f"blk.{layer}.{name}": shape for name, shape in _MATRICES.items()}
        vectors += [f"blk.{layer}.attn_norm", f"blk.{layer}.ffn_norm"]
    with closing(gguf.GGUFWriter(path, "llama")) as writer:
        describe_shape(writer, _CONFIG)
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre("smollm")
        writer.add_token_list([f"t{number}" for number in range(_VOCABULARY)])
        writer.add_token_merges(["t 0"])
        for name, (rows, columns) in matrices.items():
            row = gguf.quantize(noise[:columns], kind)
            writer.add_tensor(f"{name}.weight", np.tile(row, (rows, 1)), raw_dtype=kind)
        for name in vectors:
            writer.add_tensor(f"{name}.weight", np.ones(_WIDTH, np.float32))
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
