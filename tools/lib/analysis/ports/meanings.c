// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>

#include "tools/lib/analysis/ports/meanings.h"

#define FAILURE		SEVERITY_ERROR, "port-failure"
#define LOSS		SEVERITY_WARNING, "port-loss"
#define NOT_READY	SEVERITY_WARNING, "port-rnr"
#define LINK		SEVERITY_WARNING, "port-link"
#define CONGESTION	SEVERITY_NOTE, "port-congestion"
#define PAUSE		SEVERITY_NOTE, "port-pause"
#define MEANING(name, class, ...)	{ name, class, .text = __VA_ARGS__ }

#define RETRIES_EXCEEDED \
	"a request was never acknowledged, and its QP failed with 'transport retry counter exceeded'"
#define RNR_RETRIES_EXCEEDED \
	"the peer never posted a receive buffer, and the QP failed with 'RNR retry counter exceeded'"
#define ARRIVED_OUT_OF_SEQUENCE \
	"packets came out of sequence, so some were lost or reordered on the way here"
#define SEQUENCE_NAKS_RECEIVED \
	"the peer answered with sequence NAKs, so packets were lost or reordered on the way to it"
#define RNR_NAKS_RECEIVED	"the peer had no receive buffer posted, and this end had to wait"
#define PAUSED			"the switch or peer told this port to pause: the way out is congested"
#define PAUSING			"this port told the switch or peer to pause: the host takes packets too slowly"

/* The first that matches counts. */
static const struct counter_meaning meanings[] = {
	/* mlx5, after NVIDIA's "Understanding mlx5 Linux Counters and Status Parameters". */
	MEANING("local_ack_timeout_err", LOSS,
		"no acknowledgement came in time and the request was sent again: loss in either direction, or a peer that is gone"),
	MEANING("out_of_sequence", LOSS, ARRIVED_OUT_OF_SEQUENCE),
	MEANING("packet_seq_err", LOSS, SEQUENCE_NAKS_RECEIVED),
	MEANING("implied_nak_seq_err", LOSS,
		"a later reply came before that of a READ, so the READ's was lost on the way here"),
	MEANING("duplicate_request", LOSS,
		"requests that were already carried out came again, so the peer missed their acknowledgements"),
	MEANING("roce_adp_retrans", LOSS, "the adapter's adaptive timer sent packets again"),
	MEANING("rnr_nak_retry_err", NOT_READY, RNR_NAKS_RECEIVED),
	MEANING("out_of_buffer", NOT_READY, "packets were dropped because no receive buffer was posted here"),
	MEANING("rx_icrc_encapsulated", LINK, "RoCE packets came with a wrong ICRC, so something altered them"),
	MEANING("np_ecn_marked_roce_packets", CONGESTION, "a switch on the way here marked packets as congested"),
	MEANING("np_cnp_sent", CONGESTION, "this port saw marked packets, and told their senders to slow down"),
	MEANING("rp_cnp_handled", CONGESTION, "peers reported congestion, and this port slowed down"),
	{ "rp_cnp_ignored", SEVERITY_WARNING, "port-congestion",
	  .text = "peers reported congestion and this port did not slow down: see that ECN is enabled on the adapter" },
	MEANING("req_remote_access_errors", FAILURE, "the peer refused an R_Key or an address"),
	MEANING("resp_remote_access_errors", FAILURE, "a peer's request had a wrong R_Key or address"),
	MEANING("req_remote_invalid_request", FAILURE, "the peer refused a request as invalid"),
	MEANING("resp_local_length_error", FAILURE, "a message did not fit its receive buffer"),
	/* Healthy programs flush their queues as they close. */
	{ "req_cqe_error", SEVERITY_WARNING, "port-failure", "sends completed with an error",
	  "req_cqe_flush_error" },
	{ "resp_cqe_error", SEVERITY_WARNING, "port-failure", "receives completed with an error",
	  "resp_cqe_flush_error" },
	/* These two are in Linux's mlx5/counters.c, and are named for their completion status. */
	MEANING("req_transport_retries_exceeded", FAILURE, RETRIES_EXCEEDED),
	MEANING("req_rnr_retries_exceeded", FAILURE, RNR_RETRIES_EXCEEDED),

	/* Soft-RoCE, from where rxe_comp.c, rxe_resp.c and rxe_net.c count each. */
	MEANING("completer_retry_err", LOSS, "requests were sent again, after a timeout or a sequence NAK"),
	MEANING("out_of_seq_request", LOSS, ARRIVED_OUT_OF_SEQUENCE),
	MEANING("rcvd_seq_err", LOSS, SEQUENCE_NAKS_RECEIVED),
	MEANING("send_err", LOSS, "the host's own network stack refused or dropped packets"),
	MEANING("rcvd_rnr_err", NOT_READY, RNR_NAKS_RECEIVED),
	MEANING("send_rnr_err", NOT_READY, "no receive buffer was posted here, and the peer had to wait"),
	MEANING("retry_exceeded_err", FAILURE, RETRIES_EXCEEDED),
	MEANING("retry_rnr_exceeded_err", FAILURE, RNR_RETRIES_EXCEEDED),

	/* PortCounters (IBA 16.1.3.5), under the names that sysfs gives them. */
	{ "link_downed", SEVERITY_ERROR, "port-link", .text = "the link went down" },
	MEANING("link_error_recovery", LINK, "the link had to retrain: suspect the cable or a transceiver"),
	MEANING("symbol_error", LINK, "a lane had bit errors: suspect the cable or a transceiver"),
	MEANING("local_link_integrity_errors", LINK, "physical errors passed the link's threshold"),
	MEANING("port_rcv_errors", LINK, "packets came damaged or malformed"),
	MEANING("port_rcv_remote_physical_errors", LINK, "packets came marked as damaged on an earlier link"),
	MEANING("excessive_buffer_overrun_errors", LINK, "the other end kept sending beyond its credits"),
	MEANING("port_xmit_discards", LOSS, "packets were not sent, because the port was down or congested"),
	MEANING("port_*_constraint_errors", LOSS, "packets were discarded by a check such as that of the P_Key"),
	MEANING("VL15_dropped", LOSS, "subnet management packets were dropped for want of buffers"),

	/* "ethtool -S" of mlx5 (the kernel's counters.rst), bnxt and ice. */
	{ "tx_pause_storm_*_events", SEVERITY_WARNING, "port-pause",
	  .text = "this port sent pauses for a long time on end: the host stalled" },
	MEANING("rx_pause_ctrl_phy", PAUSE, PAUSED),
	MEANING("rx_prio[0-7]_pause", PAUSE, PAUSED),
	MEANING("rx_pause_frames", PAUSE, PAUSED),
	MEANING("rx_pfc_frames", PAUSE, PAUSED),
	MEANING("rx_priority_[0-7]_xoff*", PAUSE, PAUSED),
	MEANING("link_xoff_rx*", PAUSE, PAUSED),
	MEANING("tx_pause_ctrl_phy", PAUSE, PAUSING),
	MEANING("tx_prio[0-7]_pause", PAUSE, PAUSING),
	MEANING("tx_pause_frames", PAUSE, PAUSING),
	MEANING("tx_pfc_frames", PAUSE, PAUSING),
	MEANING("tx_priority_[0-7]_xoff*", PAUSE, PAUSING),
	MEANING("link_xoff_tx*", PAUSE, PAUSING),
};

const struct counter_meaning *counter_meaning(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(meanings); i++)
		if (!fnmatch(meanings[i].pattern, name, 0))
			return &meanings[i];
	return NULL;
}
