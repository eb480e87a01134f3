# SPDX-License-Identifier: GPL-2.0
"""A simulation of RC connections over a faulty link, which knows what really happened.

Host 1 sends, writes and reads; host 2 responds. Both follow rxe_req.c, rxe_comp.c and
rxe_resp.c, but for one thing: as adapters do, the requester asks again at once for a
READ whose replies have a hole. Each host has a perfect capture at its own port, a
list of (time, bytes, length on the wire). sniffers.py spoils those.
"""

import collections
import heapq
import itertools
import random
import struct

from conversation import (ACCESS_NAK, ACK, MS, POSITIVE, READ, READ_FIRST, READ_LAST, READ_MIDDLE,
                          READ_ONLY, RNR, SEND, SEND_FIRST, SEND_LAST, SEND_MIDDLE, SEQUENCE_NAK,
                          START, US, WRITE, Capture, aeth, frame, reth)

MTU, RETRIES, RNR_WAIT = 1024, 7, 640 * US
WRITE_FIRST, WRITE_MIDDLE, WRITE_LAST = 0x06, 0x07, 0x08
OPCODES = {"send": (SEND_FIRST, SEND_MIDDLE, SEND_LAST, SEND),
           "write": (WRITE_FIRST, WRITE_MIDDLE, WRITE_LAST, WRITE),
           "reply": (READ_FIRST, READ_MIDDLE, READ_LAST, READ_ONLY)}


def opcodes(kind, count):
    first, middle, last, only = OPCODES[kind]
    return [first, *[middle] * (count - 2), last] if count > 1 else [only]


class Fabric:
    """loss is the chance for a packet each way. fault befalls the first connection half-way:
    "dead" (the peer stops), "rnr" (it has no buffer for a while) or "access" (a wrong key).
    With ids, each host counts its packets in their IP IDs.
    """

    def __init__(self, seed, count, loss=(0, 0), first_psn=None, reads=0.3, fault=None, ids=False,
                 messages=(20, 60), window=12, delay=20 * US, timeout=8 * MS, sizes=(1, 1, 2, 5)):
        self.random, self.loss, self.reads, self.sizes = random.Random(seed), loss, reads, sizes
        self.window, self.delay, self.timeout = window, delay, timeout
        self.ids = [itertools.count(self.random.randrange(1, 9999)) for _ in range(2)] if ids else None
        self.captures, self.lost, self.free = (Capture(), Capture()), [0, 0], [0, 0]
        self.now, self.queue, self.order = START, [], itertools.count()
        self.connections = [Connection(self, number, first_psn, messages, None if number else fault)
                            for number in range(count)]
        while self.queue:
            self.now, _, action, arguments = heapq.heappop(self.queue)
            action(*arguments)
        for capture in self.captures:
            capture.packets.sort(key=lambda packet: packet[0])

    def at(self, time, action, *arguments):
        heapq.heappush(self.queue, (time, next(self.order), action, arguments))

    def transmit(self, way, packet, arrive, *arguments):
        """A link takes 100 ns for each packet. Returns when this one leaves."""
        data, length = packet
        if self.ids:
            data = data[:18] + struct.pack(">H", next(self.ids[way]) & 0xffff) + data[20:]
        time = self.free[way] = max(self.now, self.free[way]) + 100
        self.captures[way].packets.append((time, data, length))
        if self.random.random() < self.loss[way]:
            self.lost[way] += 1
        else:
            self.captures[1 - way].packets.append((time + self.delay, data, length))
            self.at(time + self.delay, arrive, *arguments)
        return time


