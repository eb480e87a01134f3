/* SPDX-License-Identifier: GPL-2.0 */
/* Colours, symbols and text: the vocabulary of a picture. */
#ifndef FIELDTRACE_VIEWER_PAINT_H
#define FIELDTRACE_VIEWER_PAINT_H

#include <pango/pangocairo.h>

#include "tools/viewer/model/kind.h"

/* Colours are 0xRRGGBB. */
struct theme {
	u32 paper, ink, faint_ink;
	u32 rule, stripe, hatch;
	u32 warning, ruler, highlight;
	u32 sides[2];		/* of a connection, in its graphs */
	u32 acknowledged;
	u32 palette[ALL_COLOURS];
	u32 alerts[ALERT_KINDS];
};

extern const struct theme light_theme, dark_theme;

/* The one that all drawing uses. */
extern const struct theme *theme;

#define TEXT_HEIGHT	15
#define SYMBOL_WIDTH	16

static inline u32 kind_colour(const struct kind *kind)
{
	return theme->palette[kind->colour];
}

/* @share of @colour, and the rest paper. */
u32 tint(u32 colour, double share);

void paint_colour(cairo_t *cr, u32 colour);
void paint_translucent(cairo_t *cr, u32 colour, double opacity);
void paint_box(cairo_t *cr, double x, double y, double width, double height, u32 colour);
void paint_wash(cairo_t *cr, double x, double y, double width, double height, u32 colour,
		double opacity);
void paint_rule(cairo_t *cr, double left, double right, double y, u32 colour, bool dashed);
void paint_hatch(cairo_t *cr);		/* fills the current path as a loss */

/* These are centred on @x and @y. */
void paint_alert(cairo_t *cr, enum style style, double x, double y, double radius);
void paint_symbol(cairo_t *cr, const struct kind *kind, bool grey, double x, double y);

/* An alert's symbol, ready to be drawn many times. */
struct stamp {
	cairo_surface_t *image;		/* NULL to draw shapes */
	enum style style;
	int radius;
};

struct stamp stamp_open(cairo_t *cr, enum style style, int radius);
void stamp_at(cairo_t *cr, const struct stamp *stamp, int x, int y);
void stamp_close(struct stamp *stamp);

struct pen {
	cairo_t *cr;
	PangoLayout *layout;
};

struct pen pen_open(cairo_t *cr);
void pen_close(struct pen *pen);

/* Takes up @text, shortened in its middle to @room unless that is 0, and returns its width. */
int pen_take(struct pen *pen, const char *text, int room);
int pen_take_bold(struct pen *pen, const char *text);

/* Writes it from @x, centred on @y. */
void pen_write(struct pen *pen, double x, double y, u32 colour);

#endif
