# SPDX-License-Identifier: GPL-2.0
"""Holding a recording of a program's polls against the program's own tallies."""

import json

from command import output
from tap import check_equal


def summary(path):
    return json.loads(output("summary", "--format", "json", path))


def numbers(text, word):
    """The numbers on each line that begins with the word."""
    return [[int(number) for number in line.split()[1:]] for line in text.splitlines() if line.startswith(word + " ")]


def check_tallies(name, text, path, spans=True):
    """Every queue of every thread has just the empty polls, and the spans, that the program counted."""
    keys = ["dev", "queue", "pid", "thread", "polls"] + ["spans"] * spans
    theirs = sorted(line.split()[1:len(keys) + 1] for line in text.splitlines() if line.startswith("tally "))
    ours = sorted([str(row[key]) for key in keys] for row in summary(path)["queues"] if "pid" in row)
    return check_equal(name, theirs or ["the program printed no tally: " + text], ours)
