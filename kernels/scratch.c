/* Scratch is lent in blocks of plain memory, and a block belongs to whatever orders the work on it.
 *
 *   - A stream keeps the small block that it last used, so it needs no wait and no search to use
 *     it again. Another stream takes the block over once that work is done. So it is with the
 *     pinned stages of transfers, which take milliseconds to allocate.
 *   - A graph keeps the blocks that its capture used, until it and all its copies are destroyed. So
 *     it has no memory nodes, which child and conditional graphs forbid.
 *   - Any other block lasts for one call, and comes from the pool if the device has one.
 */
#include "scratch.h"

#include "calls.h"
#include "driver.h"
#include "memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Small blocks in each of the two spaces, and how many of them one stream looks at. */
#define KEPT 128
#define TRIES 8

/* Pinned blocks of STAGE_SCRATCH. Each is made when all before it are busy. */
#define STAGES TRIES

typedef enum owner { STREAM, GRAPH, POOL, CALL } owner;

typedef struct block {
    _Alignas(64) atomic_bool lent;
    owner owner;
    offless_space space;
    void *memory;
    size_t bytes;
    /* CUDA never gives these numbers out twice, even after a device's reset. */
    unsigned long long context, allocation;
    unsigned long long user; /* The number of the stream, or of the capture. */
    cudaEvent_t done;        /* Of a stream's: follows the last work on it. */
    offless_stream captured; /* Of a graph's: the stream, since others may run beside it. */
    atomic_bool held;        /* Of a graph's: the graph exists. */
    struct block *next;
} block;

static block kept[2][KEPT];
static block stages[STAGES];
static block of_pool = {.owner = POOL};
static block of_call[2] = {{.owner = CALL, .space = OFFLESS_DEVICE},
                           {.owner = CALL, .space = OFFLESS_PINNED}};

static pthread_mutex_t graphs_lock = PTHREAD_MUTEX_INITIALIZER;
static block *_Atomic of_graphs;

/* Call it after the runtime, which loads the driver. */
static offless_status find_context(unsigned long long *id)
{
    const offless_priv_driver *const driver = offless_priv_cuda_driver();
    if (driver == NULL)
        return offless_priv_cuda(cudaErrorInsufficientDriver, "borrowing scratch memory");
    if (driver->context_id(NULL, id) == CUDA_SUCCESS)
        return OFFLESS_OK;
    TRY(offless_priv_cuda_attach());
    return offless_priv_cuda((cudaError_t)driver->context_id(NULL, id), "cuCtxGetId");
}

/* 0 if nothing is allocated there. */
static unsigned long long allocation_at(const void *memory)
{
    CUpointer_attribute wanted = CU_POINTER_ATTRIBUTE_BUFFER_ID;
    unsigned long long number = 0;
    (void)offless_priv_cuda_driver()->pointer_attributes(1, &wanted, &(void *){&number},
                                                         (uintptr_t)memory);
    return number;
}

/* A reset takes a block's memory and its event with the context. */
static bool is_bare(const block *b, unsigned long long context)
{
    return b->memory == NULL ||
           (b->context != context && allocation_at(b->memory) != b->allocation);
}

/* Asks the driver, so that "not ready" never becomes the runtime's last error. */
static bool is_idle(const block *b)
{
    return offless_priv_cuda_driver()->query_event(b->done) == CUDA_SUCCESS;
}

static offless_status equip(block *b, offless_space space, size_t bytes, unsigned long long context)
{
    void *memory = NULL;
    TRY(offless_priv_cuda_allocate(&memory, space, bytes));
    const offless_status status = CUDA(cudaEventCreateWithFlags, &b->done, cudaEventDisableTiming);
    if (status != OFFLESS_OK) {
        (void)offless_priv_cuda_release(memory, space);
        return status;
    }
    b->memory = memory;
    b->context = context;
    b->allocation = allocation_at(memory);
    return OFFLESS_OK;
}

/* Leaves *out null if all that it tries are busy. */
static offless_status take_for_stream(block **out, offless_space space, size_t bytes,
                                      offless_stream stream)
{
    unsigned long long user = 0;
    unsigned long long context = 0;
    TRY(CUDA(cudaStreamGetId, stream, &user));
    TRY(find_context(&context));
    for (unsigned n = 0; n < TRIES; n++) {
        block *const b =
            bytes == STAGE_SCRATCH ? &stages[n] : &kept[space == OFFLESS_PINNED][(user + n) % KEPT];
        if (atomic_exchange(&b->lent, true))
            continue;
        const offless_status status =
            is_bare(b, context) ? equip(b, space, bytes, context) : OFFLESS_OK;
        if (status == OFFLESS_OK && b->context == context && (b->user == user || is_idle(b))) {
            b->user = user;
            *out = b;
            return OFFLESS_OK;
        }
        b->lent = false;
        TRY(status);
    }
    return OFFLESS_OK;
}

/* CUDA calls this from a thread of its own, where no memory can be freed. */
static void graph_is_gone(void *held)
{
    ((block *)held)->held = false;
}

static offless_status give_to_graph(block *b, cudaGraph_t graph)
{
    cudaUserObject_t object = NULL;
    TRY(CUDA(cudaUserObjectCreate, &object, b, graph_is_gone, 1, cudaUserObjectNoDestructorSync));
    b->held = true;
    const offless_status status = CUDA(cudaGraphRetainUserObject, graph, object, 1, 0);
    const offless_status released = CUDA(cudaUserObjectRelease, object, 1);
    return status != OFFLESS_OK ? status : released;
}

/* A block that this part of the capture has used already, or else one that no graph holds, or else
 * a new one. Call it with the lock held. */
