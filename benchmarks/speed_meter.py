"""speed_meter.py RESULT COMMAND...: run the command, and write its CPU seconds and peak bytes of memory to RESULT.

It is a process of its own so that it counts neither the server nor the benchmark, whose memory a child starts with.
"""

import json
import resource
import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    code = subprocess.call(sys.argv[2:])
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    Path(sys.argv[1]).write_text(json.dumps({"cpu": usage.ru_utime + usage.ru_stime, "memory": peak}))
    sys.exit(code)
