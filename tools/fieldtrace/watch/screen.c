// SPDX-License-Identifier: GPL-2.0
#include <curses.h>
#include <locale.h>
#include <poll.h>

#include "tools/fieldtrace/watch/lines.h"
#include "tools/fieldtrace/watch/screen.h"
#include "tools/lib/util/util.h"

#define GAP		2
/* A panel's title, its headings, and the empty line before them. */
#define PANEL_FRAME	3
/* A finding's time and severity. Its text wraps beside them. */
#define STORY_INDENT	18
#define CONTROL(letter)	((letter) & 0x1f)

enum { PAIR_ERROR = 1, PAIR_WARNING };

struct screen {
	const struct board *board;
	const struct news *news;
	FILE *keyboard;
	SCREEN *terminal;
	bool paused, quit;
};

static void leave_terminal(void)
{
	if (stdscr && !isendwin())
		endwin();
}

struct screen *screen_open(const struct board *board, const struct news *news)
{
	struct screen *screen = xcalloc(1, sizeof(*screen));

	screen->board = board;
	screen->news = news;
	screen->keyboard = fopen("/dev/tty", "re");
	if (!screen->keyboard)
		err(EXIT_FAILURE, "cannot read the keyboard, which '--format text' does not need");
	setlocale(LC_CTYPE, "");
	screen->terminal = newterm(NULL, stdout, screen->keyboard);
	if (!screen->terminal)
		errx(EXIT_FAILURE, "this kind of terminal is not known: set TERM, or use '--format text'");
	atexit(leave_terminal);
	cbreak();
	noecho();
	nodelay(stdscr, TRUE);
	curs_set(0);
	if (has_colors() && start_color() == OK && use_default_colors() == OK) {
		init_pair(PAIR_ERROR, COLOR_RED, -1);
		init_pair(PAIR_WARNING, COLOR_YELLOW, -1);
	}
	return screen;
}

void screen_close(struct screen *screen)
{
	leave_terminal();
	delscreen(screen->terminal);
	fclose(screen->keyboard);
	free(screen);
}

int screen_fd(const struct screen *screen)
{
	return fileno(screen->keyboard);
}

static int least(int a, int b)
{
	return a < b ? a : b;
}

/* Widths are in bytes, and no character is wider than it is long. */
static void put_text(int y, int x, const char *text, int width, attr_t look)
{
	width = least(width, COLS - x);
	if (y >= LINES || width <= 0)
		return;
	attrset(look);
	mvaddnstr(y, x, text, width);
}

static attr_t look_of(enum severity severity)
{
	if (severity == SEVERITY_ERROR)
		return COLOR_PAIR(PAIR_ERROR) | A_BOLD;
	return severity == SEVERITY_WARNING ? COLOR_PAIR(PAIR_WARNING) : A_NORMAL;
}

static u64 stories_of(const struct news *news, enum severity severity)
{
	const struct tally *tally;
	u64 count = 0;

	for (size_t i = 0; (tally = news_tally(news, i)); i++)
		count += tally->severity == severity ? tally->count : 0;
	return count;
}

/* Returns the number of lines. */
static int draw_heading(const struct screen *screen)
{
	const struct board *board = screen->board;
	const char *keys = screen->paused ? "PAUSED  p goes on" : board->ended ? "ENDED  q quits" :
										 "p pauses, q quits";
	struct words state = words("%s  %s events/s  %s  %s%s", as_clock(board->now, "%T").text,
				   as_amount(board->event_rate).text,
				   as_count(stories_of(screen->news, SEVERITY_ERROR), "error").text,
				   as_count(stories_of(screen->news, SEVERITY_WARNING), "warning").text,
				   board->saved ? words("  %llu saved", board->saved).text : "");
	int y = 1, keys_at = COLS - (int)strlen(keys);

	move(0, 0);
	clrtoeol();
	put_text(0, 0, state.text, COLS, A_BOLD);
	if (keys_at >= (int)strlen(state.text) + GAP)
		put_text(0, keys_at, keys, COLS, A_NORMAL);
	if (screen->paused)
		return y;
	if (board->losses)
		put_text(y++, 0, words("Events were lost in %s; counts are lower bounds.",
				       as_count(board->losses, "place").text).text, COLS, look_of(SEVERITY_WARNING));
	if (board->complaint)
		put_text(y++, 0, board->complaint, COLS, look_of(SEVERITY_ERROR));
	return y;
}

/* A column that is empty, or that there is no room for, gets a width of 0. */
static void fit_columns(const struct panel *panel, int lines, int *widths)
{
	const struct panel_column *columns = panel->columns;
	int count = 0, total = -GAP;

	for (; columns[count].heading; count++) {
		int width = 0;

		for (int i = 0; i < lines; i++)
			if ((int)strlen(panel->lines[i]->cells[count]) > width)
				width = strlen(panel->lines[i]->cells[count]);
		if (width && width < (int)strlen(columns[count].heading))
			width = strlen(columns[count].heading);
		widths[count] = width;
		total += width ? width + GAP : 0;
	}
	for (unsigned int luxury = PANEL_COLUMNS; luxury && total > COLS; luxury--) {
		for (int i = 0; i < count; i++) {
			if (columns[i].luxury != luxury || !widths[i])
				continue;
			total -= widths[i] + GAP;
			widths[i] = 0;
		}
	}
	/* What is left is cut, the widest first. */
	for (; total > COLS; total--) {
		int widest = 0;

		for (int i = 1; i < count; i++)
			widest = widths[i] > widths[widest] ? i : widest;
		if (widths[widest] <= 1)
			break;
		widths[widest]--;
	}
}

