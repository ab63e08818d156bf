#include "calls.h"

void fail_status(offless_status got, offless_status wanted, const char *text, const char *call,
                 int line)
{
    cr_assert_fail("line %d: %s gave %d (\"%s\"), expected %d (\"%s\")", line, call, got,
                   offless_last_error(), wanted, text);
    abort();
}

offless_region dense(void *data, offless_type type, size_t size, int rank, const int64_t *lengths)
{
    offless_region region = {.data = data, .element_size = size, .type = type, .rank = rank};
    int64_t stride = 1;
    for (int d = rank - 1; d >= 0; d--) {
        region.dim[d] = (offless_dim){0, lengths[d], stride};
        stride *= lengths[d];
    }
    return region;
}
