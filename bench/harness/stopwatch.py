"""Runs a command, and writes its wall time and peak memory as JSON to descriptor 3.

Node cannot ask for a child's peak memory, and on Linux a child's own count starts at its parent's size.
"""

import json
import os
import sys
import time

start = time.perf_counter()
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ)
_, status, usage = os.wait4(child, 0)
ms = (time.perf_counter() - start) * 1000

peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
os.write(3, json.dumps({"ms": ms, "peakBytes": peak_bytes}).encode())
sys.exit(os.waitstatus_to_exitcode(status))
