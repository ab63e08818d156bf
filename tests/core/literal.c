/* What only C can write: compound literals, which must outlive the macro that they are given to. */
#include "types.h"

#include <criterion/redirect.h>
#include <signal.h>

OFFLESS_ARRAY(weights, double, OFFLESS_RANGE(-1, 1));
OFFLESS_RECORD(stencil, (int, id), (const double *, taps));
OFFLESS_RECORD_ARRAY(stencil_pair, stencil, OFFLESS_AOS, OFFLESS_RANGE(1, 2));
OFFLESS_RECORD_ARRAY(stencil_columns, stencil, OFFLESS_SOA, OFFLESS_FROM(1));

#define LAPLACIAN ((weights){.data = (double[]){1, -2, 1}})

/* Not inlined, so that a dead literal's stores are dropped, or its room reused. */
static __attribute__((noinline)) any1 three_at(int *memory)
{
    any1 a = OFFLESS_EMPTY;
    cr_assert_eq(OFFLESS_WRAP(&a, memory, 1, 3), OFFLESS_OK);
    return a;
}

Test(literal, outlives_the_making_of_a_view)
{
    weights w = OFFLESS_EMPTY;
    any1 part = OFFLESS_EMPTY;
    any2 rows = OFFLESS_EMPTY;
    ref described = OFFLESS_EMPTY;
    /* Not inside an assertion, which is a block of its own. */
    const bool refused = OFFLESS_WRAP(&w, ((double[]){1, -2, 1}), -1, 1) ||
                         OFFLESS_WRAP_PITCHED(&rows, ((int[]){1, 2, 3, 4}), 8, 0, 1, 0, 0) ||
                         OFFLESS_SLICE(&part, three_at((int[]){4, 5, 6}), 2, 3) ||
                         OFFLESS_DESCRIBE(&described, ((offless_bounds[1]){{0, 0}}), part);
    cr_assert_not(refused);
    const offless_region region = OFFLESS_REGION(LAPLACIAN);
    cr_expect_eq(OFFLESS_AT(w, 0), -2);
    cr_expect_eq(OFFLESS_AT(rows, 1, 0), 3);
    cr_expect_eq(OFFLESS_AT(described, 3), 6);
    cr_expect_eq(((double *)region.data)[1], -2);
}

Test(literal, outlives_an_access)
{
    int calls = 0;
    cr_expect_eq(OFFLESS_AT(LAPLACIAN, calls++), -2);
    cr_expect_eq(calls, 1);
    cr_expect_eq(OFFLESS_AT(three_at((int[]){4, 5, 6}), 3), 6);
    cr_expect_eq(OFFLESS_AT(((ref){.data = (int[]){7, 8}, .bounds = &(offless_bounds){5, 6}}), 6),
                 8);
    cr_expect_eq(OFFLESS_FIELD(((stencil_pair){.data = (stencil[]){{3, NULL}, {4, NULL}}}), id, 2),
                 4);
}

Test(literal, is_still_checked, .signal = SIGABRT, .init = cr_redirect_stderr)
{
    (void)OFFLESS_AT(LAPLACIAN, 2);
}

Test(literal, outlives_the_storing_of_a_record)
{
    stencil room[2];
    stencil_columns columns = OFFLESS_EMPTY;
    const stencil_pair pair = {.data = (stencil[2]){{0, NULL}, {0, NULL}}};
    cr_assert_eq(OFFLESS_WRAP(&columns, (void *)room, 1, 2), OFFLESS_OK);
    OFFLESS_SET(columns, ((stencil){7, (double[]){1, -2, 1}}), 2);
    OFFLESS_SET(pair, ((stencil){8, (double[]){3, 4}}), 2);
    cr_expect_eq(OFFLESS_FIELD(columns, id, 2), 7);
    cr_expect_eq(OFFLESS_FIELD(columns, taps, 2)[1], -2);
    cr_expect_eq(OFFLESS_FIELD(pair, taps, 2)[1], 4);
}

Test(literal, too_few_widths_are_refused)
{
    int memory[4 * 4 * 4];
    const int two[2] = {1, 1};
    state s = OFFLESS_EMPTY;
    offless_region inside = OFFLESS_EMPTY;
    cr_assert_eq(OFFLESS_WRAP(&s, memory, -1, 2, -1, 2, 1, 4), OFFLESS_OK);
    const offless_region all = OFFLESS_REGION(s);
    cr_expect_eq(offless_region_interior(&inside, all, two), OFFLESS_ERROR_RANK);
    const int one = 1;
    cr_expect_eq(offless_region_interior(&inside, all, &one), OFFLESS_ERROR_RANK);
    cr_expect_eq(offless_region_interior(&inside, all, (const int[]){1, 1}), OFFLESS_ERROR_RANK);
    cr_assert_eq(offless_region_interior(&inside, all, (const int[]){1, 1, 0}), OFFLESS_OK);
    cr_expect_eq(offless_region_count(inside), 16);
}

Test(literal, an_empty_descriptor_is_an_empty_region)
{
    const ref2 none = OFFLESS_EMPTY;
    cr_expect_eq(offless_region_count(OFFLESS_REGION(none)), 0);
}

Test(literal, a_view_needs_no_address)
{
    OFFLESS_ARRAY(row, int, OFFLESS_ANY);
    int memory[3] = {4, 5, 6};
    row made = OFFLESS_EMPTY;
    cr_assert_eq(OFFLESS_WRAP(&made, memory, 1, 3), OFFLESS_OK);
    register const row held = made;
    cr_expect_eq(OFFLESS_AT(held, 2), 5);
}
