# SPDX-License-Identifier: GPL-2.0
"""Ethernet frames as mirrors and overlays wrap them, from each one's specification.

Each wrapping takes a frame, and gives a frame. Its ID is a session, a key, a VNI or a sub-agent.
"""

import struct

TEB = 0x6558


def ip(protocol, body, version=4, sender=9, fragment=None):
    """With its Ethernet header. fragment is the offset of one, in bytes; more always follow."""
    macs = bytes.fromhex("02000000aa02" "02000000aa01")
    if version == 4:
        bits = 0x4000 if fragment is None else 0x2000 | fragment // 8
        return (macs + b"\x08\0" + struct.pack(">BBHHHBBH", 0x45, 0, 20 + len(body), 1, bits, 64, protocol, 0)
                + bytes([198, 51, 100, sender, 198, 51, 100, 200]) + body)
    if fragment is not None:
        protocol, body = 44, struct.pack(">BxHI", protocol, fragment | 1, 1) + body
    prefix = bytes.fromhex("20010db8") + bytes(11)
    return (macs + b"\x86\xdd" + struct.pack(">IHBB", 6 << 28, len(body), protocol, 64)
            + prefix + bytes([sender]) + prefix + b"\xc8" + body)


def udp(port, body, **outer):
    return ip(17, struct.pack(">HHHH", 50000, port, 8 + len(body), 0) + body, **outer)


def gre(frame, id=None, kind=TEB, sequence=None, checksum=False, **outer):
    words = [word for word in (0 if checksum else None, id, sequence) if word is not None]
    flags = checksum << 15 | (id is not None) << 13 | (sequence is not None) << 12
    return ip(47, struct.pack(f">HH{len(words)}I", flags, kind, *words) + frame, **outer)


def gre_with_everything(frame, id=1, **outer):
    return gre(frame, id, sequence=7, checksum=True, **outer)


def erspan1(frame, id=9, **outer):
    """It has no ID but its sender's address."""
    return gre(frame, kind=0x88be, sender=id, **outer)


def erspan2(frame, id=1, **outer):
    return gre(struct.pack(">HHI", 1 << 12, 3 << 11 | id, 5) + frame, kind=0x88be, sequence=1, **outer)


def erspan3(frame, id=1, platform=False, bare_ip=False, **outer):
    header = struct.pack(">HHIHH", 2 << 12, id, 12345, 0, bare_ip << 11 | 3 << 1 | platform)
    return gre(header + (b"\x0c" + bytes(7)) * platform + frame[14 * bare_ip:], kind=0x22eb, sequence=1, **outer)


def erspan3_with_platform(frame, id=1, **outer):
    return erspan3(frame, id, True, **outer)


def vxlan(frame, id=10, port=4789, **outer):
    return udp(port, struct.pack(">II", 8 << 24, id << 8) + frame, **outer)


def geneve(frame, id=10, **outer):
    option = struct.pack(">HBBI", 0xffff, 1, 1, 0)
    return udp(6081, struct.pack(">BBHI", len(option) // 4, 0, TEB, id << 8) + option + frame, **outer)


def tagged(kind, body):
    return struct.pack(">II", kind, len(body)) + body


def sample(frame, rate=1, keep=9999, expanded=False, length=None):
    """A record of the switch's own comes before the packet's."""
    kept = frame[:keep]
    header = struct.pack(">4I", 1, (length or len(frame)) + 4, 4, len(kept)) + kept + bytes(-len(kept) % 4)
    words = (1, 0, 3, rate, 0, 0, 0, 3, 0, 4, 2) if expanded else (1, 3, rate, 0, 0, 3, 4, 2)
    return tagged(3 if expanded else 1,
                  struct.pack(f">{len(words)}I", *words) + tagged(1001, bytes(16)) + tagged(1, header))


COUNTERS = tagged(2, struct.pack(">3I", 1, 3, 1) + tagged(1, bytes(88)))


def datagram(samples, id=0, **outer):
    agent = struct.pack(">I15xB", 2, 8) if outer.get("version") == 6 else struct.pack(">I4B", 1, 192, 0, 2, 8)
    return udp(6343, struct.pack(">I", 5) + agent + struct.pack(">4I", id, 1, 1, len(samples)) + b"".join(samples),
               **outer)


def sflow(frame, id=0, length=None, **outer):
    return datagram([sample(frame, length=length)], id, **outer)


def sflow_expanded(frame, id=0, length=None, **outer):
    return datagram([COUNTERS, sample(frame, expanded=True, length=length)], id, **outer)


def mirrored_overlay(frame, id=1, **outer):
    return erspan2(vxlan(frame), id, **outer)


MIRRORS = [erspan1, erspan2, erspan3, erspan3_with_platform, sflow, sflow_expanded, mirrored_overlay]
OVERLAYS = [gre, gre_with_everything, vxlan, geneve]


def wrap(wrapping, packets, **options):
    """Packets as containers.pcap() takes them. One that was cut short is cut as short again."""
    for time, data, *length in packets:
        missing = length[0] - len(data) if length else 0
        if wrapping in (sflow, sflow_expanded):
            yield time, wrapping(data, length=len(data) + missing, **options)
        else:
            whole = wrapping(data + bytes(missing), **options)
            yield time, whole[:len(whole) - missing], len(whole)
