/* What is recorded of variants that report known times, and how targets judge them. */
#include "bench/harness/table.h"
#include "bench/harness/targets.h"
#include "trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double times[] = {1000, 1500, 500, 10, NAN};
static char order[256];

static double report_time(bench_run *run, void *time)
{
    (void)run;
    order[strlen(order) % 255] = (char)('a' + ((double *)time - times));
    return *(double *)time;
}

/* The fastest variant is wrong. */
static bench_verdict judge_time(bench_run *run, void *time)
{
    (void)run;
    return time == &times[3] ? BENCH_WRONG : BENCH_RIGHT;
}

static void known_study(bench_run *run)
{
    bench_case *c = bench_begin(run, BENCH_STREAMING, "size/%d", 4);
    c->each.verify = judge_time;
    c->each.bytes = 3000;
    c->axis = "size";
    c->value = 4;
    c->per = "access";
    c->count = 10;
    bench_add_timed(c, "raw", report_time, &times[0]);
    bench_add_timed(c, "slow", report_time, &times[1])->figure = 1.05;
    bench_add_timed(c, "fast", report_time, &times[2])->bytes = 600;
    bench_add_timed(c, "cheat", report_time, &times[3]);
    bench_add_skipped(c, "peer", "not installed");
    bench_add_kernel(c, "device", (bench_kernel){"kernel", NULL, NULL}, bench_threads(1), c, 1);
    bench_measure(c);
}

Test(results, a_row_has_its_samples_ratio_bandwidth_and_place_in_a_sweep)
{
    trial(false, known_study);
    json_t *expected =
        json_pack("{ss ss ss ss ss ss ss sf sf ss sf sf sf sf ss sf sf s{ss sf} sb si s[fffffff]}",
                  "run_name", "trial/slow/size/4", "study", "trial", "variant", "slow", "case",
                  "size/4", "cache", "streaming", "unit", "ns", "per", "access", "real_time", 150.,
                  "cpu_time", 150., "time_unit", "ns", "median", 150., "ratio", 1.5, "ratio_low",
                  1.5, "ratio_high", 1.5, "baseline", "trial/raw/size/4", "bytes", 3000.,
                  "bytes_per_second", 2e9, "sweep", "axis", "size", "value", 4., "noise_twin",
                  false, "iterations", 7, "samples", 150., 150., 150., 150., 150., 150., 150.);
    cr_assert_not_null(expected);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(expected, key, value) cr_assert(
        json_equal(json_object_get(trial_row("trial/slow/size/4"), key), value), "%s", key);
    json_decref(expected);
    cr_assert(bench_is_set(trial_row("trial/raw_again/size/4"), "noise_twin"));
}

Test(results, variants_that_cannot_run_are_named_with_the_reason)
{
    char *skipped = json_dumps(json_object_get(trial(false, known_study), "skipped_variants"), 0);
    cr_assert_str_eq(skipped, "[{\"name\": \"peer\", \"reason\": \"not installed\"}, "
                              "{\"name\": \"device\", \"reason\": \"it needs a GPU\"}]");
    free(skipped);
}

Test(results, each_round_times_every_variant_in_an_order_that_varies)
{
    trial(false, known_study);
    const char *rounds = order + strlen("abcd"); /* After verification. */
    cr_assert_eq(strlen(rounds), (size_t)5 * BENCH_QUICK_ROUNDS);
    int repeats = 0;
    for (const char *round = rounds; *round != '\0'; round += 5) {
        for (const char *variant = "abcd"; *variant != '\0'; variant++)
            cr_assert_not_null(memchr(round, *variant, 5));
        repeats += memcmp(round, rounds, 5) == 0;
    }
    cr_assert_lt(repeats, 3);
}

static void timeless_study(bench_run *run)
{
    bench_case *c = bench_begin(run, BENCH_WARM, NULL);
    bench_add_timed(c, "raw", report_time, &times[4])->verify = judge_time;
    bench_measure(c);
}

static void repeating_study(bench_run *run)
{
    for (int i = 0; i < 2; i++) {
        bench_case *c = bench_begin(run, BENCH_WARM, NULL);
        bench_add_timed(c, "raw", report_time, &times[0])->verify = judge_time;
        bench_measure(c);
    }
}

Test(results, what_the_format_forbids_fails_the_study)
{
    cr_assert_not_null(strstr(bench_text(trial(false, timeless_study), "reason"), "a time of nan"));
    cr_assert_str_eq(bench_text(trial(false, repeating_study), "reason"),
                     "two rows are named trial/raw");
}

Test(results, a_study_for_the_gpu_is_skipped_on_the_host)
{
    const bench_study study = {"trial", "Why?", "Any.", BENCH_GPU, known_study, NULL, 0};
    cr_assert_str_eq(bench_text(trial_of(false, &study), "reason"), "it needs a GPU");
    cr_assert_eq(json_array_size(json_object_get(trial_results, "benchmarks")), 0);
}

/* Makes the known study's results those of a full run on `processor`. */
static void pretend(const char *processor)
{
    trial(false, known_study);
    json_t *context = json_object_get(trial_results, "context");
    json_object_set_new(context, "quick", json_false());
    json_object_set_new(context, "processor", json_string(processor));
    json_object_set_new(context, "ceiling_bytes_per_second", json_real(4e9));
}

