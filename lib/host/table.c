/* The CPU's back end. Its memory is malloc's. */
#include "threads.h"
#include "work.h"

#include <stdlib.h>
#include <string.h>

static offless_status allocate(void **memory, offless_space space, size_t bytes)
{
    (void)space;
    *memory = malloc(bytes);
    if (*memory == NULL)
        return REFUSE(OFFLESS_ERROR_MEMORY, "allocating %zu bytes of host memory: out of memory",
                      bytes);
    return OFFLESS_OK;
}

static offless_status release(void *memory, offless_space space)
{
    (void)space;
    free(memory);
    return OFFLESS_OK;
}

static offless_status share(void **memory, const void *content, size_t bytes)
{
    TRY(allocate(memory, OFFLESS_HOST, bytes));
    memcpy(*memory, content, bytes);
    return OFFLESS_OK;
}

static offless_status poison(void *memory, size_t bytes)
{
    memset(memory, 0xff, bytes);
    return OFFLESS_OK;
}

static offless_status borrow(offless_priv_scratch *out, offless_space space, size_t bytes,
                             offless_stream stream)
{
    (void)stream;
    /* Work through a large buffer goes in pieces, and must not fail once the first is written. */
    if (bytes >= 2 * (size_t)THREAD_BYTES)
        TRY(offless_priv_host_threads(&(int){0}));
    out->lender = NULL;
    return allocate(&out->memory, space, bytes);
}

static offless_status give_back(offless_priv_scratch scratch, offless_status status,
                                offless_stream stream)
{
    (void)stream;
    free(scratch.memory);
    return status;
}

const offless_priv_backend offless_priv_host_backend = {
    .allocate = allocate,
    .release = release,
    .share = share,
    .poison = poison,
    .borrow = borrow,
    .give_back = give_back,
    .assign = offless_priv_host_assign,
    .copy = offless_priv_host_copy,
    .convert = offless_priv_host_convert,
    .exact = offless_priv_host_exact,
    .fill = offless_priv_host_fill,
    .ghosts = offless_priv_host_ghosts,
    .parcels = offless_priv_host_parcels,
    .reduce = offless_priv_host_reduce,
    .search = offless_priv_host_search,
    .reduce_along = offless_priv_host_reduce_along,
    .run = offless_priv_host_run,
};
