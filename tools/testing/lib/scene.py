# SPDX-License-Identifier: GPL-2.0
"""A small trace with one of everything that the viewer draws, at known times."""

import struct

from synthetic import Trace

MS = 10**6
START = 100_000 * MS
A, B = 0xc0000201, 0xc0000202
GPU_TICKS_PER_MS = 19200
NAK_RED, PAPER = 0xe8380d, 0xffffff


def at(ms):
    return START + round(ms * MS)


def flow(qpn):
    return f"192.0.2.1 -> 192.0.2.2 qp 0x{qpn:06x}"


ANSWERS = "192.0.2.2 -> 192.0.2.1 qp 0x000099"
MAD, QUEUE, CONTEXT = "ib0 MAD lid 0x0005", "eth0 queue 3", "card0 context 0x00000020"
SIDE_FLOWS = range(0x100, 0x13c)


def write(path):
    """QP 0x11 sends PSN n at 10n ms; PSN 40 draws a NAK and is sent again; PSN 70 is long.

    Each side flow sends once; those to QPs 0x120 and 0x130 have P_Key 0x8001.
    """
    events = []

    def packet(ms, source, target, **fields):
        events.append((at(ms), "input_rocehdr", {"dev": b"rxe0", "link": 5, "ipver": 4, "len": 100,
                                                 "pkey": 0xffff, "src": source, "dst": target,
                                                 **fields}))

    def answer(ms, syn, psn):
        packet(ms, B, A, op=0x11, qpn=0x99, psn=psn, syn=syn, tail=struct.pack(">I", syn << 24))

    for psn in range(100):
        packet(10 * psn, A, B, op=4, qpn=0x11, psn=psn, a=1, len=4000 if psn == 70 else 100 + psn % 2)
        if psn == 40:
            answer(402, 0x60, 40)
            packet(404, A, B, op=4, qpn=0x11, psn=40, a=1)
        answer(10 * psn + 6, 0x1f, psn)
    for qpn in SIDE_FLOWS:
        packet(500 + qpn - 0x100, A, B, op=0x24, qpn=qpn, psn=5000, len=4000,
               pkey=0x8001 if qpn in (0x120, 0x130) else 0xffff)
    mad = {"dev": b"ib0\0", "port": 1, "base_ver": 1, "class": 4, "class_ver": 1, "attr": 0x12, "tid": 9}
    gpu = {"dev": b"card0", "ver": 1200, "reason": 8}
    events += [(at(100), "mad_send", {**mad, "method": 1, "dlid": 5}),
               (at(250), "mad_recv", {**mad, "method": 0x81, "slid": 5}),
               (at(300), "poll_idle_begin", {"dev": b"eth0\0", "queue": 3}),
               (at(600), "poll_idle_end", {"dev": b"eth0\0", "queue": 3, "duration_ns": 300 * MS}),
               (at(50), "oa_report", {**gpu, "ctx": 0x20, "timestamp": 50 * GPU_TICKS_PER_MS}),
               (at(450), "oa_report", {**gpu, "ctx": 0x40, "timestamp": 450 * GPU_TICKS_PER_MS})]
    trace = Trace(cpus=2)
    for time, name, fields in sorted(events, key=lambda event: event[0]):
        trace.add(time, name, **fields)
    trace.add(at(800), "poll_overflow", cpu=1, missed=1)
    trace.cpus[1].lose(77)
    trace.add(at(900), "poll_overflow", cpu=1, missed=2)
    trace.write(path)
