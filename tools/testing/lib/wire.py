# SPDX-License-Identifier: GPL-2.0
"""Packets, MADs and OA reports for tests, laid out with no help from our tables.

A function takes "fill", which returns so many bytes for all that it leaves open.
"""

import struct

RC_HEADERS = {0x03: 4, 0x05: 4, 0x06: 16, 0x09: 4, 0x0a: 16, 0x0b: 20, 0x0c: 16, 0x0d: 4, 0x0f: 4,
              0x10: 4, 0x11: 4, 0x12: 12, 0x13: 28, 0x14: 28, 0x16: 4, 0x17: 4}
RESPONSES = range(0x0d, 0x13)
TID_RDMA = range(0xe0, 0xe8)
RD = range(0x40, 0x55)
XRC = [*range(0xa0, 0xb5), 0xb6, 0xb7]
# Each with its function in libibmad, less "mad_dump_"; "pc_" stands for "perfcounters_".
PMA_ATTRIBUTES = {
    0x01: "classportinfo", 0x10: "portsamples_control", 0x11: "portsamples_result",
    0x12: "perfcounters", 0x15: "pc_rcv_err", 0x16: "pc_xmt_disc", 0x17: "pc_port_op_rcv_counters",
    0x18: "pc_port_flow_ctl_counters", 0x19: "pc_port_vl_op_packet", 0x1a: "pc_port_vl_op_data",
    0x1b: "pc_port_vl_xmit_flow_ctl_update_errors", 0x1c: "pc_port_vl_xmit_wait_counters",
    0x1d: "pc_ext", 0x1f: "port_ext_speeds_counters", 0x30: "pc_sw_port_vl_congestion",
    0x31: "pc_rcv_con_ctrl", 0x32: "pc_sl_rcv_fecn", 0x33: "pc_sl_rcv_becn",
    0x34: "pc_xmit_con_ctrl", 0x35: "pc_vl_xmit_time_cong", 0x36: "pc_xmt_sl", 0x37: "pc_rcv_sl",
}
CM_MESSAGES = range(0x10, 0x1b)


def hlen(op, omni_path=False):
    """The bytes of extension headers after an opcode's BTH."""
    own = RC_HEADERS.get(op & 0x1f, 0)
    if op in RD:
        return own + (4 if op & 0x1f in RESPONSES else 12)
    if op in XRC:
        return own + (0 if op & 0x1f in RESPONSES else 4)
    if op in TID_RDMA:
        return 36 if omni_path else 0
    others = {0x1c: 20, 0x1d: 16, 0x55: 12, 0x5c: 32, 0x64: 8, 0x65: 12}
    return others.get(op, own if op < 0x2c else 0)


def transport(fill, op, omni_path=False):
    return bytes([op]) + fill(11 + hlen(op, omni_path))


def grh(fill, rest, next_header=0x1b):
    """Also an IPv6 header. Lengths here count an ICRC after rest."""
    return (bytes([0x60 | fill(1)[0] & 0xf]) + fill(3)
            + struct.pack(">HB", len(rest) + 4, next_header) + fill(33) + rest)


def lrh(fill, rest, routed=False):
    rest = grh(fill, rest) if routed else rest
    return (fill(1) + bytes([fill(1)[0] & 0xf0 | 2 + routed]) + fill(2)
            + struct.pack(">H", (len(rest) + 12) // 4) + fill(2) + rest)


def bypass(fill, rest, l4=9):
    """A 16B packet. L4 8 is management, 9 a BTH, and 10 a GRH first."""
    return (fill(7) + bytes([0x40 | fill(1)[0] & 0x1f, l4]) + fill(7)
            + (grh(fill, rest) if l4 == 10 else rest))


def roce_v2(fill, rest, version=4):
    source = bytes([0xc0 | fill(1)[0] & 0xf]) + fill(1)
    udp = source + struct.pack(">HHH", 4791, len(rest) + 12, 0) + rest
    if version == 6:
        return grh(fill, udp, 17)
    return (b"\x45" + fill(1) + struct.pack(">HHHBBH", len(udp) + 24, 1, 0x4000, 64, 17, 0)
            + fill(8) + udp)


def ethernet(fill, ethertype, rest, tags=0):
    return (b"\x02" + fill(5) + b"\x02" + fill(5)
            + b"".join(b"\x81\x00" + fill(2) for _ in range(tags))
            + struct.pack(">H", ethertype) + rest)


def frames(fill, rest, tags=0):
    """The same transport in RoCE v1, and in v2 over IPv4 and IPv6."""
    return [ethernet(fill, 0x8915, grh(fill, rest), tags),
            ethernet(fill, 0x0800, roce_v2(fill, rest), tags),
            ethernet(fill, 0x86dd, roce_v2(fill, rest, 6), tags)]


def mad(fill, mgmt_class, method, attr, data=b"", status=0, base_version=1):
    """data begins right after the 24-byte header."""
    header = (struct.pack(">BBBBH", base_version, mgmt_class, 1, method, status) + fill(10)
              + struct.pack(">HH", attr, 0) + fill(4))
    return header + data + fill(232 - len(data))


def datagram(payload, qp=1):
    """A BTH and a DETH before a MAD."""
    return struct.pack(">BBHIIII", 0x64, 0, 0xffff, qp, 1, 0x80010000, qp) + payload


def oa_report(word, timestamp, context, size=256, bits=32):
    layout = "<QQQQ" if bits == 64 else "<IIII"
    return struct.pack(layout, word, timestamp, context, 7).ljust(size, b"\0")


def oa_record(kind, payload=b""):
    """As i915 returns it: kind 1 is a sample, 2 a lost report and 3 a lost buffer."""
    return struct.pack("<IHH", kind, 0, 8 + len(payload)) + payload
