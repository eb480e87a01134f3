# SPDX-License-Identifier: GPL-2.0
"""Whether the timelines of some files say what their summary says."""

import json
import re
from collections import defaultdict

from command import output
from tap import TOP, run

VIEWER_BARS = TOP / "build/viewer-bars"
IDLE, ROUND_TRIP, CONTEXT = "idle span", "MAD round trip", "GPU context"


def viewer_spans(*arguments):
    """Each bar that the viewer would draw, as (kind, track, start, length) in nanoseconds."""
    bars = [line.split("\t") for line in run(VIEWER_BARS, *arguments).splitlines()]
    return sorted((kind, track, int(start), int(length)) for kind, track, start, length in bars
                  if kind in (IDLE, ROUND_TRIP, CONTEXT))


def perfetto(*arguments):
    """The events of the export, with times in nanoseconds on the files' own clock and tracks by name."""
    events = json.loads(output("export", "-F", "perfetto", *arguments),
                        parse_float=lambda text: text)["traceEvents"]
    origin = int(events[0]["args"]["time"].replace(".", ""))
    names = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
    timed = [event for event in events if "ts" in event]
    for event in timed:
        event["track"] = names.get(event.get("tid"))
        event["ts"] = origin + int(event["ts"].replace(".", ""))
    return timed


def perfetto_spans(*arguments):
    """The same as viewer_spans(), from the export."""
    spans, begun = [], {}
    for event in perfetto(*arguments):
        if event["ph"] == "X" and event["name"] in ("idle", "running"):
            spans.append((IDLE if event["name"] == "idle" else CONTEXT, event["track"], event["ts"],
                          int(event["dur"].replace(".", ""))))
        elif event["ph"] == "b" and event["cat"] == "round trip":
            begun[event["id2"]["local"]] = event["ts"]
        elif event["ph"] == "e" and event["cat"] == "round trip":
            start = begun.pop(event["id2"]["local"])
            spans.append((ROUND_TRIP, event["track"], start, event["ts"] - start))
    return sorted(spans)


def lengths(spans, kind):
    return [length for each, _, _, length in spans if each == kind]


def context_faults(summary, spans):
    """A kernel's reports count only ticks, so there the bars must be in proportion to those."""
    drawn = defaultdict(int)
    for kind, track, _, length in spans:
        if kind == CONTEXT:
            drawn[re.search(r"0x\w+$", track)[0]] += length
    rows = [row for row in summary["contexts"] if row["ctx"].startswith("0x")]
    timed = all(row["time_ns"] is not None for row in rows)
    counted = defaultdict(int)
    for row in rows:
        counted[row["ctx"]] += row["time_ns" if timed else "ticks"]
    if not timed and len({row["dev"] for row in rows}) > 1:
        return
    scale = 1 if timed else sum(drawn.values()) / (sum(counted.values()) or 1)
    for context in sorted({*drawn, *counted}):
        # Each end of a bar is rounded to a nanosecond.
        if abs(drawn[context] - scale * counted[context]) > (0 if timed else 2 * len(spans)):
            yield f"context {context} is drawn for {drawn[context]} ns, not {scale * counted[context]}"


def contradictions(summary, *arguments):
    """All in which the viewer's bars or the export's spans differ from the summary of the same files."""
    if not any(summary[table] for table in ("mads", "contexts", "queues")):
        return
    spans = perfetto_spans(*arguments)
    if VIEWER_BARS.exists() and viewer_spans(*arguments) != spans:
        yield "the viewer's bars are not the export's spans"

    idle, queues = lengths(spans, IDLE), summary["queues"]
    if sum(idle) != sum(row["wasted_ns"] for row in queues):
        yield f"idle spans add up to {sum(idle)} ns: {queues}"
    if len(idle) != sum(row["spans"] + (row["open_ns"] is not None) for row in queues):
        yield f"there are {len(idle)} idle spans: {queues}"

    trips = lengths(spans, ROUND_TRIP)
    rows = [row for row in summary["mads"] if row["latency_max_ns"] is not None]
    answered = sum(row["count"] - row["unanswered"] - row["undecided"] for row in rows)
    # A reply whose request is not in the files is counted, and has no round trip.
    if not len(rows) <= len(trips) <= answered:
        yield f"there are {len(trips)} round trips for {answered} answered requests"
    if max(trips, default=None) != max((row["latency_max_ns"] for row in rows), default=None):
        yield f"the longest round trip is {max(trips, default=None)} ns: {rows}"

    yield from context_faults(summary, spans)
