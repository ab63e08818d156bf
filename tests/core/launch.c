/* The shapes of launches, and the tests whose bodies are in launch_cases.cu. */
#include "tests/support/gpu.h"

#include <offless/offless.h>

#if HAVE_CUDA
#define CALL(name)   \
    void name(void); \
    name()
#else
#define CALL(name) (void)0
#endif

#define LAUNCH_TEST(name) \
    Test(launch, name)    \
    {                     \
        require_gpu();    \
        CALL(name);       \
    }

LAUNCH_TEST(visits_each_element_once)
LAUNCH_TEST(any_launch_covers_the_range)
LAUNCH_TEST(a_range_of_rank_4_leaves_the_rest_alone)
LAUNCH_TEST(threads_along_z_share_the_outer_dimensions)
LAUNCH_TEST(a_warp_reads_neighbours_in_either_order)
LAUNCH_TEST(a_shared_tile_has_a_halo)
LAUNCH_TEST(a_wide_offset_passes_32_bits)

OFFLESS_ARRAY_WITH(blocks, char, OFFLESS_COLUMN_MAJOR, OFFLESS_FROM(1), OFFLESS_FROM(1),
                   OFFLESS_FROM(1), OFFLESS_FROM(1));

Test(launch_shape, any_large_array_gets_many_threads_and_few_idle_ones)
{
    const int shapes[][4] = {{4, 4, 4, 100000},  {5, 5, 5, 100000},  {65, 100000, 1, 1},
                             {3, 3, 1000000, 1}, {129, 129, 129, 1}, {2, 3, 2, 1000000},
                             {256, 256, 256, 5}};
    for (size_t k = 0; k < sizeof shapes / sizeof *shapes; k++) {
        const int *const n = shapes[k];
        char memory;
        blocks a = OFFLESS_EMPTY;
        cr_assert_eq(OFFLESS_WRAP(&a, (void *)&memory, 1, n[0], 1, n[1], 1, n[2], 1, n[3]),
                     OFFLESS_OK);
        const offless_launch launch = OFFLESS_LAUNCH(a);
        const unsigned block = launch.block.x * launch.block.y * launch.block.z;
        const double plane =
            (double)launch.grid.x * launch.block.x * launch.grid.y * launch.block.y;
        cr_expect(block >= 192 && block <= 256 && launch.block.z <= 64, "shape %zu: %u", k, block);
        cr_expect_geq(plane * launch.grid.z * launch.block.z, 500000, "shape %zu", k);
        cr_expect(plane >= n[0] * n[1] && plane < 1.15 * n[0] * n[1], "shape %zu", k);
    }
}
