/* The host as a machine: one thread runs each kernel's body. */
#include "state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)

static double read_clock(clockid_t clock)
{
    struct timespec now = {0};
    (void)clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

double bench_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

static void *allocate(bench_run *run, size_t bytes)
{
    /* Linux grants more than it has, and kills the process that touches it. */
    void *data = NULL;
    if (bytes > run->host->memory_bytes / 2 || posix_memalign(&data, 256, bytes) != 0)
        bench_skip(run, "too little host memory for another %zu MiB", bytes / MIB);
    return data;
}

static void copy(bench_run *run, void *to, const void *from, size_t bytes)
{
    (void)run;
    memcpy(to, from, bytes);
}

static void fill(bench_run *run, void *data, int byte, size_t bytes)
{
    (void)run;
    memset(data, byte, bytes);
}

static void launch(bench_run *run, bench_kernel kernel, offless_launch shape, const void *argument)
{
    (void)shape;
    if (kernel.host == NULL)
        bench_skip(run, "the kernel %s needs a GPU", kernel.symbol);
    kernel.host(argument);
}

static void wait_for_work(bench_run *run)
{
    (void)run;
}

static void hold(bench_run *run, double nanoseconds)
{
    (void)run;
    (void)nanoseconds;
}

/* The thread's own clock stands still while another process has the core. */
static void start(bench_run *run)
{
    run->started = read_clock(CLOCK_THREAD_CPUTIME_ID);
}

static double stop(bench_run *run)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID) - run->started;
}

/* The size of one core's last cache level, or 0. sysconf may give the sum over a socket. */
static size_t last_cache_bytes(void)
{
    size_t bytes = 0;
    for (int index = 0;; index++) {
        char path[64], kibibytes[32];
        (void)snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%d/size", index);
        FILE *file = fopen(path, "r");
        if (file == NULL)
            return bytes;
        if (fgets(kibibytes, sizeof kibibytes, file) != NULL)
            bytes = strtoul(kibibytes, NULL, 10) << 10;
        (void)fclose(file);
    }
}

static void read_cpu_info(bench_machine *machine)
{
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (file == NULL)
        return;
    char line[256];
    while (fgets(line, sizeof line, file) != NULL && line[0] != '\n') {
        (void)sscanf(line, "model name : %255[^\n]", machine->name);
        char megahertz[32];
        if (sscanf(line, "cpu MHz : %31s", megahertz) == 1)
            machine->hertz = strtod(megahertz, NULL) * 1e6;
    }
    (void)fclose(file);
}

bench_machine bench_open_host(void)
{
    const size_t cache = last_cache_bytes();
    bench_machine machine = {
        .name = "unknown CPU",
#ifdef __clang__
        .compiler = __VERSION__,
#else
        .compiler = "gcc " __VERSION__,
#endif
        .flags = BENCH_CFLAGS,
        .memory_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE),
        .cache_bytes = cache,
        /* Twice the cache, unless that would take longer than the studies themselves. */
        .flush_bytes = cache > 0 && cache <= 32 * MIB ? 64 * MIB : 128 * MIB,
        .peak_bandwidth = 192 * 6e9, /* Two loads and a store of 64 bytes a cycle, at 6 GHz. */
        .allocate = allocate,
        .release = free,
        .copy = copy,
        .fill = fill,
        .launch = launch,
        .wait = wait_for_work,
        .hold = hold,
        .start = start,
        .stop = stop};
    read_cpu_info(&machine);
    return machine;
}
