/* Work that takes scratch, in every kind of graph. */
#include "ramp.h"

#include <time.h>

/* A step moves a ramp up by one place, onto itself, and sums it. */
typedef struct stepper {
    double *a, *sum;
    cudaStream_t stream;
    int steps;
} stepper;

static stepper new_stepper(void)
{
    return (stepper){device_ramp(MANY), pinned_ramp(1), new_stream(), 0};
}

static void queue_step(const stepper *s)
{
    ASSERT_OK(offless_copy(DOUBLES(s->a + 1, MANY - 1), DOUBLES(s->a, MANY - 1), s->stream));
    ASSERT_OK(offless_sum(s->sum, DOUBLES(s->a, MANY), s->stream));
}

static cudaGraph_t capture_steps(const stepper *s, int steps)
{
    cudaGraph_t graph = NULL;
    ASSERT_CUDA(cudaStreamBeginCapture(s->stream, cudaStreamCaptureModeGlobal));
    for (int n = 0; n < steps; n++)
        queue_step(s);
    ASSERT_CUDA(cudaStreamEndCapture(s->stream, &graph));
    return graph;
}

static cudaGraphExec_t instantiate(cudaGraph_t graph)
{
    cudaGraphExec_t runnable = NULL;
    ASSERT_CUDA(cudaGraphInstantiate(&runnable, graph, 0));
    return runnable;
}

static void assert_stepped(stepper *s, int steps)
{
    ASSERT_CUDA(cudaStreamSynchronize(s->stream));
    s->steps += steps;
    cr_assert_eq(*s->sum, ramp_sum(MANY - s->steps), "after %d steps", s->steps);
}

static void assert_runs(stepper *s, cudaGraphExec_t runnable, int steps)
{
    ASSERT_CUDA(cudaGraphLaunch(runnable, s->stream));
    assert_stepped(s, steps);
}

Test(graph_device, has_no_memory_nodes, .init = require_gpu)
{
    stepper s = new_stepper();
    cudaGraph_t graph = capture_steps(&s, 3);
    cudaGraphNode_t nodes[64];
    size_t count = 64;
    ASSERT_CUDA(cudaGraphGetNodes(graph, nodes, &count));
    cr_assert_geq(count, 6);
    for (size_t i = 0; i < count; i++) {
        enum cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
        ASSERT_CUDA(cudaGraphNodeGetType(nodes[i], &type));
        cr_assert(type == cudaGraphNodeTypeKernel || type == cudaGraphNodeTypeMemcpy,
                  "a node of type %d", type);
    }
    assert_runs(&s, instantiate(graph), 3);
}

Test(graph_device, is_cloned_and_instantiated_twice, .init = require_gpu)
{
    stepper s = new_stepper();
    cudaGraph_t graph = capture_steps(&s, 1);
    cudaGraph_t clone = NULL;
    ASSERT_CUDA(cudaGraphClone(&clone, graph));
    cudaGraphExec_t runnables[] = {instantiate(graph), instantiate(graph), instantiate(clone)};
    ASSERT_CUDA(cudaGraphDestroy(graph));
    ASSERT_CUDA(cudaGraphDestroy(clone));
    for (int n = 0; n < 6; n++)
        assert_runs(&s, runnables[n % 3], 1);
}

/* Were the child's scratch lent again once the original is gone, the two would spoil each other. */
Test(graph_device, keeps_its_scratch_as_a_child, .init = require_gpu)
{
    stepper s = new_stepper(), other = new_stepper();
    cudaGraph_t child = capture_steps(&s, 8);
    cudaGraph_t parent = NULL;
    cudaGraphNode_t node = NULL;
    ASSERT_CUDA(cudaGraphCreate(&parent, 0));
    ASSERT_CUDA(cudaGraphAddChildGraphNode(&node, parent, NULL, 0, child));
    cudaGraphExec_t runnable = instantiate(parent);
    ASSERT_CUDA(cudaGraphDestroy(child));
    ASSERT_CUDA(cudaGraphDestroy(parent));
    (void)nanosleep(&(struct timespec){0, 20000000}, NULL);
    cudaGraphExec_t beside = instantiate(capture_steps(&other, 5));
    for (int n = 0; n < 20; n++) {
        ASSERT_CUDA(cudaGraphLaunch(beside, other.stream));
        assert_runs(&s, runnable, 8);
        assert_stepped(&other, 5);
    }
}

