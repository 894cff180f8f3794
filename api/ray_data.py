"""Prediction on a Ray cluster, with Ray Data."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

from lagcn.api.predictor import Predictor
from lagcn.errors_lagcn import InputError, OutputError

if TYPE_CHECKING:
    import pyarrow as pa
    import ray.data

_MIN_ROWS_PER_FILE = 50_000
_LOCAL_CLUSTER_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # despite its name, it binds every service to loopback on Linux too
    "RAY_DATA_PARQUET_FOOTER_NUM_ACTORS": "1",  # by default, eight more processes start only to list the files
}


class RayPredictor:
    """The callable for `Dataset.map_batches`, with `batch_format="pyarrow"`. Each actor loads the model once.

    Args:
        model: As for `Predictor`.
        text_column: The column of texts.
        options: The keyword arguments of `Predictor`. `threads` is by default the number of CPUs that the actor
            reserves, since actors share their node.
    """

    def __init__(self, model: str = "auto", *, text_column: str = "text", **options: Any) -> None:
        import ray

        cpu_count = ray.get_runtime_context().get_assigned_resources().get("CPU", 1)
        self._predictor = Predictor(model, **{**options, "threads": options.get("threads") or max(1, int(cpu_count))})
        self._text_column = text_column

    def __call__(self, batch: pa.Table) -> pa.Table:
        """Return the result of `Predictor.predict_arrow`."""
        return self._predictor.predict_arrow(batch, self._text_column)


@contextmanager
def connect_to_ray(address: str | None = None, cpu_count: int | None = None) -> Iterator[None]:
    """Connect to a cluster for the duration of a block.

    Args:
        address: The cluster's address, as for `ray.init`. With None, a local cluster is started, which listens on
            loopback only and contacts no other host.
        cpu_count: The CPUs of that local cluster, by default all.
    """
    with patch.dict(os.environ, _LOCAL_CLUSTER_ENVIRONMENT if address is None else {}):
        import ray

        if address is None:
            # The API server queries the cloud providers' metadata addresses even with usage statistics and the
            # dashboard off, and Ray has no option against that. Ray Data does not need the server.
            with (
                patch("ray._private.node.Node.start_api_server"),
                patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
            ):
                ray.init("local", num_cpus=cpu_count, include_dashboard=False, resources={"TPU": 0})
        else:
            ray.init(address)
        try:
            yield
        finally:
            ray.shutdown()


def build_prediction_dataset(
    dataset: ray.data.Dataset, *, workers: int, batch_size: int = 1024, gpus_per_worker: float = 0, **arguments: Any
) -> ray.data.Dataset:
    """Add prediction to a data set's plan. Ray restarts an actor that dies, and repeats its unfinished batches.

    Args:
        dataset: The input rows, whose order is kept.
        workers: The number of actors.
        batch_size: The number of rows that an actor predicts at once.
        gpus_per_worker: The GPUs that each actor reserves, which may be a fraction.
        arguments: The arguments of `RayPredictor`. Each actor reserves `threads` CPUs, by default one.

    Returns:
        The data set of predictions.
    """
    from ray.data import ActorPoolStrategy

    dataset.context.execution_options.preserve_order = True
    # Ray reads blocks of about 128 MB, and gives each to one actor: hours of work, during which the others are idle.
    return dataset.repartition(target_num_rows_per_block=batch_size).map_batches(
        RayPredictor,
        fn_constructor_kwargs=arguments,
        compute=ActorPoolStrategy(size=workers),
        batch_size=batch_size,
        batch_format="pyarrow",
        num_cpus=arguments.get("threads") or 1,
        num_gpus=gpus_per_worker,
    )


def predict_parquet_directory(
    input_path: str, output_path: str, *, workers: int | None = None, text_column: str = "text", **arguments: Any
) -> None:
    """Predict a directory of Parquet files into another, on the connected cluster.

    Args:
        input_path: A directory, file or URI that every node can read.
        output_path: A new or empty directory or URI that every node can write. It gets a file `_SUCCESS` last.
        workers: The number of actors, by default as many as fit after one CPU is left for reading and writing.
        text_column: The column of texts.
        arguments: The other arguments of `build_prediction_dataset`.

    Raises:
        InputError: If the input is invalid, or the cluster is too small for `workers`.
        OutputError: If `output_path` is not empty.
    """
    import pyarrow as pa
    import ray
    from pyarrow.fs import FileSelector, FileSystem

    input_path, output_path = (path if "://" in path else os.path.realpath(path) for path in (input_path, output_path))
    file_system, output_directory = FileSystem.from_uri(output_path)
    if file_system.get_file_info(FileSelector(output_directory, allow_not_found=True)):
        raise OutputError(f"{output_path} is not empty; choose a new directory")
    try:
        dataset = ray.data.read_parquet(input_path)
        schema = dataset.schema()
    except (ValueError, OSError, pa.ArrowException) as error:
        raise InputError(f"cannot read {input_path} as Parquet: {error}") from error
    if schema is None:
        raise InputError(f"{input_path} has no Parquet rows")
    # Invalid arguments fail here with their own message, instead of inside a restarting actor.
    checked = {name: value for name, value in arguments.items() if name in ("model", "topics", "terms", "implicit")}
    Predictor(**checked, device="cpu").build_arrow_schema(schema.base_schema, text_column)
    workers = _count_workers(workers, arguments.get("threads") or 1, arguments.get("gpus_per_worker") or 0)
    predictions = build_prediction_dataset(dataset, workers=workers, text_column=text_column, **arguments)
    predictions.write_parquet(output_path, min_rows_per_file=_MIN_ROWS_PER_FILE)
    file_system.create_dir(output_directory)
    file_system.open_output_stream(f"{output_directory}/_SUCCESS").close()


def _count_workers(requested: int | None, cpus_per_worker: int, gpus_per_worker: float) -> int:
    """Return the actor count. Actors that occupy every CPU would block the read tasks that feed them."""
    import ray

    resources = ray.cluster_resources()
    limit = int(resources.get("CPU", 0) - 1) // cpus_per_worker
    if gpus_per_worker:
        limit = min(limit, int(resources.get("GPU", 0) / gpus_per_worker))
    if (requested or 1) > limit:
        raise InputError(
            f"`workers` is {requested or 1}, but the cluster's free CPUs and GPUs fit only {max(limit, 0)}"
        )
    return requested or limit
