/* Filling on the CPU. */
#include "work.h"

#include <string.h>

/* The largest unit that is held in registers. */
#define HELD 16

/* From this many bytes, a row repays the test of whether memset can write it. */
#define LONG_ROW 256

/* Inlined with a constant unit, each memcpy is one store. */
static inline void fill_rows(const offless_priv_plan *plan, const void *value, size_t unit)
{
    unsigned char held[HELD];
    if (unit <= HELD)
        value = memcpy(held, value, unit);
    const int64_t length = plan->length[0];
    const int64_t stride = plan->stride[0][0];
    offless_priv_row row = offless_priv_first_row(plan);
    do {
        char *const to = row.data[0];
#pragma GCC unroll 4
        for (int64_t i = 0; i < length; i++)
            memmove(to + i * stride, value, unit);
    } while (offless_priv_next_row(&row, plan));
}

offless_status offless_priv_host_fill(const offless_priv_plan *plan, const void *value,
                                      offless_stream stream)
{
    (void)stream;
    const unsigned char *const bytes = value;
    const size_t unit = (size_t)plan->unit;
    const size_t row_bytes = (size_t)plan->length[0] * unit;
    if (row_bytes >= LONG_ROW && plan->stride[0][0] == plan->unit &&
        memcmp(bytes, bytes + 1, unit - 1) == 0) {
        const unsigned char byte = bytes[0];
        offless_priv_row row = offless_priv_first_row(plan);
        do
            memset(row.data[0], byte, row_bytes);
        while (offless_priv_next_row(&row, plan));
        return OFFLESS_OK;
    }
    switch (unit) {
    case 1: fill_rows(plan, value, 1); break;
    case 2: fill_rows(plan, value, 2); break;
    case 4: fill_rows(plan, value, 4); break;
    case 8: fill_rows(plan, value, 8); break;
    case HELD: fill_rows(plan, value, HELD); break;
    /* From the first unit, in case `value` is among those to be written. */
    default: fill_rows(plan, memmove(plan->data[0], value, unit), unit); break;
    }
    return OFFLESS_OK;
}
