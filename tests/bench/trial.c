#include "trial.h"

#include "bench/harness/run.h"

#include <string.h>

json_t *trial_results;

const json_t *trial_of(bool gpu, const bench_study *study)
{
    const bench_machine host = bench_open_host();
    bench_machine machine = host;
    cr_assert(!gpu || bench_open_gpu(&machine) == NULL);
    bench_run run = {.machine = &machine, .host = &host, .quick = true};
    bench_start_run(&run, "trial");
    json_decref(trial_results);
    trial_results = run.results;
    const bool passed = bench_run_study(&run, study);
    cr_assert_eq(passed, !bench_says(run.entry, "status", "failed"));
    return run.entry;
}

const json_t *trial(bool gpu, void (*measure)(bench_run *run))
{
    const bench_study study = {"trial", "Why?", "Any.", BENCH_ANYWHERE, measure, NULL, 0};
    return trial_of(gpu, &study);
}

const json_t *trial_row(const char *name)
{
    const json_t *rows = json_object_get(trial_results, "benchmarks"), *found = NULL;
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (bench_says(json_array_get(rows, i), "name", name))
            found = json_array_get(rows, i);
    cr_assert_not_null(found, "no row %s", name);
    return found;
}

bool trial_flagged(const char *name, const char *flag)
{
    const json_t *flags = json_object_get(trial_row(name), "flags");
    for (size_t i = 0; i < json_array_size(flags); i++)
        if (strcmp(json_string_value(json_array_get(flags, i)), flag) == 0)
            return true;
    return false;
}
