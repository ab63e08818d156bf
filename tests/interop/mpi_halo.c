/* The halo exchange, against the whole array in one process. */
#include "config.h"
#include "mpi_parts.h"

#include <string.h>

#if HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

enum { POISON = -1 };

/* The global interior is 1 .. n in each dimension. */
typedef struct problem {
    int rank, axes;
    int n[OFFLESS_MAX_RANK], widths[OFFLESS_MAX_RANK], periodic[OFFLESS_MAX_RANK];
    offless_wide_bounds block[OFFLESS_MAX_RANK];
    MPI_Comm cart;
} problem;

static problem random_problem(uint64_t *seed, int largest)
{
    problem p = {.axes = random_in(seed, 1, 3)};
    p.rank = p.axes + random_in(seed, 0, p.axes < 3 || largest < 10);
    for (int d = 0; d < p.rank; d++) {
        p.n[d] = random_in(seed, 1, largest);
        p.widths[d] = d < p.axes ? random_in(seed, 0, 3) : 0;
        p.periodic[d] = d < p.axes && random_in(seed, 0, 2) != 0;
        p.block[d] = (offless_wide_bounds){1, p.n[d]};
    }
    p.cart = random_grid(seed, p.axes, p.periodic);
    for (int d = 0; d < p.axes; d++)
        REQUIRE_OK(offless_mpi_block(&p.block[d], p.cart, world_rank(), d, 1, p.n[d]));
    return p;
}

/* What one process would have: distinct values everywhere, then the periodic ghosts filled. */
static offless_region solve_alone(const problem *p, int step)
{
    offless_region whole = {
        .element_size = sizeof(double), .type = OFFLESS_DOUBLE, .rank = p->rank};
    int widths[OFFLESS_MAX_RANK] = {0};
    for (int d = 0; d < p->rank; d++) {
        whole.dim[d] = (offless_dim){1 - p->widths[d], p->n[d] + 2 * p->widths[d], 1};
        widths[d] = p->periodic[d] ? p->widths[d] : 0;
    }
    REQUIRE_OK(offless_new(&whole, OFFLESS_HOST, whole, OFFLESS_ROW_MAJOR));
    for (int64_t n = 0; n < offless_region_count(whole); n++)
        ((double *)whole.data)[n] = (double)n + 0.25 * step;
    REQUIRE_OK(offless_halo(whole, widths, OFFLESS_PERIODIC, NULL));
    return whole;
}

static offless_region block_with_ghosts(const problem *p, offless_region whole)
{
    for (int d = 0; d < p->rank; d++)
        REQUIRE_OK(offless_region_slice(&whole, whole, d, p->block[d].first - p->widths[d],
                                        p->block[d].last + p->widths[d]));
    return whole;
}

/* Poisons each cell that the exchange must fill. */
static void forget_ghosts(const problem *p, offless_region a)
{
    for (int64_t n = 0; n < offless_region_count(a); n++) {
        int64_t i[OFFLESS_MAX_RANK] = {0};
        double *const cell = element(a, n, i);
        for (int d = 0; d < p->rank; d++)
            if ((i[d] < p->block[d].first || i[d] > p->block[d].last) &&
                (p->periodic[d] || (i[d] >= 1 && i[d] <= p->n[d])))
                *cell = POISON;
    }
}

