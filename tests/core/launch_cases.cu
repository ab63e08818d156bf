/* What takes a real launch. launch.c makes a test of each case; a failure ends its process. */
#undef NDEBUG
#include <offless/offless.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUST(condition)                                                         \
    do {                                                                        \
        if (!(condition)) {                                                     \
            fprintf(stderr, "%s:%d: %s (%s)\n", __FILE__, __LINE__, #condition, \
                    cudaGetErrorName(cudaGetLastError()));                      \
            abort();                                                            \
        }                                                                       \
    } while (0)
#define RUN(kernel, launch, ...)                                                              \
    do {                                                                                      \
        kernel<<<(launch).grid, (launch).block>>>(__VA_ARGS__);                               \
        MUST(cudaPeekAtLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess); \
    } while (0)

OFFLESS_ARRAY(rows, int, OFFLESS_ANY, OFFLESS_ANY);
OFFLESS_ARRAY_WITH(columns, int, OFFLESS_COLUMN_MAJOR, OFFLESS_ANY, OFFLESS_ANY);
OFFLESS_ARRAY_WITH(hyper, int, OFFLESS_WIDE, OFFLESS_RANGE(1, 3), OFFLESS_ANY, OFFLESS_FROM(-2),
                   OFFLESS_ANY);
OFFLESS_ARRAY_WITH(huge, char, OFFLESS_WIDE, OFFLESS_FROM(0), OFFLESS_FROM(0), OFFLESS_FROM(0));
OFFLESS_ARRAY_WITH(six, int, OFFLESS_COLUMN_MAJOR, OFFLESS_ANY, OFFLESS_ANY, OFFLESS_ANY,
                   OFFLESS_ANY, OFFLESS_ANY, OFFLESS_ANY);
OFFLESS_ARRAY(halo_tile, int, OFFLESS_RANGE(-1, 16), OFFLESS_RANGE(-1, 16));

static int *zeros(size_t count)
{
    int *memory = NULL;
    MUST(cudaMallocManaged(&memory, (count + 1) * sizeof *memory) == cudaSuccess);
    memset(memory, 0, (count + 1) * sizeof *memory);
    return memory;
}

template <class Plane> static __global__ void visit(Plane a)
{
    OFFLESS_GRID_FOR (a, i, j)
        atomicAdd(&OFFLESS_AT(a, i, j), 1);
}

static void expect_ones(int *memory, size_t count)
{
    for (size_t k = 0; k <= count; k++)
        MUST(memory[k] == (k < count));
    MUST(cudaFree(memory) == cudaSuccess);
}

template <class Plane>
static void cover(int first, int height, int width, const offless_launch *own)
{
    const size_t count = (size_t)height * (size_t)width;
    Plane a;
    MUST(OFFLESS_WRAP(&a, zeros(count), first, first + (height - 1), first, first + (width - 1)) ==
         OFFLESS_OK);
    RUN(visit, own != NULL ? *own : OFFLESS_LAUNCH(a), a);
    expect_ones(a.data, count);
}

extern "C" void visits_each_element_once(void)
{
    const int shapes[][3] = {{-4, 8, 8},
                             {0, 2, 131072},
                             {0, 131072, 2},
                             {-9, 1, 17000000},
                             {5, 0, 7},
                             {5, 7, 0},
                             {INT32_MAX - 299, 300, 300},
                             {INT32_MIN, 70, 33},
                             {1, 5, 100000},
                             {1, 129, 9001}};
    for (const int *shape : shapes) {
        cover<rows>(shape[0], shape[1], shape[2], NULL);
        cover<columns>(shape[0], shape[1], shape[2], NULL);
    }
}

extern "C" void any_launch_covers_the_range(void)
{
    const offless_launch small = {{2, 3, 1}, {5, 2, 1}}, large = {{40, 40, 1}, {32, 8, 1}};
    cover<rows>(-4, 101, 67, &small);
    cover<columns>(-4, 101, 67, &large);
}

static __global__ void visit_part(hyper a)
{
    OFFLESS_GRID_FOR_RANGE (a, (i, 1, 3), (j, -69999, 0), (k, -1, 0), (l, 4, 4))
        atomicAdd(&OFFLESS_AT(a, i, j, k, l), 1);
}