static offless_status take_for_graph(block **out, const block *wanted, cudaGraph_t graph)
{
    block *found = NULL;
    for (block *b = of_graphs; b != NULL; b = b->next) {
        if (b->lent || b->context != wanted->context || b->space != wanted->space ||
            b->bytes < wanted->bytes || b->bytes / 2 > wanted->bytes)
            continue;
        if (!b->held) {
            found = b;
        } else if (b->user == wanted->user && b->captured == wanted->captured) {
            b->lent = true;
            *out = b;
            return OFFLESS_OK;
        }
    }
    if (found == NULL) {
        found = aligned_alloc(_Alignof(block), sizeof *found);
        if (found == NULL)
            return REFUSE(OFFLESS_ERROR_MEMORY, "out of memory to record a graph's scratch");
        *found = *wanted;
        const offless_status status =
            offless_priv_cuda_allocate(&found->memory, found->space, found->bytes);
        if (status != OFFLESS_OK) {
            free(found);
            return status;
        }
        found->next = of_graphs;
        of_graphs = found;
    }
    TRY(give_to_graph(found, graph));
    found->user = wanted->user;
    found->captured = wanted->captured;
    found->lent = true;
    *out = found;
    return OFFLESS_OK;
}

static offless_status take_for_call(offless_priv_scratch *out, offless_space space, size_t bytes,
                                    offless_stream stream)
{
    cudaMemPool_t pool = NULL;
    void *memory = NULL;
    if (space == OFFLESS_DEVICE)
        TRY(offless_priv_cuda_pool(&pool));
    TRY(pool != NULL ? offless_priv_cuda_allocated(
                           cudaMallocFromPoolAsync(&memory, bytes, pool, stream), bytes, "scratch")
                     : offless_priv_cuda_allocate(&memory, space, bytes));
    *out =
        (offless_priv_scratch){memory, pool != NULL ? &of_pool : &of_call[space == OFFLESS_PINNED]};
    return OFFLESS_OK;
}

static offless_status take(offless_priv_scratch *out, offless_space space, size_t bytes,
                           offless_stream stream)
{
    block wanted = {.owner = GRAPH,
                    .space = space,
                    .bytes = bytes > SMALL_SCRATCH ? bytes : SMALL_SCRATCH,
                    .captured = stream};
    cudaGraph_t graph = NULL;
    block *b = NULL;
    TRY(offless_priv_cuda_capture(&graph, &wanted.user, stream));
    if (graph != NULL) {
        TRY(find_context(&wanted.context));
        (void)pthread_mutex_lock(&graphs_lock);
        const offless_status status = take_for_graph(&b, &wanted, graph);
        (void)pthread_mutex_unlock(&graphs_lock);
        TRY(status);
    } else if (bytes <= SMALL_SCRATCH || (bytes == STAGE_SCRATCH && space == OFFLESS_PINNED)) {
        TRY(take_for_stream(&b, space, wanted.bytes, stream));
    }
    if (b == NULL)
        return take_for_call(out, space, bytes, stream);
    *out = (offless_priv_scratch){b->memory, b};
    return OFFLESS_OK;
}

offless_status offless_priv_cuda_borrow(offless_priv_scratch *out, offless_space space,
                                        size_t bytes, offless_stream stream)
{
    const enum cudaStreamCaptureMode mode = offless_priv_cuda_relax();
    offless_status status = take(out, space, bytes, stream);
    if (status == OFFLESS_ERROR_MEMORY && space == OFFLESS_DEVICE && bytes <= SMALL_SCRATCH)
        status = take(out, OFFLESS_PINNED, bytes, stream);
    else if (status == OFFLESS_ERROR_MEMORY && offless_priv_cuda_sweep() == OFFLESS_OK)
        status = take(out, space, bytes, stream);
    offless_priv_cuda_restore(mode);
    return status;
}

offless_status offless_priv_cuda_give_back(offless_priv_scratch scratch, offless_status status,
                                           offless_stream stream)
{
    block *const b = scratch.lender;
    const enum cudaStreamCaptureMode mode = offless_priv_cuda_relax();
    cudaError_t error = cudaSuccess;
    switch (b->owner) {
    case STREAM:
        /* If this fails, nothing says when the block is free, so it stays lent. */
        error = cudaEventRecord(b->done, stream);
        b->lent = error != cudaSuccess;
        break;
    case GRAPH: b->lent = false; break;
    case POOL: error = cudaFreeAsync(scratch.memory, stream); break;
    case CALL:
        error = cudaStreamSynchronize(stream);
        if (error == cudaSuccess)
            error = b->space == OFFLESS_PINNED ? cudaFreeHost(scratch.memory)
                                               : cudaFree(scratch.memory);
        break;
    }
    offless_priv_cuda_restore(mode);
    return status != OFFLESS_OK ? status : offless_priv_cuda(error, "giving back scratch memory");
}

offless_status offless_priv_cuda_sweep(void)
{
    unsigned long long context = 0;
    const offless_priv_driver *const driver = offless_priv_cuda_driver();
    if (of_graphs == NULL || driver->context_id(NULL, &context) != CUDA_SUCCESS)
        return OFFLESS_OK;
    offless_status status = OFFLESS_OK;
    (void)pthread_mutex_lock(&graphs_lock);
    block *rest = of_graphs;
    block *staying = NULL;
    while (rest != NULL) {
        block *const b = rest;
        rest = b->next;
        if (status != OFFLESS_OK || b->held || b->lent || b->context != context ||
            b->bytes == SMALL_SCRATCH) {
            b->next = staying;
            staying = b;
        } else {
            status = offless_priv_cuda_release(b->memory, b->space);
            free(b);
        }
    }
    of_graphs = staying;
    (void)pthread_mutex_unlock(&graphs_lock);
    return status;
}
