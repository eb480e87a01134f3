// SPDX-License-Identifier: GPL-2.0
#include <sys/stat.h>
#include <unistd.h>

#include "tools/fieldtrace/session/comms.h"
#include "tools/fieldtrace/session/datfile.h"
#include "tools/fieldtrace/session/parts.h"
#include "tools/lib/stream/input/tracedat/file.h"
#include "tools/lib/util/util.h"

/* In memory, so that a full disk does not matter. */
#define SCRATCH		"/dev/shm/fieldtrace.XXXXXX"

/* A file begins: magic, version, byte order, size of a long, page size, compression, options. */
#define VERSION_AT	10
#define VERSION		"7"
#define COMPRESSION_AT	18
#define UNCOMPRESSED	"none\0"
#define FIRST_LINK_AT	(COMPRESSION_AT + sizeof(UNCOMPRESSED))

#define OPTION_CPUCOUNT	8
/* What one CPU adds to the index, at most. */
#define CPU_INDEX_BYTES	256

/* Numbers in it, and in all that is added to it, are in this machine's byte order. */
struct head {
	u8 *bytes;
	size_t size;
	size_t last_link;	/* the zero that ends its chain of options */
};

/*
 * trace-cmd takes every format that it finds, which is thousands. So it is shown
 * a folder with links to only ours. With no kallsyms there, no address is saved.
 */
static void link_events(const char *scratch, const char *instance, const struct names *names)
{
	char *events = xasprintf("%s/events", scratch);

	if (mkdir(events, 0700))
		err(EXIT_FAILURE, "cannot make %s", events);
	for (size_t i = 0; i < names->count; i++) {
		char *target = xasprintf("%s/events/%s", instance, names->at[i]);
		char *link = xasprintf("%s/%s", events, names->at[i]);

		if (symlink(target, link))
			err(EXIT_FAILURE, "cannot make %s", link);
		free(target);
		free(link);
	}
	free(events);
}

