/* The exchange of ghosts, against the whole fields in one process. */
#include "mpi_parts.h"
#include "tests/lib/division.h"

#include <string.h>

static int sends;

int MPI_Isend(const void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    sends++;
    return PMPI_Isend(data, count, type, peer, tag, comm, request);
}

static void run_round(offless_mpi_ghosts *plan, const division *d, uint64_t *own_seed,
                      offless_space space, bool adding)
{
    const int rank = world_rank();
    offless_ghosts fields[MOST_DIVIDED];
    offless_region storage[MOST_DIVIDED];
    for (int f = 0; f < d->count; f++) {
        fields[f] = d->before[f][rank];
        fields[f].array = random_layout(own_seed, &storage[f], space, fields[f].array);
        REQUIRE_OK(offless_copy(fields[f].array, d->before[f][rank].array, NULL));
    }
    sends = 0;
    if (random_in(own_seed, 0, 1) == 0) {
        REQUIRE_OK((adding ? offless_mpi_add_ghosts : offless_mpi_fill_ghosts)(plan, fields, NULL));
    } else if (adding) {
        REQUIRE_OK(offless_mpi_add_begin(plan, fields, NULL));
        REQUIRE_OK(offless_mpi_add_end(plan, fields, NULL));
    } else {
        REQUIRE_OK(offless_mpi_fill_begin(plan, fields, NULL));
        REQUIRE_OK(offless_mpi_fill_end(plan, fields, NULL));
    }
    REQUIRE(sends < d->size);
    for (int f = 0; f < d->count; f++) {
        REQUIRE(division_is_right(d, f, rank, fields[f].array, NULL));
        REQUIRE_OK(offless_free(&storage[f]));
    }
}

/* Whether the communicator is periodic has no effect. */
static void match_one_process(int rounds, bool on_device)
{
    uint64_t seed = 50 + (uint64_t)world_size();
    uint64_t own_seed = 60 + (uint64_t)world_rank();
    for (int round = 0; round < rounds; round++) {
        division *const d = division_new(&seed, world_size(), round % 6 == 0 ? 20000 : 600);
        MPI_Comm cart = MPI_COMM_NULL;
        MPI_Cart_create(MPI_COMM_WORLD, d->axes, d->ranks, (int[]){round & 1, round & 2, 0}, 0,
                        &cart);
        offless_ghosts like[MOST_DIVIDED];
        offless_mpi_ghosts *plan = NULL;
        for (int f = 0; f < d->count; f++)
            like[f] = d->before[f][world_rank()];
        REQUIRE_OK(offless_mpi_ghosts_new(&plan, cart, d->axis_of, like, d->count));
        for (int step = 0; step < 3; step++) {
            const offless_space space = !on_device ? OFFLESS_HOST
                                        : step < 2 ? OFFLESS_DEVICE
                                                   : (offless_space)((round + world_rank()) % 4);
            division_pose(d, &seed, step == 1 ? DIVISION_ADD : DIVISION_FILL);
            run_round(plan, d, &own_seed, space, step == 1);
        }
        REQUIRE_OK(offless_mpi_ghosts_free(&plan));
        REQUIRE(plan == NULL);
        MPI_Comm_free(&cart);
        division_free(d);
    }
}

void test_ghosts(void)
{
    match_one_process(18, false);
}

void test_ghosts_device(void)
{
    match_one_process(8, true);
}

void test_divide(void)
{
    MPI_Comm cart = ring();
    offless_range mine = {0};
    offless_wide_bounds block = {0, 0};
    REQUIRE_OK(offless_mpi_block(&block, cart, world_rank(), 0, -3, 9));
    REQUIRE_OK(offless_mpi_divide(&mine, cart, NULL, OFFLESS_OVER(-3, 9, 1, 5, 2, 4)));
    REQUIRE(mine.rank == 3 && memcmp(&mine.dim[0], &block, sizeof block) == 0);
    REQUIRE(mine.dim[1].last == 5 && mine.dim[2].first == 2 && mine.dim[2].last == 4);
    const offless_range levels_first = OFFLESS_OVER(1, 40, -3, 9);
    REQUIRE_OK(offless_mpi_divide(&mine, cart, (int[]){OFFLESS_UNDIVIDED, 0}, levels_first));
    REQUIRE(mine.dim[0].first == 1 && mine.dim[0].last == 40);
    REQUIRE(memcmp(&mine.dim[1], &block, sizeof block) == 0);

    REQUIRE(offless_mpi_divide(&mine, cart, (int[]){0, 0}, levels_first) == OFFLESS_ERROR_ARGUMENT);
    REQUIRE(offless_mpi_divide(&mine, cart, (int[]){0, 2}, levels_first) == OFFLESS_ERROR_RANK);
    REQUIRE(offless_mpi_divide(&mine, cart, NULL, (offless_range){0}) == OFFLESS_ERROR_RANK);
    REQUIRE(offless_mpi_divide(NULL, cart, NULL, levels_first) == OFFLESS_ERROR_NULL);
    REQUIRE(mine.dim[0].last == 40);
    MPI_Comm_free(&cart);
}

static double cells[2][6];

/* Four cells of a periodic line, under their global indices. */
static offless_ghosts line(int which)
{
    const offless_dim dim = {4 * (int64_t)world_rank(), 6, 1};
    return (offless_ghosts){{cells[which], sizeof(double), OFFLESS_DOUBLE, 1, false, {dim}},
                            {false},
                            {{{.width = 1}, {.width = 1}}}};
}

static bool said(const char *cause)
{
    return strstr(offless_last_error(), cause) != NULL;
}

