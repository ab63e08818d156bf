/* Blocks and datatypes. */
#include "mpi_parts.h"

#include <float.h>
#include <string.h>

static void blocks_tile_the_range(MPI_Comm cart, int axis, int64_t first, int64_t last)
{
    int ranks[2], periodic[2], place[2];
    MPI_Cart_get(cart, 2, ranks, periodic, place);
    const int64_t shortest = last < first ? 0 : (last - first + 1) / ranks[axis];
    int64_t next = first;
    int64_t previous = shortest + 1;
    for (place[axis] = 0; place[axis] < ranks[axis]; place[axis]++) {
        int rank = 0;
        offless_wide_bounds block;
        MPI_Cart_rank(cart, place, &rank);
        REQUIRE_OK(offless_mpi_block(&block, cart, rank, axis, first, last));
        const int64_t length = block.last - block.first + 1;
        REQUIRE(block.first == next && length >= shortest && length <= previous);
        next = block.last + 1;
        previous = length;
    }
    REQUIRE(next == (last < first ? first : last + 1));
}

void test_blocks(void)
{
    uint64_t seed = 1;
    for (int round = 0; round < 6; round++) {
        MPI_Comm cart = random_grid(&seed, 2, (int[]){0, 1});
        for (int axis = 0; axis < 2; axis++) {
            for (int last = -7; last < 12; last++)
                blocks_tile_the_range(cart, axis, -4, last);
            blocks_tile_the_range(cart, axis, 0, INT64_MAX - 2);
        }
        MPI_Comm_free(&cart);
    }

    MPI_Comm cart = ring();
    offless_wide_bounds b = {7, 8};
    REQUIRE(offless_mpi_block(&b, MPI_COMM_WORLD, 0, 0, 1, 9) == OFFLESS_ERROR_ARGUMENT);
    REQUIRE(strstr(offless_last_error(), "not Cartesian") != NULL);
    REQUIRE(offless_mpi_block(&b, MPI_COMM_NULL, 0, 0, 1, 9) == OFFLESS_ERROR_ARGUMENT);
    REQUIRE(offless_mpi_block(&b, cart, world_size(), 0, 1, 9) == OFFLESS_ERROR_ARGUMENT);
    REQUIRE(offless_mpi_block(&b, cart, 0, 2, 1, 9) == OFFLESS_ERROR_RANK);
    REQUIRE(offless_mpi_block(&b, cart, 0, 0, -5, INT64_MAX - 1) == OFFLESS_ERROR_OVERFLOW);
    REQUIRE(offless_mpi_block(NULL, cart, 0, 0, 1, 9) == OFFLESS_ERROR_NULL);
    REQUIRE(b.first == 7 && b.last == 8);
    const unsigned ghosts = 2, n = 8;
    REQUIRE_OK(offless_mpi_block(&b, cart, 0, 1, -ghosts, n + ghosts - 1));
    REQUIRE(b.first == -2 && b.last == 9);
    REQUIRE_OK(offless_mpi_block(&b, cart, 0, 1, UINT32_MAX - 1, UINT32_MAX));
    REQUIRE(b.first == UINT32_MAX - 1 && b.last == UINT32_MAX);
    MPI_Comm_free(&cart);
}

/* Byte k of the n-th element that `rank` sends. */
static unsigned char pattern(int rank, int64_t n, size_t k)
{
    return (unsigned char)((int64_t)rank * 101 + n * 7 + (int64_t)k * 13 + 1);
}

/* Two ranks swap arrays of one shape, each in layouts of its own. */
static void swap_pairs_by_position(uint64_t *own_seed, offless_region like, unsigned order)
{
    const int rank = world_rank();
    const int64_t count = offless_region_count(like);
    int64_t index[OFFLESS_MAX_RANK];
    offless_region storage[2];
    const offless_region from = random_layout(own_seed, &storage[0], OFFLESS_HOST, like);
    const offless_region to = random_layout(own_seed, &storage[1], OFFLESS_HOST, like);
    const size_t bytes = (size_t)offless_region_count(storage[1]) * like.element_size;
    if (bytes != 0)
        memset(storage[1].data, 0, bytes);
    for (int64_t n = 0; n < count; n++)
        for (size_t k = 0; k < like.element_size; k++)
            ((unsigned char *)element(from, n, index))[k] = pattern(rank, n, k);

    MPI_Datatype sent, received;
    REQUIRE_OK(offless_mpi_type(&sent, from, order));
    REQUIRE_OK(offless_mpi_type(&received, to, order));
    MPI_Sendrecv(from.data, 1, sent, 1 - rank, 0, to.data, 1, received, 1 - rank, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);

    for (int64_t n = 0; n < count; n++)
        for (size_t k = 0; k < like.element_size; k++) {
            unsigned char *const byte = (unsigned char *)element(to, n, index) + k;
            /* MPI need not carry the padding of x86's long double. */
            const bool padding = like.type == OFFLESS_LONG_DOUBLE && LDBL_MANT_DIG == 64 && k >= 10;
            REQUIRE(padding || *byte == pattern(1 - rank, n, k));
            *byte = 0;
        }
    for (size_t k = 0; k < bytes; k++)
        REQUIRE(((unsigned char *)storage[1].data)[k] == 0);
    MPI_Type_free(&sent);
    MPI_Type_free(&received);
    REQUIRE_OK(offless_free(&storage[0]));
    REQUIRE_OK(offless_free(&storage[1]));
}

