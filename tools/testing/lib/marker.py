# SPDX-License-Identifier: GPL-2.0
"""Traces of markers, the events that user space writes, made from the description in marker.h."""

import struct
from pathlib import Path

from containers import OPTION_CLOCK, Tracedat, event_format
from synthetic import Ring

RAW_DATA, RECORDER = 18, 77
FORMAT = event_format("raw_data", RAW_DATA, [("unsigned int id", 8, 4, 0), ("char buf[]", 12, 0, 1)],
                      '"id:%04x %08x", REC->id, (int)REC->buf[0]')


def marker(event, **fields):
    def field(name, value):
        if isinstance(value, int):
            value = value.to_bytes(8, "little").rstrip(b"\0")
        elif isinstance(value, str):
            value = value.encode()
        return name.encode() + b"\0" + bytes([len(value)]) + value
    return b"FTev" + event.encode() + b"\0" + b"".join(field(*pair) for pair in fields.items()) + b"\0"


def trace_of(markers):
    """markers has (time, bytes) in the order of time, or None where events were lost."""
    ring = Ring()
    for entry in markers:
        if entry is None:
            ring.lose(1)
            continue
        time, data = entry
        ring.add(time, struct.pack("<HBBi", RAW_DATA, 0, 0, RECORDER) + data + bytes(-len(data) % 4))
    return Tracedat({"ftrace": [FORMAT]}, {"": [ring.closed()]}, [(OPTION_CLOCK, b"")]).v6()


def write_trace(path, markers):
    Path(path).write_bytes(trace_of(markers))
    return path
