/* Counting the launches that a call makes. */
#ifndef BENCH_STUDIES_LAUNCHES_H
#define BENCH_STUDIES_LAUNCHES_H

#include "bench/study.h"

/* The nodes of a graph that captures one call; 0 on the host. */
static inline double bench_launches_of(bench_run *run, void (*call)(bench_run *, void *),
                                       void *state)
{
    size_t nodes = 0;
#if HAVE_CUDA
    if (bench_on_gpu(run)) {
        cudaGraph_t graph = NULL;
        BENCH_CUDA(run, cudaStreamBeginCapture(bench_stream(run), cudaStreamCaptureModeRelaxed));
        call(run, state);
        BENCH_CUDA(run, cudaStreamEndCapture(bench_stream(run), &graph));
        const cudaError_t counted = cudaGraphGetNodes(graph, NULL, &nodes);
        BENCH_CUDA(run, cudaGraphDestroy(graph));
        BENCH_CUDA(run, counted);
    }
#else
    (void)run, (void)call, (void)state;
#endif
    return (double)nodes;
}

#endif
