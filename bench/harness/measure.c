/* Running a case's variants: once to verify them, then in turns to time them. */
#include "measure.h"

#include "data.h"

#include <math.h>

/* How long a sample should last, in nanoseconds, for the timer's grain not to matter. */
#define GPU_SAMPLE 250e3
#define HOST_SAMPLE 500e3
enum { LARGEST_GPU_BATCH = 64, LARGEST_HOST_BATCH = 4096 };

static void run_once(bench_run *run, const bench_row *row)
{
    if (row->timed != NULL)
        (void)row->timed(run, row->variant.state);
    else if (row->call != NULL)
        row->call(run, row->variant.state);
    else
        bench_launch(run, row->kernel, row->launch, row->argument);
}

static bench_verdict verify(bench_run *run, const bench_row *row)
{
    const bench_variant *variant = &row->variant;
    const bool has_output = variant->output.data != NULL;
    if (!has_output && variant->verify == NULL)
        bench_fail(run, "the variant %s has nothing to verify it by", row->name);
    if (has_output)
        bench_poison(run, variant->output);
    run->machine->wait(run);
    if (variant->reset != NULL)
        variant->reset(run, variant->state);
    run_once(run, row);
    run->machine->wait(run);

    const bench_verdict compared = has_output ? bench_compare(run, variant->output) : BENCH_RIGHT;
    const bench_verdict own =
        variant->verify != NULL ? variant->verify(run, variant->state) : BENCH_RIGHT;
    return own > compared ? own : compared;
}

void bench_verify_case(bench_open_case *c)
{
    for (int r = 0; r < c->count; r++)
        c->rows[r].verdict =
            r == BENCH_TWIN ? c->rows[BENCH_BASELINE].verdict : verify(c->run, &c->rows[r]);
}

/* The time of one run. The GPU is held back until the whole batch is queued, so that it never waits
 * for the host between the two events. */
static double sample(const bench_open_case *c, bench_row *row)
{
    bench_run *run = c->run;
    const bench_machine *machine = run->machine;
    if (row->timed == NULL)
        machine->hold(run, fmin(40e3 + 1.5 * row->queueing * (row->batch + 1), 2e6));
    if (c->cache == BENCH_COLD)
        bench_flush(run);
    else if (c->cache == BENCH_WARM)
        run_once(run, row);

    double time = 0;
    if (row->timed != NULL) {
        machine->wait(run);
        time = row->timed(run, row->variant.state);
    } else {
        machine->start(run);
        const double began = bench_now();
        for (int i = 0; i < row->batch; i++)
            run_once(run, row);
        row->queueing = (bench_now() - began) / row->batch;
        /* Less than a nanosecond is below any timer's grain. */
        time = fmax(machine->stop(run), 1) / row->batch;
    }
    if (!(time > 0 && isfinite(time)))
        bench_fail(run, "the variant %s reported a time of %g", row->name, time);
    return time;
}

/* Warms every variant up, and sizes its batch. Variants of like speed share the baseline's, so that
 * the timer's own cost weighs the same on each. */
static void calibrate(bench_open_case *c)
{
    const bool gpu = bench_on_gpu(c->run);
    for (int r = 0; r < c->count; r++) {
        bench_row *row = &c->rows[r];
        row->batch = 1;
        if (row->timed != NULL)
            continue;
        const double time = sample(c, row);
        if (c->cache == BENCH_COLD || c->run->quick)
            continue;
        const int own = (int)fmin(ceil((gpu ? GPU_SAMPLE : HOST_SAMPLE) / time),
                                  gpu ? LARGEST_GPU_BATCH : LARGEST_HOST_BATCH);
        const int shared = r == BENCH_BASELINE ? own : c->rows[BENCH_BASELINE].batch;
        row->batch = r == BENCH_TWIN || (own <= 3 * shared && shared <= 3 * own) ? shared : own;
    }
}

/* A fresh order for each round, so that no variant always follows the same one. */
static void shuffle(int *order, int count, int round)
{
    for (int i = 0; i < count; i++) {
        const int other = (int)(bench_hash((uint64_t)round, (uint64_t)i) % (uint64_t)(i + 1));
        order[i] = order[other];
        order[other] = i;
    }
}

static double widest_interval(const bench_open_case *c)
{
    double widest = 0;
    for (int r = 0; r < c->count; r++) {
        const bench_estimate ratio =
            bench_ratio(c->rows[r].samples, c->rows[BENCH_BASELINE].samples, c->rounds);
        widest = fmax(widest, (ratio.high - ratio.low) / ratio.value);
    }
    return widest;
}

/* Whether the variant moved what its source asks for faster than the hardware can. */
static bool too_fast(const bench_open_case *c, const bench_row *row)
{
    if (c->settings.cycles)
        return false;
    const bench_run *run = c->run;
    const double seconds = bench_median(row->samples, c->rounds).value * 1e-9;
    const double asked = fmax(row->variant.bytes, row->variant.source_bytes);
    const bool from_memory = bench_on_gpu(run) && !run->quick && run->ceiling > 0 &&
                             row->variant.bytes > 8 * (double)run->machine->cache_bytes;
    return asked / seconds > run->machine->peak_bandwidth ||
           (from_memory && row->variant.bytes / seconds > 2 * run->ceiling);
}

void bench_time_case(bench_open_case *c)
{
    calibrate(c);
    const double began = bench_now();
    bench_sampling sampling = {.budget = c->settings.seconds, .quick = c->run->quick};
    while (!bench_enough(sampling)) {
        int order[BENCH_MOST_VARIANTS] = {0};
        shuffle(order, c->count, c->rounds);
        for (int i = 0; i < c->count; i++)
            c->rows[order[i]].samples[c->rounds] = sample(c, &c->rows[order[i]]);
        sampling.rounds = ++c->rounds;
        sampling.widest = widest_interval(c);
        sampling.seconds = (bench_now() - began) * 1e-9;
    }
    for (int r = 0; r < c->count; r++)
        if (too_fast(c, &c->rows[r]))
            c->rows[r].variant.optimised_away = true;
}
