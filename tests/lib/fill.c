#include "arena.h"

HOST_AND_DEVICE(fill, agrees_with_a_loop_for_any_layout_and_value)
{
    arena a = arena_new(space, (size_t)1 << 18);
    uint64_t seed = 2;
    for (int round = 0; round < rounds_of(1000); round++) {
        const size_t size = random_size(&seed);
        const size_t alignment = random_in(&seed, 0, 5) == 0 ? 1 : size & (0 - size);
        const int most = (int)(a.size / 4 / (size < 4 ? 4 : size));
        const offless_region shape = random_shape(&seed, OFFLESS_OPAQUE, size, most);
        const offless_region to = random_layout(&seed, &a, shape, alignment);
        /* A value that repeats within itself takes another way. */
        const size_t period = random_in(&seed, 0, 1) == 0 ? size : (size_t)random_in(&seed, 1, 4);
        unsigned char value[300] = {0};
        for (size_t i = 0; i < size; i++)
            value[i] = i < period ? (unsigned char)random_next(&seed) : value[i - period];
        for (int64_t n = 0; n < offless_region_count(to); n++)
            memcpy(arena_element(&a, to, n), value, size);
        ASSERT_OK(offless_fill(to, value, NULL));
        memset(value, 0, sizeof value);
        cr_assert(arena_matches(&a), "round %d", round);
    }
    if (space == OFFLESS_DEVICE)
        ASSERT_REFUSED(offless_fill(DENSE(a.bytes, OFFLESS_INT32, 4), a.bytes, NULL),
                       OFFLESS_ERROR_UNREACHABLE, "`value`");
    arena_free(&a);
}

HOST_AND_GPU(fill, agrees_with_a_loop_for_large_regions_and_on_several_threads)
{
    ASSERT_OK(offless_set_threads(3));
    uint64_t seed = 8;
    for (size_t size = 1; size <= 16; size += size < 4 ? 1 : 4) {
        arena a = arena_new(space, LARGE_SHAPE * 4 * size);
        for (int round = 0; round < (space == OFFLESS_HOST ? 2 : 16); round++) {
            const offless_region to =
                random_layout(&seed, &a, random_large_shape(&seed, size), size & (0 - size));
            const uint32_t value[] = {random_next(&seed), random_next(&seed), 3, 4};
            const int64_t count = offless_region_count(to);
            for (int64_t n = 0; n < count; n++)
                memcpy(arena_element(&a, to, n), value, size);
            ASSERT_OK(offless_fill(to, (const void *)value, NULL));
            cr_assert(arena_matches(&a), "size %zu, round %d", size, round);
        }
        arena_free(&a);
    }
}

HOST_AND_GPU(fill, leaves_the_gaps_between_the_long_rows_of_a_large_array)
{
    arena a = arena_new(space, (size_t)36 << 20);
    const unsigned char value[] = {1, 2, 3, 4, 5, 6, 7, 8};
    for (size_t size = 3; size <= 8; size += 5) {
        const int64_t shape[] = {(int64_t)(a.size / size) / 1003 - 1, 1003};
        offless_region to = dense(a.bytes + size, OFFLESS_OPAQUE, size, 2, shape);
        to.dim[1].length--;
        for (size_t n = 1; n < (size_t)(shape[0] * shape[1]); n++)
            if (n % 1003 != 0)
                memcpy(a.model + n * size, value, size);
        ASSERT_OK(offless_fill(to, value, NULL));
        cr_assert(arena_matches(&a), "size %zu", size);
    }
    arena_free(&a);
}

Test(fill, takes_its_value_from_the_array_itself)
{
    int a[] = {1, 2, 3, 4};
    ASSERT_OK(offless_fill(DENSE(a, OFFLESS_INT32, 4), &a[2], NULL));
    cr_assert_arr_eq(a, ((int[]){3, 3, 3, 3}), sizeof a);
}

Test(fill, refuses_a_null_value_and_read_only_elements)
{
    int a[] = {1, 2};
    offless_region to = DENSE(a, OFFLESS_INT32, 2);
    ASSERT_REFUSED(offless_fill(to, NULL, NULL), OFFLESS_ERROR_NULL, "`value`");
    to.read_only = true;
    ASSERT_REFUSED(offless_fill(to, &a[1], NULL), OFFLESS_ERROR_READ_ONLY, "(0 .. 1)");
    cr_assert_eq(a[0], 1);
}
