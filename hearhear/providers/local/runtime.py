"""Starts llama.cpp. It runs on a GPU where the installed wheel supports one."""

from pathlib import Path
from typing import Any

import xllamacpp  # type: ignore[import-untyped]

from hearhear.providers.local.machine import core_limit, memory_limit

_CACHE_MIB = 512


def start_server(path: Path, key: str, context: int, threads: int | None) -> Any:
    params = xllamacpp.CommonParams()
    params.model.path = str(path)
    params.n_ctx = context
    params.n_parallel = 1
    gpu = _has_gpu()
    # It reports progress and notices a cancelled call only between batches.
    params.n_batch = params.n_ubatch = 512 if gpu else 128
    if not gpu:
        # On a processor, flash attention writes half as fast once a long transcript has been read.
        params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads or core_limit() or -1
    # Keeps a transcript that was read while another call uses the slot. The default is 8 GiB.
    params.cache_ram_mib = _CACHE_MIB
    # The port cannot be switched off, and without a key any web page could call it.
    params.api_keys = [key]
    params.ui = False
    params.endpoint_slots = False
    params.n_threads_http = 2
    params.warmup = False
    params.verbosity = 1
    return xllamacpp.Server(params)


def memory() -> int:
    present: int = max(device["memory_total"] for device in xllamacpp.get_device_info())
    return min(present, memory_limit() or present)


def _has_gpu() -> bool:
    return any("GPU" in device["type"].name for device in xllamacpp.get_device_info())
