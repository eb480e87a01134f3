// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "tools/viewer/draw/paint.h"

/*
 * After Paul Tol's "muted" scheme, which stays distinct under the common forms
 * of colour blindness. Its rose is left out, so that red means a fault alone.
 * Alerts differ in shape as well.
 */
const struct theme light_theme = {
	.paper = 0xffffff, .ink = 0x222222, .faint_ink = 0x5c5c5c,
	.rule = 0xdddddd, .stripe = 0xf5f5f5, .hatch = 0x606060,
	.warning = 0xb3300a, .ruler = 0x004488, .highlight = 0xfff3c4,
	.sides = { 0x5fb0de, 0x8f7fd0 }, .acknowledged = 0x117733,
	.palette = { 0x5fb0de, 0x332288, 0xd2b84c, 0x117733, 0xaa4499, 0x44aa99, 0x882255, 0x999933,
		     0xee7733, 0x0066bb },
	.alerts = { [STYLE_NAK] = 0xe8380d, [STYLE_RNR] = 0xf5a000, [STYLE_RESENT] = 0x000000,
		    [STYLE_LOST] = 0xc00000, [STYLE_GAP] = 0xd06000, [STYLE_DUPLICATE] = 0x555555,
		    [STYLE_FAILURE] = 0xc00000 },
};

/* The same hues, with the dark ones made light enough to be seen. */
const struct theme dark_theme = {
	.paper = 0x1e1f22, .ink = 0xe6e6e6, .faint_ink = 0xa8a8a8,
	.rule = 0x45474c, .stripe = 0x27282c, .hatch = 0xb0b0b0,
	.warning = 0xff8a66, .ruler = 0x7db8ff, .highlight = 0x453d1c,
	.sides = { 0x4f9cc4, 0xa89cf5 }, .acknowledged = 0x5cd080,
	.palette = { 0x4f9cc4, 0xa89cf5, 0xddcc77, 0x4cb86e, 0xd477c4, 0x5cc4b2, 0xc9628f, 0xa8a848,
		     0xff9955, 0x7db8ff },
	.alerts = { [STYLE_NAK] = 0xff5533, [STYLE_RNR] = 0xffb52e, [STYLE_RESENT] = 0xffffff,
		    [STYLE_LOST] = 0xff6070, [STYLE_GAP] = 0xffa040, [STYLE_DUPLICATE] = 0xbbbbbb,
		    [STYLE_FAILURE] = 0xff6070 },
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
	paint_translucent(cr, colour, 1);
}

void paint_box(cairo_t *cr, double x, double y, double width, double height, u32 colour)
{
	paint_colour(cr, colour);
	cairo_rectangle(cr, x, y, width, height);
	cairo_fill(cr);
}

void paint_translucent(cairo_t *cr, u32 colour, double opacity)
{
	cairo_set_source_rgba(cr, (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0,
			      (colour & 0xff) / 255.0, opacity);
}

void paint_wash(cairo_t *cr, double x, double y, double width, double height, u32 colour,
		double opacity)
{
	paint_translucent(cr, colour, opacity);
	cairo_rectangle(cr, x, y, width, height);
	cairo_fill(cr);
}

void paint_rule(cairo_t *cr, double left, double right, double y, u32 colour, bool dashed)
{
	enum { DASH = 4, PITCH = 7 };

	paint_colour(cr, colour);
	for (int x = (int)left; dashed && x < right; x += PITCH)
		cairo_rectangle(cr, x, floor(y), MIN(DASH, right - x), 1);
	if (!dashed)
		cairo_rectangle(cr, floor(left), floor(y), right - left, 1);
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

/* A cross, a square, a ring, a diamond, or a triangle that points down or up. */
static void trace_alert(cairo_t *cr, enum style style, double x, double y, double radius)
{
	double down = style == STYLE_RNR ? -radius : radius, arm = 0.85 * radius;

	if (style == STYLE_LOST) {
		cairo_move_to(cr, x - arm, y - arm);
		cairo_line_to(cr, x + arm, y + arm);
		cairo_move_to(cr, x + arm, y - arm);
		cairo_line_to(cr, x - arm, y + arm);
	} else if (style == STYLE_FAILURE) {
		cairo_rectangle(cr, x - arm, y - arm, 2 * arm, 2 * arm);
	} else if (style == STYLE_GAP) {
		cairo_arc(cr, x, y, 0.7 * radius, 0, 2 * G_PI);
	} else if (style == STYLE_RESENT || style == STYLE_DUPLICATE) {
		cairo_move_to(cr, x, y - radius);
		cairo_line_to(cr, x + 0.8 * radius, y);
		cairo_line_to(cr, x, y + radius);
		cairo_line_to(cr, x - 0.8 * radius, y);
		cairo_close_path(cr);
	} else {
		cairo_move_to(cr, x - radius, y - 0.85 * down);
		cairo_line_to(cr, x + radius, y - 0.85 * down);
		cairo_line_to(cr, x, y + down);
		cairo_close_path(cr);
	}
}

/* An edge of paper sets it off from what is under it. */
void paint_alert(cairo_t *cr, enum style style, double x, double y, double radius)
{
	bool hollow = style == STYLE_LOST || style == STYLE_GAP || style == STYLE_DUPLICATE;
	double line = style == STYLE_LOST ? 2.5 : 1.5;

	trace_alert(cr, style, x, y, radius);
	cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
	cairo_set_line_width(cr, hollow ? line + 2 : 1.5);
	paint_colour(cr, theme->paper);
	cairo_stroke_preserve(cr);
	paint_colour(cr, theme->alerts[style]);
	cairo_set_line_width(cr, line);
	if (hollow)
		cairo_stroke(cr);
	else
		cairo_fill(cr);
}

void paint_symbol(cairo_t *cr, const struct kind *kind, bool grey, double x, double y)
{
	u32 colour = grey ? theme->faint_ink : kind_colour(kind);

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

/* Copying an image is many times faster than filling a shape. */
struct stamp stamp_open(cairo_t *cr, enum style style, int radius)
{
	cairo_surface_type_t type = cairo_surface_get_type(cairo_get_target(cr));
	struct stamp stamp = { NULL, style, radius };
	int size = 2 * radius + 4;
	cairo_t *on_image;

	if (type == CAIRO_SURFACE_TYPE_PDF || type == CAIRO_SURFACE_TYPE_SVG)
		return stamp;
	stamp.image = cairo_surface_create_similar(cairo_get_target(cr), CAIRO_CONTENT_COLOR_ALPHA,
						   size, size);
	on_image = cairo_create(stamp.image);
	paint_alert(on_image, style, size / 2.0, size / 2.0, radius);
	cairo_destroy(on_image);
	return stamp;
}

void stamp_at(cairo_t *cr, const struct stamp *stamp, int x, int y)
{
	if (!stamp->image) {
		paint_alert(cr, stamp->style, x, y, stamp->radius);
		return;
	}
	cairo_set_source_surface(cr, stamp->image, x - stamp->radius - 2, y - stamp->radius - 2);
	cairo_paint(cr);
}

void stamp_close(struct stamp *stamp)
{
	cairo_surface_destroy(stamp->image);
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
	pango_layout_set_attributes(pen->layout, NULL);
	pango_layout_set_text(pen->layout, text, -1);
	pango_layout_get_pixel_size(pen->layout, &width, NULL);
	return width;
}

int pen_take_bold(struct pen *pen, const char *text)
{
	g_autoptr(PangoAttrList) bold = pango_attr_list_new();
	int width;

	pen_take(pen, text, 0);
	pango_attr_list_insert(bold, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
	pango_layout_set_attributes(pen->layout, bold);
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
