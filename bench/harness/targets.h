/* Holding results against the targets that studies declare. */
#ifndef BENCH_TARGETS_H
#define BENCH_TARGETS_H

#include "bench/study.h"

#include <jansson.h>

/* The text of the target that every study gets. It tests the method, and is counted apart. */
#define BENCH_NOISE_TARGET "The noise floor is under 1%"

/* Adds the study's targets, and that of its noise floor, to the results. Returns how many rows
 * missed one. */
int bench_judge_targets(json_t *results, const bench_study *study);

#endif
