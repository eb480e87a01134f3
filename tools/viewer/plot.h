/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FIELDTRACE_VIEWER_PLOT_H
#define FIELDTRACE_VIEWER_PLOT_H

#include "tools/viewer/window/window.h"

/* Writes the picture that @options ask for, and returns the exit status. */
int plot_run(const struct options *options);

#endif