static void remove_scratch(const char *scratch, const struct names *links)
{
	int folder = open(scratch, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	for (size_t i = 0; i < links->count; i++) {
		char *link = xasprintf("events/%s", links->at[i]);

		unlinkat(folder, link, 0);
		free(link);
	}
	unlinkat(folder, "events", AT_REMOVEDIR);
	unlinkat(folder, "head", 0);
	close(folder);
	rmdir(scratch);
}

static char *run_trace_cmd(const char *scratch, struct head *head)
{
	char *path = xasprintf("%s/head", scratch), *kallsyms = xasprintf("%s/kallsyms", scratch);
	char *problem = helper_run((const char *[]){
		"trace-cmd", "restore", "-c", "-t", scratch, "-k", kallsyms, "-o", path, NULL
	});
	int fd = problem ? -1 : open(path, O_RDONLY | O_CLOEXEC);
	struct stat file;

	if (fd >= 0 && !fstat(fd, &file)) {
		head->bytes = xcalloc(file.st_size, 1);
		if (read(fd, head->bytes, file.st_size) == file.st_size)
			head->size = file.st_size;
	}
	if (fd >= 0)
		close(fd);
	free(kallsyms);
	free(path);
	return problem;
}

/* Each section of options ends with the offset of the next. False if it is not such a file. */
static bool find_last_link(struct head *head)
{
	u64 link = FIRST_LINK_AT, section;

	if (head->size < FIRST_LINK_AT + SECTION_HEADER_BYTES + sizeof(u64) ||
	    memcmp(head->bytes + VERSION_AT, VERSION, sizeof(VERSION)) != 0 ||
	    memcmp(head->bytes + COMPRESSION_AT, UNCOMPRESSED, sizeof(UNCOMPRESSED)) != 0)
		return false;
	while ((section = ft_host64(head->bytes + link))) {
		if (section <= link || section > head->size - SECTION_HEADER_BYTES)
			return false;
		link = section + SECTION_HEADER_BYTES + ft_host64(head->bytes + section + 8) - sizeof(u64);
		if (link > head->size - sizeof(u64))
			return false;
	}
	head->last_link = link;
	return true;
}

struct head *head_make(struct tracefs_instance *instance, const struct names *systems)
{
	char *folder = allocated(tracefs_instance_get_dir(instance)), *problem;
	struct head *head = xcalloc(1, sizeof(*head));
	struct names links = {};
	char scratch[] = SCRATCH;

	names_add(&links, "header_page");
	names_add(&links, "header_event");
	names_add(&links, "ftrace");
	for (size_t i = 0; i < systems->count; i++)
		names_add(&links, systems->at[i]);
	if (!mkdtemp(scratch))
		err(EXIT_FAILURE, "cannot make %s", SCRATCH);
	link_events(scratch, folder, &links);
	problem = run_trace_cmd(scratch, head);
	remove_scratch(scratch, &links);
	if (problem)
		errx(EXIT_FAILURE, "trace-cmd is needed, to write the events' formats: %s", problem);
	if (!find_last_link(head))
		errx(EXIT_FAILURE, "trace-cmd did not write a version 7 file: 3.0 or later is needed");
	names_free_all(&links);
	tracefs_put_tracing_file(folder);
	return head;
}

void head_free(struct head *head)
{
	free(head->bytes);
	free(head);
}

u64 datfile_pages_at(const struct session *session)
{
	return (session->head->size + SECTION_HEADER_BYTES + session->page_size - 1) & -session->page_size;
}

u64 datfile_overhead(const struct session *session)
{
	return datfile_pages_at(session) + COMMS_TEXT_MAX + session->page_size +
	       (u64)session->ring_count * CPU_INDEX_BYTES;
}

bool write_at(int fd, const void *bytes, size_t len, u64 offset)
{
	for (size_t done = 0; done < len;) {
		ssize_t wrote = pwrite(fd, (const u8 *)bytes + done, len - done, offset + done);

		if (wrote < 0)
			return false;
		done += wrote;
	}
	return true;
}

u64 ring_statistic(const struct session *session, int cpu, const char *name)
{
	char *file = xasprintf("per_cpu/cpu%d/stats", cpu);
	char *text = tracefs_instance_file_read(session->instance, file, NULL), *rest = text, *line;
	u64 number = 0;

	while ((line = strsep(&rest, "\n")))
		if (!strncmp(line, name, strlen(name)) && line[strlen(name)] == ':')
			number = strtoull(line + strlen(name) + 1, NULL, 10);
	free(text);
	free(file);
	return number;
}

#define PUT(to, type, value)	fwrite(&(typeof(type)){ value }, sizeof(type), 1, to)

/* Bytes that grow in memory, and then go into an option or a section behind their length. */
struct piece {
	FILE *to;
	char *bytes;
	size_t len;
};

static FILE *piece_open(struct piece *piece)
{
	piece->to = allocated(open_memstream(&piece->bytes, &piece->len));
	return piece->to;
}

static void piece_close(struct piece *piece)
{
	allocated(fclose(piece->to) ? NULL : piece->bytes);
}

static void put_option(FILE *to, u16 id, const void *bytes, size_t len)
{
	PUT(to, u16, id);
	PUT(to, u32, len);
	fwrite(bytes, 1, len, to);
}

static void put_text_option(FILE *to, u16 id, char *text)
{
	put_option(to, id, text, strlen(text) + 1);
	free(text);
}

/* With no flags, and the head's first string for a description. */
static void put_section_header(FILE *to, u16 id, u64 size)
{
	PUT(to, u16, id);
	PUT(to, u16, 0);
	PUT(to, u32, 0);
	PUT(to, u64, size);
}

static void put_comms(FILE *to, const struct session *session)
{
	struct piece text;

	comms_print(session->comms, piece_open(&text));
	piece_close(&text);
	put_section_header(to, SECTION_CMDLINES, sizeof(u64) + text.len);
	PUT(to, u64, text.len);
	fwrite(text.bytes, 1, text.len, to);
	free(text.bytes);
}

static void put_index(FILE *options, const struct session *session, const struct placed_pages *pages)
{
	struct piece index;
	FILE *to = piece_open(&index);

	PUT(to, u64, session->head->size);
	fwrite("\0" SESSION_CLOCK, 1, sizeof("\0" SESSION_CLOCK), to);
	PUT(to, u32, session->page_size);
	PUT(to, u32, session->ring_count);
	for (unsigned int i = 0; i < session->ring_count; i++) {
		PUT(to, u32, session->rings[i].cpu);
		PUT(to, u64, pages[i].offset);
		PUT(to, u64, pages[i].size);
	}
	piece_close(&index);
	put_option(options, OPTION_BUFFER, index.bytes, index.len);
	free(index.bytes);
}

static void put_options(FILE *to, const struct session *session, const struct placed_pages *pages,
			u64 comms_at)
{
	struct piece list;
	FILE *options = piece_open(&list);

	put_option(options, SECTION_CMDLINES, &comms_at, sizeof(comms_at));
	put_option(options, OPTION_CPUCOUNT, &session->ring_count, sizeof(u32));
	put_text_option(options, OPTION_TRACECLOCK, xasprintf("[" SESSION_CLOCK "]"));
	put_text_option(options, OPTION_TIME_OFFSET, xasprintf("%lld", session_date_offset()));
	for (unsigned int i = 0; i < session->ring_count; i++)
		if (pages[i].dropped)
			put_text_option(options, OPTION_CPUSTAT,
					xasprintf("CPU: %d\ndropped events: %llu\n", session->rings[i].cpu,
						  pages[i].dropped));
	put_index(options, session, pages);
	put_option(options, OPTION_DONE, &(u64){ 0 }, sizeof(u64));
	piece_close(&list);
	put_section_header(to, OPTION_DONE, list.len);
	fwrite(list.bytes, 1, list.len, to);
	free(list.bytes);
}

bool datfile_finish(int fd, const struct session *session, const struct placed_pages *pages)
{
	const struct head *head = session->head;
	u64 end = datfile_pages_at(session), options_at;
	struct piece front, back;
	bool written;

	for (unsigned int i = 0; i < session->ring_count; i++)
		if (pages[i].offset + pages[i].size > end)
			end = pages[i].offset + pages[i].size;

	put_comms(piece_open(&back), session);
	options_at = end + ftell(back.to);
	put_options(back.to, session, pages, end);
	put_section_header(back.to, SECTION_STRINGS, 1);
	fputc('\0', back.to);
	piece_close(&back);

	fwrite(head->bytes, 1, head->size, piece_open(&front));
	put_section_header(front.to, OPTION_BUFFER, end - head->size - SECTION_HEADER_BYTES);
	piece_close(&front);
	memcpy(front.bytes + head->last_link, &options_at, sizeof(options_at));

	written = write_at(fd, front.bytes, front.len, 0) && write_at(fd, back.bytes, back.len, end) &&
		  !ftruncate(fd, end + back.len);
	free(front.bytes);
	free(back.bytes);
	return written;
}
