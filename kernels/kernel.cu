/* Running a user's kernel on the device. Its own file launches it. Each block leaves a total for
 * each reduction, and a second launch folds those in an order that the range alone decides.
 * Extremes with no location are the same in any order, so many blocks can share one total. */
#include "launch.cuh"
#include "scratch.h"

#include <algorithm>

#define SETTLING_THREADS 1024

/* Several times what a GPU holds at once, however many reductions share the scratch. */
#define FEWEST_BLOCKS 2048

/* Enough that two blocks seldom want one at once. */
#define SHARED_TOTALS 1024

struct settling {
    const offless_priv_partial *partials;
    uint32_t count; /* For each reduction. */
    int rank;
    offless_priv_part range;
    offless_priv_tally tally[OFFLESS_PRIV_MOST_PARAMETERS];
};

/* A block for each reduction. */
static __global__ void __launch_bounds__(SETTLING_THREADS)
    settle_totals(const __grid_constant__ settling s)
{
    const offless_priv_tally tally = s.tally[blockIdx.x];
    const offless_priv_partial *const partials = s.partials + blockIdx.x * s.count;
    offless_priv_partial total = offless_priv_no_total(tally.role);
#pragma unroll 8
    for (uint32_t n = threadIdx.x; n < s.count; n += blockDim.x)
        offless_priv_fold(&total.value, &total.ordinal, partials[n].value, partials[n].ordinal,
                          tally.role, tally.type);
    total = offless_priv_fold_block(total, tally.role, tally.type);
    if (threadIdx.x == 0)
        offless_priv_settle(&tally, total, &s.range, s.rank);
}

/* A block for each reduction, and a thread for each total. */
static __global__ void clear_keys(offless_priv_partial *partials)
{
    partials[blockIdx.x * blockDim.x + threadIdx.x] = offless_priv_no_total(OFFLESS_PRIV_ROLE_MIN);
}

static offless_status launch_body(const offless_priv_job *job, offless_priv_tiling *tiling,
                                  offless_stream stream)
{
    /* Over many points with no tile, the general version's fewer registers count for more. */
    const bool assumes = job->assumes && (tiling->tiled || tiling->box_count <= FEWEST_BLOCKS);
    const int error = job->kernel->launch(job->arguments, tiling, assumes, stream);
    return offless_priv_cuda((cudaError_t)error, job->kernel->name);
}

static offless_status launch_both(const offless_priv_job *job, offless_priv_tiling *tiling,
                                  offless_stream stream)
{
    offless_priv_partial *const partials = (offless_priv_partial *)tiling->partials;
    if (tiling->partial_count < tiling->blocks)
        TRY(launch(clear_keys, job->kernel->name, job->tally_count, SHARED_TOTALS, partials,
                   stream));
    TRY(launch_body(job, tiling, stream));
    settling s = {partials, tiling->partial_count, job->kernel->rank, job->range, {}};
    std::copy_n(job->tally, job->tally_count, s.tally);
    const int64_t threads = std::min<int64_t>(divide_up(s.count, 32) * 32, SETTLING_THREADS);
    return launch(settle_totals, job->kernel->name, job->tally_count, (unsigned)threads, s, stream);
}

offless_status offless_priv_cuda_run(const offless_priv_job *job, offless_stream stream)
{
    const size_t each = job->tally_count * sizeof(offless_priv_partial);
    const bool orderless =
        std::all_of(job->tally, job->tally + job->tally_count, [](const offless_priv_tally &tally) {
            return OFFLESS_PRIV_IS_ORDERLESS(tally.role);
        });
    const size_t most_blocks =
        orderless ? INT32_MAX : std::max<size_t>(SMALL_SCRATCH / each, FEWEST_BLOCKS);
    offless_priv_tiling tiling;
    if (!offless_priv_tile(&tiling, job, (uint32_t)most_blocks))
        return REFUSE(OFFLESS_ERROR_OVERFLOW, "%s: %lld points are too many for one launch",
                      job->kernel->name, (long long)job->points);
    if (each == 0)
        return launch_body(job, &tiling, stream);
    tiling.partial_count =
        orderless && tiling.blocks > FEWEST_BLOCKS ? SHARED_TOTALS : tiling.blocks;
    offless_priv_scratch partials;
    TRY(offless_priv_cuda_borrow(&partials, OFFLESS_DEVICE, each * tiling.partial_count, stream));
    tiling.partials = (uint64_t *)partials.memory;
    return offless_priv_cuda_give_back(partials, launch_both(job, &tiling, stream), stream);
}
