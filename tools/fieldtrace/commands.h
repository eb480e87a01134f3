/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The subcommands in main.c's table. argv[0] is the subcommand's name, and each
 * returns the exit status. For "view" and "plot", main.c runs fieldtrace-view
 * from its own folder, with that word as argv[1].
 */
#ifndef FIELDTRACE_COMMANDS_H
#define FIELDTRACE_COMMANDS_H

#include "tools/lib/stream/stream.h"
#include "tools/lib/util/output.h"

int record_main(int argc, char **argv);
int watch_main(int argc, char **argv);
int report_main(int argc, char **argv);
int summary_main(int argc, char **argv);
int export_main(int argc, char **argv);
int doctor_main(int argc, char **argv);
int list_main(int argc, char **argv);

/* Exits if @path cannot be written, or is one of the files to be read. */
void command_output_open(struct output *out, const char *path, const struct selection *selection);

/*
 * For output that keeps pace with the input: flushes it while a pipe is idle,
 * shows progress, and ends it with a loss for each file that failed.
 */
void command_follow(struct stream *stream, struct output *out);

/* Keeps the output if every file was whole, releases all three, and returns the exit status. */
int command_finish(struct output *out, struct stream *stream, struct selection *selection);

#endif
