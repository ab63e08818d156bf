/* The results, kept from the start in the form that doc/results-format.md describes. */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include "state.h"

#define BENCH_SCHEMA_VERSION 1

json_t *bench_new_results(const bench_run *run, const char *executable);

/* Returns the study's entry, which `results` owns. */
json_t *bench_record_study(json_t *results, const bench_study *study);

/* Sets the status of an entry, which may be null. The first failure stands. */
void bench_record_outcome(json_t *entry, const char *status, const char *reason);

void bench_record_skipped_variant(json_t *entry, const char *name, const char *reason);

/* Adds its rows, and fails the study's entry if an output was not as it should be. */
void bench_record_case(const bench_open_case *c);

/* The file's text, with each study, row, target and listing on one line. The caller frees it.
 * Null if memory runs out. */
char *bench_results_text(json_t *results);

/* Members of an object; "" or 0 when absent. */
const char *bench_text(const json_t *object, const char *key);
double bench_number(const json_t *object, const char *key);
bool bench_says(const json_t *object, const char *key, const char *text);
bool bench_is_set(const json_t *object, const char *key);

#endif
