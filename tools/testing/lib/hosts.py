# SPDX-License-Identifier: GPL-2.0
"""Made-up hosts that record verbs events. Numbers are those of libibverbs."""

from marker import marker, write_trace
from tap import WORK

SECOND = 10**9
RESET, INIT, RTR, RTS, ERR = 0, 1, 2, 3, 6
RC = 2
# enum ibv_qp_attr_mask
MASK_BITS = dict(state=0, path=7, mtu=8, timeout=9, retry_cnt=10, rnr_retry=11, rq_psn=12, sq_psn=16,
                 dest_qpn=20)


class Host:
    """Host N has the address 192.0.2.N or the LID N, and the process appN. Events are 1 ms apart."""

    def __init__(self, number, infiniband=False, clock=1000 * SECOND, network=(192, 0, 2)):
        self.number, self.infiniband, self.time = number, infiniband, clock
        self.gid = bytes(10) + bytes([0xff, 0xff, *network, number])
        self.markers = []

    def wait(self, ns):
        self.time += ns

    def lose(self):
        self.markers.append(None)

    def event(self, name, **fields):
        self.wait(SECOND // 1000)
        fields = dict(dev="mlx5_0", pid=100 + self.number, comm=f"app{self.number}") | fields
        self.markers.append((self.time, marker(name, **{key: value for key, value in fields.items() if value})))

    def create(self, qpn, **fields):
        self.event("qp_create", qpn=qpn, qp_type=RC, **fields)

    def modify(self, qpn, name="qp_modify", **fields):
        """A path is given as the peer's Host."""
        mask = sum(1 << bit for key, bit in MASK_BITS.items() if key in fields)
        peer = fields.pop("path", None)
        if peer and self.infiniband:
            fields["dlid"] = peer.number
        elif peer:
            source = {} if fields.get("err") else dict(sgid=self.gid, gid_type=3)
            fields = {"global": 1, "dgid": peer.gid, "sgid_index": 3} | source | fields
        self.event(name, port=1, qpn=qpn, qp_type=RC, mask=mask, **fields)

    def destroy(self, qpn, **fields):
        self.event("qp_destroy", port=1, qpn=qpn, qp_type=RC, **fields)

    def fail(self, qpn, status, count=1, **fields):
        self.event("completion_error", port=1, qpn=qpn, qp_type=RC, status=status, count=count, **fields)

    def raise_event(self, event_type, qpn=0, port=0):
        subject = dict(port=1, qpn=qpn, qp_type=RC) if qpn else dict(port=port, pid=0, comm="")
        self.event("async_event", event_type=event_type, **subject)

    def date(self):
        """Turn the times so far into times of day."""
        self.markers = [(time + 1_700_000_000 * SECOND, data) for time, data in self.markers]

    def write(self):
        return write_trace(WORK / f"host{self.number}.dat", self.markers)


def connect(a, a_qpn, b, b_qpn, seed=0, **b_differs):
    """Bring up two QPs that agree, but for what b gets instead on its way to RTR."""
    a_psn, b_psn = (host.number << 16 | seed for host in (a, b))
    for host, qpn, psn, peer, peer_qpn, peer_psn, changes in (
            (a, a_qpn, a_psn, b, b_qpn, b_psn, {}), (b, b_qpn, b_psn, a, a_qpn, a_psn, b_differs)):
        host.create(qpn)
        host.modify(qpn, state=INIT)
        host.modify(qpn, **dict(state=RTR, path=peer, mtu=5, dest_qpn=peer_qpn, rq_psn=peer_psn) | changes)
        host.modify(qpn, state=RTS, sq_psn=psn, timeout=14, retry_cnt=7, rnr_retry=7)
