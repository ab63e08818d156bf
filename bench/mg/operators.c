/* Compiles MG's kernels for one grid type, and launches them. */
#ifndef MG_VARIANT
#define MG_VARIANT fixed
#endif

#include "operators.h"

#include "fused.h"
#include "passes.h"

#ifndef __CUDACC__

#if HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

#define KERNEL_OF(symbol) BENCH_KERNEL_OF(symbol)
#define DEVICE_KERNEL_OF(symbol) BENCH_DEVICE_KERNEL_OF(symbol)

/* The planes in a column, for `pieces` columns to a side. A longer column rereads fewer planes at
 * its ends, and a shorter one makes more threads. */
static int depth_for(grid g, int pieces, int most)
{
    const int depth = POINTS(g, 2) / pieces;
    return depth < 2 ? 2 : depth > most ? most : depth;
}

static offless_launch plan_pass(operands *a, int rows, int most)
{
    a->depth = depth_for(a->out, 16, most);
    return OFFLESS_LAUNCH_RANGE(a->out, 1, POINTS(a->out, 0), 1, POINTS(a->out, 1) / rows, 1,
                                POINTS(a->out, 2) / a->depth);
}

static offless_launch plan_fused(operands *a)
{
    a->depth = depth_for(a->f, POINTS(a->f, 2) < 256 ? 16 : 8, 64);
    return (offless_launch){{(unsigned)(POINTS(a->f, 0) + TILE_I - 1) / TILE_I,
                             (unsigned)(POINTS(a->f, 1) + TILE_J - 1) / TILE_J,
                             (unsigned)(POINTS(a->f, 2) / a->depth)},
                            {TILE_THREADS_I, TILE_THREADS_J, 1}};
}

static const char *start(const mg_call *call, bench_kernel kernel, offless_launch launch,
                         operands *a)
{
    if (!call->on_gpu && kernel.host != NULL) {
        kernel.host(a);
        return NULL;
    }
#if HAVE_CUDA
    if (call->on_gpu) {
        const union {
            void (*function)(void);
            const void *address;
        } entry = {kernel.device};
        void *arguments[] = {a};
        const cudaError_t error = cudaLaunchKernel(
            entry.address, (dim3){launch.grid.x, launch.grid.y, launch.grid.z},
            (dim3){launch.block.x, launch.block.y, launch.block.z}, arguments, 0, call->stream);
        return error == cudaSuccess ? NULL : cudaGetErrorString(error);
    }
#else
    (void)launch;
#endif
    return "this kernel needs a GPU";
}

const char *MG_SYMBOL(operators)(const mg_call *call)
{
    operands a = {.smoother = call->smoother};
    grid *const grids[] = {&a.out, &a.f, &a.u, &a.coarse};
    for (int n = 0; n < 4; n++) {
        const offless_status status =
            call->grids[n].data != NULL ? OFFLESS_VIEW(grids[n], call->grids[n]) : OFFLESS_OK;
        if (status != OFFLESS_OK)
            return offless_status_text(status);
    }
    switch (call->operation) {
    case MG_RESIDUAL:
        return start(call, KERNEL_OF(MG_SYMBOL(residual)), plan_pass(&a, ROWS, 16), &a);
    case MG_SMOOTH: return start(call, KERNEL_OF(MG_SYMBOL(smooth)), plan_pass(&a, ROWS, 16), &a);
    case MG_COARSEN: return start(call, KERNEL_OF(MG_SYMBOL(coarsen)), plan_pass(&a, 1, 8), &a);
    case MG_REFINE: return start(call, KERNEL_OF(MG_SYMBOL(refine)), plan_pass(&a, 1, 8), &a);
    case MG_CORRECT: return start(call, DEVICE_KERNEL_OF(MG_SYMBOL(correct)), plan_fused(&a), &a);
    case MG_COARSEN_RESIDUAL:
        return start(call, DEVICE_KERNEL_OF(MG_SYMBOL(coarsen_residual)), plan_fused(&a), &a);
    }
    return "unknown operation";
}

#endif
