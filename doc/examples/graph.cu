/* A kernel and the library's operations, captured once as a CUDA graph and run many times. */
#include <offless/liboffless.h>

#include <math.h>
#include <stdlib.h>

OFFLESS_ARRAY(field, float, OFFLESS_FROM(0), OFFLESS_FROM(0));
OFFLESS_ARRAY(scalar, double, OFFLESS_RANGE(0, 0));

static const int n = 200;

static void check(cudaError_t error)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        exit(EXIT_FAILURE);
    }
}

static __global__ void smooth(field next, field u)
{
    OFFLESS_GRID_FOR_RANGE (u, (i, 1, n), (j, 1, n))
        OFFLESS_AT(next, i - 1, j - 1) = (OFFLESS_AT(u, i - 1, j) + OFFLESS_AT(u, i + 1, j) +
                                          OFFLESS_AT(u, i, j - 1) + OFFLESS_AT(u, i, j + 1)) /
                                         4;
}

int main(void)
{
    field u = OFFLESS_EMPTY, inside = OFFLESS_EMPTY, edge = OFFLESS_EMPTY, next = OFFLESS_EMPTY;
    scalar heat = OFFLESS_EMPTY;
    OFFLESS_OR_EXIT(OFFLESS_NEW_PADDED(&u, OFFLESS_DEVICE, 1, 0, n + 1, 0, n + 1));
    OFFLESS_OR_EXIT(OFFLESS_SLICE(&inside, u, 1, n, 1, n));
    OFFLESS_OR_EXIT(OFFLESS_SLICE(&edge, u, 1, 1, 1, n));
    OFFLESS_OR_EXIT(OFFLESS_NEW_LIKE(&next, OFFLESS_DEVICE, inside));
    OFFLESS_OR_EXIT(OFFLESS_NEW(&heat, OFFLESS_PINNED, 0, 0));

    cudaStream_t stream;
    const float cold = 0, hot = 1;
    check(cudaStreamCreate(&stream));
    OFFLESS_OR_EXIT(offless_fill(OFFLESS_REGION(u), &cold, stream));
    OFFLESS_OR_EXIT(offless_fill(OFFLESS_REGION(edge), &hot, stream));

    const int widths[] = {1, 1};
    const offless_launch launch = OFFLESS_LAUNCH(next);
    cudaGraph_t graph;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OFFLESS_OR_EXIT(offless_halo(OFFLESS_REGION(u), widths, OFFLESS_MIRRORED, stream));
    smooth<<<launch.grid, launch.block, 0, stream>>>(next, u);
    check(cudaGetLastError());
    OFFLESS_OR_EXIT(offless_copy(OFFLESS_REGION(inside), OFFLESS_REGION(next), stream));
    OFFLESS_OR_EXIT(offless_sum(heat.data, OFFLESS_REGION(inside), stream));
    check(cudaStreamEndCapture(stream, &graph));

    cudaGraphExec_t step;
    check(cudaGraphInstantiate(&step, graph, 0));
    for (int t = 0; t < 100; t++)
        check(cudaGraphLaunch(step, stream));
    OFFLESS_OR_EXIT(offless_synchronize(stream));

    /* Mirrored walls let no heat out. */
    const bool kept = fabs(*heat.data - n) < 1e-3;
    printf("heat: %g of %d\n", *heat.data, n);
    check(cudaGraphExecDestroy(step));
    check(cudaGraphDestroy(graph));
    check(cudaStreamDestroy(stream));
    OFFLESS_OR_EXIT(OFFLESS_FREE(&u));
    OFFLESS_OR_EXIT(OFFLESS_FREE(&next));
    OFFLESS_OR_EXIT(OFFLESS_FREE(&heat));
    return kept ? EXIT_SUCCESS : EXIT_FAILURE;
}