#if CUDART_VERSION >= 12040
Test(graph_device, is_the_body_of_a_conditional, .init = require_gpu)
{
    stepper s = new_stepper();
    cudaGraph_t graph = NULL;
    cudaGraphNode_t node = NULL;
    struct cudaGraphNodeParams branch;
    memset(&branch, 0, sizeof branch);
    branch.type = cudaGraphNodeTypeConditional;
    branch.conditional.type = cudaGraphCondTypeIf;
    branch.conditional.size = 1;
    ASSERT_CUDA(cudaGraphCreate(&graph, 0));
    ASSERT_CUDA(cudaGraphConditionalHandleCreate(&branch.conditional.handle, graph, 1,
                                                 cudaGraphCondAssignDefault));
#if CUDART_VERSION >= 13000
    ASSERT_CUDA(cudaGraphAddNode(&node, graph, NULL, NULL, 0, &branch));
#else
    ASSERT_CUDA(cudaGraphAddNode(&node, graph, NULL, 0, &branch));
#endif
    cudaGraph_t body = branch.conditional.phGraph_out[0];
    ASSERT_CUDA(
        cudaStreamBeginCaptureToGraph(s.stream, body, NULL, NULL, 0, cudaStreamCaptureModeGlobal));
    queue_step(&s);
    ASSERT_CUDA(cudaStreamEndCapture(s.stream, &body));
    cudaGraphExec_t runnable = instantiate(graph);
    assert_runs(&s, runnable, 1);
    assert_runs(&s, runnable, 1);
}
#endif

/* Where the graph's overlapping copy has its buffer. */
static void *buffer_of(cudaGraph_t graph)
{
    cudaGraphNode_t first = NULL;
    struct cudaMemcpy3DParms copy;
    ASSERT_CUDA(cudaGraphGetRootNodes(graph, &first, &(size_t){1}));
    ASSERT_CUDA(cudaGraphMemcpyNodeGetParams(first, &copy));
    return copy.dstPtr.ptr;
}

/* CUDA says that a graph is gone from a thread of its own, a little later. */
Test(graph_device, leaves_its_scratch_to_a_later_one, .init = require_gpu)
{
    stepper s = new_stepper();
    cudaGraph_t first = capture_steps(&s, 1);
    void *const buffer = buffer_of(first);
    cr_assert_neq(buffer_of(capture_steps(&s, 1)), buffer);
    ASSERT_CUDA(cudaGraphDestroy(first));
    cudaGraph_t later = NULL;
    for (int tries = 0; tries < 20 && (later == NULL || buffer_of(later) != buffer); tries++) {
        (void)nanosleep(&(struct timespec){0, 20000000}, NULL);
        later = capture_steps(&s, 1);
    }
    cr_assert_eq(buffer_of(later), buffer);
    assert_runs(&s, instantiate(later), 1);
}

Test(graph_device, works_on_memory_that_it_allocates, .init = require_gpu)
{
    stepper s = new_stepper();
    cudaGraph_t graph = NULL;
    void *own = NULL;
    ASSERT_CUDA(cudaStreamBeginCapture(s.stream, cudaStreamCaptureModeGlobal));
    ASSERT_CUDA(cudaMallocAsync(&own, MANY * sizeof(double), s.stream));
    ASSERT_OK(offless_copy(DOUBLES(own, MANY), DOUBLES(s.a, MANY), s.stream));
    ASSERT_OK(offless_fill(DOUBLES(own, 5), &(double){3}, s.stream));
    ASSERT_OK(offless_sum(s.sum, DOUBLES(own, MANY), s.stream));
    ASSERT_CUDA(cudaFreeAsync(own, s.stream));
    ASSERT_CUDA(cudaStreamEndCapture(s.stream, &graph));
    ASSERT_CUDA(cudaGraphLaunch(instantiate(graph), s.stream));
    ASSERT_CUDA(cudaStreamSynchronize(s.stream));
    cr_assert_eq(*s.sum, ramp_sum(MANY) + 5);
}

/* The graph's fill runs after its array is freed. */
Test(fault_device, is_reported_with_cudas_name_for_it, .init = require_gpu)
{
    stepper s = new_stepper();
    double *const freed = device_ramp(8 * MANY);
    cudaGraph_t graph = NULL;
    ASSERT_CUDA(cudaStreamBeginCapture(s.stream, cudaStreamCaptureModeGlobal));
    ASSERT_OK(offless_fill(DOUBLES(freed, 8 * MANY), &(double){1.5}, s.stream));
    ASSERT_CUDA(cudaStreamEndCapture(s.stream, &graph));
    cudaGraphExec_t runnable = instantiate(graph);
    ASSERT_CUDA(cudaFree(freed));
    ASSERT_CUDA(cudaGraphLaunch(runnable, s.stream));
    ASSERT_REFUSED(offless_synchronize(s.stream), OFFLESS_ERROR_CUDA, "cudaErrorIllegalAddress");
    ASSERT_REFUSED(offless_fill(DOUBLES(s.a, 4), &(double){1.5}, s.stream), OFFLESS_ERROR_CUDA,
                   "cudaErrorIllegalAddress");
}
