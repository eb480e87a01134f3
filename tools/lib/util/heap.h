/* SPDX-License-Identifier: GPL-2.0 */
/* Merges sequences by time: nodes[0] is the one whose turn it is. Ties go to the lower index. */
#ifndef FIELDTRACE_HEAP_H
#define FIELDTRACE_HEAP_H

#include <fieldtrace/base.h>

struct heap_node {
	s64 time;
	size_t index;
};

struct heap {
	struct heap_node *nodes;	/* with room for every sequence */
	size_t count;
};

static inline bool heap_before(struct heap_node a, struct heap_node b)
{
	return (a.time < b.time) | ((a.time == b.time) & (a.index < b.index));
}

/* Adds the sequence numbered @index, whose first element has @time. */
static inline void heap_push(struct heap *heap, s64 time, size_t index)
{
	struct heap_node node = { time, index };
	size_t at = heap->count++;

	for (; at && heap_before(node, heap->nodes[(at - 1) / 2]); at = (at - 1) / 2)
		heap->nodes[at] = heap->nodes[(at - 1) / 2];
	heap->nodes[at] = node;
}

/* Gives the first sequence the time of its next element. */
static inline void heap_advance(struct heap *heap, s64 time)
{
	struct heap_node *nodes = heap->nodes, node = { time, nodes[0].index };
	size_t at = 0;

	for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
		if (child + 1 < heap->count)
			child += heap_before(nodes[child + 1], nodes[child]);
		if (!heap_before(nodes[child], node))
			break;
		nodes[at] = nodes[child];
	}
	nodes[at] = node;
}

/* Removes the first sequence, which has ended. */
static inline void heap_pop(struct heap *heap)
{
	heap->nodes[0] = heap->nodes[--heap->count];
	heap_advance(heap, heap->nodes[0].time);
}

#endif
