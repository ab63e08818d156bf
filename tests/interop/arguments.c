/* Arguments that are easy to get wrong, through the Ada bridge's macros. headers.sh runs this as C,
 * C++ and CUDA, optimised, since that is when a dead temporary shows. */
#include <offless/interop/ada.h>

#include <stdio.h>

OFFLESS_DESCRIPTOR(line_ref, int, 1);
OFFLESS_DESCRIPTOR(plane_ref, int, 2);
OFFLESS_DESCRIPTOR_WITH(wide_ref, int, OFFLESS_WIDE, 1);

static int failures;

#define EXPECT(condition) expect(condition, __LINE__)
static void expect(bool condition, int line)
{
    if (!condition)
        failures += printf("arguments.c:%d failed\n", line);
}

static int cells[6];
static const offless_region line = {cells, sizeof(int), OFFLESS_INT32, 1, false, {{0, 6, 1}}};
static const offless_region plane = {cells, sizeof(int), OFFLESS_INT32,
                                     2,     false,       {{0, 2, 3}, {0, 3, 1}}};

static void too_few_pairs_are_refused(void)
{
    offless_bounds one = {7, 8}, two[2];
    plane_ref fat = OFFLESS_EMPTY;
    EXPECT(OFFLESS_TO_ADA(&fat, &one, plane) == OFFLESS_ERROR_RANK);
    EXPECT(OFFLESS_TO_ADA_FIXED(&fat, &one, plane, 1, 1) == OFFLESS_ERROR_RANK);
    EXPECT(fat.data == NULL && one.first == 7);
    EXPECT(OFFLESS_TO_ADA(&fat, two, plane) == OFFLESS_OK && two[1].last == 2);
}

static void an_unsigned_first_bound_keeps_its_meaning(unsigned ghosts)
{
    offless_bounds pairs[1] = {{0, 0}};
    offless_wide_bounds wide_pairs[1] = {{0, 0}};
    line_ref fat;
    wide_ref wide;
    EXPECT(OFFLESS_TO_ADA_FIXED(&fat, pairs, line, -ghosts) == OFFLESS_OK);
    EXPECT(OFFLESS_TO_ADA_FIXED(&wide, wide_pairs, line, -ghosts) == OFFLESS_OK);
    EXPECT(pairs[0].first == -2 && wide_pairs[0].first == -2 && wide_pairs[0].last == 3);
}

static void compound_literals_outlive_the_macros(void)
{
#ifndef __cplusplus
    line_ref fat = OFFLESS_EMPTY;
    offless_region back = line;
    const offless_status lent = OFFLESS_TO_ADA_FIXED(
        &fat, (offless_bounds[1]){0},
        ((offless_region){(int[]){1, -2, 1}, sizeof(int), OFFLESS_INT32, 1, false, {{0, 3, 1}}}),
        -1);
    const offless_status viewed = OFFLESS_FROM_ADA(
        &back, ((line_ref){.data = (int[]){4, 5}, .bounds = &(offless_bounds){1, 2}}));
    EXPECT(lent == OFFLESS_OK && OFFLESS_FIRST(fat, 0) == -1 && OFFLESS_AT(fat, 0) == -2);
    EXPECT(viewed == OFFLESS_OK && ((int *)back.data)[1] == 5);
#endif
}

int main(void)
{
    too_few_pairs_are_refused();
    an_unsigned_first_bound_keeps_its_meaning(2);
    compound_literals_outlive_the_macros();
    return failures != 0;
}
