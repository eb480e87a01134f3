# SPDX-License-Identifier: GPL-2.0
"""Input for the replay driver that gives every event but poll_overflow."""

import wire


def packets(fill, opcodes, payload=b""):
    for op in opcodes:
        rest = wire.transport(fill, op) + payload
        omni = wire.transport(fill, op, True) + payload
        way = " out" * (op & 1)
        yield "ib" + way, wire.lrh(fill, rest, bool(op & 2))
        yield "9b sc4" + way, wire.lrh(fill, omni)
        yield "16b" + way, wire.bypass(fill, omni, 10 if op & 2 else 9)
        yield "ethernet" + way, wire.frames(fill, rest, op >> 2 & 1)[op % 3]


def mads(fill):
    yield from (("mad slid=3 sqpn=1", wire.mad(fill, 4, 0x81, attr)) for attr in wire.PMA_ATTRIBUTES)
    yield from (("mad out dlid=4", wire.mad(fill, 7, 3, attr)) for attr in wire.CM_MESSAGES)
    yield "mad in slid=3", wire.mad(fill, 1, 5, 2, fill(40) + b"\x81\0\0\2\0\x81")
    route = wire.mad(fill, 0x81, 0x81, 0x15)
    yield "mad", route[:7] + b"\3" + route[8:]
    yield "mad", wire.mad(fill, 3, 0x92, 0x35, b"\1\1\3")


def others():
    yield "oa ver=1255", wire.oa_report(0x490000, 1000, 0x42)
    yield "oa ver=2004 bits=64", wire.oa_report(0x2000000, 2**40, 0x42, bits=64)
    yield from ((words, b"") for words in ("lost-report", "lost-buffer", "poll queue=1 work=0",
                                           "poll queue=1 work=0", "poll queue=1 work=1"))


def everything(fill):
    return [*packets(fill, [0x0b, 0x11, 0x12, 0x13, 0x1c, 0x4c, 0x64, 0x65, 0xb7, 0xe2, 0xe7]),
            ("16b", wire.bypass(fill, fill(8), 8)), ("ib", fill(7)), *mads(fill), *others()]
