// SPDX-License-Identifier: GPL-2.0
/* A few words beside each event that has room for them, as in g2. */
#include "tools/viewer/draw/draw.h"

#define ROW_HEIGHT_MIN	18
#define ROOM_MIN	90
#define CROWD		12
#define ROW_MARKS_MAX	64
#define CAPTIONS_MAX	120
#define CAPTION_BYTES	60

struct placed {
	double x;
	struct spot spot;
};

static int compare_placed(const void *a, const void *b)
{
	double x = ((const struct placed *)a)->x, y = ((const struct placed *)b)->x;

	return (x > y) - (x < y);
}

static char *caption_of(struct timeline *timeline, struct spot spot)
{
	const struct item *item = spot_item(timeline, spot);
	const char *kind = spot.lane->key.kind->name;
	static char text[ITEM_LINE_MAX + 1];

	if (item_is_packet(item) && spot.lane->key.kind != timeline->kinds.fixed[KIND_OTHER_PACKET])
		return g_strdup_printf("%s psn 0x%x", kind,
				       ((const struct ft_packet_rec *)item->event.rec)->psn);
	if (item->kind != ITEM_FOREIGN)
		return g_strdup(kind);
	*item_put_text(text, item) = 0;
	if (!*text || strlen(text) > CAPTION_BYTES)
		return g_strdup(kind);
	return g_str_has_prefix(text, kind) ? g_strdup(text) : g_strconcat(kind, " ", text, NULL);
}

/* The points in view, from the left; none if they are too many. */
static u32 gather(const struct picture *p, const struct row *row, struct placed *placed)
{
	u32 count = 0;

	for (const struct lane *lane = row->lanes; lane; lane = lane->next) {
		u32 first = lane_find(lane, p->view->from), end = lane_find(lane, view_end(p->view));

		if (lane->extents || lane->key.kind->alias || !view_shows(p->view, lane))
			continue;
		if (count + end - first > ROW_MARKS_MAX)
			return 0;
		for (u32 i = first; i < end; i++)
			placed[count++] = (struct placed){ x_of(p, lane->marks[i].time), { lane, i } };
	}
	qsort(placed, count, sizeof(*placed), compare_placed);
	return count;
}

/* The origin is at the top left of the marks. */
void draw_captions(struct picture *p)
{
	struct placed placed[ROW_MARKS_MAX];
	int left = CAPTIONS_MAX;

	for (u32 row = 0; p->at.row_height >= ROW_HEIGHT_MIN && row < p->at.rows; row++) {
		u32 count = gather(p, row_of(p, row), placed);

		for (u32 i = 0; i < count && left; i++) {
			g_autofree char *text = NULL;
			double x = placed[i].x + (kind_is_alert(placed[i].spot.lane->key.kind) ? 9 : 5);
			double room = (i + 1 < count ? placed[i + 1].x - 8 : p->at.width) - x;

			/* One of a crowd would seem to speak for all of it. */
			if (room < ROOM_MIN || (i && placed[i].x - placed[i - 1].x < CROWD))
				continue;
			left--;
			text = caption_of(p->view->timeline, placed[i].spot);
			if (pen_take(&p->pen, text, 0) <= room)
				pen_write(&p->pen, x, (row + 0.62) * p->at.row_height, theme->faint_ink);
		}
	}
}
