#include "made_up.h"

#include "bench/report/results.h"

#include <stdlib.h>
#include <unistd.h>

TestSuite(reader, .init = enter_scratch, .fini = leave_scratch);

static void expect_refusal(const char *path, const char *cause)
{
    results all = {0};
    (void)printed();
    cr_assert_eq(truncate("printed", 0), 0);
    cr_expect_not(results_read(&all, path), "accepted, and not: %s", cause);
    cr_expect_null(all.root);
    const char *message = printed();
    cr_expect(strstr(message, path) && strstr(message, cause), "not \"%s\" but %s", cause, message);
}

static void expect_refusal_of(const char *text, const char *cause)
{
    expect_refusal(save_text("bad.json", text, strlen(text)), cause);
}

/* A run of three rows; *row is the last. */
static json_t *small_run(json_t **row)
{
    json_t *run = new_run("gpu");
    add_study(run, "single", "ok");
    add_case(run, "", "raw", 0.004);
    *row = add_row(run, "fixed_0", 1.5, 0.01);
    return run;
}

Test(reader, groups_rows_into_cases_and_studies)
{
    json_t *row, *run = small_run(&row);
    add_study(run, "absent", "skipped");
    add_study(run, "loop", "ok");
    add_case(run, "a", "raw", 0.01);
    add_case(run, "b/c", "raw", 0.02);
    results all;
    cr_assert(results_read(&all, save("run.json", run)));
    cr_assert_eq(all.study_count, 3);
    cr_expect_eq(all.studies[0].cases[0].row_count, 3);
    cr_expect_eq(all.studies[1].case_count, 0);
    cr_assert_eq(all.studies[2].case_count, 2);
    cr_expect_str_eq(all.studies[2].cases[1].name, "b/c");
    cr_expect_float_eq(all.studies[2].cases[1].noise, 0.02, 1e-12);
    results_free(&all);
}

Test(reader, ignores_members_and_values_of_later_releases)
{
    json_t *row, *run = small_run(&row);
    set(run, "later", json_pack("[i]", 1));
    set(row, "flags", json_pack("[s]", "later"));
    set(row, "code", json_pack("{ss}", "later", "text"));
    add_study(run, "later", "postponed");
    EXPECT_IN(prose_of(run), "fixed_0 is 50% slower than raw");
}

Test(reader, names_what_is_wrong_with_a_file_that_is_not_results)
{
    expect_refusal("absent.json", "No such file");
    expect_refusal(".", "Is a directory");
    expect_refusal_of("", "empty");
    expect_refusal_of(" \r\n", "empty");
    expect_refusal_of("name,time\nraw,1\n", "line 1 is not JSON");
    expect_refusal_of("{\n\"a\": 1,\n\"a\": 2\n}", "line 3 is not JSON: duplicate");
    expect_refusal_of("{\n\"device\": \"caf\xe9\"}", "line 2 is not UTF-8");
    expect_refusal(save_text("wide.json", "\xff\xfe{\0}\0", 6), "not UTF-8");
    expect_refusal_of("[1, 2]", "not results of offless-bench");
    expect_refusal_of("{\"context\": {}, \"benchmarks\": []}", "not results of offless-bench");
}

Test(reader, refuses_a_newer_schema_whatever_else_it_holds)
{
    expect_refusal_of("{\"context\": {\"offless_schema_version\": 2}}", "version 2 is newer");
    expect_refusal_of("{\"context\": {\"offless_schema_version\": \"1\"}}", "not a version");
}

Test(reader, knows_a_file_that_is_cut_at_any_byte)
{
    json_t *row, *run = small_run(&row);
    set(row, "label", json_string("café"));
    char *text = json_dumps(run, 0);
    for (size_t size = 1; size < strlen(text); size++)
        expect_refusal(save_text("cut.json", text, size), "cut short");
    free(text);
}

Test(reader, places_a_syntax_error_in_the_last_token)
{
    expect_refusal_of("{\"context\": {},}", "expected near '}' (column 16)");
    expect_refusal_of("{\"context\": [}", "line 1 is not JSON");
    expect_refusal_of("{}\n2", "line 2 is not JSON");
}

Test(reader, stops_at_the_size_limit)
{
    cr_assert_eq(truncate(save_text("big.json", "{", 1), (RESULTS_MAX_MIB << 20) + 1), 0);
    expect_refusal("big.json", "over the limit of 32 MiB");
}

Test(reader, names_the_row_and_member_at_fault)
{
    static const char *const faults[][3] = {
        {"median", "\"fast\"", "benchmarks[2]: \"median\" is missing or not a positive number"},
        {"ratio_low", "0", "\"ratio_low\" is missing or not a positive number"},
        {"ratio_high", "1e300", "\"ratio_high\" is missing or not a positive number"},
        {"ratio", "9", "\"ratio\" lies outside its own interval"},
        {"variant", "null", "\"variant\" is missing or not a string"},
        {"bytes", "-1", "\"bytes\" is not a number of 0 or more"},
        {"name", "\"single/raw\"", "\"single/raw\" is there twice"},
        {"baseline", "\"other\"", "does not follow its baseline \"other\""}};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        json_t *row, *run = small_run(&row);
        set(row, faults[i][0], json_loads(faults[i][1], JSON_DECODE_ANY, NULL));
        expect_refusal(save("bad.json", run), faults[i][2]);
    }
    json_t *row, *run = small_run(&row);
    set(run, "studies", json_array());
    expect_refusal(save("bad.json", run), "its study \"single\" is not in \"studies\"");
}
