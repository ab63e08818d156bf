/* Private: the halo exchange of one array, for interop/mpi.h, as an exchange of one field's ghosts.
 */
#ifndef OFFLESS_PRIV_MPI_HALO_H
#define OFFLESS_PRIV_MPI_HALO_H

#include "mpi_ghosts.h"

struct offless_mpi_halo {
    offless_mpi_ghosts *plan;
    offless_ghosts field;
};

/* Checks the arguments in their own terms, and describes the field. */
static inline offless_status offless_priv_mpi_admit(offless_ghosts *field, offless_region a,
                                                    const int *widths, int count,
                                                    const offless_priv_mpi_grid *grid)
{
    const int axes = grid->axes;
    if (widths == NULL)
        return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_NULL, "the widths are null");
    OFFLESS_PRIV_MPI_TRY(offless_priv_mpi_check(a));
    if (a.read_only)
        return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_READ_ONLY, "the array is read-only");
    if (a.rank < axes)
        return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_RANK,
                                     "the array has rank %d, but the communicator %d axes", a.rank,
                                     axes);
    if (count < a.rank)
        return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_RANK, "%d widths for an array of rank %d", count,
                                     a.rank);
    for (int d = 0; d < a.rank; d++) {
        if (widths[d] < 0 || (d >= axes && widths[d] != 0))
            return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_ARGUMENT, "dimension %d has width %d%s", d,
                                         widths[d], d >= axes ? ", but no axis" : "");
        if (a.dim[d].length < 2 * (int64_t)widths[d])
            return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_SHAPE,
                                         "dimension %d has length %" PRId64
                                         ", too short for two halos of width %d",
                                         d, a.dim[d].length, widths[d]);
        for (int end = 0; end < 2; end++) {
            field->side[d][end].width = widths[d];
            field->side[d][end].kind = grid->periodic[d] ? OFFLESS_PERIODIC : OFFLESS_GIVEN;
        }
    }
    field->array = a;
    return OFFLESS_OK;
}

/* offless_mpi_halo_new, where at most `count` widths can be read. */
static inline offless_status offless_priv_mpi_halo_new(int count, offless_mpi_halo **out,
                                                       MPI_Comm cart, offless_region a,
                                                       const int *widths)
{
    offless_priv_mpi_grid grid = OFFLESS_PRIV_ZERO;
    OFFLESS_PRIV_MPI_TRY(offless_priv_mpi_grid_of(&grid, cart));
    offless_mpi_halo *const halo = (offless_mpi_halo *)calloc(1, sizeof *halo);
    offless_priv_mpi_request request = {"offless_mpi_halo_new", OFFLESS_OK, NULL, 0, NULL, 1, true};
    if (halo == NULL) {
        request.own = offless_priv_mpi_no_room();
    } else {
        request.own = offless_priv_mpi_admit(&halo->field, a, widths, count, &grid);
        request.fields = &halo->field;
    }
    const bool has_place = out != NULL && halo != NULL;
    const offless_status status =
        offless_priv_mpi_plan(has_place ? &halo->plan : NULL, cart, &grid, request);
    if (has_place && status == OFFLESS_OK)
        *out = halo;
    else
        free(halo);
    return status;
}

static inline offless_status offless_mpi_halo_new(offless_mpi_halo **out, MPI_Comm cart,
                                                  offless_region a, const int *widths)
{
    return offless_priv_mpi_halo_new(OFFLESS_MAX_RANK, out, cart, a, widths);
}

#define offless_mpi_halo_new(out, cart, ...)                                               \
    offless_priv_mpi_halo_new(OFFLESS_PRIV_WIDTHS_AFTER_REGION(0, __VA_ARGS__), out, cart, \
                              __VA_ARGS__)

static inline offless_status offless_mpi_halo_exchange(offless_mpi_halo *halo,
                                                       offless_stream stream)
{
    if (halo == NULL)
        return OFFLESS_PRIV_MPI_FAIL(OFFLESS_ERROR_NULL, "the plan is null");
    return offless_priv_mpi_both("offless_mpi_halo_exchange", false, 1, halo->plan, &halo->field,
                                 stream);
}

static inline offless_status offless_mpi_halo_free(offless_mpi_halo **halo)
{
    if (halo == NULL || *halo == NULL)
        return OFFLESS_OK;
    OFFLESS_PRIV_MPI_TRY(offless_priv_mpi_running(false));
    const offless_status status = offless_mpi_ghosts_free(&(*halo)->plan);
    free(*halo);
    *halo = NULL;
    return status;
}

#endif