/* A cell that is cut says so. It keeps its end, where addresses differ. */
static void draw_cell(int y, int x, const char *text, int width, bool is_number, attr_t look)
{
	int len = strlen(text);

	if (len > width) {
		put_text(y, x, "<", 1, look);
		put_text(y, x + 1, text + len - width + 1, width - 1, look);
	} else {
		put_text(y, is_number ? x + width - len : x, text, len, look);
	}
}

static int draw_panel(const struct panel *panel, int y, int lines)
{
	int widths[PANEL_COLUMNS], x = 0;

	fit_columns(panel, lines, widths);
	put_text(y + 1, 0, (size_t)lines < panel->total ?
		 words("%s (%d of %zu)", panel->title, lines, panel->total).text : panel->title, COLS, A_BOLD);
	mvhline(y + 2, 0, ' ' | A_REVERSE, COLS);
	for (int column = 0; panel->columns[column].heading; column++) {
		bool is_number = panel->columns[column].is_number;

		if (!widths[column])
			continue;
		draw_cell(y + 2, x, panel->columns[column].heading, widths[column], is_number, A_REVERSE);
		for (int i = 0; i < lines; i++)
			draw_cell(y + PANEL_FRAME + i, x, panel->lines[i]->cells[column], widths[column], is_number,
				  panel->lines[i]->troubled ? look_of(SEVERITY_WARNING) : A_NORMAL);
		x += widths[column] + GAP;
	}
	return y + PANEL_FRAME + lines;
}

/* Wraps @text at spaces from line @y on, or only measures it. Returns the line after. */
static int wrap(const char *text, int y, bool draw)
{
	int room = COLS - STORY_INDENT > 1 ? COLS - STORY_INDENT : 1;

	for (; *text; y++) {
		int len = strnlen(text, room + 1);

		if (len > room) {
			const char *space = memrchr(text, ' ', len);

			len = space && space > text ? space - text : room;
		}
		if (draw)
			put_text(y, STORY_INDENT, text, len, A_NORMAL);
		text += len + (text[len] == ' ');
	}
	return y;
}

static int lay_stories(const struct news *news, int y, bool draw)
{
	const struct story *story;

	for (size_t age = 0; y < LINES && (story = news_story(news, age)); age++) {
		if (draw) {
			put_text(y, 0, as_clock(story->time, "%T").text, STORY_INDENT / 2, A_NORMAL);
			put_text(y, STORY_INDENT / 2 + 1, severity_name(story->severity), COLS,
				 look_of(story->severity));
		}
		y = wrap(story->text, y, draw);
		if (story->saved)
			y = wrap(words("saved: %s", basename(story->saved)).text, y, draw);
	}
	return y;
}

/* Deals @room out a line at a time, to each that wants more; the findings are last in @wanted. */
static void share_lines(int room, const int wanted[PANELS + 1], int given[PANELS + 1])
{
	static const int lines_per_turn[PANELS + 1] = { 2, 1, 1, 2 };

	for (bool dealt = true; dealt;) {
		dealt = false;
		for (int i = PANELS; i >= 0; i--) {
			int frame = i < PANELS && !given[i] ? PANEL_FRAME : 0;
			int lines = least(least(lines_per_turn[i], wanted[i] - given[i]), room - frame);

			if (lines <= 0)
				continue;
			given[i] += lines;
			room -= frame + lines;
			dealt = true;
		}
	}
}

void screen_draw(struct screen *screen)
{
	const struct panel *panels = screen->board->panels;
	int wanted[PANELS + 1], given[PANELS + 1] = {}, y;

	if (screen->paused)
		return;
	erase();
	y = draw_heading(screen);
	for (int i = 0; i < PANELS; i++)
		wanted[i] = panels[i].count;
	wanted[PANELS] = lay_stories(screen->news, 0, false);
	share_lines(LINES - y - 2, wanted, given);
	for (int i = 0; i < PANELS; i++)
		if (given[i])
			y = draw_panel(&panels[i], y, given[i]);
	put_text(y + 1, 0, wanted[PANELS] ? "Findings, the latest first" : "No findings so far", COLS, A_BOLD);
	lay_stories(screen->news, y + 2, true);
	refresh();
}

bool screen_take_keys(struct screen *screen)
{
	struct pollfd keyboard = { .fd = screen_fd(screen) };
	int key;

	while ((key = getch()) != ERR) {
		if (key == 'p' || key == 'P' || key == ' ')
			screen->paused = !screen->paused;
		if (key == CONTROL('L'))
			clearok(curscr, TRUE);
		screen->quit |= key == 'q' || key == 'Q';
		if (screen->paused) {
			draw_heading(screen);
			refresh();
		}
		screen_draw(screen);
	}
	/* With no events asked for, only a terminal that has hung up answers. */
	screen->quit |= poll(&keyboard, 1, 0) > 0;
	return !screen->quit;
}
