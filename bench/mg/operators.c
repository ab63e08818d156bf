/* MG's operations for one grid type. nvcc compiles them if it is there, and otherwise the C
 * compiler. */
#include "bench/kernel.h" /* First: it turns the checks off. */

#include "operators.h"

#if defined(__CUDACC__) || !HAVE_CUDA

#ifndef MG_VARIANT
#define MG_VARIANT fixed
#endif

#include "passes.h"
#ifdef __CUDACC__
#include "fused.h"
#endif

static const char *cause(offless_status status)
{
    return status == OFFLESS_OK ? NULL : offless_last_error();
}

const char *MG_SYMBOL(operators)(const mg_call *call)
{
    operands a = {OFFLESS_EMPTY, OFFLESS_EMPTY, OFFLESS_EMPTY, OFFLESS_EMPTY, call->smoother, 0};
    grid *const grids[] = {&a.out, &a.f, &a.u, &a.coarse};
    for (int n = 0; n < 4; n++) {
        const offless_status status =
            call->grids[n].data != NULL ? OFFLESS_VIEW(grids[n], call->grids[n]) : OFFLESS_OK;
        if (status != OFFLESS_OK)
            return offless_status_text(status);
    }
    const grid over = call->operation == MG_REFINE ? a.coarse : a.out;
    const offless_range real =
        OFFLESS_OVER(1, POINTS(over, 0), 1, POINTS(over, 1), 1, POINTS(over, 2));
    const mg_weights A = OPERATOR, minus_A = {{-A.w[0], -A.w[1], -A.w[2], -A.w[3]}};
    switch (call->operation) {
    case MG_RESIDUAL:
        return cause(a.out.data == a.f.data ? add_box(real, a.out, a.u, minus_A, call->stream)
                                            : residual(real, a.out, a.f, a.u, call->stream));
    case MG_SMOOTH: return cause(add_box(real, a.out, a.f, a.smoother, call->stream));
    case MG_COARSEN: return cause(coarsen(real, a.out, a.f, call->stream));
    case MG_REFINE: return cause(refine(real, a.out, a.coarse, a.u.data != NULL, call->stream));
#ifdef __CUDACC__
    case MG_CORRECT: return start_fused(MG_SYMBOL(correct), a, call->stream);
    case MG_COARSEN_RESIDUAL: return start_fused(MG_SYMBOL(coarsen_residual), a, call->stream);
#endif
    default: return "this operation needs a GPU";
    }
}

#endif
