# SPDX-License-Identifier: GPL-2.0
"""Records and ring pages in the event formats of a real recording, for traces of any size."""

import re
import struct
import subprocess
from pathlib import Path

from containers import OPTION_CLOCK, PAGE, Tracedat

RECORDING = Path(__file__).resolve().parents[1] / "recordings/0.1.0.dat"
PAGE_DATA = PAGE - 16
INTEGERS = {1: "B", 2: "H", 4: "I", 8: "Q"}
TIME_EXTEND = 30
MISSED, MISSED_STORED = 1 << 31, 1 << 30


def dump(what):
    return subprocess.check_output(["trace-cmd", "dump", what, RECORDING], text=True)


class Trace:
    def __init__(self, cpus=1):
        self.formats = {found[1]: found[0] for found in re.finditer(
            r"^name: (\w+)\n.*?^print fmt: [^\n]*\n", dump("--events"), re.M | re.S)}
        self.cpus = [Ring() for _ in range(cpus)]

    def packer(self, event, *varying, tail_size=0, **fixed):
        """A function of the varying fields, in their order in the record, and then the tail.

        It returns the record. A variable-length device name is given as dev.
        """
        text = self.formats[event]
        fields = re.findall(r"field:(.*?)(\w+)(\[\d+\])?;\toffset:(\d+);\tsize:(\d+)", text)
        size = int(fields[-1][3]) + int(fields[-1][4])
        template = bytearray(size)
        fixed["common_type"] = int(re.search(r"^ID: (\d+)", text, re.M)[1])
        pieces, arguments, at = [], [], 0
        for kind, name, array, offset, length in fields:
            offset, length = int(offset), int(length)
            code = f"{length}s" if array else INTEGERS[length]
            if "__data_loc" in kind:
                extra = fixed.pop(name, b"")
                struct.pack_into("<HH", template, offset, size, len(extra) + tail_size)
                template += extra
            elif name in varying:
                pieces.append((at, offset, code))
                arguments.append(name)
                at = offset + length
            elif name in fixed:
                struct.pack_into("<" + code, template, offset, fixed.pop(name))
        assert not fixed and tuple(arguments) == varying, (fixed, arguments)
        padding = -(len(template) + tail_size) % 4
        layout = "".join(f"{end - start}s{code}" for start, end, code in pieces)
        pack = struct.Struct(f"<{layout}{len(template) - at}s{tail_size}s{padding}x").pack
        parts = [b""] * (2 * len(pieces) + 2)
        parts[::2] = [bytes(template[start:end]) for start, end, _ in pieces] + [bytes(template[at:])]

        def record(*values):
            parts[1:2 * len(values):2] = values
            return pack(*parts)
        return record

    def add(self, time, event, tail=b"", cpu=0, **fields):
        self.cpus[cpu].add(time, self.packer(event, tail_size=len(tail), **fields)(tail))

    def write(self, path):
        formats = iter(self.formats.values())
        systems = {name: [next(formats) for _ in range(int(count))]
                   for name, count in re.findall(r"(\w+) (\d+) \[system", dump("--systems"))}
        Path(path).write_bytes(Tracedat(systems, {"": [ring.closed() for ring in self.cpus]},
                                        [(OPTION_CLOCK, b"")]).v6())


class Ring:
    """One CPU's pages. Records are added in time order."""

    def __init__(self):
        self.pages, self.data = [], bytearray()
        self.start = self.last = self.missed = 0

    def close_page(self):
        if self.data:
            commit = len(self.data) | (MISSED | MISSED_STORED if self.missed else 0)
            page = struct.pack("<QQ", self.start, commit) + self.data
            self.pages.append((page + struct.pack("<Q", self.missed)).ljust(PAGE, b"\0"))
            self.data, self.missed = bytearray(), 0

    def closed(self):
        self.close_page()
        return self.pages

    def lose(self, count):
        self.close_page()
        self.missed = count

    def add(self, time, record, word=struct.Struct("<I").pack):
        size = len(record)
        if len(self.data) + size > PAGE_DATA - 24:
            self.close_page()
        if not self.data:
            self.start = self.last = time
        delta, self.last = time - self.last, time
        if delta >> 27:
            self.data += word(TIME_EXTEND | (delta << 5 & 0xffffffff)) + word(delta >> 27)
            delta = 0
        if size > 112:
            self.data += word(delta << 5) + word(size + 4) + record
        else:
            self.data += word(delta << 5 | size >> 2) + record
