/* Calling the library in a test: regions to give it, and assertions on its status. */
#ifndef TESTS_LIB_CALLS_H
#define TESTS_LIB_CALLS_H

#include "tests/support/gpu.h"

#include <offless/liboffless.h>
#include <stdlib.h>
#include <string.h>

#define ASSERT_OK(call) ASSERT_STATUS(call, #call, OFFLESS_OK, "")

/* The call gives that status, and a message that contains `text`. */
#define ASSERT_REFUSED(call, status, text) ASSERT_STATUS(call, #call, status, text)

#define ASSERT_STATUS(call, source, wanted, text)                                 \
    do {                                                                          \
        const offless_status assert_got = (call);                                 \
        if (assert_got != (wanted) || strstr(offless_last_error(), text) == NULL) \
            fail_status(assert_got, wanted, text, source, __LINE__);              \
    } while (0)

_Noreturn void fail_status(offless_status got, offless_status wanted, const char *text,
                           const char *call, int line);

/* A dense row-major region; `lengths` has one for each dimension, and first bounds are 0. */
offless_region dense(void *data, offless_type type, size_t size, int rank, const int64_t *lengths);
#define DENSE(data, type, ...)                                                  \
    dense(data, type, offless_type_size(type), OFFLESS_PRIV_COUNT(__VA_ARGS__), \
          (const int64_t[]){__VA_ARGS__})

#endif