/* The last rank alone brings these; all must return, with the cause. */
static void all_refuse(MPI_Comm cart, const int *axes, offless_ghosts field, int count,
                       offless_status status, const char *cause)
{
    const bool culprit = world_rank() == world_size() - 1;
    const offless_ghosts fields[] = {line(0), culprit ? field : line(1)};
    offless_mpi_ghosts *plan = NULL;
    REQUIRE(offless_mpi_ghosts_new(&plan, cart, culprit ? axes : NULL, fields,
                                   culprit ? count : 2) == status);
    REQUIRE(plan == NULL && said(cause));
}

static void test_refused_plans(MPI_Comm cart)
{
    offless_ghosts bad = line(1);
    all_refuse(cart, NULL, bad, 3, OFFLESS_ERROR_ARGUMENT, "`fields` has 2");
    all_refuse(cart, NULL, bad, 1, OFFLESS_ERROR_ARGUMENT, "one rank has 1 fields, and another 2");
    all_refuse(cart, (int[]){2}, bad, 2, OFFLESS_ERROR_RANK, "axis 2 is not in 0 .. 1");
    all_refuse(cart, (int[]){OFFLESS_UNDIVIDED}, bad, 2, OFFLESS_ERROR_ARGUMENT, "axis differs");
    bad.side[0][OFFLESS_HIGH].kind = OFFLESS_MIRRORED;
    all_refuse(cart, NULL, bad, 2, OFFLESS_ERROR_ARGUMENT, "field 1: dimension 0, low side: it is");
    bad.side[0][OFFLESS_LOW].kind = OFFLESS_MIRRORED;
    all_refuse(cart, NULL, bad, 2, OFFLESS_ERROR_ARGUMENT, "the kind differs on rank 2");
    bad = line(1);
    bad.array.dim[0].length = 1;
    all_refuse(cart, NULL, bad, 2, OFFLESS_ERROR_SHAPE, "no interior");
    bad = line(1);
    bad.array.dim[0].first--;
    all_refuse(cart, NULL, bad, 2, OFFLESS_ERROR_SHAPE, "ranks 1 and 2 share an index");

    offless_mpi_ghosts *plan = NULL;
    bad = line(1);
    bad.on_nodes[0] = true;
    REQUIRE(offless_mpi_ghosts_new(&plan, cart, (int[]){0, 1}, &bad, 1) == OFFLESS_ERROR_SHAPE);
    REQUIRE(said("ranks 0 and 1 share no index"));
}

/* Rank 0 brings a field that the plan is not for. The others are its neighbours, and must hear. */
static void one_refuses(offless_mpi_ghosts *plan, offless_ghosts field, offless_status status,
                        const char *cause)
{
    const offless_ghosts fields[] = {line(0), world_rank() == 0 ? field : line(1)};
    REQUIRE(offless_mpi_fill_ghosts(plan, fields, NULL) ==
            (world_rank() == 0 ? status : OFFLESS_ERROR_MPI));
    REQUIRE(said(world_rank() == 0 ? cause : "failed on rank 0"));
}

void test_ghost_refusals(void)
{
    REQUIRE(world_size() == 3);
    MPI_Comm cart = ring();
    test_refused_plans(cart);

    offless_ghosts fields[] = {line(0), line(1)};
    offless_mpi_ghosts *plan = NULL;
    REQUIRE(offless_mpi_fill_ghosts(plan, fields, NULL) == OFFLESS_ERROR_NULL);
    REQUIRE_OK(offless_mpi_ghosts_new(&plan, cart, NULL, fields, 2));
    offless_ghosts bad = line(1);
    bad.array.dim[0].length = 5;
    one_refuses(plan, bad, OFFLESS_ERROR_SHAPE, "field 1: dimension 0 has length 5, but 6 in");
    bad.side[0][OFFLESS_HIGH].width = 0;
    one_refuses(plan, bad, OFFLESS_ERROR_ARGUMENT, "high side");
    bad.array.type = OFFLESS_INT64;
    one_refuses(plan, bad, OFFLESS_ERROR_TYPE, "not for int64_t");
    REQUIRE(offless_mpi_fill_ghosts(plan, &fields[1], NULL) == OFFLESS_ERROR_ARGUMENT);

    REQUIRE(offless_mpi_fill_end(plan, fields, NULL) == OFFLESS_ERROR_ARGUMENT &&
            said("no filling"));
    cells[1][1] = world_rank();
    REQUIRE_OK(offless_mpi_fill_begin(plan, fields, NULL));
    cells[1][1] = -1; /* The values are those at the beginning. */
    REQUIRE(offless_mpi_fill_begin(plan, fields, NULL) == OFFLESS_ERROR_ARGUMENT);
    REQUIRE(offless_mpi_add_end(plan, fields, NULL) == OFFLESS_ERROR_ARGUMENT && said("no adding"));
    REQUIRE_OK(offless_mpi_fill_end(plan, fields, NULL));
    REQUIRE(cells[1][5] == (world_rank() + 1) % 3);

    const offless_ghosts swapped[] = {line(1), line(0)};
    REQUIRE_OK(offless_mpi_fill_begin(plan, fields, NULL));
    REQUIRE(offless_mpi_fill_end(plan, swapped, NULL) == OFFLESS_ERROR_ARGUMENT && said("began"));
    REQUIRE_OK(offless_mpi_fill_begin(plan, swapped, NULL));
    REQUIRE_OK(offless_mpi_ghosts_free(&plan));
    MPI_Comm_free(&cart);
}
