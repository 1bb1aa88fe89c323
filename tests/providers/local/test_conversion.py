import gguf
import numpy as np
import pytest

from testkit.standins.hub import toy_weights

INTERLEAVED = [row + half for row in range(16) for half in (0, 16)]


@pytest.mark.parametrize(
    ("converted", "published", "rows"),
    [
        ("token_embd", "embed_tokens", slice(None)),
        ("output_norm", "norm", slice(None)),
        ("blk.0.attn_v", "layers.0.self_attn.v_proj", slice(None)),
        ("blk.0.attn_k", "layers.0.self_attn.k_proj", INTERLEAVED),
        ("blk.0.attn_q", "layers.0.self_attn.q_proj", INTERLEAVED + [32 + r for r in INTERLEAVED]),
    ],
)
def test_weights_keep_their_values_in_the_runtimes_order(toy_gguf, converted, published, rows):
    tensor = next(t for t in gguf.GGUFReader(toy_gguf).tensors if t.name == f"{converted}.weight")
    bits = toy_weights()[f"model.{published}.weight"]
    expected = (bits.astype(np.uint32) << 16).view(np.float32)[rows]
    assert np.allclose(gguf.dequantize(tensor.data, tensor.tensor_type), expected, atol=0.03)
