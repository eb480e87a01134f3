# SPDX-License-Identifier: GPL-2.0
"""What "fieldtrace watch" writes: its lines, its metrics, and its screen in a real terminal."""

import json
import re
import shlex
import subprocess
import time

from command import COMMAND, output
from tap import WORK, run


def stories(*arguments, **options):
    return [json.loads(line) for line in output("watch", "--format", "json", *arguments, **options).splitlines()]


def metrics(path):
    """The values, by the name less its prefix, followed by the labels' values."""
    found = (re.fullmatch(r"fieldtrace_(\w+)(?:\{(.*)\})? (\d+)", line)
             for line in path.read_text().splitlines() if not line.startswith("#"))
    return {(m[1], *re.findall(r'="((?:[^"\\]|\\.)*)"', m[2] or "")): int(m[3]) for m in found}


def eventually(attempt):
    """Its first result that is true; or after three minutes its last."""
    for _ in range(1800):
        result = attempt()
        if result:
            break
        time.sleep(0.1)
    return result


class Terminal:
    """A tmux server of its own, whose shell runs watch and then says how that ended."""

    def __init__(self, columns, lines, *arguments):
        watch = shlex.join(map(str, [COMMAND, "watch", *arguments]))
        self.tmux("new-session", "-d", "-x", columns, "-y", lines, "sh", "-c",
                  f'trap : INT; before=$(stty -g); {watch}; status=$?; [ "$(stty -g)" = "$before" ] && '
                  'echo "ended with $status"; exec sleep 600')

    def __enter__(self):
        return self

    def __exit__(self, *error):
        subprocess.run(["tmux", "-S", "tmux", "kill-server"], cwd=WORK)

    def tmux(self, *arguments):
        return run("tmux", "-u", "-f", "/dev/null", "-S", "tmux", *arguments, cwd=WORK)

    def showing(self, pattern):
        """The screen, once it has the pattern and has settled."""
        def settled():
            first = self.tmux("capture-pane", "-p")
            return re.search(pattern, first, re.M) and first == self.tmux("capture-pane", "-p")

        eventually(settled)
        return self.tmux("capture-pane", "-p")
