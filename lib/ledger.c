/* Addresses are hashed to many pages, each with its own lock in its own cache line, so that threads
 * which allocate at once seldom touch the same one. */
#define _GNU_SOURCE
#include "ledger.h"

#include <inttypes.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>

#define PAGE_BITS 12

typedef struct page {
    _Alignas(64) pthread_mutex_t lock; /* All zeros is PTHREAD_MUTEX_INITIALIZER on Linux. */
    void *entries;
} page;

static page *open_page(const void *data)
{
    static page pages[1 << PAGE_BITS];
    page *const p = &pages[(uintptr_t)data * UINT64_C(0x9e3779b97f4a7c15) >> (64 - PAGE_BITS)];
    (void)pthread_mutex_lock(&p->lock);
    return p;
}

static void close_page(page *p)
{
    (void)pthread_mutex_unlock(&p->lock);
}

static int by_address(const void *a, const void *b)
{
    const uintptr_t x = (uintptr_t)((const offless_priv_allocation *)a)->data;
    const uintptr_t y = (uintptr_t)((const offless_priv_allocation *)b)->data;
    return (x > y) - (x < y);
}

offless_status offless_priv_enter(offless_priv_allocation *a)
{
    page *const p = open_page(a->data);
    offless_priv_allocation **const entry = tsearch(a, &p->entries, by_address);
    /* The address can be there already if its memory was freed behind the library's back. */
    if (entry != NULL && *entry != a) {
        free(*entry);
        *entry = a;
    }
    close_page(p);
    return entry != NULL ? OFFLESS_OK
                         : REFUSE(OFFLESS_ERROR_MEMORY, "out of memory to record an allocation");
}

static offless_status find(const char *who, offless_priv_allocation **out, page *p, void *data)
{
    const offless_priv_allocation key = {.data = data};
    offless_priv_allocation *const *const entry = tfind(&key, &p->entries, by_address);
    if (entry == NULL)
        return REFUSE(OFFLESS_ERROR_NOT_OWNER,
                      "%s: no allocation starts at %p: it is a slice, is freed already, or is not "
                      "from offless",
                      who, data);
    *out = *entry;
    return OFFLESS_OK;
}

offless_status offless_priv_is_entered(const char *who, void *data)
{
    offless_priv_allocation *a = NULL;
    page *const p = open_page(data);
    const offless_status status = find(who, &a, p, data);
    close_page(p);
    return status;
}

offless_status offless_priv_withdraw(const char *who, offless_priv_allocation **out,
                                     const offless_region *whole)
{
    const uint64_t bytes =
        offless_priv_multiply(offless_priv_count(whole, whole->rank), whole->element_size);
    const uint64_t span =
        offless_priv_multiply(offless_priv_span(whole, whole->rank), whole->element_size);
    page *const p = open_page(whole->data);
    offless_status status = find(who, out, p, whole->data);
    if (status == OFFLESS_OK && ((*out)->bytes != bytes || (*out)->span != span))
        status = REFUSE(OFFLESS_ERROR_NOT_OWNER,
                        "%s: %s is a slice: %" PRIu64 " of the %" PRIu64 " bytes at %p", who,
                        offless_priv_bounds_text(whole).text, bytes, (*out)->bytes, whole->data);
    if (status == OFFLESS_OK)
        (void)tdelete(*out, &p->entries, by_address);
    close_page(p);
    return status;
}
