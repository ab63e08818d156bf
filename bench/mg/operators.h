/* MG's kernels, as the solver sees them. */
#ifndef BENCH_MG_OPERATORS_H
#define BENCH_MG_OPERATORS_H

#include "call.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Runs an operation, or queues it. Returns null, or the cause of a failure. */
typedef const char *mg_operators(const mg_call *call);

/* One source, compiled with fixed bounds, with dynamic bounds, and with checks on. */
mg_operators mg_operators_fixed, mg_operators_dynamic, mg_operators_checked;

#ifdef __cplusplus
}
#endif

#endif
