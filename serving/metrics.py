"""The server's Prometheus metrics. No label value comes from a request."""

from __future__ import annotations

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class ServerMetrics:
    """One server's metrics, in a registry of their own."""

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("lagcn_requests", "Requests to /predict.", ["status"], registry=registry)
        self.request_seconds = Histogram(
            "lagcn_request_duration_seconds", "Latency of successful requests to /predict.", registry=registry
        )
        self.requests_in_flight = Gauge("lagcn_requests_in_flight", "Unfinished requests.", registry=registry)
        self.inputs = Counter("lagcn_inputs", "Inputs of successful requests.", registry=registry)
        self.input_errors = Counter("lagcn_input_errors", "Inputs returned with an error.", registry=registry)
        self.batch_size = Histogram(
            "lagcn_batch_size", "Inputs per batch.", buckets=[2**power for power in range(11)], registry=registry
        )
