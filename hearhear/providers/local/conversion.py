"""Turns the published weights of SmolLM2 or SmolLM3 into a quantized GGUF, one tensor at a time."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Kind
from gguf import TokenType
from numpy.typing import NDArray

# By architecture: llama.cpp's name for the way that text is split before it is tokenized.
_PRE_TOKENIZERS = {"llama": "smollm", "smollm3": "smaug-bpe"}
_ROWS_AT_ONCE = 512


def convert(
    source: Path, target: Path, quantization: str, progress: Callable[[int, int], None]
) -> None:
    config = json.loads((source / "config.json").read_bytes())
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    tensors = {
        str(names.get_name(name, try_suffixes=(".weight",))): weights
        for shard in sorted(source.glob("model*.safetensors"))
        for name, weights in _tensors(shard)
    }
    kinds = {name: _kind(name, weights, Kind[quantization]) for name, weights in tensors.items()}
    with closing(gguf.GGUFWriter(target, config["model_type"])) as writer:
        describe_shape(writer, config)
        _describe_tokenizer(writer, config, tokenizer)
        writer.add_chat_template(_chat_template(source))
        for name, weights in tensors.items():
            size = int(np.prod(gguf.quant_shape_to_byte_shape(weights.shape, kinds[name])))
            writer.add_tensor_info(name, weights.shape, np.dtype(np.float32), size, kinds[name])
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        done, total = 0, sum(weights.nbytes for weights in tensors.values())
        for name, weights in tensors.items():
            writer.write_tensor_data(_quantized(_in_rope_order(name, weights, config), kinds[name]))
            done += weights.nbytes
            progress(done, total)


def describe_shape(writer: gguf.GGUFWriter, config: Mapping[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])


def _chat_template(source: Path) -> str:
    if (own_file := source / "chat_template.jinja").exists():
        return own_file.read_text(encoding="utf-8")
    return str(json.loads((source / "tokenizer_config.json").read_bytes())["chat_template"])


def _describe_tokenizer(
    writer: gguf.GGUFWriter, config: Mapping[str, Any], tokenizer: Mapping[str, Any]
) -> None:
    added = tokenizer["added_tokens"]
    numbers = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    # A control token is left out of the reply, which would hide where <think> begins and ends.
    types = {
        token["content"]: TokenType.CONTROL if token["special"] else TokenType.USER_DEFINED
        for token in added
    }
    tokens = sorted(numbers, key=numbers.get)
    merges: Sequence[str | list[str]] = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_PRE_TOKENIZERS[config["model_type"]])
    writer.add_token_list(tokens)
    writer.add_token_types([types.get(token, TokenType.NORMAL) for token in tokens])
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _tensors(path: Path) -> Iterator[tuple[str, NDArray[np.uint16]]]:
    """Views of the file's raw bits: numpy has no bfloat16, so `safetensors` cannot load them."""
    data = np.memmap(path, mode="r")
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    header = json.loads(data[8:start].tobytes())
    header.pop("__metadata__", None)
    for name, tensor in header.items():
        if tensor["dtype"] != "BF16":
            raise ValueError(f"{name} is {tensor['dtype']}, not BF16")
        first, last = tensor["data_offsets"]
        bits = np.asarray(data[start + first : start + last]).view(np.uint16)
        yield name, bits.reshape(tensor["shape"])


def _kind(name: str, weights: NDArray[np.uint16], usual: Kind) -> Kind:
    if weights.ndim == 1:
        return Kind.F32
    # The embedding is also the output layer, where coarse numbers do the most harm.
    return Kind.Q8_0 if name == "token_embd.weight" else usual


def _in_rope_order(
    name: str, weights: NDArray[np.uint16], config: Mapping[str, Any]
) -> NDArray[np.uint16]:
    """Transformers rotates the two halves of each head; llama.cpp rotates neighbouring rows."""
    if not name.endswith(("attn_q.weight", "attn_k.weight")):
        return weights
    heads = config["num_attention_heads" if "attn_q" in name else "num_key_value_heads"]
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def _quantized(weights: NDArray[np.uint16], kind: Kind) -> NDArray[Any]:
    slices = (weights[row : row + _ROWS_AT_ONCE] for row in range(0, len(weights), _ROWS_AT_ONCE))
    widened = ((bits.astype(np.uint32) << 16).view(np.float32) for bits in slices)
    return np.concatenate([gguf.quantize(rows, kind) for rows in widened])
