"""How many threads a CPU backend runs a network on."""

import os


def thread_count() -> int:
    """`OMP_NUM_THREADS`, as torch has it, or else the cores that this process may use."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return int(asked) if asked.isdigit() else len(os.sched_getaffinity(0))
