"""The Hugging Face hub on loopback, and a model of a few kilobytes for it to serve."""

import asyncio
import hashlib
import json

import numpy as np
from aiohttp import web
from aiohttp.test_utils import TestServer

CONFIG = {
    "model_type": "llama",
    "num_hidden_layers": 1,
    "max_position_embeddings": 1024,
    "hidden_size": 64,
    "intermediate_size": 64,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "rope_theta": 10_000,
    "rms_norm_eps": 1e-5,
    "vocab_size": 260,
    "bos_token_id": 1,
    "eos_token_id": 2,
}
TEMPLATE = (
    "{% for m in messages %}{{ '<|im_start|>' + m['role'] + '\n' + m['content'] + '<|im_end|>\n' }}"
    "{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}"
)


def toy_weights():
    """Random bfloat16 weights. Only letters have an embedding, so prose is letters without end."""
    random = np.random.default_rng(0)
    layer = {
        "input_layernorm": (64,),
        "post_attention_layernorm": (64,),
        **{f"self_attn.{name}_proj": (64, 64) for name in "qo"},
        **{f"self_attn.{name}_proj": (32, 64) for name in "kv"},
        **{f"mlp.{name}_proj": (64, 64) for name in ("gate", "up", "down")},
    }
    shapes = {"embed_tokens": (260, 64), "norm": (64,)}
    shapes |= {f"layers.0.{name}": shape for name, shape in layer.items()}
    weights = {name: random.normal(size=shape).astype(np.float32) for name, shape in shapes.items()}
    weights["embed_tokens"][[not token.isalpha() or not token.isascii() for token in _tokens()]] = 0
    return {
        f"model.{name}.weight": (values.view(np.uint32) >> 16).astype(np.uint16)
        for name, values in weights.items()
    }


def toy_files():
    """The toy model, laid out as SmolLM2 is published."""
    tokens = _tokens()
    tokenizer = {
        "added_tokens": [{"id": n, "content": tokens[n], "special": True} for n in range(3)],
        "model": {"vocab": {token: n for n, token in enumerate(tokens)}, "merges": ["Ġ Ġ"]},
    }
    return {
        "config.json": json.dumps(CONFIG).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "tokenizer_config.json": json.dumps({"chat_template": TEMPLATE}).encode(),
        "model.safetensors": _safetensors(toy_weights().items()),
    }


def toy_smollm3_files():
    """The same, laid out as SmolLM3 is: two shards, and the template in a file of its own."""
    weights = list(toy_weights().items())
    return {
        "config.json": json.dumps(CONFIG | {"model_type": "smollm3"}).encode(),
        "tokenizer.json": toy_files()["tokenizer.json"],
        "chat_template.jinja": TEMPLATE.encode(),
        "model-00001-of-00002.safetensors": _safetensors(weights[:5]),
        "model-00002-of-00002.safetensors": _safetensors(weights[5:]),
    }


def _safetensors(weights):
    header, data = {"__metadata__": {"format": "pt"}}, b""
    for name, bits in weights:
        span = [len(data), len(data) + bits.nbytes]
        header[name] = {"dtype": "BF16", "shape": bits.shape, "data_offsets": span}
        data += bits.tobytes()
    index = json.dumps(header).encode()
    return len(index).to_bytes(8, "little") + index + data


def _tokens():
    """GPT-2's printable name for each byte, after three control tokens."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    letters = [*map(chr, printable), *map(chr, range(256, 512 - len(printable)))]
    return ["<|endoftext|>", "<|im_start|>", "<|im_end|>", *letters, "ĠĠ"]


class HubStandin:
    """Serves `repositories`: {"owner/name": {"file": bytes}}. Point `HF_ENDPOINT` at `url`."""

    def __init__(self):
        self.repositories = {}
        self.downloads = []
        self.stall = None
        """The name of a file whose download stops half-way."""
        self.stalled = asyncio.Event()

    async def __aenter__(self):
        app = web.Application()
        app.router.add_get("/api/models/{owner}/{name}/tree/{revision}", self._list)
        app.router.add_get("/{owner}/{name}/resolve/{revision}/{file:.+}", self._file)
        self._server = TestServer(app)
        await self._server.start_server()
        self.url = str(self._server.make_url("")).rstrip("/")
        return self

    async def __aexit__(self, *_):
        await self._server.close()

    def _files(self, request):
        name = "{owner}/{name}".format_map(request.match_info)
        if name not in self.repositories:
            raise web.HTTPUnauthorized(headers={"X-Error-Code": "RepoNotFound"})
        return self.repositories[name]

    async def _list(self, request):
        files = self._files(request).items()
        return web.json_response(
            [{"type": "file", "path": path, "size": len(data), "oid": "0"} for path, data in files]
        )

    async def _file(self, request):
        file = request.match_info["file"]
        data = self._files(request)[file]
        headers = {"X-Repo-Commit": "0" * 40, "ETag": hashlib.sha256(data).hexdigest()}
        if request.method == "GET":
            self.downloads.append(file)
            if file == self.stall:
                response = web.StreamResponse(headers=headers | {"Content-Length": str(len(data))})
                await response.prepare(request)
                await response.write(data[: len(data) // 2])
                self.stalled.set()
                await asyncio.Future()
        return web.Response(body=data, headers=headers)
