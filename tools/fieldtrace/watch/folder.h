/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The flight recorder's folder, which holds no more than a number of its files,
 * however often it is restarted. A name proves nothing about who wrote a file, so
 * the folder has a list, .fieldtrace-saved, of the name, inode, size and time of
 * each. Only a file that still agrees with its line is ever deleted: one that the
 * user has renamed, replaced or touched is theirs.
 */
#ifndef FIELDTRACE_WATCH_FOLDER_H
#define FIELDTRACE_WATCH_FOLDER_H

/* Makes it if need be. Exits with a message if it cannot be written, or another watch has it. */
struct folder *folder_open(const char *path, unsigned int most_files);
void folder_close(struct folder *folder);

/* A descriptor of a new file that has no name of its own yet; or -1, with errno set. */
int folder_begin_file(struct folder *folder);

/*
 * Closes @fd, names its file for the date and @kind, and deletes the oldest that are
 * too many. Returns its path, to be freed. With no @kind, or if this fails, the file
 * is removed and the result is NULL, with errno as the failure left it.
 */
char *folder_end_file(struct folder *folder, int fd, const char *kind);

#endif
