/* The parts of the page. Each writes HTML to `out`. */
#ifndef BENCH_REPORT_SECTION_H
#define BENCH_REPORT_SECTION_H

#include "chart.h"

/* The variants that load their bound at each access, as a pattern. */
#define DESCRIPTORS "descriptor_beside descriptor_apart"

/* Whether to fix the bound, with the chart of its cost; nothing if no study measured that. */
void section_verdict(FILE *out, plotter *shared, const results *all);

/* That chart. False if there is nothing to draw. */
bool section_bound_chart(FILE *out, plotter *shared, const results *all, bool alone);

/* A card for each further question that the run answers. */
void section_answers(FILE *out, const results *all);

/* A list of the forms of array that the run has; and a key to a study's names, or "". */
void section_forms(FILE *out, const results *all);
const char *section_key(const result_study *study);

/* A study's charts, which go on in and then close an open <div class="charts">. */
void section_figures(FILE *out, plotter *shared, const result_study *study);

/* A study's question, charts, table and targets. Its anchor is "study" and its index. */
void section_study(FILE *out, plotter *shared, const results *all, size_t index);

/* The targets of a study. */
void section_targets(FILE *out, const results *all, const result_study *study);

typedef struct target_tally {
    size_t met, judged;
} target_tally;

/* Of a study's speed targets, or else its noise floors. A null study stands for all. */
target_tally targets_of(const results *all, const result_study *study, bool noise_floors);

/* The lines of style.css, then null. */
extern const char *const report_style[];

#endif
