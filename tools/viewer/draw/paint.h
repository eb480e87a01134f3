/* SPDX-License-Identifier: GPL-2.0 */
/* Colours, symbols and text: the vocabulary of a picture. */
#ifndef FIELDTRACE_VIEWER_PAINT_H
#define FIELDTRACE_VIEWER_PAINT_H

#include <pango/pangocairo.h>

#include "tools/viewer/model/kind.h"

/* Colours are 0xRRGGBB. */
#define PAPER		0xffffff
#define INK		0x222222
#define FAINT_INK	0x5c5c5c
#define RULE		0xdddddd
#define STRIPE		0xf5f5f5
#define LOSS_HATCH	0x606060
#define WARNING_INK	0xb3300a
#define RULER_INK	0x004488
#define HIGHLIGHT	0xfff3c4

#define TEXT_HEIGHT	15
#define SYMBOL_WIDTH	16

extern const u32 palette[COLOURS];

/* @share of @colour, and the rest paper. */
u32 tint(u32 colour, double share);

void paint_colour(cairo_t *cr, u32 colour);
void paint_box(cairo_t *cr, double x, double y, double width, double height, u32 colour);
void paint_hatch(cairo_t *cr);		/* fills the current path as a loss */

/* These are centred on @x and @y. */
void paint_alert(cairo_t *cr, enum style style, double x, double y, double radius);
void paint_symbol(cairo_t *cr, const struct kind *kind, bool grey, double x, double y);

struct pen {
	cairo_t *cr;
	PangoLayout *layout;
};

struct pen pen_open(cairo_t *cr);
void pen_close(struct pen *pen);

/* Takes up @text, shortened in its middle to @room unless that is 0, and returns its width. */
int pen_take(struct pen *pen, const char *text, int room);

/* Writes it from @x, centred on @y. */
void pen_write(struct pen *pen, double x, double y, u32 colour);

#endif