static void set_member(const char *row, const char *key, json_t *value)
{
    json_object_set_new((json_t *)trial_row(row), key, value);
}

/* Returns the first entry. */
static const json_t *judged(const char *variants, bench_metric metric, bench_relation relation,
                            double limit, const char *against)
{
    const bench_target target = {"Be fast", variants, "size/*", metric,
                                 relation,  limit,    against,  BENCH_GPU};
    const bench_study study = {"trial", "", "", BENCH_ANYWHERE, NULL, &target, 1};
    json_t *entries = json_object_get(trial_results, "targets");
    json_array_clear(entries);
    int missed = bench_judge_targets(trial_results, &study);
    for (size_t i = 0; i < json_array_size(entries); i++)
        missed -= bench_says(json_array_get(entries, i), "status", "missed");
    cr_assert_eq(missed, 0);
    return json_array_get(entries, 0);
}

#define ASSERT_JUDGED(entry, status, measured)                             \
    do {                                                                   \
        const json_t *got = (entry);                                       \
        cr_assert_str_eq(bench_text(got, "status"), status);               \
        cr_assert_float_eq(bench_number(got, "measured"), measured, 1e-9); \
    } while (0)

Test(targets, are_met_or_missed_on_either_side_of_the_limit)
{
    pretend("gpu");
    ASSERT_JUDGED(judged("slow", BENCH_TIME, BENCH_AT_MOST, 1.5, "raw"), "met", 1.5);
    ASSERT_JUDGED(judged("slow", BENCH_TIME, BENCH_AT_MOST, 1.49, "raw"), "missed", 1.5);
    ASSERT_JUDGED(judged("slow", BENCH_TIME, BENCH_AT_LEAST, 1.51, "raw"), "missed", 1.5);
    ASSERT_JUDGED(judged("slow", BENCH_FIGURE, BENCH_AT_MOST, 1.1, ""), "met", 1.05);
}

Test(targets, take_the_best_rival_whose_output_was_right)
{
    pretend("gpu");
    const json_t *entry = judged("slow", BENCH_TIME, BENCH_AT_MOST, 2, "*");
    ASSERT_JUDGED(entry, "missed", 3);
    cr_assert_str_eq(bench_text(entry, "against"), "trial/fast/size/4");
    ASSERT_JUDGED(judged("fast", BENCH_TIME, BENCH_AT_MOST, 1, "slow  r?w"), "met", 0.5);
    ASSERT_JUDGED(judged("cheat", BENCH_TIME, BENCH_AT_MOST, 1, "raw"), "missed", 0);
}

Test(targets, weigh_bandwidth_by_each_variants_own_bytes)
{
    pretend("gpu");
    ASSERT_JUDGED(judged("fast", BENCH_BANDWIDTH, BENCH_AT_LEAST, 0.5, "*"), "missed", 0.4);
    ASSERT_JUDGED(judged("raw", BENCH_BANDWIDTH, BENCH_AT_LEAST, 0.7, BENCH_CEILING), "met", 0.75);
}

Test(targets, on_code_are_judged_on_any_run_and_those_on_time_only_where_they_are_set)
{
    pretend("host");
    ASSERT_JUDGED(judged("slow", BENCH_TIME, BENCH_AT_MOST, 1, "raw"), "not_measured", 0);
    ASSERT_JUDGED(judged("slow", BENCH_REGISTERS, BENCH_AT_MOST, 1, "raw"), "not_measured", 0);
    set_member("trial/raw/size/4", "code",
               json_pack("{si si}", "instructions", 50, "registers", 16));
    set_member("trial/slow/size/4", "code",
               json_pack("{si si}", "instructions", 55, "registers", 16));
    ASSERT_JUDGED(judged("slow", BENCH_INSTRUCTIONS, BENCH_AT_MOST, 1.05, "raw"), "missed", 1.1);
    ASSERT_JUDGED(judged("slow", BENCH_REGISTERS, BENCH_AT_MOST, 1, "raw"), "met", 1);
}

Test(targets, without_a_row_or_a_rival_are_not_measured)
{
    pretend("gpu");
    ASSERT_JUDGED(judged("peer", BENCH_TIME, BENCH_AT_MOST, 9, "raw"), "not_measured", 0);
    ASSERT_JUDGED(judged("slow", BENCH_TIME, BENCH_AT_MOST, 9, "peer"), "not_measured", 0);
}

Test(targets, print_each_miss_and_hold_the_noise_to_one_percent_either_way)
{
    pretend("gpu");
    set_member("trial/raw_again/size/4", "ratio", json_real(0.98));
    judged("slow fast", BENCH_TIME, BENCH_AT_MOST, 1.02, "raw");
    char text[1024] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    bench_print_targets(out, trial_results);
    cr_assert_eq(fclose(out), 0);
    cr_assert_str_eq(
        text,
        "\nTargets\ntrial: Be fast\n"
        "  MISSED 1.500, at most 1.02: time of trial/slow/size/4 over trial/raw/size/4\n"
        "trial: The noise floor is under 1%\n"
        "  MISSED 0.980, at least 0.99: time of trial/raw_again/size/4 over trial/raw/size/4\n"
        "0 met, 1 missed, 0 not measured\nNoise floors: 0 met, 1 missed, 0 not measured\n");
}
