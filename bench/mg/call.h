/* What the solver asks of MG's kernels. */
#ifndef BENCH_MG_CALL_H
#define BENCH_MG_CALL_H

#include <offless/liboffless.h>

#define MG_GHOSTS 2

/* Of the centre, and of the 6 face, 12 edge and 8 corner neighbours. */
typedef struct mg_weights {
    double w[4];
} mg_weights;

/* passes.h and fused.h give their formulas. */
typedef enum mg_operation {
    MG_RESIDUAL,
    MG_SMOOTH,
    MG_COARSEN,
    MG_REFINE,
    MG_CORRECT,
    MG_COARSEN_RESIDUAL
} mg_operation;

typedef struct mg_call {
    mg_operation operation;
    offless_region grids[4]; /* out, f, u and coarse, with ghosts; null `data` for one not used. */
    mg_weights smoother;
    offless_stream stream;
} mg_call;

#endif