extern "C" void a_range_of_rank_4_leaves_the_rest_alone(void)
{
    hyper a;
    MUST(OFFLESS_WRAP(&a, zeros((size_t)3 * 70002 * 4 * 3), 1, 3, -70000, 1, -2, 1, 3, 5) ==
         OFFLESS_OK);
    RUN(visit_part, OFFLESS_LAUNCH_RANGE(a, 1, 3, -69999, 0, -1, 0, 4, 4), a);
    OFFLESS_GRID_FOR (a, i, j, k, l)
        MUST(OFFLESS_AT(a, i, j, k, l) == (j > -70000 && j < 1 && k > -2 && k < 1 && l == 4));
}

static __global__ void visit_rank_6(six a)
{
    OFFLESS_GRID_FOR (a, i, j, k, l, m, n)
        atomicAdd(&OFFLESS_AT(a, i, j, k, l, m, n), 1);
}

extern "C" void threads_along_z_share_the_outer_dimensions(void)
{
    const int shapes[][6] = {{4, 4, 4, 100000, 1, 1}, {5, 3, 7, 11, 13, 17},
                             {1, 1, 1, 1, 3, 700001}, {3, 3, 3, 50001, 2, 2},
                             {2, 2, 0, 5, 5, 5},      {2, 2, 5, 5, 0, 5}};
    const offless_launch odd = {{1, 2, 37}, {3, 1, 5}};
    for (const int *n : shapes)
        for (int own = 0; own < 2; own++) {
            const size_t count = (size_t)n[0] * n[1] * n[2] * n[3] * n[4] * n[5];
            six a;
            MUST(OFFLESS_WRAP(&a, zeros(count), 1, n[0], 1, n[1], 1, n[2], 1, n[3], 1, n[4], 1,
                              n[5]) == OFFLESS_OK);
            RUN(visit_rank_6, own ? odd : OFFLESS_LAUNCH(a), a);
            expect_ones(a.data, count);
        }
}

template <class Plane> static __global__ void note_lane(Plane a)
{
    OFFLESS_GRID_FOR (a, i, j)
        OFFLESS_AT(a, i, j) = (int)(threadIdx.x + blockDim.x * threadIdx.y) % warpSize;
}

template <class Plane> static void expect_coalesced(void)
{
    Plane a;
    MUST(OFFLESS_WRAP(&a, zeros((size_t)128 * 128), -1, 126, -1, 126) == OFFLESS_OK);
    RUN(note_lane, OFFLESS_LAUNCH(a), a);
    for (int k = 0; k < 128 * 128; k++)
        MUST(a.data[k] == k % 32);
}

extern "C" void a_warp_reads_neighbours_in_either_order(void)
{
    expect_coalesced<rows>();
    expect_coalesced<columns>();
}

static __global__ void blur(rows out)
{
    __shared__ int storage[OFFLESS_ELEMENTS(halo_tile)];
    halo_tile tile;
    if (OFFLESS_WRAP(&tile, storage, -1, 16, -1, 16) != OFFLESS_OK)
        return;
    OFFLESS_GRID_FOR (tile, i, j)
        OFFLESS_AT(tile, i, j) = i * i + 3 * j * j;
    __syncthreads();
    const unsigned i = threadIdx.y, j = threadIdx.x;
    OFFLESS_AT(out, i, j) = OFFLESS_AT(tile, i - 1, j) + OFFLESS_AT(tile, i + 1, j) +
                            OFFLESS_AT(tile, i, j - 1) + OFFLESS_AT(tile, i, j + 1) -
                            4 * OFFLESS_AT(tile, i, j);
}

extern "C" void a_shared_tile_has_a_halo(void)
{
    const offless_launch one_block = {{1, 1, 1}, {16, 16, 1}};
    rows out;
    MUST(OFFLESS_WRAP(&out, zeros(256), 0, 15, 0, 15) == OFFLESS_OK);
    RUN(blur, one_block, out);
    OFFLESS_GRID_FOR (out, i, j)
        MUST(OFFLESS_AT(out, i, j) == 8);
}

static __global__ void last_offset(huge a, long long *offset)
{
    *offset = &OFFLESS_AT(a, 4095, 32, 32767) - a.data;
}

extern "C" void a_wide_offset_passes_32_bits(void)
{
    const offless_launch one_thread = {{1, 1, 1}, {1, 1, 1}};
    long long *const offset = (long long *)zeros(2);
    huge a;
    MUST(OFFLESS_WRAP(&a, (char *)offset, 0, 4095, 0, 32, 0, 32767) == OFFLESS_OK);
    RUN(last_offset, one_thread, a, offset);
    MUST(*offset == 4429185023);
}
