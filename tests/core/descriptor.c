/* Arrays whose bounds lie behind a pointer. */
#include "types.h"

BOTH(descriptor, reads_its_bounds_at_each_use)
{
    int memory[6];
    offless_bounds bounds[2] = {{1, 2}, {-1, 1}};
    ref2 d;
    d.data = memory;
    d.bounds = bounds;
    any2 hoisted = OFFLESS_EMPTY;
    EXPECT(&OFFLESS_AT(d, 2, 0) == memory + 4);
    EXPECT_OK(OFFLESS_CONVERT(&hoisted, d));
    bounds[0].first = 2;
    EXPECT(&OFFLESS_AT(d, 2, 0) == memory + 1);
    EXPECT(&OFFLESS_AT(hoisted, 2, 0) == memory + 4);
}

BOTH(descriptor, column_major_pairs_are_reversed_as_in_gnat)
{
    OFFLESS_DESCRIPTOR_WITH(column_ref, int, OFFLESS_COLUMN_MAJOR | OFFLESS_WIDE, 2);
    int memory[6];
    offless_wide_bounds bounds[2];
    columns2 a = OFFLESS_EMPTY;
    column_ref d = OFFLESS_EMPTY;
    EXPECT_OK(OFFLESS_WRAP(&a, memory, 1, 2, 5, 7));
    EXPECT_OK(OFFLESS_DESCRIBE(&d, bounds, a));
    EXPECT(bounds[0].first == 5 && bounds[0].last == 7 && bounds[1].first == 1 &&
           bounds[1].last == 2);
    EXPECT_BOUNDS(d, 0, 1, 2);
    EXPECT(&OFFLESS_AT(d, 2, 6) == memory + 3);
}

BOTH(descriptor, an_empty_range_ends_before_it_starts_whatever_is_stored)
{
    const offless_bounds bounds = {5, -100};
    ref d = OFFLESS_EMPTY;
    d.bounds = &bounds;
    EXPECT_BOUNDS(d, 0, 5, 4);
}

BOTH(descriptor, describes_only_dense_elements)
{
    int memory[12];
    offless_bounds bounds[2] = {{7, 7}, {7, 7}};
    any2 whole = OFFLESS_EMPTY, part = OFFLESS_EMPTY;
    ref2 d = OFFLESS_EMPTY;
    EXPECT_OK(OFFLESS_WRAP(&whole, memory, 1, 3, 1, 4));
    EXPECT_OK(OFFLESS_SLICE(&part, whole, 1, 3, 1, 2));
    EXPECT_EQ(OFFLESS_DESCRIBE(&d, bounds, part), OFFLESS_ERROR_STRIDE);
    EXPECT_EQ(OFFLESS_DESCRIBE(&d, (offless_bounds *)NULL, whole), OFFLESS_ERROR_NULL);
    EXPECT(d.data == NULL && bounds[0].first == 7 && bounds[1].last == 7);
}

BOTH(descriptor, too_large_for_32_bits_is_not_loaded)
{
    int memory[1];
    const offless_bounds bounds[2] = {{1, 70000}, {1, 70000}};
    ref2 d;
    d.data = memory;
    d.bounds = bounds;
    any2 a = OFFLESS_EMPTY;
    EXPECT_EQ(OFFLESS_CONVERT(&a, d), OFFLESS_ERROR_OVERFLOW);

    const offless_bounds longest = {-1, INT32_MAX - 1};
    ref line;
    line.data = memory;
    line.bounds = &longest;
    any1 b = OFFLESS_EMPTY;
    EXPECT_EQ(OFFLESS_CONVERT(&b, line), OFFLESS_ERROR_OVERFLOW);
}

#ifndef __CUDACC__
/* gcc warns of this mistake too. */
#pragma GCC diagnostic ignored "-Warray-bounds"
Test(descriptor, refuses_too_few_pairs_and_writes_none)
{
    int memory[6];
    offless_bounds one[1] = {{7, 8}};
    any2 a = OFFLESS_EMPTY;
    ref2 d = OFFLESS_EMPTY;
    cr_assert_eq(OFFLESS_WRAP(&a, memory, 1, 2, 1, 3), OFFLESS_OK);
    cr_expect_eq(OFFLESS_DESCRIBE(&d, one, a), OFFLESS_ERROR_RANK);
    cr_expect(d.data == NULL && one[0].first == 7 && one[0].last == 8);
}
#endif
