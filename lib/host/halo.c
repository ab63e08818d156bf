/* Filling a halo on the CPU. */
#include "work.h"

/* A dimension at a time, and one whole ghost plane at a time: later planes carry the ghost cells of
 * earlier dimensions into the edges and corners. */
offless_status offless_priv_host_halo(const offless_priv_halo *halo, offless_stream stream)
{
    for (int d = 0; d < halo->all.rank; d++) {
        const int64_t width = halo->width[d];
        const int64_t inside = halo->all.length[d] - 2 * width;
        for (int64_t ghost = 0; ghost < 2 * width; ghost++) {
            const int64_t to = ghost < width ? ghost : ghost + inside;
            const int64_t from =
                width + offless_priv_halo_source(to - width, inside, halo->mirrored);
            offless_priv_plan plane = halo->all;
            plane.length[d] = 1;
            plane.data[0] += to * plane.stride[0][d];
            plane.data[1] += from * plane.stride[1][d];
            offless_priv_simplify(&plane);
            TRY(offless_priv_host_copy(&plane, stream));
        }
    }
    return OFFLESS_OK;
}
