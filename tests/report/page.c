#include "made_up.h"

#include <stdlib.h>
#include <unistd.h>

TestSuite(page, .init = enter_scratch, .fini = leave_scratch);

/* A study of the bound, in which the descriptors take `cost` times as long as the rest. */
static void add_bound_study(json_t *run, const char *name, double cost, double noise)
{
    add_study(run, name, "ok");
    add_case(run, "", "raw", noise);
    add_row(run, "fixed_0", 1, 0.001);
    add_row(run, "dynamic", 1, 0.001);
    add_row(run, "descriptor_beside", cost, 0.001);
    add_row(run, "descriptor_apart", cost, 0.001);
}

static json_t *bound_run(double single, double scattered, double noise)
{
    json_t *run = new_run("gpu");
    add_bound_study(run, "single", single, noise);
    add_bound_study(run, "scattered", scattered, noise);
    return run;
}

static size_t count_in(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/* Charts are optional, so a test of them skips where there is no gnuplot. */
static const char *charted_page_of(const json_t *run)
{
    const char *page = page_of(run);
    if (strstr(page, "gnuplot is not installed"))
        cr_skip_test("no gnuplot");
    return page;
}

Test(page, gives_the_verdict_that_the_data_does)
{
    EXPECT_IN(prose_of(bound_run(1, 1, 0.002)), "GPU?No.");
    EXPECT_IN(prose_of(bound_run(1.01, 1.5, 0.002)), "GPU?Only across many small arrays.");
    EXPECT_IN(prose_of(bound_run(1.05, 1.5, 0.002)), "GPU?Yes, above all across many");
    const char *prose = prose_of(bound_run(1.25, 1, 0.002));
    EXPECT_IN(prose, "GPU?Yes.");
    EXPECT_IN(prose, "on a single access?25% slower");
    EXPECT_IN(prose, "across many arrays?No measurable difference");
    EXPECT_NOT_IN(prose, "CPU");
}

Test(page, calls_a_difference_inside_the_noise_none)
{
    EXPECT_IN(prose_of(bound_run(1.04, 1, 0.002)), "on a single access?4.0% slower");
    const char *prose = prose_of(bound_run(1.04, 1, 0.05));
    EXPECT_IN(prose, "on a single access?No measurable difference");
    EXPECT_NOT_IN(prose, "% slower");
}

Test(page, advises_on_checks_by_their_cost)
{
    for (int costly = 0; costly < 2; costly++) {
        json_t *run = new_run("gpu");
        add_study(run, "stencil", "ok");
        add_case(run, "seven_point", "raw", 0.001);
        add_row(run, "fixed", 1.1, 0.001);
        add_row(run, "checked", costly ? 1.43 : 1.1, 0.001);
        const char *prose = prose_of(run);
        EXPECT_IN(prose, (costly ? "cost?30% slowerKeep them while" : "differenceLeave them on."));
    }
}

/* A run of `layout` in which AoS takes so many times as long as SoA. */
static json_t *layout_run(double in_order, double at_random)
{
    json_t *run = new_run("gpu");
    add_study(run, "layout", "ok");
    for (int random = 0; random < 2; random++) {
        add_case(run, random ? "32B_all_random" : "32B_all_sequential", "soa_hand", 0.001);
        add_row(run, "soa", 1, 0.001);
        add_row(run, "aos", random ? at_random : in_order, 0.001);
        add_row(run, "aosoa", 0.99, 0.001);
    }
    return run;
}

Test(page, chooses_the_layout_that_loses_least)
{
    const char *prose = prose_of(layout_run(4, 0.25));
    EXPECT_IN(prose, "have?SoA in order, AoS at random");
    EXPECT_IN(prose, "All fields, at random AoSSoA is up to 4.00× as slow");
    EXPECT_IN(prose_of(layout_run(0.5, 0.5)), "have?AoSThe");
}

Test(page, qualifies_the_verdict_by_what_a_sweep_finds)
{
    json_t *mild = bound_run(1.05, 1.5, 0.002), *steep = bound_run(1.05, 1.5, 0.002);
    add_bound_study(mild, "rank", 1.2, 0.002);
    add_bound_study(steep, "rank", 2.5, 0.002);
    EXPECT_NOT_IN(prose_of(mild), "most of the work");
    EXPECT_IN(prose_of(steep), "no measurable difference and a descriptor is up to 2.50× as slow");
}

Test(page, warns_of_a_noisy_run)
{
    EXPECT_IN(prose_of(bound_run(1, 1, 0.1)), "This run is noisy.");
    EXPECT_NOT_IN(prose_of(bound_run(1, 1, 0.01)), "noisy");
}

Test(page, says_that_a_host_run_is_a_cpu_run_and_a_quick_one_quick)
{
    json_t *run = new_run("host");
    set(json_object_get(run, "context"), "quick", json_true());
    add_bound_study(run, "single", 1, 0.01);
    const char *prose = prose_of(run);
    EXPECT_IN(prose, "This is a CPU run.");
    EXPECT_IN(prose, "This is a quick run.");
    EXPECT_IN(prose, "worth it on this CPU?Not in the studies of this run.");
}

Test(page, shows_a_study_that_it_does_not_know_and_answers_nothing_else)
{
    json_t *run = new_run("gpu");
    add_study(run, "novel", "ok");
    add_case(run, "big", "rival", 0.001);
    set(add_row(run, "ours", 0.25, 0.001), "bytes_per_second", json_real(1.5e12));
    const char *prose = prose_of(run);
    EXPECT_IN(prose, "ours is 4.00× as fast as rival (big)");
    EXPECT_IN(prose, "1,50075%");
    EXPECT_NOT_IN(prose, "worth it");
}

Test(page, shows_skipped_and_failed_studies_with_their_reasons)
{
    json_t *run = new_run("gpu");
    set(add_study(run, "big", "skipped"), "reason", json_string("too little memory"));
    json_t *study = add_study(run, "single", "failed");
    set(study, "reason", json_string("an output was wrong"));
    set(study, "skipped_variants", json_pack("[{ss ss}]", "name", "glm", "reason", "not there"));
    add_case(run, "", "raw", 0.001);
    add_row(run, "fixed_0", 1, 0.001);
    set(add_row(run, "descriptor_apart", 7.77, 0.001), "flags", json_pack("[s]", "wrong"));
    const char *prose = prose_of(run);
    EXPECT_IN(prose, "skipped too little memory");
    EXPECT_IN(prose, "The study single failed: an output was wrong");
    EXPECT_IN(prose, "Skipped glm: not there");
    EXPECT_IN(prose, "wrong output");
    EXPECT_NOT_IN(prose, "7.77");
}

Test(page, shows_the_worst_row_of_each_target)
{
    json_t *run = bound_run(1, 1, 0.001);
    const double measured[] = {1.01, 1.09, 1.03};
    for (int i = 0; i < 3; i++)
        json_array_append_new(json_object_get(run, "targets"),
                              json_pack("{ss ss ss sf ss sf}", "study", "single", "text", "Free",
                                        "relation", "at_most", "limit", 1.02, "status",
                                        i ? "missed" : "met", "measured", measured[i]));
    const char *prose = prose_of(run);
    EXPECT_IN(prose, "meets 0 of the 1 speed targets that it measured. The misses are in single.");
    EXPECT_IN(prose, "missedFree 1.09 against a limit of 1.02");
}

Test(page, counts_noise_floors_apart_from_targets)
{
    json_t *run = bound_run(1, 1, 0.001);
    for (int noise = 0; noise < 2; noise++)
        json_array_append_new(json_object_get(run, "targets"),
                              json_pack("{ss ss ss sf ss sf}", "study", "single", "text",
                                        noise ? "The noise floor is under 1%" : "Free", "relation",
                                        "at_most", "limit", 1.01, "status",
                                        noise ? "missed" : "met", "measured", 1.0 + noise));
    const char *prose = prose_of(run);
    EXPECT_IN(prose, "meets 1 of the 1 speed targets that it measured. Apart from those, 0 of 1 ");
    EXPECT_IN(prose, "Targets: 1 of 1 met; the noise is over 1%");
}

Test(page, draws_a_sweep_as_one_chart_and_other_cases_as_one_each)
{
    json_t *run = new_run("gpu");
    add_study(run, "s", "ok");
    const char *const cases[] = {"a", "b", "c", "d", "e"};
    for (size_t i = 0; i < 5; i++) {
        add_case(run, cases[i], "raw", 0.001);
        if (i < 3)
            set(json_array_get(json_object_get(run, "benchmarks"), 3 * i), "sweep",
                json_pack("{ss si}", "axis", "bytes", "value", 1024 << 8 * i));
        add_row(run, "v", 1.5, 0.01);
    }
    const char *page = charted_page_of(run);
    cr_expect_eq(count_in(page, "<svg"), 3);
    EXPECT_IN(page, "64 MiB");
    EXPECT_NOT_IN(page, "TEXT");
}

Test(page, draws_many_cases_of_few_variants_as_a_chart_for_each_variant)
{
    json_t *run = new_run("gpu");
    add_study(run, "s", "ok");
    for (char name[] = "a"; name[0] <= 'j'; name[0]++) {
        add_case(run, name, name[0] == 'j' ? "memset" : "memcpy", 0.001);
        add_row(run, "ours", 1.1, 0.01);
        add_row(run, "plain", 3, 0.01);
    }
    const char *page = charted_page_of(run);
    cr_expect_eq(count_in(page, "<svg"), 2);
    cr_expect_eq(count_in(page, ">j (memset)<"), 2);
}

Test(page, keeps_text_from_the_file_as_text)
{
    const char *text = "<b>'\"`touch ran`\n&%s^{x}";
    json_t *run = new_run("gpu");
    set(json_object_get(run, "context"), "device", json_string(text));
    set(add_study(run, text, "ok"), "question", json_string(text));
    add_case(run, text, "raw", 0.001);
    add_row(run, text, 2, 0.01);
    const char *page = charted_page_of(run);
    EXPECT_NOT_IN(page, "<b>'");
    EXPECT_IN(strstr(page, "<svg"), "&#60;b&#62;&#39;&#34;`touch ran` &#38;%s^{x}</t");
    cr_expect_neq(access("ran", F_OK), 0);
}

Test(page, draws_extreme_ratios)
{
    json_t *run = new_run("gpu");
    add_study(run, "s", "ok");
    add_case(run, "", "raw", 0.99);
    add_row(run, "quick", 1e-20, 0);
    add_row(run, "slow", 1e20, 1e19);
    cr_expect_eq(count_in(charted_page_of(run), "<svg"), 1);
}

Test(page, has_answers_and_tables_without_gnuplot)
{
    cr_assert_eq(setenv("PATH", ".", 1), 0);
    const char *prose = prose_of(bound_run(1.25, 1, 0.002));
    EXPECT_IN(prose, "Charts are missing: gnuplot is not installed");
    EXPECT_IN(prose, "descriptor_apart1.25 µs");
    cr_expect_eq(report_chart("chart.svg", "run.json"), REPORT_TROUBLE);
    cr_expect_neq(access("chart.svg", F_OK), 0);
}

Test(page, never_replaces_the_results)
{
    cr_expect_eq(report_page("./run.json", save("run.json", new_run("gpu"))), REPORT_TROUBLE);
    EXPECT_IN(text_in("run.json"), "offless_schema_version");
}
