# SPDX-License-Identifier: GPL-2.0
"""Captures of made-up conversations, and what "fieldtrace summary" makes of files."""

import json
import struct

from command import output, save
from containers import ETHERNET, pcap
from tap import check
from timelines import contradictions

START = 1_700_000_000 * 10**9
US, MS, S = 10**3, 10**6, 10**9
SEND_FIRST, SEND_MIDDLE, SEND_LAST, SEND, WRITE, READ = 0x00, 0x01, 0x02, 0x04, 0x0a, 0x0c
READ_FIRST, READ_MIDDLE, READ_LAST, READ_ONLY, ACK = range(0x0d, 0x12)
POSITIVE, RNR, SEQUENCE_NAK, ACCESS_NAK = 0x1f, 0x2c, 0x60, 0x62


def address(host):
    return f"10.0.0.{host}"


def frame(src, dst, qpn, op, psn, headers=b"", size=0, ask=True, ecn=0):
    """RoCE v2 as a pair: the bytes up to the payload, and the length on the wire."""
    udp = 8 + 12 + len(headers) + size + 4
    data = (b"\2\0\0\0\0\1\2\0\0\0\0\2\x08\0"
            + struct.pack(">BBHIBBH", 0x45, ecn, 20 + udp, 0x4000, 64, 17, 0)
            + bytes([10, 0, 0, src, 10, 0, 0, dst])
            + struct.pack(">HHHHBBHII", 0xc000, 4791, udp, 0, op, 0, 0xffff, qpn,
                          ask << 31 | psn & 0xffffff) + headers)
    return data, 34 + udp


def reth(length, rkey=0x1234, address=0x1000):
    return struct.pack(">QII", address, rkey, length)


def aeth(syndrome, msn):
    return struct.pack(">I", syndrome << 24 | msn & 0xffffff)


class Capture:
    """Packets 10 us apart unless told otherwise. Host 1 has QP 0x11 and host 2 QP 0x22."""

    def __init__(self):
        self.packets, self.time, self.datagrams = [], START, 0

    def wait(self, ns):
        self.time += ns

    def add(self, *arguments, **options):
        self.packets.append((self.time, *frame(*arguments, **options)))
        self.time += 10 * US

    def send(self, *psns, op=SEND, qpn=0x22, **options):
        for psn in psns:
            self.add(1, 2, qpn, op, psn, **options)

    def reply(self, psn, syndrome=POSITIVE, msn=0, op=ACK, qpn=0x11, size=0):
        self.add(2, 1, qpn, op, psn, b"" if op == READ_MIDDLE else aeth(syndrome, msn), size, False)

    def exchange(self, *psns, **options):
        for count, psn in enumerate(psns):
            self.send(psn, **options)
            self.reply(psn, msn=count + 1)

    def mad(self, src, dst, mgmt_class, method, attr, tid, data=b"", status=0):
        body = struct.pack(">BBBBHHQHHI", 1, mgmt_class, 1, method, status, 0, tid, attr, 0, 0) + data
        self.datagrams += 1
        self.add(src, dst, 1, 0x64, self.datagrams,
                 struct.pack(">II", 0x80010000, 1) + body.ljust(256, b"\0"))

    def write(self, name="capture", offset=0):
        packets = [(time + offset, *rest) for time, *rest in self.packets]
        return save(f"{name}.pcap", pcap(ETHERNET, packets, nano=True))


def as_files(arguments):
    return [each.write() if isinstance(each, Capture) else each for each in arguments]


def summary_text(*arguments):
    return output("summary", *as_files(arguments))


def summarise(*arguments):
    """Every summary that a test looks at must agree with the timelines of the same files."""
    arguments = as_files(arguments)
    summary = json.loads(output("summary", "--format", "json", *arguments))
    found = list(contradictions(summary, *arguments))
    assert not found, found
    return summary


def faults(summary):
    return sorted(each["kind"] for each in summary["findings"] if each["severity"] != "note")


def rows(summary, family, **wanted):
    return [row for row in summary[family] if wanted.items() <= row.items()]


def said(summary, kind):
    return "\n".join(each["text"] for each in rows(summary, "findings", kind=kind))


def expect(name, summary, kinds=(), words="", family="flows", where=None, **values):
    """Exactly these kinds of fault, with these words, and one row that has these values."""
    where = {"qpn": 0x22} if where is None else where
    found = rows(summary, family, **where)
    text = "\n".join(each["text"] for each in summary["findings"])
    return check(name, faults(summary) == sorted(kinds) and words in text and
                 (not values or (len(found) == 1 and values.items() <= found[0].items())),
                 f"wanted {kinds} {words!r} {values}\n{faults(summary)}\n{text}\n"
                 + "\n".join(map(str, found)))