static void exchange_matches_one_process(problem p, uint64_t *own_seed, offless_space space,
                                         offless_stream stream)
{
    offless_region storage, local = {0}, mirror = {0};
    offless_mpi_halo *halo = NULL;
    for (int step = 0; step < 2; step++) {
        offless_region whole = solve_alone(&p, step);
        const offless_region expected = block_with_ghosts(&p, whole);
        if (halo == NULL) {
            local = random_layout(own_seed, &storage, space, expected);
            REQUIRE_OK(offless_new(&mirror, OFFLESS_HOST, expected, OFFLESS_ROW_MAJOR));
            REQUIRE_OK(offless_mpi_halo_new(&halo, p.cart, local, p.widths));
        }
        REQUIRE_OK(offless_copy(mirror, expected, NULL));
        forget_ghosts(&p, mirror);
        REQUIRE_OK(offless_copy(local, mirror, stream));
        REQUIRE_OK(offless_mpi_halo_exchange(halo, stream));
        REQUIRE_OK(offless_copy(mirror, local, stream));
        bool equal = false;
        REQUIRE_OK(offless_equal(&equal, mirror, expected, NULL));
        REQUIRE(equal);
        REQUIRE_OK(offless_free(&whole));
    }
    /* Freeing must wait for copies that are still queued. */
    REQUIRE_OK(offless_mpi_halo_exchange(halo, stream));
    REQUIRE_OK(offless_mpi_halo_free(&halo));
    REQUIRE_OK(offless_synchronize(stream));
    REQUIRE(halo == NULL);
    REQUIRE_OK(offless_mpi_halo_free(&halo));
    REQUIRE_OK(offless_free(&storage));
    REQUIRE_OK(offless_free(&mirror));
    MPI_Comm_free(&p.cart);
}

/* Small sizes give thin and empty blocks; large ones give messages that MPI does not buffer. */
void test_halo(void)
{
    uint64_t seed = 3;
    uint64_t own_seed = 30 + (uint64_t)world_rank();
    for (int round = 0; round < 80; round++)
        exchange_matches_one_process(random_problem(&seed, round % 8 == 0 ? 50 : 7), &own_seed,
                                     OFFLESS_HOST, NULL);
}

/* Ranks mix the spaces at first, and then all use the device. */
void test_halo_device(void)
{
#if HAVE_CUDA
    uint64_t seed = 4;
    uint64_t own_seed = 40 + (uint64_t)world_rank();
    cudaStream_t stream = NULL;
    REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
    for (int round = 0; round < 32; round++) {
        const offless_space space =
            round < 16 ? (offless_space)((round + world_rank()) % 4) : OFFLESS_DEVICE;
        exchange_matches_one_process(random_problem(&seed, round % 3 == 0 ? 50 : 7), &own_seed,
                                     space, round % 5 == 0 ? NULL : stream);
    }
    REQUIRE(cudaStreamDestroy(stream) == cudaSuccess);
#endif
}

OFFLESS_ARRAY(plane, double, OFFLESS_ANY, OFFLESS_ANY);

/* Rank 0 cannot wait for its stream, which is being captured. Its neighbours in the ring are all
 * the others: they must hear of it, and the plan must work afterwards. */
void test_failure_device(void)
{
#if HAVE_CUDA
    MPI_Comm cart = ring();
    plane a;
    offless_mpi_halo *halo = NULL;
    cudaStream_t stream = NULL;
    cudaGraph_t graph = NULL;
    REQUIRE(world_size() == 3 && cudaStreamCreate(&stream) == cudaSuccess);
    REQUIRE_OK(OFFLESS_NEW(&a, OFFLESS_DEVICE, 0, 5, 0, 5));
    REQUIRE_OK(offless_fill(OFFLESS_REGION(a), &(double){1}, stream));
    REQUIRE_OK(offless_mpi_halo_new(&halo, cart, OFFLESS_REGION(a), (int[]){1, 1}));
    if (world_rank() == 0)
        REQUIRE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal) == cudaSuccess);
    const offless_status status = offless_mpi_halo_exchange(halo, stream);
    if (world_rank() == 0) {
        REQUIRE(status != OFFLESS_OK && status != OFFLESS_ERROR_MPI);
        (void)cudaStreamEndCapture(stream, &graph);
        (void)cudaGetLastError();
    } else {
        REQUIRE(status == OFFLESS_ERROR_MPI && strstr(offless_last_error(), "on rank 0") != NULL);
    }
    REQUIRE_OK(offless_mpi_halo_exchange(halo, stream));
    REQUIRE_OK(offless_mpi_halo_free(&halo));
    REQUIRE_OK(OFFLESS_FREE(&a));
#endif
}

static double cells[6 * 6];
static const offless_region good = {cells, sizeof(double), OFFLESS_DOUBLE,
                                    2,     false,          {{0, 6, 6}, {0, 6, 1}}};
static const int ones[] = {1, 1, 0};

