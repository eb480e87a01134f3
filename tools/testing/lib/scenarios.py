# SPDX-License-Identifier: GPL-2.0
"""Seeded scenarios: a fabric, the sniffers that watch it, and the summary held against the truth."""

import collections
import random

from conversation import ACK, MS, POSITIVE, S, US, Capture, rows, summarise
from fabric import Fabric
from sniffers import SNIFFERS, SOURCE_HOST, cut_in_parts

OFFSETS = [0, 0, 7 * US, -300 * US, 3 * MS, 3600 * S, -3600 * S]
OPCODE, QPN, PSN, SYNDROME = 42, slice(47, 50), slice(51, 54), 54
# No two sendings of a packet are closer together than this, and no copy is farther from its original.
COPY_LAG = 15 * US


class Scenario:
    def __init__(self, seed):
        chance = self.chance = random.Random(seed)
        self.seed, rate = seed, chance.choice([0.01, 0.04])
        self.fabric = Fabric(
            seed, chance.choice([1, 1, 2, 4]), chance.choice([(0, 0), (0, 0), (rate, 0), (0, rate), (rate, rate)]),
            chance.choice([None, None, None, (1 << 24) - 20, 0]), chance.choice([0, 0.3, 0.3, 1]),
            chance.choice([None] * 7 + ["dead", "rnr", "access"]), chance.random() < 0.5, (10, 50),
            chance.choice([1, 4, 12, 40]), chance.choice([15, 40]) * US, chance.choice([1049, 8389, 67109]) * US)
        self.ends = chance.choice([(0,), (0,), (1,), (0, 1), (0, 1)])
        self.sniffers, self.seen = [], []
        count = chance.choice([0, 1, 1, 1, 2, 3])
        for end in self.ends:
            chosen = chance.sample(SNIFFERS, count)
            packets = self.fabric.captures[end].packets
            for sniffer in sorted(chosen, key=SNIFFERS.index):
                packets = sniffer(chance, packets)
            self.sniffers += [each.__name__ for each in chosen]
            self.seen.append(packets)
        self.offset, self.in_parts = chance.choice(OFFSETS), chance.random() < 0.25

    def __str__(self):
        fabric = self.fabric
        return (f"seed {self.seed}: ends {self.ends} {self.sniffers} offset {self.offset} loss {fabric.loss} "
                f"fault {fabric.connections[0].fault} ids {bool(fabric.ids)} QPs {len(fabric.connections)}")

    def kind(self):
        names = sorted(set(self.sniffers))
        return "combined" if len(self.sniffers) > len(self.ends) else names[0] if len(names) == 1 else \
            "mixed" if names else "whole"

    def files(self, in_parts=False):
        """Parts are named as tcpdump names them, or in no telling way."""
        paths, ending = [], self.chance.choice([".pcap{}", "-{}.pcap"])
        for end, packets in zip(self.ends, self.seen):
            for number, part in enumerate(cut_in_parts(self.chance, packets) if in_parts else [packets]):
                capture = Capture()
                capture.packets = part
                path = capture.write("part", self.offset * end)
                paths.append(path.rename(path.with_name(["client", "server"][end] + ending.format(number or ""))))
        return paths

    def is_faulty(self):
        return any(each.truth["retransmitted"] or each.truth["naks"] or each.truth["rnr_naks"]
                   for each in self.fabric.connections)

    def holds_evidence(self):
        """Whether a capture has a NAK, or two sendings of one request."""
        for packets in self.seen:
            first = {}
            for time, data, _ in packets:
                if data[OPCODE] == ACK and data[SYNDROME] != POSITIVE:
                    return True
                if data[SOURCE_HOST] == 1 and time - first.setdefault((data[QPN], data[PSN]), time) > COPY_LAG:
                    return True
        return False

    def true_kinds(self):
        """The errors and the warnings that would be true."""
        total = sum((each.truth for each in self.fabric.connections), collections.Counter())
        failures = {each.failure for each in self.fabric.connections}
        errors = {"access-nak"} if total["naks"] and self.fabric.connections[0].fault == "dead" else set()
        if "dead" in failures:
            errors |= {"silence", "replies-lost"}
        warnings = set(errors)
        for kinds, true in [({"retransmission"}, total["retransmitted"]), ({"sequence-nak"}, total["naks"]),
                            ({"rnr"}, total["rnr_naks"]), ({"path-loss"}, any(self.fabric.lost)),
                            ({"replies-lost"}, self.fabric.lost[1]),
                            ({"silence"}, total["timeouts"] > 1)]:
            warnings |= kinds if true else set()
        return {"error": errors, "warning": warnings}

    def false_findings(self, summary):
        true = self.true_kinds()
        for finding in summary["findings"]:
            if finding["kind"] not in true.get(finding["severity"], {finding["kind"]}):
                yield f"{finding['severity']} {finding['kind']}: {finding['text']}"
            elif finding["kind"] == "path-loss" and finding["count"] > self.fabric.lost[finding["src"][-1] == "2"]:
                yield f"more than were lost: {finding['text']}"

    def counts(self, summary):
        """For each count of each connection: its name, the summary's value and the true one."""
        for each in self.fabric.connections:
            found = rows(summary, "flows", qpn=each.qpns[1])
            for key in "packets", "retransmitted", "naks", "rnr_naks", "timeouts":
                values = [row[key] for row in found]
                yield key, each, None if None in values else sum(values), each.truth[key]
            yield ("replies", each, sum(row["packets"] for row in rows(summary, "flows", qpn=each.qpns[0])),
                   each.truth["replies"])

    def excesses(self, summary):
        for key, each, value, truth in self.counts(summary):
            if (value or 0) > truth:
                yield f"qp {each.qpns[1]:#x}: {key} {value}, truly {truth}"

    def inexact(self, summary):
        """A whole capture at the requester has all that it sent, and one at each end has everything."""
        guessed = rows(summary, "flows", paired_by="guess")
        for key, each, value, truth in self.counts(summary):
            if key in ("packets", "retransmitted") or (self.ends == (0, 1) and not guessed):
                if value != truth and not (key == "timeouts" and value is None):
                    yield f"qp {each.qpns[1]:#x}: {key} {value}, truly {truth}"
        for each in self.fabric.connections if not self.is_faulty() and not guessed else ():
            if (longest := rows(summary, "flows", qpn=each.qpns[1])[0]["latency_max_ns"]) != max(each.latencies):
                yield f"qp {each.qpns[1]:#x}: latency {longest}, truly {max(each.latencies)}"


