"""How many CPU cores this process may use."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

CGROUP_ROOT = Path("/sys/fs/cgroup")
CGROUP_MEMBERSHIP = Path("/proc/self/cgroup")


def count_available_cores() -> int:
    """Return the size of the process's affinity mask, or its container's CPU quota rounded up if that is lower."""
    core_count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([core_count, *(math.ceil(quota) for quota in _read_cpu_quotas())])


def _read_cpu_quotas() -> Iterator[float]:
    """Return the quota, in cores, of each cgroup that contains the process. "max" and -1 mean no quota."""
    try:
        memberships = [line.split(":", 2) for line in CGROUP_MEMBERSHIP.read_text().splitlines()]
    except OSError:
        return
    for _, controllers, group in memberships:
        if controllers and "cpu" not in controllers.split(","):
            continue
        file_names = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)  # version 1, or 2
        group_path = PurePosixPath(group.lstrip("/"))
        for ancestor in (group_path, *group_path.parents):
            directory = CGROUP_ROOT / controllers / ancestor
            with suppress(OSError, ValueError):
                quota, period = map(int, " ".join((directory / name).read_text() for name in file_names).split())
                if quota > 0:
                    yield quota / period
