/* Running the variants of a case. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "state.h"

/* Sets each row's verdict. */
void bench_verify_case(bench_open_case *c);

/* Takes the samples. */
void bench_time_case(bench_open_case *c);

#endif
