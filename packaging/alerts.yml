# SPDX-License-Identifier: GPL-2.0
# Example alerts on the metrics of "fieldtrace watch --prometheus". Name this file
# under rule_files in prometheus.yml.
groups:
  - name: fieldtrace
    rules:
      - alert: RdmaFailure
        expr: time() - fieldtrace_last_finding_timestamp_seconds{severity="error"} < 900
        labels:
          severity: critical
        annotations:
          summary: "RDMA failure on {{ $labels.instance }}: {{ $labels.kind }}"
          description: "'journalctl -u fieldtrace-watch' there has the finding, and names its trace."

      - alert: RdmaRetransmissions
        expr: rate(fieldtrace_retransmitted_packets_total[5m]) / rate(fieldtrace_packets_total[5m]) > 0.01
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $value | humanizePercentage }} of the packets between {{ $labels.instance }}
            and {{ $labels.peer }} are resent

      - alert: RdmaPortLosesPackets
        expr: >-
          rate(fieldtrace_port_events_total{counter=~"local_ack_timeout_err|out_of_sequence|packet_seq_err"}[5m])
          > 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.counter }} keeps rising on {{ $labels.device }} of {{ $labels.instance }}"

      - alert: FieldtraceFallsBehind
        expr: increase(fieldtrace_trace_holes_total[10m]) > 0
        for: 30m
        labels:
          severity: info
        annotations:
          summary: "fieldtrace on {{ $labels.instance }} cannot keep up, and may miss faults"

      - alert: FieldtraceStopped
        expr: time() - fieldtrace_updated_timestamp_seconds > 300
        labels:
          severity: warning
        annotations:
          summary: "fieldtrace on {{ $labels.instance }} has stopped writing its metrics"