class Connection:
    """truth counts what the summary counts. failure is None, "dead" or "access"."""

    def __init__(self, fabric, number, first_psn, messages, fault):
        chance = fabric.random
        self.fabric, self.qpns = fabric, (0x100 + number, 0x8900 - number)
        self.truth, self.sent, self.failure = collections.Counter(), set(), None
        psn = chance.randrange(1 << 24) if first_psn is None else first_psn
        self.unacked = self.next = self.expected = psn
        self.plan, self.began, self.latencies = {}, {}, []
        for _ in range(chance.randrange(*messages)):
            count = chance.choice(fabric.sizes)
            kind = "read" if chance.random() < fabric.reads else chance.choice(["send", "write"])
            for index, op in enumerate([READ] * count if kind == "read" else opcodes(kind, count)):
                self.plan[psn + index] = op, count - index, psn
            psn += count
        self.fault, self.end, self.fault_psn = fault, psn, self.plan[(self.next + psn) // 2][2]
        self.refusals = chance.randrange(1, 5)
        self.msn = self.timer = self.retries = 0
        self.nak_sent = self.paused = self.asked_again = False
        self.went_back = self.resent_until = 0
        fabric.at(fabric.now + chance.randrange(200 * US), self.pump)

    def request(self, psn):
        op, left, first = self.plan[psn]
        last = op == READ or left == 1
        headers = reth(left * MTU - 8, address=psn * MTU) if op in (READ, WRITE, WRITE_FIRST) else b""
        self.truth["packets"] += 1
        self.truth["retransmitted"] += psn in self.sent
        self.next += left if op == READ else 1
        self.sent.update(range(psn, self.next))
        packet = frame(1, 2, self.qpns[1], op, psn, headers, 0 if op == READ else MTU - 8 * last, last)
        self.began.setdefault(first, self.fabric.transmit(0, packet, self.respond, op, psn, left, last))

    def pump(self):
        if self.failure or self.paused:
            return
        idle = self.next == self.unacked
        while self.next < self.end and (self.next < self.unacked + self.fabric.window or
                                        self.plan[self.next][2] <= self.unacked):
            self.request(self.next)
        if idle:
            self.start_timer()

    def start_timer(self):
        self.timer += 1
        if self.unacked < self.end:
            self.fabric.at(self.fabric.now + self.fabric.timeout, self.time_out, self.timer)

    def go_back(self):
        self.next, self.paused, self.went_back = self.unacked, False, self.fabric.now
        self.pump()
        self.resent_until = self.fabric.free[0]

    def time_out(self, timer):
        if timer != self.timer or self.failure or self.paused:
            return
        if self.retries == RETRIES:
            self.failure = "dead"
            return
        self.retries += 1
        self.truth["timeouts"] += 1
        self.go_back()

    def reply(self, op, psn, syndrome=POSITIVE, size=0):
        headers = b"" if op == READ_MIDDLE else aeth(syndrome, self.msn)
        self.truth["replies"] += 1
        self.truth["naks"] += syndrome in (SEQUENCE_NAK, ACCESS_NAK)
        self.truth["rnr_naks"] += syndrome == RNR
        self.fabric.transmit(1, frame(2, 1, self.qpns[0], op, psn, headers, size, False),
                             self.complete, op, psn, syndrome)

    def refuses(self, op, psn):
        if self.fault == "dead":
            return True
        if self.fault == "access" and op in (READ, WRITE, WRITE_FIRST):
            self.reply(ACK, psn, ACCESS_NAK)
            self.fault = "dead"
            return True
        if self.fault == "rnr" and op in (SEND, SEND_FIRST) and self.refusals:
            self.refusals -= 1
            self.reply(ACK, psn, RNR)
            self.nak_sent = True
            return True
        return False

    def respond(self, op, psn, left, last):
        if self.fault == "dead" and self.expected >= self.fault_psn:
            return
        if psn > self.expected:
            if not self.nak_sent:
                self.reply(ACK, self.expected, SEQUENCE_NAK)
            self.nak_sent = True
            return
        if psn == self.expected:
            if psn >= self.fault_psn and self.refuses(op, psn):
                return
            self.expected = psn + (left if op == READ else 1)
            self.nak_sent, self.msn = False, self.msn + last
        if op == READ:
            for index, each in enumerate(opcodes("reply", left)):
                self.reply(each, psn + index, size=MTU - 8 * (index == left - 1))
        elif last:
            self.reply(ACK, self.expected - 1)

    def complete(self, op, psn, syndrome):
        if self.failure:
            return
        nak, before = syndrome != POSITIVE, self.unacked
        self.truth["naks_heard"] += syndrome in (SEQUENCE_NAK, ACCESS_NAK)
        # Nothing acknowledges a READ but its own data.
        while self.unacked <= psn - nak and (self.plan[self.unacked][0] != READ or
                                             (op != ACK and self.unacked == psn)):
            if self.plan[self.unacked][1] == 1:
                self.latencies.append(self.fabric.now - self.began[self.plan[self.unacked][2]])
            self.unacked += 1
        self.next = max(self.next, self.unacked)
        if self.unacked > before:
            self.retries, self.asked_again = 0, False
            self.start_timer()
        if syndrome == ACCESS_NAK:
            self.failure = "access"
        elif syndrome == RNR:
            self.paused = True
            self.fabric.at(self.fabric.now + RNR_WAIT, self.go_back)
        elif nak and self.unacked == before and self.fabric.now < self.resent_until:
            pass  # It is sending from there already.
        elif not self.paused and (nak or (self.unacked <= psn and not self.asked_again and
                                          self.fabric.now > self.went_back + 2 * self.fabric.delay)):
            self.asked_again = not nak
            self.go_back()
        else:
            self.fabric.at(self.fabric.now + self.fabric.random.randrange(5 * US), self.pump)
