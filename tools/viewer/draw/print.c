// SPDX-License-Identifier: GPL-2.0
#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <errno.h>

#include "tools/viewer/draw/draw.h"

static bool ends_in(const char *path, const char *ending)
{
	const char *dot = strrchr(path, '.');

	return dot && !g_ascii_strcasecmp(dot, ending);
}

bool print_knows(const char *path)
{
	return ends_in(path, ".pdf") || ends_in(path, ".svg") || ends_in(path, ".png") ||
	       ends_in(path, ".csv");
}

static cairo_status_t write_bytes(void *out, const unsigned char *bytes, unsigned int len)
{
	output_write(out, bytes, len);
	return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *open_surface(const char *path, struct output *out, int width, int height)
{
	cairo_surface_t *surface;

	if (ends_in(path, ".png"))
		return cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
	if (ends_in(path, ".pdf"))
		return cairo_pdf_surface_create_for_stream(write_bytes, out, width, height);
	surface = cairo_svg_surface_create_for_stream(write_bytes, out, width, height);
	cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
	return surface;
}

static cairo_status_t render(const struct view *view, const char *path, struct output *out,
			     int width, int height)
{
	cairo_surface_t *surface = open_surface(path, out, width, height);
	cairo_font_options_t *options = cairo_font_options_create();
	cairo_t *cr = cairo_create(surface);
	cairo_status_t status;

	/* Coloured fringes suit only the screen that they were made for. */
	cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
	cairo_set_font_options(cr, options);
	cairo_font_options_destroy(options);
	draw(cr, view, width, height, true);
	status = cairo_status(cr);
	cairo_destroy(cr);
	if (!status && ends_in(path, ".png"))
		status = cairo_surface_write_to_png_stream(surface, write_bytes, out);
	cairo_surface_finish(surface);
	status = status ?: cairo_surface_status(surface);
	cairo_surface_destroy(surface);
	return status;
}

static bool fail(GError **error, const char *path, const char *why)
{
	g_autofree char *name = g_filename_display_name(path);

	g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "%s: %s", name, why);
	return false;
}

bool print_view(const struct view *view, const char *path, int width, int height, GError **error)
{
	cairo_status_t status = CAIRO_STATUS_SUCCESS;
	struct output out = {};

	if (!print_knows(path))
		return fail(error, path, "the name must end in .pdf, .svg, .png or .csv");
	if (!output_open(&out, path))
		return fail(error, path, g_strerror(errno));
	out.survive = true;
	height = height ?: draw_natural_height(view, width);
	if (ends_in(path, ".csv"))
		draw_values(&out, view, width, height);
	else
		status = render(view, path, &out, width, height);
	if (!output_close(&out, !status))
		return fail(error, path, g_strerror(errno));
	return !status || fail(error, path, cairo_status_to_string(status));
}
