# SPDX-License-Identifier: GPL-2.0
"""A real Prometheus that scrapes a real node_exporter. Both listen on loopback only."""

import contextlib
import json
import socket
import subprocess
import urllib.error
import urllib.request
from pathlib import Path

from tap import TOP, WORK, check, run

PROGRAMS = Path(run(TOP / "tools/testing/prometheus").strip())
RULES = TOP / "packaging/alerts.yml"


def check_with_promtool(name, *arguments, **options):
    done = subprocess.run([PROGRAMS / "promtool", *arguments], stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, **options)
    check(name, not done.returncode, done.stdout)


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{probe.getsockname()[1]}"


@contextlib.contextmanager
def server(program, *arguments):
    with open(WORK / f"{program}.log", "w") as log:
        process = subprocess.Popen([PROGRAMS / program, *arguments], stderr=log)
    try:
        yield
    finally:
        process.kill()
        process.wait()


@contextlib.contextmanager
def scraping(folder):
    """Gives a function that asks Prometheus's API, and returns None until it answers."""
    exporter, address = free_address(), free_address()
    settings = WORK / "prometheus.yml"
    settings.write_text(json.dumps({
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": [str(RULES)],
        "scrape_configs": [{"job_name": "node", "static_configs": [{"targets": [exporter]}]}]}))
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(path):
        try:
            with direct.open(f"http://{address}/api/v1/{path}") as answer:
                return json.load(answer)["data"]
        except (urllib.error.URLError, ConnectionError):
            return None

    with server("prometheus-node-exporter", f"--web.listen-address={exporter}", "--collector.disable-defaults",
                "--collector.textfile", f"--collector.textfile.directory={folder}"), \
         server("prometheus", f"--web.listen-address={address}", f"--config.file={settings}",
                f"--storage.tsdb.path={WORK}/storage"):
        yield ask
