# SPDX-License-Identifier: GPL-2.0
"""trace-cmd's report of a trace.dat file through the plugin, and the command's beside it."""

import os
import re

from command import lines
from tap import TOP, WORK, check_equal, run


def report(path, *options):
    """With the plugin just built, and not one in the user's home."""
    return run("trace-cmd", "report", *options, "-i", path, errors="replace",
               env=dict(os.environ, TRACEEVENT_PLUGIN_DIR=str(TOP / "build"), HOME=str(WORK)))


def theirs(path):
    text = report(path, "-t")
    return [(time, int(cpu), int(pid), name, rest.strip()) for pid, cpu, time, name, rest in re.findall(
        r"^.*-(\d+) +\[(\d+)\](?: [\w.]{5})? +(\d+\.\d{9}): (\w+): +(.*)$", text, re.M)]


def ours(path):
    found = (re.match(r"(\S+) \S*-(\d+)\[(\d+)\] (\w+): (.*)", line) for line in lines(path))
    return [(m[1], int(m[3]), int(m[2]), m[4], m[5].strip()) for m in found if m]


def compare(name, path):
    expected = theirs(path)
    assert expected, path
    return check_equal(f"{name}: {len(expected)} events as trace-cmd has them", expected, ours(path))
