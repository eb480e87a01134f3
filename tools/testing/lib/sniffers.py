# SPDX-License-Identifier: GPL-2.0
"""What real points of capture do to packets, in silence.

Each takes a random.Random and a list of (time, bytes, length on the wire), and returns
another such list.
"""

from conversation import US

SOURCE_HOST = 29


def in_order(packets):
    return sorted(packets, key=lambda packet: packet[0])


def dropping(chance, packets):
    share = chance.choice([0.01, 0.05, 0.3])
    return [packet for packet in packets if chance.random() >= share]


def stalling(chance, packets):
    """Its buffer overflows now and then, and it misses a long stretch."""
    kept, skip = [], 0
    for packet in packets:
        skip = skip - 1 if skip else chance.randrange(5, 80) * (chance.random() < 0.015)
        if not skip:
            kept.append(packet)
    return kept


def sampling(chance, packets):
    rate = chance.choice([4, 16, 100])
    return [packet for packet in packets if not chance.randrange(rate)]


def mirroring(chance, packets):
    """A port that copies each packet as it comes into a switch, and again as it leaves."""
    lag = chance.randrange(300, 6 * US)
    return in_order(packets + [(time + lag + chance.randrange(lag // 4), *rest) for time, *rest in packets])


def duplicating(chance, packets):
    return in_order(packets + [(time + chance.randrange(100, 3 * US), *rest) for time, *rest in packets
                               if chance.random() < 0.03])


def reordering(chance, packets):
    spread = chance.choice([300, 2 * US, 5 * US])
    return in_order([(time + chance.randrange(spread), *rest) for time, *rest in packets])


def one_way(chance, packets):
    host = chance.choice([1, 1, 2])
    return [packet for packet in packets if packet[1][SOURCE_HOST] == host]


def partial(chance, packets):
    """It starts late and stops early."""
    return packets[chance.randrange(len(packets) // 3 + 1):len(packets) - chance.randrange(len(packets) // 3 + 1)]


# In the order in which they can be combined.
SNIFFERS = [one_way, mirroring, duplicating, reordering, dropping, stalling, sampling, partial]


def cut_in_parts(chance, packets):
    """Two to four lists, as tcpdump -C makes."""
    cuts = sorted(chance.randrange(len(packets) + 1) for _ in range(chance.randrange(1, 4)))
    return [part for start, end in zip([0, *cuts], [*cuts, None]) if (part := packets[start:end])]