/* The last rank alone brings `a` and `widths`; all must return, with the cause. */
static void all_refuse(MPI_Comm cart, offless_region a, const int *widths, offless_status status,
                       const char *cause)
{
    const bool culprit = world_rank() == world_size() - 1;
    offless_mpi_halo *halo = NULL;
    REQUIRE(offless_mpi_halo_new(&halo, cart, culprit ? a : good, culprit ? widths : ones) ==
            status);
    REQUIRE(halo == NULL && strstr(offless_last_error(), cause) != NULL);
}

void test_refusals(void)
{
    MPI_Comm cart = ring();
    all_refuse(MPI_COMM_WORLD, good, ones, OFFLESS_ERROR_ARGUMENT, "not Cartesian");
    all_refuse(cart, good, NULL, OFFLESS_ERROR_NULL, "widths are null");
    all_refuse(cart, good, (int[]){1, -2}, OFFLESS_ERROR_ARGUMENT, "dimension 1 has width -2");
    all_refuse(cart, good, (int[]){4, 1}, OFFLESS_ERROR_SHAPE, "length 6, too short");
    offless_region a = good;
    a.read_only = true;
    all_refuse(cart, a, ones, OFFLESS_ERROR_READ_ONLY, "read-only");
    a = good;
    a.data = NULL;
    all_refuse(cart, a, ones, OFFLESS_ERROR_NULL, "not valid");
    a = good;
    a.rank = 1;
    all_refuse(cart, a, ones, OFFLESS_ERROR_RANK, "rank 1, but the communicator 2 axes");
    a.rank = 3;
    a.dim[2] = (offless_dim){0, 1, 1};
    all_refuse(cart, a, (int[]){1, 1, 1}, OFFLESS_ERROR_ARGUMENT, "but no axis");

    if (world_size() > 1) {
        all_refuse(cart, a, ones, OFFLESS_ERROR_RANK, "2 dimensions, but 3");
        all_refuse(cart, good, (int[]){2, 1}, OFFLESS_ERROR_ARGUMENT, "width 1, but 2");
        a = good;
        a.type = OFFLESS_INT64;
        all_refuse(cart, a, ones, OFFLESS_ERROR_TYPE, "element type differs");
        a = good;
        a.dim[1].length = 5;
        all_refuse(cart, a, ones, OFFLESS_ERROR_SHAPE, "dimension 1 has length 6, but 5");
    }

    offless_mpi_halo *halo = NULL;
    REQUIRE(offless_mpi_halo_new(&halo, cart, good, (int[]){3, 0}) == OFFLESS_ERROR_SHAPE);
    REQUIRE(strstr(offless_last_error(), "no interior") != NULL);
    REQUIRE(offless_mpi_halo_new(world_rank() == 0 ? NULL : &halo, cart, good, ones) ==
            OFFLESS_ERROR_NULL);
    REQUIRE(offless_mpi_halo_exchange(halo, NULL) == OFFLESS_ERROR_NULL);
    const int too_few[1] = {1};
    REQUIRE((world_rank() == 0
                 ? offless_mpi_halo_new(&halo, cart, good, too_few)
                 : offless_mpi_halo_new(&halo, cart, good, ones)) == OFFLESS_ERROR_RANK);
    REQUIRE(strstr(offless_last_error(), "1 widths for an array of rank 2") != NULL);
    REQUIRE(offless_mpi_halo_new(&halo, cart, good, (int[]){1}) == OFFLESS_ERROR_RANK);

    /* The communicator still works, and the exchange leaves the caller's messages alone. */
    int theirs = 0;
    int matched = 0;
    MPI_Request request;
    MPI_Irecv(&theirs, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, cart, &request);
    const bool exchanged = offless_mpi_halo_new(&halo, cart, good, ones) == OFFLESS_OK &&
                           offless_mpi_halo_exchange(halo, NULL) == OFFLESS_OK;
    MPI_Test(&request, &matched, MPI_STATUS_IGNORE);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    REQUIRE(exchanged && !matched);
    REQUIRE_OK(offless_mpi_halo_free(&halo));
    MPI_Comm_free(&cart);
}
