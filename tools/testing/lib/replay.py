# SPDX-License-Identifier: GPL-2.0
"""Run a batch of input through the tracepoints of one guest, and read the lines back."""

import collections
import re

from tap import WORK, check, vm

PROLOGUE = f"""
set -e
T=/sys/kernel/tracing W={WORK} REPLAY=/sys/kernel/debug/fieldtrace_replay
insmod "$FIELDTRACE_KO"
insmod "$FIELDTRACE_MODULES/samples/replay/fieldtrace_replay.ko"
load() {{ name=$1; shift; insmod "$FIELDTRACE_MODULES/tools/testing/modules/$name.ko" "$@"; }}
set_parameter() {{ printf '%s\\n' "$2" >/sys/module/fieldtrace/parameters/$1; }}
enable() {{ for event; do echo 1 >$T/events/$event/enable; done; }}
disable() {{ for event; do echo 0 >$T/events/$event/enable; done; }}
replay() {{ cat "$W/$1" >$REPLAY; }}
save() {{ cp $T/trace /tmp/trace; cp /tmp/trace "$W/$1"; echo >$T/trace; }}
"""
SYSTEMS = "hfi_trace mad_decode oa_reason"


class Event(collections.namedtuple("Event", "name text time")):
    @property
    def dev(self):
        return re.match(r"\[(.*?)\]|", self.text)[1]

    @property
    def keys(self):
        return dict(re.findall(r"(?<!\S)(\w+):(\S*)", self.text))


def number(value):
    """A value as it is printed, less its name."""
    return int(value.split(",")[0], 0)


def parse(text):
    return [Event(name, line, float(time))
            for time, name, line in re.findall(r"^[^#].*? (\d+\.\d+): (\w+): +(.*)$", text, re.M)]


def write(name, commands):
    """A command is its words, then its bytes. Its number becomes its device's name."""
    with open(WORK / name, "w") as file:
        for index, (words, data) in enumerate(commands):
            print(words, *[f"dev={index}"] * ("dev=" not in words), data.hex(), file=file)


def read(name):
    return parse((WORK / name).read_text())


def by_command(events, count):
    groups = [[] for _ in range(count)]
    for event in events:
        groups[int(event.dev)].append(event)
    return groups


def guest(script, *options):
    (WORK / "guest.sh").write_text(PROLOGUE + script)
    return vm(*options, "sh", WORK / "guest.sh")


def replay(commands):
    """The events of each command."""
    write("commands", commands)
    guest(f"echo 32768 >$T/buffer_size_kb; enable {SYSTEMS}; replay commands; save trace")
    return by_command(read("trace"), len(commands))


def check_pairs(name, pairs):
    """There must be pairs, and the two sides of each must be equal."""
    pairs = list(pairs)
    wrong = [pair for pair in pairs if pair[0] != pair[1]]
    check(f"{name} ({len(pairs)})", pairs and not wrong,
          f"{len(wrong)} differ\n" + "".join(f"expected {a}\nactual   {b}\n" for a, b in wrong[:8]))