def essence(summary):
    keys = "src", "qpn", "packets", "bytes", "retransmitted", "naks", "rnr_naks", "timeouts", "stalled_ns"
    return (sorted((each["severity"], each["kind"], each["count"] or 0) for each in summary["findings"]),
            sorted(str([row[key] for key in keys]) for row in summary["flows"]))


def run(seed):
    """Returns the kind of sniffer, whether a real fault was found (None with none), and the problems."""
    scenario = Scenario(seed)
    if not all(scenario.seen):
        return scenario.kind(), None, []
    summary = summarise(*scenario.files())
    found = any(each["severity"] != "note" for each in summary["findings"])
    problems = [("no false error or warning", each) for each in scenario.false_findings(summary)]
    problems += [("no count above the truth", each) for each in scenario.excesses(summary)]
    if not scenario.sniffers and 0 in scenario.ends:
        problems += [("exact counts on whole captures", each) for each in scenario.inexact(summary)]
        if scenario.is_faulty() and not found:
            problems.append(("every fault is found in whole captures", ""))
        failed = {each.failure for each in scenario.fabric.connections} - {None}
        if failed and not rows(summary, "findings", severity="error"):
            problems.append(("every fault is found in whole captures", f"no error for {failed}"))
    if scenario.holds_evidence() and not found:
        problems.append(("a NAK or both sendings always give a finding", ""))
    # Two ends that were captured one after the other look like parts themselves, and are no reference.
    told_apart = len(summary["captures"]) == len(scenario.ends)
    if scenario.in_parts and told_apart:
        if (parts := essence(summarise(*scenario.files(True)))) != essence(summary):
            problems.append(("parts give the result of the whole", f"{parts} for {essence(summary)}"))
    return (scenario.kind(), found if scenario.is_faulty() else None,
            [(name, f"{scenario}: {text}") for name, text in problems])


CHECKS = ["no false error or warning", "no count above the truth", "exact counts on whole captures",
          "every fault is found in whole captures", "a NAK or both sendings always give a finding",
          "parts give the result of the whole"]
