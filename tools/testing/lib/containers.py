# SPDX-License-Identifier: GPL-2.0
"""The bytes of captures, OA recordings and trace.dat files, from their specifications."""

import struct
import subprocess
import zlib

from wire import oa_record

ETHERNET, RAW, COOKED, ERF, INFINIBAND, COOKED2 = 1, 101, 113, 197, 247, 276
PAGE = 4096
OPTION_CLOCK = 4


def pcap(link, packets, order="<", nano=False):
    """Each packet is (nanoseconds, bytes), and then its length on the wire if that is more."""
    out = [struct.pack(order + "IHHQII", 0xa1b23c4d if nano else 0xa1b2c3d4, 2, 4, 0, 65535, link)]
    for time, data, *length in packets:
        seconds, rest = divmod(time, 10**9)
        out += struct.pack(order + "IIII", seconds, rest if nano else rest // 1000, len(data),
                           *length or [len(data)]), data
    return b"".join(out)


def erf(time, data, lost=0, extension=False):
    extra = bytes(8 * extension)
    return (struct.pack("<Q", (time << 32) // 10**9)
            + struct.pack(">BBHHH", 21 | 0x80 * extension, 4, 16 + len(extra + data), lost, len(data))
            + extra + data)


def cooked(frame, out=False, index=None):
    """An Ethernet frame under version 1's header, or version 2's if it has an index."""
    if index is None:
        return struct.pack(">HHH8s", 4 * out, 1, 6, frame[6:12]) + frame[12:]
    return frame[12:14] + struct.pack(">HIHBB8s", 0, index, 1, 4 * out, 6, frame[6:12]) + frame[14:]


class Pcapng:
    """Options are (code, bytes)."""

    def __init__(self, order="<"):
        self.order, self.data = order, b""
        self.block(0x0a0d0d0a, self.pack("IHHq", 0x1a2b3c4d, 1, 0, -1))

    def pack(self, layout, *values):
        return struct.pack(self.order + layout, *values)

    def block(self, kind, body, *options):
        for code, value in options:
            body += bytes(-len(body) % 4) + self.pack("HH", code, len(value)) + value
        body += bytes(-len(body) % 4)
        size = self.pack("I", len(body) + 12)
        self.data += self.pack("I", kind) + size + body + size
        return self

    def interface(self, link, *options):
        return self.block(1, self.pack("HHI", link, 0, 0), *options)

    def packet(self, interface, ticks, data, *options):
        head = self.pack("5I", interface, ticks >> 32, ticks & 0xffffffff, len(data), len(data))
        return self.block(6, head + data, *options)

    def dropped(self, interface, count):
        return self.block(5, self.pack("III", interface, 0, 0), (5, self.pack("Q", count)))


class Recording:
    """What i915-perf-recorder or xe-perf-recorder writes."""

    def __init__(self, pci_id=0x9a49, hz=19200000, layout=10, xe=False):
        self.first = 4 if xe else 65536
        device = struct.pack("<Q7I256s44x", hz, pci_id, 0, 0, 0, 0, 0, layout, b"RenderBasic")
        topology = struct.pack("<8H", 0, 1, 6, 16, 1, 1, 2, 2) + b"\x01\x3f" + b"\xff" * 12 + bytes(2)
        self.data = bytearray()
        for kind, body in enumerate((struct.pack("<Q", 1), device, topology)):
            self.add(self.first + kind, body)

    def add(self, kind, body=b""):
        self.data += oa_record(kind, body)
        return self

    def correlate(self, time, ticks):
        return self.add(self.first + 3, struct.pack("<QQ", time, ticks))


def event_format(name, number, fields, printed):
    """Each field is (declaration, offset, size, signed)."""
    def lines(rows):
        return "".join("\tfield:{};\toffset:{};\tsize:{};\tsigned:{};\n".format(*row) for row in rows)
    common = [("unsigned short common_type", 0, 2, 0), ("unsigned char common_flags", 2, 1, 0),
              ("unsigned char common_preempt_count", 3, 1, 0), ("int common_pid", 4, 4, 1)]
    return f"name: {name}\nID: {number}\nformat:\n{lines(common)}\n{lines(fields)}\nprint fmt: {printed}\n"


def sized(data, width=8):
    data = data.encode() if isinstance(data, str) else data
    return len(data).to_bytes(width, "little") + data


def compress(name, data):
    packed = zlib.compress(data) if name == "zlib" else subprocess.run(
        ["zstd", "-q"], input=data, stdout=subprocess.PIPE, check=True).stdout
    return struct.pack("<II", len(packed), len(data)) + packed


class Tracedat:
    """Little-endian. systems has lists of formats, and buffers, by instance, each CPU's pages."""

    PAGE_FORMAT = ("\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
                   "\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n"
                   "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
                   "\tfield: char data;\toffset:16;\tsize:4080;\tsigned:1;\n")

    def __init__(self, systems, buffers, options=(), cmdlines="", kallsyms=""):
        self.buffers, self.options = buffers, list(options)
        events = b"".join(name.encode() + b"\0" + struct.pack("<I", len(formats))
                          + b"".join(map(sized, formats)) for name, formats in systems.items())
        self.sections = {16: b"header_page\0" + sized(self.PAGE_FORMAT) + b"header_event\0" + sized("#"),
                         17: bytes(4), 18: struct.pack("<I", len(systems)) + events,
                         19: sized(kallsyms, 4), 20: bytes(4), 21: sized(cmdlines)}

    @staticmethod
    def start(version):
        return b"\x17\x08Dtracing%d\0\0\x08" % version + struct.pack("<I", PAGE)

    @staticmethod
    def packed(options):
        return b"".join(struct.pack("<H", kind) + sized(body, 4) for kind, body in options)

    def v6(self):
        """Every instance must have as many CPUs as the top one."""
        def head(offsets):
            named = [(3, struct.pack("<Q", offset) + name.encode() + b"\0")
                     for name, offset in offsets.items() if name]
            return (self.start(6) + b"".join(self.sections.values())
                    + struct.pack("<I", len(self.buffers[""])) + b"options  \0"
                    + self.packed(self.options + named) + bytes(2))
        offsets = dict.fromkeys(self.buffers, 0)
        out = bytearray(head(offsets))
        for name, cpus in self.buffers.items():
            offsets[name] = len(out)
            out += b"flyrecord\0"
            clock = sized("[local] global\n") if not name and OPTION_CLOCK in dict(self.options) else b""
            at = -(-(len(out) + 16 * len(cpus) + len(clock)) // PAGE) * PAGE
            for pages in cpus:
                out += struct.pack("<QQ", at, PAGE * len(pages))
                at += PAGE * len(pages)
            out += clock
            out += bytes(-len(out) % PAGE) + b"".join(page for pages in cpus for page in pages)
        return head(offsets) + out[len(head(offsets)):]

    def v7(self, compression="none"):
        out = bytearray(self.start(7) + compression.encode() + b"\0" + b"1\0" + bytes(8))
        pointer, squeeze, options = len(out) - 8, compression != "none", list(self.options)

        def section(kind, body, flags=0):
            out.extend(struct.pack("<HHI", kind, flags, 0) + sized(body))
        for kind, body in self.sections.items():
            options.append((kind, struct.pack("<Q", len(out))))
            section(kind, compress(compression, body) if squeeze else body, squeeze)
        for name, cpus in self.buffers.items():
            index = struct.pack("<Q", len(out)) + name.encode() + b"\0local\0"
            index += struct.pack("<II", PAGE, len(cpus))
            body, base = bytearray(), len(out) + 16
            for cpu, pages in enumerate(cpus):
                chunks = [b"".join(pages[at:at + 10]) for at in range(0, len(pages), 10)]
                data = b"".join(compress(compression, chunk) if squeeze else chunk for chunk in chunks)
                body += bytes(-(base + len(body)) % PAGE)
                index += struct.pack("<IQQ", cpu, base + len(body), len(data))
                body += struct.pack("<I", len(chunks)) * squeeze + data
            options.append((3, index))
            section(3, body, squeeze)
        options += (8, struct.pack("<I", len(self.buffers[""]))), (0, bytes(8))
        struct.pack_into("<Q", out, pointer, len(out))
        section(0, self.packed(options))
        section(15, b"section\0")
        return bytes(out)
