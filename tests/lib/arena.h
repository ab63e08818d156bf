/* What the library's tests share: memory in any space beside a model of it, and random regions.
 *
 * A test does an operation on the arena, and the same by a plain loop on the model. Comparing all
 * of both then finds a stray write as well as a wrong one. Nothing here calls the library.
 */
#ifndef TESTS_LIB_ARENA_H
#define TESTS_LIB_ARENA_H

#include "calls.h"
#include "tests/support/fake.h"
#include "tests/support/random.h"

/* Defines suite/name, whose body has `space` OFFLESS_HOST, and suite_fake/name and
 * suite_device/name, where it is OFFLESS_DEVICE. */
#define HOST_AND_DEVICE(suite, name)                        \
    static void suite##_##name##_body(offless_space space); \
    Test(suite##_fake, name, .init = fake_install)          \
    {                                                       \
        suite##_##name##_body(OFFLESS_DEVICE);              \
    }                                                       \
    HOST_AND_GPU(suite, name)

/* The same without the fake, for a test that is slow and only of the work itself. */
#define HOST_AND_GPU(suite, name)                           \
    static void suite##_##name##_body(offless_space space); \
    Test(suite, name)                                       \
    {                                                       \
        suite##_##name##_body(OFFLESS_HOST);                \
    }                                                       \
    Test(suite##_device, name, .init = require_gpu)         \
    {                                                       \
        suite##_##name##_body(OFFLESS_DEVICE);              \
    }                                                       \
    static void suite##_##name##_body(offless_space space)

typedef struct arena {
    offless_space space;
    size_t size;
    unsigned char *bytes;
    unsigned char *model; /* On the host. */
} arena;

/* Both hold the same random bytes. */
arena arena_new(offless_space space, size_t size);
void arena_free(arena *a);

/* Sets the arena to its model. */
void arena_upload(const arena *a);

/* Waits for the device, and compares the arena with its model. */
bool arena_matches(const arena *a);

/* In the model, the element that is n-th in row-major order of a region in the arena. */
void *arena_element(const arena *a, offless_region region, int64_t n);

/* memcpy between any two spaces, after and before all other work. */
void move_bytes(void *to, const void *from, size_t bytes);

/* Random bounds of any rank, for up to `most` elements of this type and size; no strides yet. */
offless_region random_shape(uint64_t *seed, offless_type type, size_t size, int most);

/* The same for half to all of LARGE_SHAPE elements, of which a thread takes several. */
offless_region random_large_shape(uint64_t *seed, size_t size);
#define LARGE_SHAPE ((size_t)300000)

/* Puts a shape somewhere in the arena, in any order and direction, dense or with gaps. The arena
 * must hold four times the elements. */
offless_region random_layout(uint64_t *seed, const arena *a, offless_region shape,
                             size_t alignment);

/* Any element size: powers of two and not, and one larger than a kernel's argument. */
size_t random_size(uint64_t *seed);

#endif
