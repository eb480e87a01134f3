/* SPDX-License-Identifier: GPL-2.0 */
/* The way in: from an item to a packet with its sniffer, and from several files to one capture. */
#ifndef FIELDTRACE_ANALYSIS_INTAKE_H
#define FIELDTRACE_ANALYSIS_INTAKE_H

#include "tools/lib/analysis/flows/flow.h"

/* The queue of packets, and the table of sniffers. */
void intake_init(struct flows *flows);
void intake_free(struct flows *flows);

/* Takes a packet event, and follows it now or a few packets later. */
void intake_add(struct analysis *an, const struct item *item);

/* The sniffer at @point, whose direction and file are put right first. It is added if it is new. */
struct sniffer *sniffer_at(struct analysis *an, struct point point);

/* parts.c */

/* What is known of each file, and the packets that are held. */
void parts_init(struct flows *flows);
void parts_free(struct flows *flows);

/* Whether it is still open if @source is the next part of a capture. */
bool parts_undecided(struct analysis *an, const struct source *source);

/* Keeps a packet, seen at @point, until its file and those before it are decided; then follows it. */
void parts_hold(struct analysis *an, const struct packet *packet, const struct point *point,
		u32 sampling);

/* Decides for every file that is still undecided. */
void parts_decide_all(struct analysis *an);

#endif
