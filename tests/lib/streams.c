/* Threads, streams and graphs. */
#include "arena.h"
#include "gate.h"

#include <dlfcn.h>
#include <pthread.h>

#define SIDE 200
#define WORKERS 4

OFFLESS_ARRAY(grid, double, OFFLESS_ANY, OFFLESS_ANY);

typedef struct outcome {
    double sum, dot, greatest;
    bool equal;
} outcome;

OFFLESS_ARRAY(outcomes, outcome, OFFLESS_RANGE(0, 0));

typedef struct job {
    offless_stream stream;
    grid a, b;
    outcomes out;
    double value;
    bool right;
} job;

static offless_status prepare(job *j, offless_space space)
{
    offless_status status = OFFLESS_NEW(&j->a, space, 1, SIDE, 1, SIDE);
    if (status == OFFLESS_OK)
        status = OFFLESS_NEW_LIKE(&j->b, space, j->a);
    if (status == OFFLESS_OK)
        status = OFFLESS_NEW(&j->out, space == OFFLESS_HOST ? space : OFFLESS_PINNED, 0, 0);
    if (status == OFFLESS_OK)
        *j->out.data = (outcome){0};
    return status;
}

static bool release(job *j)
{
    return !OFFLESS_FREE(&j->a) && !OFFLESS_FREE(&j->b) && !OFFLESS_FREE(&j->out);
}

/* Every operation, with and without scratch memory, each depending on the one before. */
static bool queue_work(const job *j)
{
    const offless_region a = OFFLESS_REGION(j->a);
    const offless_region b = OFFLESS_REGION(j->b);
    offless_region inner = a, reversed = b;
    outcome *const out = j->out.data;
    return !offless_region_slice(&inner, a, 1, 2, SIDE - 1) &&
           !offless_region_section(&reversed, b, 0, SIDE, 1, -1) &&
           !offless_fill(a, &(double){0}, j->stream) &&
           !offless_fill(inner, &j->value, j->stream) &&
           !offless_halo(a, (const int[]){0, 1}, OFFLESS_MIRRORED, j->stream) &&
           !offless_copy(b, a, j->stream) && !offless_copy(b, reversed, j->stream) &&
           !offless_sum(&out->sum, b, j->stream) && !offless_dot(&out->dot, a, b, j->stream) &&
           !offless_max(&out->greatest, b, j->stream) &&
           !offless_equal(&out->equal, a, b, j->stream);
}

static bool came_out_right(const job *j)
{
    const outcome out = *j->out.data;
    return out.sum == j->value * SIDE * SIDE && out.dot == j->value * out.sum &&
           out.greatest == j->value && out.equal;
}

static offless_stream new_stream(offless_space space)
{
    static max_align_t fakes[WORKERS];
    static int made;
    if (fake_is_installed())
        return (offless_stream)&fakes[made++];
    offless_stream stream = NULL;
#if HAVE_CUDA
    if (space != OFFLESS_HOST)
        ASSERT_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
#else
    (void)space;
#endif
    return stream;
}

/* The thread's first use of CUDA is an operation, on memory that another thread allocated. */
static void *work(void *argument)
{
    job *const j = argument;
    j->right = offless_last_error()[0] == '\0';
    for (int round = 0; round < rounds_of(50) && j->right; round++) {
        grid spare;
        j->value += WORKERS;
        j->right = queue_work(j) && !OFFLESS_NEW(&spare, OFFLESS_HOST, 0, round, 0, 1) &&
                   !offless_synchronize(j->stream) && came_out_right(j) && !OFFLESS_FREE(&spare);
    }
    if (!j->right)
        (void)fprintf(stderr, "%s\n", offless_last_error());
    return NULL;
}

HOST_AND_DEVICE(threads, work_at_once_each_with_its_own_message)
{
    job jobs[WORKERS];
    pthread_t threads[WORKERS];
    ASSERT_REFUSED(offless_free(NULL), OFFLESS_ERROR_NULL, "offless_free");
    for (int k = 0; k < WORKERS; k++) {
        jobs[k] = (job){.stream = new_stream(space), .value = k};
        ASSERT_OK(prepare(&jobs[k], space));
        cr_assert_eq(pthread_create(&threads[k], NULL, work, &jobs[k]), 0);
    }
    for (int k = 0; k < WORKERS; k++) {
        cr_assert_eq(pthread_join(threads[k], NULL), 0);
        cr_assert(jobs[k].right && release(&jobs[k]), "thread %d", k);
    }
}

