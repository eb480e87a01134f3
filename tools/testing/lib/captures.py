# SPDX-License-Identifier: GPL-2.0
"""Capture files as commands for the replay driver, read by tshark and not by us."""

import os
import re
import subprocess
from pathlib import Path

from tap import TOP, run

# Other people's files and large cases, which are not in the repository. See testing.rst.
FOLDER = Path(os.environ.get("FIELDTRACE_SHARED") or TOP.parent / "shared") / "captures"


def tshark(path, *options):
    return run("tshark", "-n", "-r", path, *options, stderr=subprocess.DEVNULL)


def fields(path, names):
    """For each packet, the first value of each of these fields that it has."""
    text = tshark(path, "-Tfields", "-Eoccurrence=f", *(f"-e{name}" for name in names))
    # Since 4.2 tshark writes a flag as a word.
    flags = {"False": "0", "True": "1"}
    return [{name: flags.get(value, value) for name, value in zip(names, line.split("\t")) if value}
            for line in text.splitlines()]


def commands(path):
    dumps = tshark(path, "--hexdump", "frames", "--hexdump", "noascii").strip().split("\n\n")
    found = []
    for dump, packet in zip(dumps, fields(path, ["frame.protocols"]), strict=True):
        data = bytes.fromhex(re.sub(r"^\w+", "", dump, flags=re.M))
        link = packet["frame.protocols"].split(":")[0]
        if link == "sll":
            data = data[2:]  # It ends with an Ethertype, as an Ethernet header does.
        found.append(("ib" if link == "erf" else "ethernet", data))
    return found
