/* The cases of the study `reduce` for indices, dimensions and the further element types. */
#ifndef BENCH_STUDIES_REDUCE_KINDS_H
#define BENCH_STUDIES_REDUCE_KINDS_H

#include "cubes.h"

#ifndef __CUDACC__
/* `type` is OFFLESS_FLOAT or OFFLESS_DOUBLE. Each variant also runs on a tenth of the elements, as
 * NAME_tenth. */
void reduce_measure_kinds(bench_run *run, offless_type type);
#endif

#endif
