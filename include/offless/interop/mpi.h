/* Arrays spread over the ranks of a Cartesian communicator. Each rank keeps global indices.
 *
 *     offless_wide_bounds x;
 *     status = offless_mpi_block(&x, cart, rank, 0, 1, n);          // This rank's part of 1 .. n.
 *     status = OFFLESS_NEW(&u, OFFLESS_DEVICE, x.first - 1, x.last + 1);
 *     status = offless_mpi_halo_new(&halo, cart, OFFLESS_REGION(u), widths);
 *     status = offless_mpi_halo_exchange(halo, stream);             // In each time step.
 *
 * Link with liboffless and with MPI; the library itself knows nothing of MPI. offless_last_error
 * gives the cause of any failure.
 */
#ifndef OFFLESS_INTEROP_MPI_H
#define OFFLESS_INTEROP_MPI_H

#include "../liboffless.h"

#include <mpi.h>

/* The part of first .. last that `rank` owns along `axis` of `cart`. Blocks follow each other in
 * the order of the coordinates, and the earlier ones are longer by at most 1. With more ranks than
 * indices, the later blocks are empty. */
static inline offless_status offless_mpi_block(offless_wide_bounds *out, MPI_Comm cart, int rank,
                                               int axis, int64_t first, int64_t last);

/* Makes a committed datatype, one item of which, at the address a.data, is the whole region. The
 * elements travel in `order`, OFFLESS_ROW_MAJOR or OFFLESS_COLUMN_MAJOR, whatever their layout, so
 * two sides that name the same order pair them by position. Free it with MPI_Type_free. */
static inline offless_status offless_mpi_type(MPI_Datatype *out, offless_region a, unsigned order);

/* The messages and buffers that fill one array's ghost cells. */
typedef struct offless_mpi_halo offless_mpi_halo;

/* Plans the exchange for `a`, which must outlive it. Collective: if any rank refuses, all return
 * its status and message.
 *
 * Dimension d of `a` lies along axis d of `cart`; any further dimensions are whole on every rank.
 * As in offless_halo, the ghost cells are the first and the last widths[d] indices of each
 * dimension. Blocks may be uneven, thinner than the halo, or empty, and lie in any space.
 * Fewer widths than dimensions, where the compiler can count them, give OFFLESS_ERROR_RANK. */
static inline offless_status offless_mpi_halo_new(offless_mpi_halo **out, MPI_Comm cart,
                                                  offless_region a, const int *widths);

/* Fills the ghost cells, edges and corners included, from the ranks that own them. Those beyond an
 * end that is not periodic are the caller's, and travel along the other axes like any cell.
 * Collective, and allocates nothing. Unless the array is in ordinary host memory, it follows the
 * work queued on `stream` and leaves its last copies queued there. A rank that fails still sends,
 * so that those who depend on it fail too. */
static inline offless_status offless_mpi_halo_exchange(offless_mpi_halo *halo,
                                                       offless_stream stream);

/* Frees *halo and sets it to null; freeing that does nothing. Collective, before MPI_Finalize. */
static inline offless_status offless_mpi_halo_free(offless_mpi_halo **halo);

#include "private/mpi_halo.h"
#include "private/mpi_type.h"

#endif
