/* Loops, as one thread runs them. */
#include "types.h"

BOTH(loop, visits_each_index_in_order)
{
    int memory[11];
    any1 a = OFFLESS_EMPTY;
    EXPECT_OK(OFFLESS_WRAP(&a, memory, -5, 5));
    int next = 1, sum = 0;
    OFFLESS_FOR (i, a, 0)
        OFFLESS_AT(a, i) = next++;
    OFFLESS_FOR_REVERSE (i, a, 0) {
        EXPECT_EQ(OFFLESS_AT(a, i), --next);
        sum += OFFLESS_AT(a, i);
    }
    EXPECT_EQ(sum, 66);
}

BOTH(loop, break_and_continue_work_as_in_a_plain_for)
{
    int memory[12];
    tile t;
    t.data = memory;
    int trace = 0;
    OFFLESS_FOR (i, t, 0) {
        if (i == 0)
            continue;
        OFFLESS_FOR_REVERSE (j, t, 1) {
            if (j == 3)
                break;
            trace = trace * 10 + j;
        }
        if (i == 1)
            break;
    }
    EXPECT_EQ(trace, 5454);

    trace = 0;
    OFFLESS_GRID_FOR (t, i, j) {
        if (j == 4)
            continue;
        if (i == 0 && j == 5)
            break;
        trace = trace * 10 + j;
    }
    EXPECT_EQ(trace, 353);
}

BOTH(loop, ends_at_both_extremes_of_the_index_type)
{
    int memory[3];
    any1 narrow = OFFLESS_EMPTY;
    wide_any wide = OFFLESS_EMPTY;
#define EXPECT_THREE(a, first)                                     \
    {                                                              \
        int up = 0, down = 3, shared = 0;                          \
        EXPECT_OK(OFFLESS_WRAP(&(a), memory, first, (first) + 2)); \
        OFFLESS_FOR (i, a, 0)                                      \
            EXPECT(&OFFLESS_AT(a, i) == memory + up++);            \
        OFFLESS_FOR_REVERSE (i, a, 0)                              \
            EXPECT(&OFFLESS_AT(a, i) == memory + --down);          \
        OFFLESS_GRID_FOR (a, i)                                    \
            EXPECT(&OFFLESS_AT(a, i) == memory + shared++);        \
        EXPECT(up == 3 && down == 0 && shared == 3);               \
    }
    EXPECT_THREE(narrow, INT32_MIN)
    EXPECT_THREE(narrow, INT32_MAX - 2)
    EXPECT_THREE(wide, INT64_MIN)
    EXPECT_THREE(wide, INT64_MAX - 2)
}

BOTH(loop, an_empty_range_has_no_trips)
{
    int memory[1], trips = 0;
    any2 a = OFFLESS_EMPTY;
    EXPECT_OK(OFFLESS_WRAP(&a, memory, 1, 3, 9, 2));
    OFFLESS_FOR (j, a, 1)
        trips++;
    OFFLESS_FOR_REVERSE (j, a, 1)
        trips++;
    OFFLESS_GRID_FOR (a, i, j)
        trips++;
    OFFLESS_GRID_FOR_RANGE (a, (i, 1, 3), (j, 100, -100))
        trips++;
    EXPECT_EQ(trips, 0);
}

BOTH(loop, one_thread_walks_a_grid_loop_in_memory_order)
{
    int memory[5 * 6 * 4], visits = 0;
    state s = OFFLESS_EMPTY;
    any2 rows = OFFLESS_EMPTY;
    EXPECT_OK(OFFLESS_WRAP(&s, memory, -1, 3, -1, 4, 1, 4));
    OFFLESS_GRID_FOR (s, i, j, k)
        EXPECT(&OFFLESS_AT(s, i, j, k) == memory + visits++);
    EXPECT_EQ(visits, 120);

    visits = 0;
    EXPECT_OK(OFFLESS_WRAP(&rows, memory, -4, 3, -4, 3));
    OFFLESS_GRID_FOR_RANGE (rows, (i, -3, -2), (j, -4, 3))
        EXPECT(&OFFLESS_AT(rows, i, j) == memory + 8 + visits++);
    EXPECT_EQ(visits, 16);
}

BOTH(loop, a_launch_puts_the_fastest_dimension_on_x_within_cudas_limits)
{
    int memory[1];
    any2 rows = OFFLESS_EMPTY;
    columns2 columns = OFFLESS_EMPTY;
    EXPECT_OK(OFFLESS_WRAP(&rows, memory, 1, 100000000, 1, 2));
    offless_launch launch = OFFLESS_LAUNCH(rows);
    EXPECT(launch.block.x == 2 && launch.block.y == 128 && launch.grid.x == 1 &&
           launch.grid.y == 65535);
    EXPECT_OK(OFFLESS_WRAP(&columns, memory, 1, 100000000, 1, 2));
    launch = OFFLESS_LAUNCH_RANGE(columns, 1, 1000, 2, 2);
    EXPECT(launch.block.x == 256 && launch.grid.x == 4 && launch.block.y * launch.grid.y == 1);
    launch = OFFLESS_LAUNCH_RANGE(columns, 1, 0, 1, 0);
    EXPECT(launch.grid.x * launch.grid.y * launch.grid.z * launch.block.x * launch.block.y *
               launch.block.z ==
           1);
}

BOTH(grid, an_empty_range_may_have_other_bounds_outside_the_array)
{
    int memory[8 * 8] = {0}, trips = 0;
    const unsigned none = 0;
    from1_2 a = OFFLESS_EMPTY;
    wide_from0 wide = OFFLESS_EMPTY;
    EXPECT_OK(OFFLESS_WRAP(&a, memory, 1, 8, 1, 8));
    EXPECT_OK(OFFLESS_WRAP(&wide, memory, 0, 7));
    OFFLESS_GRID_FOR_RANGE (a, (i, 7, 3), (j, 1, 9))
        trips++;
    OFFLESS_GRID_FOR_RANGE (a, (i, 0, 9), (j, 1, none - 1))
        trips++;
    OFFLESS_GRID_FOR_RANGE (wide, (i, 0, none - 1))
        trips++;
    EXPECT_EQ(trips, 0);
    EXPECT_EQ(OFFLESS_LAUNCH_RANGE(a, 7, 3, 1, 9).grid.y, 1);
}
