# SPDX-License-Identifier: GPL-2.0
"""The runs of "fieldtrace record" that e2e/record.guest keeps."""

import json
import re
from decimal import Decimal

import command
import tap
from watched import metrics


class Run:
    def __init__(self, name):
        self.name, self.file = name, tap.WORK / f"{name}.dat"

    def text(self, ending):
        return (tap.WORK / f"{self.name}.{ending}").read_text()

    @property
    def status(self):
        return int(self.text("status"))

    @property
    def summary(self):
        return json.loads(self.text("out"))

    def events(self, *arguments):
        return [json.loads(line, parse_float=Decimal)
                for line in command.lines("--format", "json", *arguments, self.file)]

    def reading(self, when):
        """The date, and the counters in sysfs by device, port and name."""
        date, *lines = self.text(when).splitlines()
        found = (re.fullmatch(r".*/(\w+)/ports/(\d+)/\w+/(\w+):(\d+)", line) for line in lines)
        return Decimal(date), {(m[1], int(m[2]), m[3]): int(m[4]) for m in found if m}

    def rose(self):
        before, after = self.reading("before")[1], self.reading("after")[1]
        return {key: after[key] - before[key] for key in after if after[key] != before[key]}

    def sampled(self):
        sums = {}
        for event in self.events("--event", "port_counter"):
            key = event["dev"], event["port"], event["counter"]
            sums[key] = sums.get(key, 0) + int(event["change"])
        return sums

    def check_refused(self, name, status, *words):
        tap.check(name, self.status == status and all(word in self.text("err") for word in words),
                  f"status {self.status}: {self.text('err')}")

    def check_summary(self):
        theirs = command.output("summary", "--format", "json", self.file.name, cwd=tap.WORK)
        tap.check_equal(f"{self.name}: it prints the summary of its file", theirs.splitlines(),
                        self.text("out").replace("/tmp/small/", "").splitlines())


def check_healthy_run():
    """What must hold on every kernel."""
    run = Run("healthy")
    events, rose = run.events(), run.rose()
    tap.check_equal("it loads the module, and gives the command's exit status", 3, run.status)
    run.check_summary()
    tap.check_equal("it has every packet that rxe counted",
                    rose["rxe0", 1, "sent_pkts"] + rose["rxe1", 1, "sent_pkts"],
                    sum(event["event"] == "output_rocehdr" for event in events))
    tap.check_equal("the sampled changes add up to those in sysfs", rose, run.sampled())
    tap.check("its times are dates, between those before and after it",
              run.reading("before")[0] < Decimal(events[0]["time"]) < Decimal(events[-1]["time"]) <
              run.reading("after")[0], (events[0], events[-1]))
    tap.check_equal("it begins and ends with the recorder's marks", ["start", "stop"],
                    [event.get("phase") for event in (events[0], events[-1])])
    tap.check("tasks have their names", any(event.get("common_comm") == "verbs-pair" for event in events))
    theirs = re.findall(r" (\d+\.\d{9}): +(\w+):", run.text("report"))
    tap.check_equal("trace-cmd reads the same events at the same times",
                    [(Decimal(event["time"]), event["event"].endswith("hdr")) for event in events],
                    [(Decimal(time), name.endswith("hdr")) for time, name in theirs])


def check_watch():
    run = Run("watch")
    rose, values = run.rose(), metrics(tap.WORK / "watch.prom")
    tap.check_equal("watch counts every packet that rxe did",
                    rose["rxe0", 1, "sent_pkts"] + rose["rxe1", 1, "sent_pkts"],
                    sum(value for key, value in values.items() if key[0] == "packets_total"))
    # A guest that is kept waiting has real timeouts.
    timeouts = ("rxe0", 1, "completer_retry_err") in rose
    tap.check("and finds nothing wrong with them", timeouts or not run.text("out"), run.text("out"))
