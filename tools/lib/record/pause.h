/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Ethernet's flow control, which only captures hold. With a pause frame, a port
 * asks the other end of its link to send nothing (IEEE 802.3, annex 31B), or
 * nothing of some priorities (annex 31D), for a number of quanta. Zero quanta let
 * it go on. A quantum is the time of 512 bits, and the frame does not give the speed.
 */
#ifndef FIELDTRACE_PAUSE_H
#define FIELDTRACE_PAUSE_H

#include <fieldtrace/descriptors.h>
#include <fieldtrace/table.h>

#define FT_PRIORITIES		8
#define FT_QUANTUM_BITS		512
#define FT_MAC_BYTES		6

enum { FT_ETHERTYPE_MAC_CONTROL = 0x8808 };

/* A link_pause has no priorities, and only quanta[0]. */
struct ft_pause_rec {
	char dev[FIELDTRACE_NAME_SIZE];
	u8 sender[FT_MAC_BYTES];
	u16 priorities;			/* a bit for each */
	u16 quanta[FT_PRIORITIES];
};

extern const struct ft_type ft_type_link_pause, ft_type_pfc_pause;

/* Those two, then NULL. */
extern const struct ft_type *const ft_capture_types[];

/*
 * Sets the priorities and quanta of @rec from what follows the Ethertype of MAC
 * control. Returns the event's type; NULL if that is cut short, or is no pause.
 */
const struct ft_type *ft_decode_pause(struct ft_pause_rec *rec, const u8 *control, size_t len);

/* The inverse. Writes the shortest Ethernet frame, and returns its length. */
size_t ft_encode_pause(u8 *frame, const struct ft_event *event);

#endif
