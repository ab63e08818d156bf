/* Unsigned values that have wrapped, or that no int64_t holds, as bounds, steps and pitches. */
#include "types.h"

#define HUGE_BOUND ((uint64_t)1 << 63)

OFFLESS_ARRAY(from_minus2, int, OFFLESS_FROM(-2));
OFFLESS_ARRAY_WITH(wide_minus2, int, OFFLESS_WIDE, OFFLESS_FROM(-2));

BOTH(unsigned_values, a_negated_ghost_width_is_a_negative_bound)
{
    int memory[12] = {0};
    const unsigned g = 2, n = 8;
    from_minus2 fixed = OFFLESS_EMPTY;
    wide_minus2 wide_fixed = OFFLESS_EMPTY;
    wide_any wide = OFFLESS_EMPTY;
    any1 any = OFFLESS_EMPTY;
    EXPECT_OK(OFFLESS_WRAP(&fixed, memory, -g, n + g - 1));
    EXPECT_BOUNDS(fixed, 0, -2, 9);
    EXPECT_OK(OFFLESS_WRAP(&wide, memory, -g, n + g - 1));
    EXPECT_BOUNDS(wide, 0, -2, 9);
    EXPECT_OK(OFFLESS_RESHAPE(&any, fixed, -(size_t)g, n + g - 1));
    EXPECT_BOUNDS(any, 0, -2, 9);
    EXPECT_OK(OFFLESS_REBASE(&wide, fixed, -(g + 1)));
    EXPECT_BOUNDS(wide, 0, -3, 8);
    EXPECT_OK(OFFLESS_WRAP(&wide_fixed, memory, -g, g - 3));
    EXPECT_BOUNDS(wide_fixed, 0, -2, -1);
    EXPECT_EQ(OFFLESS_WRAP(&fixed, memory, -(g + 1), n), OFFLESS_ERROR_BOUND);
}

BOTH(unsigned_values, a_wide_array_keeps_bounds_that_have_not_wrapped)
{
    int memory[4] = {0};
    wide_any wide = OFFLESS_EMPTY, part = OFFLESS_EMPTY;
    EXPECT_OK(OFFLESS_WRAP(&wide, memory, 0xfffffffcU, 0xffffffffU));
    EXPECT_BOUNDS(wide, 0, 0xfffffffcLL, 0xffffffffLL);
    EXPECT_OK(OFFLESS_SLICE(&part, wide, 0xfffffffdU, 0xfffffffeU));
    EXPECT_BOUNDS(part, 0, 0xfffffffdLL, 0xfffffffeLL);
    EXPECT_OK(OFFLESS_WRAP(&wide, memory, (size_t)0, (size_t)0 - 1));
    EXPECT_BOUNDS(wide, 0, 0, -1);
}

BOTH(unsigned_values, a_bound_that_could_mean_nothing_is_refused)
{
    int memory[4] = {0};
    wide_any wide = OFFLESS_EMPTY;
    from0 a = OFFLESS_EMPTY, part = OFFLESS_EMPTY;
    any2 plane = OFFLESS_EMPTY;
    EXPECT_OK(OFFLESS_WRAP(&a, memory, 0, 3));
    EXPECT_EQ(OFFLESS_WRAP(&wide, memory, 0, HUGE_BOUND), OFFLESS_ERROR_OVERFLOW);
    EXPECT_EQ(OFFLESS_WRAP(&a, memory, 3000000000U, 3), OFFLESS_ERROR_OVERFLOW);
    EXPECT_EQ(OFFLESS_REBASE(&wide, a, HUGE_BOUND + 1), OFFLESS_ERROR_OVERFLOW);
    EXPECT_EQ(OFFLESS_SLICE(&part, a, 0, HUGE_BOUND), OFFLESS_ERROR_RANGE);
    EXPECT_EQ(OFFLESS_SLICE(&part, a, -1U, 2), OFFLESS_ERROR_RANGE);
    EXPECT_EQ(OFFLESS_WRAP_PITCHED(&plane, memory, -8U, 0, 1, 0, 1), OFFLESS_ERROR_STRIDE);
}

BOTH(unsigned_values, a_negated_step_goes_backwards)
{
    int memory[5] = {0, 1, 2, 3, 4};
    const unsigned two = 2;
    any1 a = OFFLESS_EMPTY;
    strided back = OFFLESS_EMPTY;
    offless_region part = OFFLESS_EMPTY;
    EXPECT_OK(OFFLESS_WRAP(&a, memory, -2, 2));
    EXPECT_OK(OFFLESS_SECTION(&back, a, two, -two, -two));
    EXPECT_BOUNDS(back, 0, -2, 0);
    EXPECT_EQ(OFFLESS_AT(back, -2), 4);
    EXPECT_OK(OFFLESS_SECTION(&back, a, 1, 2, HUGE_BOUND));
    EXPECT_BOUNDS(back, 0, 1, 1);
    EXPECT_OK(offless_region_section(&part, OFFLESS_REGION(a), 0, two, -two, -two));
    EXPECT_EQ(offless_region_count(part), 3);
    EXPECT_OK(offless_region_slice(&part, OFFLESS_REGION(a), 0, -two, 1));
    EXPECT_EQ(offless_region_count(part), 4);
}
