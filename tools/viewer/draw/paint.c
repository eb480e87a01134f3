// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "tools/viewer/draw/paint.h"

/*
 * From Paul Tol's "muted" scheme, which stays distinct under the common forms
 * of colour blindness. Its rose is left out, so that red means a NAK alone.
 * Alerts differ in shape as well, and the commonest kind gets a light colour
 * against which they stand out.
 */
const u32 palette[COLOURS] = {
	0x88ccee, 0x332288, 0xddcc77, 0x117733, 0xaa4499, 0x44aa99, 0x882255, 0x999933,
};

static const u32 alert_colours[ALERT_KINDS] = {
	[STYLE_NAK] = 0xe8380d, [STYLE_RNR] = 0xf5a000, [STYLE_RESENT] = 0x000000,
};

u32 tint(u32 colour, double share)
{
	u32 weight = (u32)(256 * share), lack = PAPER - colour;

	return PAPER - (((lack & 0xff00ff) * weight >> 8 & 0xff00ff) |
			((lack & 0x00ff00) * weight >> 8 & 0x00ff00));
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

void paint_hatch(cairo_t *cr)
{
	enum { PITCH = 8 };
	cairo_surface_t *tile = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, PITCH, PITCH);
	cairo_t *on_tile = cairo_create(tile);

	cairo_set_source_rgba(on_tile, 0.5, 0.5, 0.5, 0.3);
	cairo_paint(on_tile);
	for (int i = 0; i < PITCH; i++)
		paint_box(on_tile, i, PITCH - 1 - i, 1, 1, LOSS_HATCH);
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
	paint_colour(cr, PAPER);
	cairo_stroke_preserve(cr);
	paint_colour(cr, alert_colours[style]);
	cairo_fill(cr);
}

void paint_symbol(cairo_t *cr, const struct kind *kind, bool grey, double x, double y)
{
	u32 colour = grey ? FAINT_INK : palette[kind->colour];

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
