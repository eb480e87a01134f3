# SPDX-License-Identifier: GPL-2.0
"""Small files of every kind that the command reads, for its tests and as seeds for its fuzzers."""

import struct

import containers as c
import wire
from synthetic import Ring, Trace

START = 1700000000 * 10**9
NOTE = c.event_format(
    "note", 9, [("int level", 8, 4, 1), ("__data_loc char[] words", 12, 4, 1), ("u64 len", 16, 8, 0),
                ("unsigned long ip", 24, 8, 0), ("__u8 saddr[4]", 32, 4, 0)],
    '"level=%d words=%s len=%llu at %ps", REC->level, __get_str(words), REC->len, (void *)REC->ip')


def frames(fill, opcodes=(0x04, 0x0a, 0x11, 0x12, 0x13, 0x64)):
    found = [frame for op in opcodes for frame in wire.frames(fill, wire.transport(fill, op), op & 1)]
    return [frame + fill(4) for frame in found]


def ib_packets(fill):
    mads = [wire.mad(fill, 4, 1, 0x12), wire.mad(fill, 4, 0x81, 0x10), wire.mad(fill, 7, 3, 0x10)]
    return [wire.lrh(fill, rest, bool(at & 1)) + fill(6) for at, rest in enumerate(
        [*(wire.transport(fill, op) for op in (0x04, 0x0b, 0x11, 0x14)), *map(wire.datagram, mads)])]


def timed(packets):
    return [(START + 1000 * at, data) for at, data in enumerate(packets)]


def note(level, words, length=0, pid=7):
    return (struct.pack("<HHiiHHQQ4B", 9, 0, pid, level, 36, len(words) + 1, length, 0x1010, 192, 0, 2, 1)
            + words + bytes(4 - len(words) % 4))


def trace(rounds=1, options=()):
    """Two CPUs, and an instance "side". Each round is a millisecond, and one has a loss."""
    ours, side = Trace(2), Ring()
    for at in range(rounds):
        time = 5 * 10**9 + at * 10**6
        if at == rounds // 2:
            ours.cpus[1].lose(17)
        ours.add(time, "output_rocehdr", dev=b"eth0", link=5, port=1, ipver=4, src=0xc0000201,
                 dst=0xc0000202, op=4, qpn=0x11, psn=at, len=108, common_pid=7)
        ours.add(time + 100, "mad_send", cpu=1, dev=b"mlx5_0\0", tid=2**63 + at, port=1, base_ver=1,
                 method=1, attr=0x12, dlid=4, **{"class": 4})
        ours.cpus[0].add(time + 200, note(-at, b"round", at))
        ours.add(time + 300, "mad_recv", cpu=1, dev=b"mlx5_0\0", tid=2**63 + at, port=1, base_ver=1,
                 method=0x81, attr=0x12, slid=4, **{"class": 4})
        side.add(time + 400, ours.packer("poll_idle_end", dev=b"eth0\0", queue=3, duration_ns=250,
                                         polls=9)(b""))
    systems = {"hfi_trace": [ours.formats["output_rocehdr"], ours.formats["poll_idle_end"]],
               "mad_decode": [ours.formats["mad_send"], ours.formats["mad_recv"]], "demo": [NOTE]}
    return c.Tracedat(systems, {"": [ring.closed() for ring in ours.cpus], "side": [side.closed(), []]},
                      options, "7 my task\n", "0000000000001000 T work\n0000000000002000 T rest\n")


def recording(xe=False):
    file = c.Recording(0x64a0, layout=11, xe=True) if xe else c.Recording()
    file.correlate(10**9, 0)
    for at in range(4):
        file.add(1, wire.oa_report(0x90000, 1000 + 100 * at, at // 2, 64, 64 if xe else 32))
    return bytes(file.add(2).correlate(2 * 10**9, 19200000).data)
