"""This process's figures, for Prometheus."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, ProcessCollector, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from hearhear.engine.errors import InputError

_COUNTERS = {
    "commands": ("command", "Commands run."),
    "entries": ("kind", "Entries stored in debates' logs."),
    "model_calls": ("model", "Calls to models."),
    "tokens": ("model", "Tokens read and written."),
}


class _Activity(Collector):
    def __init__(self, activity: Counter[tuple[str, str]]) -> None:
        self._activity = activity

    def collect(self) -> Iterator[Metric]:
        counts = dict(self._activity)  # This runs in the server's thread.
        for name, (label, meaning) in _COUNTERS.items():
            family = CounterMetricFamily(f"hearhear_{name}", meaning, labels=[label])
            for (counted, value), count in counts.items():
                if counted == name:
                    family.add_metric([value], count)
            yield family
        owned = counts.get(("debates", "owned"), 0)
        yield GaugeMetricFamily("hearhear_debates_running", "Debates being run here.", owned)


@contextmanager
def serve_metrics(activity: Counter[tuple[str, str]], host: str, port: int) -> Iterator[None]:
    registry = CollectorRegistry()
    registry.register(_Activity(activity))
    ProcessCollector(registry=registry)
    try:
        server, _ = start_http_server(port, host, registry)
    except UnicodeError:
        raise InputError("HEARHEAR_METRICS_HOST should be an address, such as 127.0.0.1.") from None
    except OSError as error:
        raise InputError(
            f"I can't serve metrics on {host}:{port}: {error.strerror}. "
            "Give each process its own HEARHEAR_METRICS_PORT."
        ) from error
    try:
        yield
    finally:
        server.shutdown()
        server.server_close()