static void a_plain_receiver_sees_the_order(unsigned order, const double expected[6])
{
    double values[6] = {1, 2, 3, 4, 5, 6};
    double got[6] = {0};
    const offless_region a = {values, sizeof(double), OFFLESS_DOUBLE,
                              2,      true,           {{-1, 2, 3}, {5, 3, 1}}};
    MPI_Datatype type;
    REQUIRE_OK(offless_mpi_type(&type, a, order));
    MPI_Sendrecv(a.data, 1, type, 0, 0, got, 6, MPI_DOUBLE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    for (int k = 0; k < 6; k++)
        REQUIRE(got[k] == expected[k]);
    MPI_Type_free(&type);
}

/* No element is touched, so none need exist. */
static void counts_past_32_bits(int64_t length, int64_t stride)
{
    int16_t origin = 0;
    const offless_region a = {&origin, 2, OFFLESS_INT16, 1, false, {{0, length, stride}}};
    MPI_Datatype type;
    MPI_Count size = 0, lowest = 0, extent = 0;
    REQUIRE_OK(offless_mpi_type(&type, a, OFFLESS_ROW_MAJOR));
    MPI_Type_size_x(type, &size);
    MPI_Type_get_true_extent_x(type, &lowest, &extent);
    const int64_t reach = 2 * (length - 1) * stride;
    REQUIRE(size == 2 * length);
    REQUIRE(lowest == (stride < 0 ? reach : 0) && extent == (stride < 0 ? -reach : reach) + 2);
    MPI_Type_free(&type);
}

void test_datatypes(void)
{
    REQUIRE(world_size() == 2);
    uint64_t seed = 2;
    uint64_t own_seed = 20 + (uint64_t)world_rank();
    for (int round = 0; round < 600; round++) {
        offless_region like = {.data = &seed, .rank = random_in(&seed, 1, 4)};
        like.type = (offless_type)(round % (OFFLESS_BFLOAT16 + 1));
        like.element_size = like.type == OFFLESS_OPAQUE ? 3 : offless_type_size(like.type);
        for (int d = 0; d < like.rank; d++)
            like.dim[d] = (offless_dim){random_in(&seed, -5, 5), random_in(&seed, 0, 6), 1};
        swap_pairs_by_position(&own_seed, like, (unsigned)random_in(&seed, 0, 1));
    }
    a_plain_receiver_sees_the_order(OFFLESS_ROW_MAJOR, (double[]){1, 2, 3, 4, 5, 6});
    a_plain_receiver_sees_the_order(OFFLESS_COLUMN_MAJOR, (double[]){1, 4, 2, 5, 3, 6});
    counts_past_32_bits(5000000000, 1);
    counts_past_32_bits(5000000000, -3);
    counts_past_32_bits(2 * (int64_t)INT32_MAX, 2);

    MPI_Datatype type = MPI_CHAR;
    offless_region a = {&seed, 8, OFFLESS_UINT64, 1, false, {{0, 1, 1}}};
    REQUIRE(offless_mpi_type(&type, a, OFFLESS_STRIDED) == OFFLESS_ERROR_ARGUMENT);
    REQUIRE(offless_mpi_type(NULL, a, OFFLESS_ROW_MAJOR) == OFFLESS_ERROR_NULL);
    a.rank = 8;
    REQUIRE(offless_mpi_type(&type, a, OFFLESS_ROW_MAJOR) == OFFLESS_ERROR_RANK);
    REQUIRE(type == MPI_CHAR);
}
