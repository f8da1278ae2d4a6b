"""Runs graphs of empty tasks on Dask distributed. Each line of input is a graph, and each of output its seconds."""

import json
import sys
import time

import dask
from distributed import Client, LocalCluster


def nothing(*inputs):
    return None


if __name__ == "__main__":
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )
    with cluster, Client(cluster) as client:
        for line in sys.stdin:
            shots = json.loads(line)
            graph = {name: (nothing, *inputs) for shot in shots for name, inputs in shot}
            started = time.perf_counter()
            client.get(graph, [shot[-1][0] for shot in shots])
            print(json.dumps({"seconds": time.perf_counter() - started, "version": dask.__version__}), flush=True)
