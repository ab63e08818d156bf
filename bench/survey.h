/* For a study that has too many cases to record them all. */
#ifndef BENCH_SURVEY_H
#define BENCH_SURVEY_H

#include "study.h"

/* In place of bench_measure: verifies the case, times it for the fewest rounds, and closes it, but
 * records nothing. Returns the time of its last variant over that of its first. A wrong output
 * fails the study. */
double bench_survey(bench_case *c);

#endif
