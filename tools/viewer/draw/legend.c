// SPDX-License-Identifier: GPL-2.0
/* Each sort of track has lines of its own, since kinds on different sorts may share a colour. */
#include "tools/viewer/draw/draw.h"
#include "tools/viewer/model/units.h"

#define LINE_HEIGHT	19
#define LINES_MAX	12
#define INDENT		72
#define ENTRY_MAX	300

struct cursor {
	struct picture *p;
	int x, y, line;
};

static double middle(const struct cursor *at)
{
	return at->y + (at->line + 0.5) * LINE_HEIGHT;
}

static void write_at(struct cursor *at, int x, const char *text, u32 colour)
{
	if (at->y < 0)
		return;
	pen_take(&at->p->pen, text, ENTRY_MAX);
	pen_write(&at->p->pen, x, middle(at), colour);
}

int draw_legend(struct picture *p, int y, int width)
{
	const struct kinds *kinds = &p->view->timeline->kinds;
	struct cursor at = { p, INDENT, y, -1 };
	const char *heading = NULL;

	if (p->view->no_tracks)
		return 0;
	for (u32 i = 0; i < kinds->all->len; i++) {
		g_autofree char *text = NULL;
		const struct kind *kind = kind_at(kinds, i);
		char count[UNITS_TEXT_MAX];
		int size;

		heading = kind_heading(kinds, i) ?: heading;
		if (p->view->hidden[i])
			continue;
		text = g_strdup_printf("%s (%s)", kind->name, count_text(count, kind->count));
		size = SYMBOL_WIDTH + 4 + pen_take(&p->pen, text, ENTRY_MAX);
		if (heading || at.x + size > width - MARGIN) {
			at.x = INDENT;
			at.line++;
		}
		if (at.line == LINES_MAX) {
			write_at(&at, INDENT, "and more kinds", theme->faint_ink);
			break;
		}
		write_at(&at, MARGIN, heading ?: "", theme->faint_ink);
		write_at(&at, at.x + SYMBOL_WIDTH + 4, text, theme->ink);
		if (y >= 0)
			paint_symbol(p->pen.cr, kind, p->view->by_track, at.x + SYMBOL_WIDTH / 2.0,
				     middle(&at));
		at.x += size + 16;
		heading = NULL;
	}
	if (p->view->timeline->gpu_clock) {
		at.line++;
		write_at(&at, INDENT, "OA reports are placed by the GPU's clock,", theme->faint_ink);
		at.line++;
		write_at(&at, INDENT, "anchored at the times when they were read", theme->faint_ink);
	}
	return (at.line + 1) * LINE_HEIGHT + 8;
}
