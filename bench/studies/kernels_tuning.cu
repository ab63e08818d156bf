/* Finds a hand-written kernel's best block shape, as its author would. */
#include "kernels.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const unsigned shapes[][3] = {{128, 1, 1}, {256, 1, 1}, {512, 1, 1}, {1024, 1, 1},
                                     {32, 4, 1},  {32, 8, 1},  {64, 2, 1},  {64, 4, 1},
                                     {128, 2, 1}, {128, 4, 1}, {32, 4, 2},  {32, 4, 4},
                                     {64, 2, 2},  {64, 4, 2},  {64, 2, 4},  {128, 1, 2}};

static void destroy_event(void *event)
{
    (void)cudaEventDestroy((cudaEvent_t)event);
}

static cudaEvent_t new_event(bench_run *run)
{
    cudaEvent_t event;
    BENCH_CUDA(run, cudaEventCreate(&event));
    bench_defer(run, destroy_event, event);
    return event;
}

void kernels_add_by_hand(bench_run *run, bench_case *c, int dimensions, unsigned block[3],
                         void (*call)(bench_run *run, void *state), void *state)
{
    const cudaEvent_t start = new_event(run), stop = new_event(run);
    const unsigned *best = shapes[0];
    float least = INFINITY;
    for (size_t n = 0; n < sizeof shapes / sizeof *shapes; n++) {
        if (dimensions == 1 && shapes[n][1] * shapes[n][2] != 1)
            continue;
        memcpy(block, shapes[n], sizeof shapes[n]);
        /* The GPU is busy with this one while the timed ones are queued. */
        call(run, state);
        BENCH_CUDA(run, cudaEventRecord(start, bench_stream(run)));
        call(run, state);
        call(run, state);
        BENCH_CUDA(run, cudaEventRecord(stop, bench_stream(run)));
        BENCH_CUDA(run, cudaEventSynchronize(stop));
        float time;
        BENCH_CUDA(run, cudaEventElapsedTime(&time, start, stop));
        if (time < least) {
            least = time;
            best = shapes[n];
        }
    }
    memcpy(block, best, sizeof *shapes);
    char name[64];
    (void)snprintf(name, sizeof name, "by_hand_%ux%ux%u", best[0], best[1], best[2]);
    bench_add_call(c, name, call, state);
}
