/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FIELDTRACE_VERSION_H
#define FIELDTRACE_VERSION_H

#define FIELDTRACE_VERSION	"0.2.0"

#endif
