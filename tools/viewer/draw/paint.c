// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "tools/viewer/draw/paint.h"

/*
 * From Paul Tol's "muted" scheme, which stays distinct under the common forms
 * of colour blindness. Its rose is left out, so that red means a NAK alone.
 * Alerts differ in shape as well.
 */
const struct theme light_theme = {
	.paper = 0xffffff, .ink = 0x222222, .faint_ink = 0x5c5c5c,
	.rule = 0xdddddd, .stripe = 0xf5f5f5, .hatch = 0x606060,
	.warning = 0xb3300a, .ruler = 0x004488, .highlight = 0xfff3c4,
	.palette = { 0x88ccee, 0x332288, 0xddcc77, 0x117733, 0xaa4499, 0x44aa99, 0x882255, 0x999933 },
	.alerts = { [STYLE_NAK] = 0xe8380d, [STYLE_RNR] = 0xf5a000, [STYLE_RESENT] = 0x000000 },
};

/* The same hues, with the dark ones made light enough to be seen. */
const struct theme dark_theme = {
	.paper = 0x1e1f22, .ink = 0xe6e6e6, .faint_ink = 0xa8a8a8,
	.rule = 0x45474c, .stripe = 0x27282c, .hatch = 0xb0b0b0,
	.warning = 0xff8a66, .ruler = 0x7db8ff, .highlight = 0x453d1c,
	.palette = { 0x4f9cc4, 0xa89cf5, 0xddcc77, 0x4cb86e, 0xd477c4, 0x5cc4b2, 0xc9628f, 0xa8a848 },
	.alerts = { [STYLE_NAK] = 0xff5533, [STYLE_RNR] = 0xffb52e, [STYLE_RESENT] = 0xffffff },
};

const struct theme *theme = &light_theme;

/* Red and blue are mixed in one multiplication, and green in another. */
u32 tint(u32 colour, double share)
{
	u32 weight = (u32)(256 * share), rest = 256 - weight, paper = theme->paper;

	return (((colour & 0xff00ff) * weight + (paper & 0xff00ff) * rest) >> 8 & 0xff00ff) |
	       (((colour & 0x00ff00) * weight + (paper & 0x00ff00) * rest) >> 8 & 0x00ff00);
}

void paint_colour(cairo_t *cr, u32 colour)
{
	cairo_set_source_rgb(cr, (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0,
			     (colour & 0xff) / 255.0);
}

void paint_box(cairo_t *cr, double x, double y, double width, double height, u32 colour)
{
	paint_colour(cr, colour);
	cairo_rectangle(cr, x, y, width, height);
	cairo_fill(cr);
}

void paint_wash(cairo_t *cr, double x, double y, double width, double height, u32 colour,
		double opacity)
{
	cairo_set_source_rgba(cr, (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0,
			      (colour & 0xff) / 255.0, opacity);
	cairo_rectangle(cr, x, y, width, height);
	cairo_fill(cr);
}

void paint_hatch(cairo_t *cr)
{
	enum { PITCH = 8 };
	cairo_surface_t *tile = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, PITCH, PITCH);
	cairo_t *on_tile = cairo_create(tile);

	cairo_set_source_rgba(on_tile, 0.5, 0.5, 0.5, 0.3);
	cairo_paint(on_tile);
	for (int i = 0; i < PITCH; i++)
		paint_box(on_tile, i, PITCH - 1 - i, 1, 1, theme->hatch);
	cairo_destroy(on_tile);
	cairo_set_source_surface(cr, tile, 0, 0);
	cairo_pattern_set_extend(cairo_get_source(cr), CAIRO_EXTEND_REPEAT);
	cairo_fill(cr);
	cairo_surface_destroy(tile);
}

void paint_alert(cairo_t *cr, enum style style, double x, double y, double radius)
{
	double down = style == STYLE_RNR ? -radius : radius;

	if (style == STYLE_RESENT) {
		cairo_move_to(cr, x, y - radius);
		cairo_line_to(cr, x + 0.8 * radius, y);
		cairo_line_to(cr, x, y + radius);
		cairo_line_to(cr, x - 0.8 * radius, y);
	} else {
		cairo_move_to(cr, x - radius, y - 0.85 * down);
		cairo_line_to(cr, x + radius, y - 0.85 * down);
		cairo_line_to(cr, x, y + down);
	}
	cairo_close_path(cr);
	cairo_set_line_width(cr, 2);
	cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
	paint_colour(cr, theme->paper);
	cairo_stroke_preserve(cr);
	paint_colour(cr, theme->alerts[style]);
	cairo_fill(cr);
}

void paint_symbol(cairo_t *cr, const struct kind *kind, bool grey, double x, double y)
{
	u32 colour = grey ? theme->faint_ink : theme->palette[kind->colour];

	x = round(x);
	y = round(y);
	if (kind_is_alert(kind)) {
		paint_alert(cr, kind->style, x, y, 6);
	} else if (kind->style == STYLE_LOSS) {
		cairo_rectangle(cr, x - 8, y - 6, 16, 12);
		paint_hatch(cr);
	} else if (kind->style == STYLE_BAR) {
		paint_box(cr, x - 8, y - 5, 16, 10, colour);
		paint_box(cr, x - 7, y - 4, 14, 8, tint(colour, 0.4));
	} else {
		paint_box(cr, x - 4, y - 6, 8, 12, colour);
	}
}

struct pen pen_open(cairo_t *cr)
{
	struct pen pen = { cr, pango_cairo_create_layout(cr) };
	PangoFontDescription *font = pango_font_description_from_string("Sans 12px");

	pango_layout_set_font_description(pen.layout, font);
	pango_layout_set_ellipsize(pen.layout, PANGO_ELLIPSIZE_MIDDLE);
	pango_layout_set_single_paragraph_mode(pen.layout, true);
	pango_font_description_free(font);
	return pen;
}

void pen_close(struct pen *pen)
{
	g_object_unref(pen->layout);
}

int pen_take(struct pen *pen, const char *text, int room)
{
	int width;

	pango_layout_set_width(pen->layout, room ? MAX(room, 1) * PANGO_SCALE : -1);
	pango_layout_set_text(pen->layout, text, -1);
	pango_layout_get_pixel_size(pen->layout, &width, NULL);
	return width;
}

void pen_write(struct pen *pen, double x, double y, u32 colour)
{
	int height;

	pango_layout_get_pixel_size(pen->layout, NULL, &height);
	paint_colour(pen->cr, colour);
	cairo_move_to(pen->cr, round(x), round(y - height / 2.0));
	pango_cairo_show_layout(pen->cr, pen->layout);
	cairo_new_path(pen->cr);
}
