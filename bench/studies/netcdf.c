/* Putting and getting contiguous host data, beside nc_put_vara and nc_get_vara on the same
 * variable. The file is a temporary one, and stays in the system's cache. */
#include "bench/study.h"

#ifndef __CUDACC__

#if HAVE_NETCDF

#include <offless/interop/netcdf.h>

typedef struct work {
    char path[4096];
    int ncid, varid;
    size_t start[3], count[3];
    offless_region values, scratch;
    bench_output output; /* `scratch`, which should come to equal `values`. */
} work;

static void require(bench_run *run, int code)
{
    if (code != NC_NOERR)
        bench_fail(run, "libnetcdf: %s", nc_strerror(code));
}

static void put_direct(bench_run *run, void *state)
{
    const work *w = state;
    require(run, nc_put_vara(w->ncid, w->varid, w->start, w->count, w->values.data));
}

static void get_direct(bench_run *run, void *state)
{
    const work *w = state;
    require(run, nc_get_vara(w->ncid, w->varid, w->start, w->count, w->scratch.data));
}

static void put_offless(bench_run *run, void *state)
{
    const work *w = state;
    BENCH_OK(run, offless_netcdf_put(w->ncid, "a", w->values));
}

static void get_offless(bench_run *run, void *state)
{
    const work *w = state;
    BENCH_OK(run, offless_netcdf_get(w->scratch, w->ncid, "a"));
}

static void erase(bench_run *run, void *state)
{
    const work *w = state;
    memset(w->scratch.data, 0, (size_t)w->output.count * sizeof(double));
    require(run, nc_put_vara(w->ncid, w->varid, w->start, w->count, w->scratch.data));
}

static bench_verdict read_back(bench_run *run, void *state)
{
    get_direct(run, state);
    return bench_compare(run, ((const work *)state)->output);
}

static void discard(void *state)
{
    const work *w = state;
    (void)nc_close(w->ncid);
    (void)remove(w->path);
}

/* A file with one variable of side^3 random doubles, as a cube or as a line. */
static work *prepare(bench_run *run, int mode, int rank, int64_t side)
{
    const int64_t count = side * side * side;
    work *w = bench_alloc_host(run, sizeof *w);
    *w = (work){.ncid = -1,
                .values = {.data = bench_alloc_host(run, (size_t)count * sizeof(double)),
                           .element_size = sizeof(double),
                           .type = OFFLESS_DOUBLE,
                           .rank = rank}};
    int64_t stride = 1;
    for (int d = rank - 1; d >= 0; stride *= side, d--) {
        w->values.dim[d] = (offless_dim){-1, rank == 1 ? count : side, stride};
        w->count[d] = (size_t)w->values.dim[d].length;
    }
    w->scratch = w->values;
    w->scratch.data = bench_alloc_host(run, (size_t)count * sizeof(double));
    w->output = bench_output_of(w->scratch.data, w->values.data, count, OFFLESS_DOUBLE, 0);
    bench_random(run, w->values.data, count, OFFLESS_DOUBLE, -1, 1, 17);

    const char *const folder = getenv("TMPDIR");
    (void)snprintf(w->path, sizeof w->path, "%s/offless-bench-XXXXXX", folder ? folder : "/tmp");
    const int descriptor = mkstemp(w->path);
    if (descriptor < 0)
        bench_skip(run, "%s: %s", w->path, strerror(errno));
    (void)close(descriptor);
    bench_defer(run, discard, w);
    require(run, nc_create(w->path, mode, &w->ncid));
    require(run, nc_enddef(w->ncid));
    put_offless(run, w);
    require(run, nc_inq_varid(w->ncid, "a", &w->varid));
    return w;
}

static void measure(bench_run *run)
{
    const struct {
        const char *name;
        int mode, rank;
    } files[] = {{"classic_cube", NC_64BIT_DATA, 3},
                 {"netcdf4_cube", NC_NETCDF4, 3},
                 {"netcdf4_line", NC_NETCDF4, 1}};
    for (size_t k = 0; k < sizeof files / sizeof *files; k++) {
        work *w = prepare(run, files[k].mode, files[k].rank, bench_pick(run, 200, 200, 16));
        for (int putting = 1; putting >= 0; putting--) {
            bench_case *c =
                bench_begin(run, BENCH_STREAMING, "%s_%s", putting ? "put" : "get", files[k].name);
            c->each.bytes = 16.0 * (double)w->output.count;
            if (putting) {
                c->each.reset = erase;
                c->each.verify = read_back;
            } else {
                c->each.output = w->output;
            }
            bench_add_call(c, "direct", putting ? put_direct : get_direct, w);
            bench_add_call(c, "offless", putting ? put_offless : get_offless, w);
            bench_measure(c);
        }
        bench_release(run);
    }
}

#else

static void measure(bench_run *run)
{
    bench_skip(run, "built without libnetcdf");
}

#endif

static const bench_target targets[] = {{"A put or a get costs little more than libnetcdf's own",
                                        "offless", "*", BENCH_TIME, BENCH_AT_MOST, 1.15, "direct",
                                        BENCH_HOST}};

BENCH_STUDY(netcdf, "What do bounds and checks add to writing and reading a NetCDF file?",
            "The array is larger than the cache; the file is in the system's.", BENCH_HOST, measure,
            targets);

#endif
