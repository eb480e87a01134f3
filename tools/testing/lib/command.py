# SPDX-License-Identifier: GPL-2.0
"""Running the fieldtrace command from a test."""

import json
import subprocess

from tap import TOP, WORK, check

COMMAND = TOP / "build/fieldtrace"


def fieldtrace(*arguments, **options):
    """The finished process, with its output as bytes and its messages as text."""
    done = subprocess.run([COMMAND, *map(str, arguments)], stderr=subprocess.PIPE, timeout=300,
                          **{"stdout": subprocess.PIPE, **options})
    done.stderr = done.stderr.decode()
    return done


def output(*arguments, **options):
    done = fieldtrace(*arguments, **options)
    assert not done.returncode, (arguments, done.returncode, done.stderr)
    return done.stdout.decode()


def lines(*arguments, **options):
    return output("report", *arguments, **options).splitlines()


def rows(*arguments, without=(), **options):
    return [{key: value for key, value in json.loads(line).items() if key not in without}
            for line in lines("--format", "json", *arguments, **options)]


def track_names(path):
    """The timeline's tracks, as the Perfetto export names them."""
    return [event["args"]["name"] for event in json.loads(output("export", "-F", "perfetto", path))["traceEvents"]
            if event["name"] == "thread_name"]


def save(name, data):
    (WORK / name).write_bytes(data)
    return WORK / name


def check_refused(name, done, *words, status=1):
    """It must exit with that status, and say all the words."""
    return check(name, done.returncode == status and all(word in done.stderr for word in words),
                 f"status {done.returncode}: {done.stderr}")
