/* SPDX-License-Identifier: GPL-2.0 */
/* Files of saved views. They name tracks and kinds, so they fit any selection of a trace. */
#ifndef FIELDTRACE_VIEWER_SNAPSHOT_H
#define FIELDTRACE_VIEWER_SNAPSHOT_H

#include "tools/viewer/model/view.h"

#define SNAPSHOTS_MAX	1000

/* An empty array of views, which owns them. */
GPtrArray *snapshots_new(void);

bool snapshots_save(const GPtrArray *views, const char *path, GError **error);

/* At least one view, or NULL. */
GPtrArray *snapshots_load(struct timeline *timeline, const char *path, GError **error);

#endif
