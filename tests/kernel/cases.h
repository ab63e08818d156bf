/* Test bodies for kernels. A file of them is compiled as C and again as CUDA C++, and main.c runs
 * each in both forms, on arrays in each space. A body returns 0, or the line that failed. */
#ifndef TESTS_KERNEL_CASES_H
#define TESTS_KERNEL_CASES_H

#undef NDEBUG
#include "tests/support/random.h"

#include <offless/kernel.h>

#include <math.h>
#include <string.h>

#ifdef __CUDACC__
#define CASE(name) extern "C" int name##_cuda([[maybe_unused]] offless_space space)
#else
#define CASE(name) int name##_c(__attribute__((unused)) offless_space space)
#endif

#define EXPECT(condition)    \
    do {                     \
        if (!(condition))    \
            return __LINE__; \
    } while (0)
#define EXPECT_OK(call) EXPECT((call) == OFFLESS_OK)
#define EXPECT_REFUSED(call, status, text) \
    EXPECT((call) == (status) && strstr(offless_last_error(), text) != NULL)

/* Allocates `a` in the space under test, as a copy of `host`. */
#define UPLOAD(a, host)                           \
    EXPECT_OK(OFFLESS_NEW_LIKE(&a, space, host)); \
    EXPECT_OK(offless_copy(OFFLESS_REGION(a), OFFLESS_REGION(host), NULL))
#define DOWNLOAD(host, a)                                                   \
    EXPECT_OK(offless_copy(OFFLESS_REGION(host), OFFLESS_REGION(a), NULL)); \
    EXPECT_OK(OFFLESS_FREE(&a))

#endif
