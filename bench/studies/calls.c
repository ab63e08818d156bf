/* Calls on a few elements, where the cost is the call's own. Every variant is timed by the host's
 * clock, so the device's sums include the time to issue them. */
#include "bench/study.h"

BENCH_KERNEL(calls_empty, int, unused)
{
    (void)unused;
}

#ifndef __CUDACC__

#include <offless/liboffless.h>

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

enum { SIDE = 4, CELLS = SIDE * SIDE, MOST_THREADS = 16, MOST_STREAMS = 1024 };

/* What each case may spend on its samples. */
#define SECONDS 0.15

OFFLESS_ARRAY(tile, double, OFFLESS_FROM(0), OFFLESS_FROM(0));

static double nanoseconds(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static bench_case *begin(bench_run *run, const char *name)
{
    bench_case *c = bench_begin(run, BENCH_WARM, "%s", name);
    c->seconds = SECONDS;
    return c;
}

static double random_value(int64_t index)
{
    return (double)(bench_hash(1, (uint64_t)index) >> 11) * 0x1p-52 - 1;
}

/* ---- On the host ---- */

/* One thread's data, in cache lines of its own. `from` and `twin` hold the same values. */
typedef struct subject {
    _Alignas(128) double cells[3][CELLS];
    tile to, from, twin;
    double sum;
    bool equal, failed;
} subject;

typedef struct operation {
    const char *name;
    void (*plain)(subject *s), (*offless)(subject *s);
    bool (*is_right)(const subject *s);
} operation;

static void copy_plain(subject *s)
{
    OFFLESS_FOR (i, s->to, 0)
        OFFLESS_FOR (j, s->to, 1)
            OFFLESS_AT(s->to, i, j) = OFFLESS_AT(s->from, i, j);
}

static void copy_offless(subject *s)
{
    s->failed |= offless_copy(OFFLESS_REGION(s->to), OFFLESS_REGION(s->from), NULL) != OFFLESS_OK;
}

static bool copied(const subject *s)
{
    bool right = true;
    for (int n = 0; n < CELLS; n++)
        right &= s->to.data[n] == random_value(n);
    return right;
}

static void fill_plain(subject *s)
{
    const double value = *s->from.data;
    OFFLESS_FOR (i, s->to, 0)
        OFFLESS_FOR (j, s->to, 1)
            OFFLESS_AT(s->to, i, j) = value;
}

static void fill_offless(subject *s)
{
    s->failed |= offless_fill(OFFLESS_REGION(s->to), s->from.data, NULL) != OFFLESS_OK;
}

static bool filled(const subject *s)
{
    bool right = true;
    for (int n = 0; n < CELLS; n++)
        right &= s->to.data[n] == random_value(0);
    return right;
}

static void sum_plain(subject *s)
{
    double sum = 0;
    OFFLESS_FOR (i, s->from, 0)
        OFFLESS_FOR (j, s->from, 1)
            sum += OFFLESS_AT(s->from, i, j);
    s->sum = sum;
}

static void sum_offless(subject *s)
{
    s->failed |= offless_sum(&s->sum, OFFLESS_REGION(s->from), NULL) != OFFLESS_OK;
}

static double expected_sum(int64_t count)
{
    double sum = 0;
    for (int64_t n = 0; n < count; n++)
        sum += random_value(n);
    return sum;
}

static bool summed(const subject *s)
{
    return fabs(s->sum - expected_sum(CELLS)) < 1e-12;
}

static void equal_plain(subject *s)
{
    bool equal = true;
    OFFLESS_FOR (i, s->from, 0)
        OFFLESS_FOR (j, s->from, 1)
            equal &= OFFLESS_AT(s->from, i, j) == OFFLESS_AT(s->twin, i, j);
    s->equal = equal;
}

static void equal_offless(subject *s)
{
    s->failed |= offless_equal(&s->equal, OFFLESS_REGION(s->from), OFFLESS_REGION(s->twin), NULL) !=
                 OFFLESS_OK;
}

static bool found_equal(const subject *s)
{
    return s->equal;
}

/* A value passes through the new memory, so that the compiler must allocate it. */
static void pass_through(subject *s, volatile double *memory)
{
    memory[CELLS - 1] = *s->from.data;
    s->sum = memory[CELLS - 1];
}

static void new_plain(subject *s)
{
    double *const memory = malloc(CELLS * sizeof *memory);
    if (memory != NULL)
        pass_through(s, memory);
    free(memory);
}

static void new_offless(subject *s)
{
    tile made = OFFLESS_EMPTY;
    if (OFFLESS_NEW(&made, OFFLESS_HOST, 0, SIDE - 1, 0, SIDE - 1) == OFFLESS_OK)
        pass_through(s, made.data);
    s->failed |= OFFLESS_FREE(&made) != OFFLESS_OK;
}

static bool passed_through(const subject *s)
{
    return s->sum == random_value(0);
}

static const operation copy = {"copy", copy_plain, copy_offless, copied},
                       fill = {"fill", fill_plain, fill_offless, filled},
                       sum = {"sum", sum_plain, sum_offless, summed},
                       equal = {"equal", equal_plain, equal_offless, found_equal},
                       new_and_free = {"new", new_plain, new_offless, passed_through};

/* Threads that each make the same calls on their own data. */
typedef struct team {
    void (*call)(subject *s);
    bool (*is_right)(const subject *s);
    int threads;
    int64_t calls; /* Of each thread. */
    atomic_int absent;
    struct member {
        subject s;
        struct team *team;
        double began, ended;
    } member[MOST_THREADS];
} team;

static void *make_calls(void *argument)
{
    struct member *const m = argument;
    void (*const call)(subject *) = m->team->call;
    for (m->team->absent--; m->team->absent > 0;)
        (void)sched_yield();
    m->began = nanoseconds();
    for (int64_t left = m->team->calls; left > 0; left--)
        call(&m->s);
    m->ended = nanoseconds();
    return NULL;
}

/* From the first start to the last end, over the calls of all the threads. */
static double time_team(bench_run *run, void *state)
{
    team *const t = state;
    pthread_t threads[MOST_THREADS];
    int started = 1;
    t->absent = t->threads;
    while (started < t->threads &&
           pthread_create(&threads[started], NULL, make_calls, &t->member[started]) == 0)
        started++;
    t->absent -= t->threads - started;
    (void)make_calls(&t->member[0]);
    double began = t->member[0].began, ended = t->member[0].ended;
    for (int k = 1; k < started; k++) {
        (void)pthread_join(threads[k], NULL);
        began = fmin(began, t->member[k].began);
        ended = fmax(ended, t->member[k].ended);
    }
    if (started < t->threads)
        bench_skip(run, "only %d of %d threads could start", started, t->threads);
    return (ended - began) / (double)(t->calls * t->threads);
}

static bench_verdict verify_team(bench_run *run, void *state)
{
    (void)run;
    const team *const t = state;
    for (int k = 0; k < t->threads; k++)
        if (t->member[k].s.failed || !t->is_right(&t->member[k].s))
            return BENCH_WRONG;
    return BENCH_RIGHT;
}

static void add_team(bench_run *run, bench_case *c, const char *name, const operation *op,
                     bool plain, int threads)
{
    team *const t = bench_alloc_host(run, sizeof *t);
    *t = (team){.call = plain ? op->plain : op->offless,
                .is_right = op->is_right,
                .threads = threads,
                .calls = bench_pick(run, 10000, 10000, 100)};
    for (int k = 0; k < threads; k++) {
        subject *const s = &t->member[k].s;
        tile *const tiles[] = {&s->to, &s->from, &s->twin};
        t->member[k].team = t;
        for (int n = 0; n < 3; n++)
            BENCH_OK(run, OFFLESS_WRAP(tiles[n], s->cells[n], 0, SIDE - 1, 0, SIDE - 1));
        for (int n = 0; n < CELLS; n++)
            s->from.data[n] = s->twin.data[n] = random_value(n);
    }
    bench_add_timed(c, name, time_team, t)->verify = verify_team;
}

static void measure_alone(bench_run *run, const operation *op)
{
    bench_case *c = begin(run, op->name);
    add_team(run, c, "plain", op, true, 1);
    add_team(run, c, "offless", op, false, 1);
    bench_measure(c);
}

static void measure_threads(bench_run *run, const char *name, const operation *op)
{
    bench_case *c = begin(run, name);
    add_team(run, c, "offless_1", op, false, 1);
    add_team(run, c, "offless_2", op, false, 2);
    add_team(run, c, "offless_16", op, false, MOST_THREADS);
    add_team(run, c, "plain_16", op, true, MOST_THREADS);
    bench_measure(c);
}

/* ---- On the device ---- */

#if HAVE_CUDA

/* Calls that go to the first `used` streams in turn, each of which has its own result. */
typedef struct rota {
    cudaStream_t streams[MOST_STREAMS];
    int made, used;
    int64_t calls;
    offless_region values;
    double *sums;
} rota;

static void destroy_streams(void *state)
{
    const rota *const r = state;
    for (int n = 0; n < r->made; n++)
        (void)cudaStreamDestroy(r->streams[n]);
}

static double time_rota(bench_run *run, const rota *r, bool sums)
{
    const void *const empty = (const void *)(uintptr_t)BENCH_KERNEL_OF(calls_empty).device;
    const dim3 one = {1, 1, 1};
    void *arguments[] = {&(int){0}};
    const double began = nanoseconds();
    for (int64_t n = 0; n < r->calls; n++) {
        cudaStream_t stream = r->streams[n % r->used];
        if (sums)
            BENCH_OK(run, offless_sum(&r->sums[n % r->used], r->values, stream));
        for (int k = 0; !sums && k < 2; k++)
            BENCH_CUDA(run, cudaLaunchKernel(empty, one, one, arguments, 0, stream));
    }
    BENCH_CUDA(run, cudaDeviceSynchronize());
    return (nanoseconds() - began) / (double)r->calls;
}

static double time_sums(bench_run *run, void *state)
{
    return time_rota(run, state, true);
}

static double time_launches(bench_run *run, void *state)
{
    return time_rota(run, state, false);
}

/* An empty kernel has no output, so it is right if it has run without an error. */
static bench_verdict verify_launches(bench_run *run, void *state)
{
    (void)run;
    const rota *const r = state;
    return cudaStreamQuery(r->streams[r->used - 1]) == cudaSuccess ? BENCH_RIGHT : BENCH_WRONG;
}

static void measure_streams(bench_run *run, rota *r, int64_t count)
{
    double *const host = bench_alloc_host(run, (size_t)(count + MOST_STREAMS) * sizeof *host);
    double *const device = bench_alloc(run, (size_t)(count + MOST_STREAMS) * sizeof *device);
    const double expected = expected_sum(count);
    for (int64_t n = 0; n < count + MOST_STREAMS; n++)
        host[n] = n < count ? random_value(n) : expected;
    bench_copy(run, device, host, (size_t)(count + MOST_STREAMS) * sizeof *host);
    r->values = (offless_region){device, sizeof *device, OFFLESS_DOUBLE, 1, true, {{0, count, 1}}};

    static const int used[] = {1, 64, MOST_STREAMS};
    for (size_t k = 0; k < sizeof used / sizeof *used; k++) {
        r->used = used[k];
        bench_case *c = bench_begin(run, BENCH_WARM, "device_sum_%d_on_%d", (int)count, r->used);
        c->seconds = SECONDS;
        bench_add_timed(c, "two_launches", time_launches, r)->verify = verify_launches;
        bench_add_timed(c, "offless", time_sums, r)->output =
            bench_output_of(r->sums, device + count, r->used, OFFLESS_DOUBLE, 1e-10);
        bench_measure(c);
    }
}

static void measure_device(bench_run *run)
{
    rota *const r = bench_alloc_host(run, sizeof *r);
    *r = (rota){.calls = MOST_STREAMS, .sums = bench_alloc(run, MOST_STREAMS * sizeof(double))};
    bench_defer(run, destroy_streams, r);
    for (; r->made < MOST_STREAMS; r->made++)
        BENCH_CUDA(run, cudaStreamCreateWithFlags(&r->streams[r->made], cudaStreamNonBlocking));
    measure_streams(run, r, 4);
    measure_streams(run, r, 10000);
}

#endif

static void measure(bench_run *run)
{
    const operation *const all[] = {&copy, &fill, &sum, &equal, &new_and_free};
    for (size_t k = 0; k < sizeof all / sizeof(const operation *); k++)
        measure_alone(run, all[k]);
    measure_threads(run, "sum_in_threads", &sum);
    measure_threads(run, "new_in_threads", &new_and_free);
#if HAVE_CUDA
    if (bench_on_gpu(run))
        measure_device(run);
#endif
}

static const bench_target targets[] = {
    {"Calls get through faster from several threads than from one", "offless_2 offless_16",
     "*_in_threads", BENCH_TIME, BENCH_AT_MOST, 1, "offless_1", BENCH_ANYWHERE},
    {"A small sum on the device costs at most two empty launches", "offless", "device_sum_*",
     BENCH_TIME, BENCH_AT_MOST, 1, "two_launches", BENCH_GPU}};

BENCH_STUDY(calls, "What does a call on a few elements cost, from many threads and streams?",
            "The data stays in the cache. On a GPU, the host's calls run with CUDA initialised.",
            BENCH_ANYWHERE, measure, targets);

#endif