Test(driver_device, is_not_loaded_for_work_on_the_host)
{
    job j = {.value = 1};
    ASSERT_OK(prepare(&j, OFFLESS_HOST));
    cr_assert(queue_work(&j) && !offless_synchronize(NULL) && came_out_right(&j) && release(&j));
    const bool loaded = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) != NULL;
    require_gpu();
    cr_assert_not(loaded);
}

#if HAVE_CUDA

static job device_job(void)
{
    require_gpu();
    job j = {.stream = new_stream(OFFLESS_DEVICE), .value = 1.5};
    ASSERT_OK(prepare(&j, OFFLESS_DEVICE));
    return j;
}

/* The capture holds the library's first use of the device, and outlasts some refusals. */
Test(graph_device, captures_every_operation)
{
    job j = device_job();
    double on_stack = 0;
    cudaGraph_t graph = NULL;
    cudaGraphExec_t runnable = NULL;
    ASSERT_CUDA(cudaStreamBeginCapture(j.stream, cudaStreamCaptureModeGlobal));
    cr_assert(queue_work(&j), "%s", offless_last_error());
    ASSERT_REFUSED(offless_sum(&on_stack, OFFLESS_REGION(j.a), j.stream), OFFLESS_ERROR_UNREACHABLE,
                   "graph");
    ASSERT_REFUSED(offless_copy(DENSE(&on_stack, OFFLESS_DOUBLE, 1),
                                DENSE(j.a.data, OFFLESS_DOUBLE, 1), j.stream),
                   OFFLESS_ERROR_UNREACHABLE, "graph");
    ASSERT_CUDA(cudaStreamEndCapture(j.stream, &graph));
    ASSERT_CUDA(cudaGraphInstantiate(&runnable, graph, 0));
    for (int run = 0; run < 3; run++) {
        cr_assert_not(came_out_right(&j));
        ASSERT_CUDA(cudaGraphLaunch(runnable, j.stream));
        ASSERT_OK(offless_synchronize(j.stream));
        cr_assert(came_out_right(&j));
        *j.out.data = (outcome){0};
    }
    ASSERT_CUDA(cudaGraphExecDestroy(runnable));
    ASSERT_CUDA(cudaGraphDestroy(graph));
    cr_assert(release(&j));
}

static size_t nodes_captured(offless_stream stream)
{
    cudaGraph_t graph = NULL;
    size_t nodes = 0;
    ASSERT_CUDA(cudaStreamEndCapture(stream, &graph));
    ASSERT_CUDA(cudaGraphGetNodes(graph, NULL, &nodes));
    ASSERT_CUDA(cudaGraphDestroy(graph));
    return nodes;
}

Test(graph_device, a_whole_halo_and_a_face_onto_its_opposite_are_one_launch_each)
{
    job j = device_job();
    const offless_region cube = DENSE(j.a.data, OFFLESS_DOUBLE, 30, 30, 30);
    offless_region low, high;
    ASSERT_OK(offless_region_fix(&low, cube, 2, 0));
    ASSERT_OK(offless_region_fix(&high, cube, 2, 28));
    ASSERT_CUDA(cudaStreamBeginCapture(j.stream, cudaStreamCaptureModeGlobal));
    ASSERT_OK(offless_halo(cube, (const int[]){1, 2, 3}, OFFLESS_PERIODIC, j.stream));
    cr_assert_eq(nodes_captured(j.stream), 1);
    ASSERT_CUDA(cudaStreamBeginCapture(j.stream, cudaStreamCaptureModeGlobal));
    ASSERT_OK(offless_copy(low, high, j.stream));
    cr_assert_eq(nodes_captured(j.stream), 1);
    cr_assert(release(&j));
}

/* The first round loads the kernels, for which CUDA itself may wait. */
Test(stream_device, operations_return_while_the_stream_is_held_up)
{
    job j = device_job();
    atomic_int gate = SHUT;
    cr_assert(queue_work(&j) && !offless_synchronize(j.stream));
    j.value = 4;
    ASSERT_CUDA(cudaLaunchHostFunc(j.stream, wait_at_gate, &gate));
    cr_assert(queue_work(&j));
    cr_assert_not(came_out_right(&j));
    cr_assert_eq(atomic_exchange(&gate, OPENED), SHUT);
    ASSERT_OK(offless_synchronize(j.stream));
    cr_assert(came_out_right(&j) && release(&j));
}

#endif
