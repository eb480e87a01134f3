# SPDX-License-Identifier: GPL-2.0
"""What the benchmarks share: timing a command, and printing a row for ./run."""

import os
import subprocess
import time
from typing import NamedTuple, Optional, Sequence, Union

SCRATCH = "build/bench"


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(argv: Sequence[str], runs: int = 3, env: Optional[dict[str, str]] = None,
            stdout: str = os.devnull) -> Cost:
    """The least wall time of several runs, and the greatest peak resident memory."""
    best, peak = float("inf"), 0.0
    for _ in range(runs):
        # A child's own peak would include what it inherits from this interpreter.
        memory = f"{SCRATCH}/peak.{os.getpid()}"
        with open(stdout, "wb") as out:
            start = time.perf_counter()
            done = subprocess.run(["time", "-f", "%M", "-o", memory, *argv], stdout=out,
                                  stderr=subprocess.PIPE, env={**os.environ, **(env or {})})
            best = min(best, time.perf_counter() - start)
        if done.returncode:
            raise SystemExit(f"{' '.join(argv)} failed:\n{done.stderr.decode(errors='replace')}")
        with open(memory) as file:
            peak = max(peak, int(file.read()) / 1024)
        os.remove(memory)
    return Cost(best, peak)


def in_turns(commands: Sequence[Sequence[str]], runs: int) -> list[Cost]:
    """The best run of each. They take turns, so that a slow spell of the machine hits them alike."""
    rounds = [[measure(argv, runs=1) for argv in commands] for _ in range(runs)]
    return [min(costs) for costs in zip(*rounds)]


def row(what: str, ours: float, peer: Union[float, str, None], unit: str, target: str = "-") -> None:
    """A target is ">=15x" (peer over ours), "<=1.25x" (ours over peer), "<=68" (ours) or "-"."""
    print(what, ours, "-" if peer is None else peer, unit, target, sep="\t", flush=True)
