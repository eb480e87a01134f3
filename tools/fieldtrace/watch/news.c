// SPDX-License-Identifier: GPL-2.0
#include "tools/fieldtrace/watch/news.h"
#include "tools/lib/util/times.h"
#include "tools/lib/util/util.h"

/* Enough to fill a screen. All of the latest update's are kept besides. */
#define STORIES_KEPT	128

#define NO_STORY	(~0ULL)

/* A finding that ceases to hold, and holds again within this many updates, is no news. */
#define UPDATES_KEPT	16

/* A finding that has held lately. */
struct known {
	struct identity {
		u64 id;
		const char *kind;
	} key;
	enum severity worst;
	u32 subjects;
	s64 last;
	u64 update;		/* in which it last held */
	u64 story;		/* the number of its latest */
};

struct news {
	struct table known;
	s64 quiet;
	u64 updates;
	struct story *stories;	/* the oldest first */
	size_t count;
	u64 dropped;		/* and so the number of stories[0] */
	struct tally *tallies;
	size_t tally_count;
};

struct news *news_new(s64 quiet)
{
	struct news *news = xcalloc(1, sizeof(*news));

	news->known = TABLE_OF(struct known);
	news->quiet = quiet;
	return news;
}

static void keep_latest(struct news *news, size_t most)
{
	size_t old = news->count > most ? news->count - most : 0;

	if (!old)
		return;
	for (size_t i = 0; i < old; i++) {
		free(news->stories[i].text);
		free(news->stories[i].saved);
	}
	news->count -= old;
	news->dropped += old;
	memmove(news->stories, news->stories + old, news->count * sizeof(*news->stories));
}

void news_free(struct news *news)
{
	keep_latest(news, 0);
	table_free(&news->known);
	free(news->stories);
	free(news->tallies);
	free(news);
}

static void count_story(struct news *news, const struct story *story)
{
	struct tally *tally = news->tallies, *end = tally + news->tally_count;

	while (tally < end && (tally->severity != story->severity || strcmp(tally->kind, story->kind) != 0))
		tally++;
	if (tally == end) {
		news->tallies = xgrow(news->tallies, news->tally_count, sizeof(*tally));
		tally = &news->tallies[news->tally_count++];
		*tally = (struct tally){ story->kind, story->severity, 0, story->time };
	}
	tally->count++;
	if (story->time > tally->latest)
		tally->latest = story->time;
}

static u64 add_story(struct news *news, const struct finding *finding, s64 time)
{
	struct story *story;

	news->stories = xreallocarray(news->stories, news->count + 1, sizeof(*story));
	story = &news->stories[news->count];
	*story = (struct story){
		.severity = finding->severity, .kind = finding->kind, .time = time,
		.text = xasprintf("%s", finding->text),
	};
	count_story(news, story);
	return news->dropped + news->count++;
}

static void refresh_story(struct news *news, u64 number, const struct finding *finding)
{
	u64 index = number - news->dropped;
	struct story *story = index < news->count ? &news->stories[index] : NULL;

	if (story && strcmp(story->text, finding->text) != 0) {
		free(story->text);
		story->text = xasprintf("%s", finding->text);
	}
}

static bool happened_again(const struct news *news, const struct known *known, const struct finding *finding)
{
	return finding->severity < known->worst || time_sub(finding->last, known->last) > news->quiet ||
	       (finding->severity == SEVERITY_ERROR && finding->subjects > known->subjects);
}

static struct known *known_as(struct news *news, const struct finding *finding, bool *added)
{
	struct identity identity;

	memset(&identity, 0, sizeof(identity));
	identity.id = finding->id;
	identity.kind = finding->kind;
	return table_get(&news->known, &identity, added);
}

static void remember(const struct news *news, struct known *known, const struct finding *finding)
{
	known->subjects = finding->subjects;
	known->last = finding->last;
	known->update = news->updates;
}

static void take(struct news *news, const struct finding *finding, s64 clock_step)
{
	bool added;
	struct known *known = known_as(news, finding, &added);

	if (added || happened_again(news, known, finding)) {
		known->worst = finding->severity;
		known->story = add_story(news, finding, time_add(added ? finding->at.time : finding->last, clock_step));
	} else {
		refresh_story(news, known->story, finding);
	}
	remember(news, known, finding);
}

void news_take_as_known(struct news *news, struct analysis *an)
{
	size_t count;
	const struct finding *findings = analysis_findings(an, &count);

	for (const struct finding *finding = findings; count--; finding++) {
		bool added;
		struct known *known = known_as(news, finding, &added);

		if (added)
			known->story = NO_STORY;
		if (added || finding->severity < known->worst)
			known->worst = finding->severity;
		remember(news, known, finding);
	}
}

static bool is_long_gone(void *entry, void *context)
{
	return ((struct known *)entry)->update + UPDATES_KEPT < ((struct news *)context)->updates;
}

/* Connections close all day long, and to say so each time would bury the faults. */
static bool can_be_news(const struct finding *finding, bool ended)
{
	if (!strcmp(finding->kind, "nothing-to-analyse"))
		return ended;
	return finding->severity != SEVERITY_NOTE || strcmp(finding->kind, "cm-closed") != 0;
}

size_t news_update(struct news *news, struct analysis *an, s64 clock_step, bool ended)
{
	size_t count, before;
	const struct finding *findings = analysis_findings(an, &count);

	keep_latest(news, STORIES_KEPT);
	before = news->count;
	news->updates++;
	while (count--)
		if (can_be_news(&findings[count], ended))
			take(news, &findings[count], clock_step);
	table_remove_if(&news->known, is_long_gone, news);
	return news->count - before;
}

void news_forget_findings(struct news *news)
{
	table_free(&news->known);
}

struct story *news_story(const struct news *news, size_t age)
{
	return age < news->count ? &news->stories[news->count - 1 - age] : NULL;
}

const struct tally *news_tally(const struct news *news, size_t index)
{
	return index < news->tally_count ? &news->tallies[index] : NULL;
}
