/* The exact total of all ranks. */
#include "mpi_parts.h"
#include "tests/lib/exact_model.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define TERMS 1001

static offless_region row(double *data, int count)
{
    return (offless_region){.data = data,
                            .element_size = sizeof *data,
                            .type = OFFLESS_DOUBLE,
                            .rank = 1,
                            .dim = {{0, count, 1}}};
}

static double total_of(double mine)
{
    offless_exact total = OFFLESS_EMPTY;
    REQUIRE_OK(offless_exact_add(&total, row(&mine, 1), NULL));
    REQUIRE_OK(offless_mpi_exact_total(&total, MPI_COMM_WORLD));
    return offless_exact_value(&total);
}

/* The parts are uneven, and some are empty. The largest terms cancel, mostly across ranks. */
static void any_division_gives_the_true_sum(uint64_t *seed)
{
    static exact_model model;
    double a[TERMS], b[TERMS];
    const int spread = random_in(seed, 0, 1) ? 5 : 600;
    for (int n = 0; n < TERMS; n++) {
        const bool cancels = n > TERMS * 2 / 3;
        const int high = n < TERMS / 3 ? spread : 0;
        a[n] = cancels ? -a[TERMS - 1 - n] : random_double(seed, -spread, high);
        b[n] = cancels ? b[TERMS - 1 - n] : random_double(seed, -spread, high);
        exact_model_add(&model, a[n], 1);
        exact_model_add(&model, a[n], b[n]);
    }
    offless_exact total = OFFLESS_EMPTY;
    for (int rank = 0, first = 0, count = 0; rank < world_size(); rank++, first += count) {
        count = random_in(seed, 0, 3) ? random_in(seed, 0, TERMS - first) : 0;
        count = rank == world_size() - 1 ? TERMS - first : count;
        if (rank != world_rank())
            continue;
        REQUIRE_OK(offless_exact_add(&total, row(a + first, count), NULL));
        REQUIRE_OK(
            offless_exact_add_dot(&total, row(a + first, count), row(b + first, count), NULL));
    }
    REQUIRE_OK(offless_mpi_exact_total(&total, MPI_COMM_WORLD));
    REQUIRE(offless_exact_value(&total) == exact_model_value(&model));
}

/* Each call multiplies the total by the number of ranks, up to 2^62 terms' worth. */
static void carries_are_passed_on(void)
{
    static exact_model model;
    double term = -(2 - DBL_EPSILON);
    offless_exact total = OFFLESS_EMPTY;
    REQUIRE_OK(offless_exact_add(&total, row(&term, 1), NULL));
    for (int n = 0; n < 31; n++)
        REQUIRE_OK(offless_mpi_exact_total(&total, MPI_COMM_WORLD));
    exact_model_add(&model, term, pow(world_size(), 31));
    REQUIRE(offless_exact_value(&total) == exact_model_value(&model));
}

static void one_refusal_reaches_all(void)
{
    offless_exact total = OFFLESS_EMPTY;
    REQUIRE_OK(offless_exact_add(&total, row(&(double){3}, 1), NULL));
    REQUIRE(offless_mpi_exact_total(world_rank() == world_size() - 1 ? NULL : &total,
                                    MPI_COMM_WORLD) == OFFLESS_ERROR_NULL);
    REQUIRE(strstr(offless_last_error(), "`total` is null") != NULL);
    REQUIRE(offless_mpi_exact_total(&total, MPI_COMM_NULL) == OFFLESS_ERROR_ARGUMENT);
    REQUIRE(offless_exact_value(&total) == 3);
}

void test_exact(void)
{
    uint64_t seed = 16;
    for (int round = 0; round < 60; round++)
        any_division_gives_the_true_sum(&seed);
    carries_are_passed_on();
    one_refusal_reaches_all();
    REQUIRE(total_of(world_rank() == world_size() - 1 ? -HUGE_VAL : DBL_MAX) == -HUGE_VAL);
    REQUIRE(!isnan(total_of(world_rank() == 0 ? HUGE_VAL : -HUGE_VAL)) == (world_size() == 1));
}
