"""Runs a command, and prints its time and peak memory as JSON: measure_process.py COMMAND..."""

import json
import resource
import subprocess
import sys
import time

started = time.monotonic()
subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr)
seconds = time.monotonic() - started
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
cpu_seconds = usage.ru_utime + usage.ru_stime
peak_mb = usage.ru_maxrss // 1024
print(json.dumps({"seconds": round(seconds, 2), "cpuSeconds": round(cpu_seconds, 2), "peakMb": peak_mb}))
