/* Copying on the CPU. */
#include "run.h"
#include "work.h"

/* Units in a strip of a transposition: few enough that the lines they touch stay in cache. */
#define STRIP 32

/* Rows that are contiguous on both sides count as units, which saves a level of the walk. */
__attribute__((noinline)) static void copy_whole_rows(const offless_priv_plan *plan)
{
    const unit_run rows = {
        {plan->data[0], plan->data[1]}, {plan->stride[0][1], plan->stride[1][1]}, plan->length[1]};
    copy_unit_run(rows, plan->length[0] * plan->unit);
}

__attribute__((noinline)) static void copy_rows(const offless_priv_plan *plan)
{
    offless_priv_row row = offless_priv_first_row(plan);
    do {
        const unit_run run = {
            {row.data[0], row.data[1]}, {plan->stride[0][0], plan->stride[1][0]}, plan->length[0]};
        copy_unit_run(run, plan->unit);
    } while (offless_priv_next_row(&row, plan));
}

__attribute__((noinline)) static void copy_strips(const offless_priv_plan *plan)
{
    offless_priv_plan strip = *plan;
    if (!offless_priv_transposes(&strip)) {
        copy_rows(plan);
        return;
    }
    for (int64_t start = 0; start < plan->length[0]; start += STRIP) {
        strip.length[0] = plan->length[0] - start < STRIP ? plan->length[0] - start : STRIP;
        strip.data[0] = plan->data[0] + start * plan->stride[0][0];
        strip.data[1] = plan->data[1] + start * plan->stride[1][0];
        copy_rows(&strip);
    }
}

offless_status offless_priv_host_copy(const offless_priv_plan *plan, offless_stream stream)
{
    (void)stream;
    if (offless_priv_is_one_run(plan))
        memmove(plan->data[0], plan->data[1], (size_t)(plan->length[0] * plan->unit));
    else if (plan->rank == 2 && plan->stride[0][0] == plan->unit &&
             plan->stride[1][0] == plan->unit)
        copy_whole_rows(plan);
    else if (plan->length[0] <= STRIP)
        copy_rows(plan);
    else
        copy_strips(plan);
    return OFFLESS_OK;
}
