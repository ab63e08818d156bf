#include "bench/survey.h"

#include "measure.h"

double bench_survey(bench_case *c)
{
    bench_open_case *open = (bench_open_case *)c;
    /* Nothing is said of the noise, so the last variant takes the place of the baseline's twin. */
    bench_row *last = &open->rows[BENCH_TWIN];
    *last = open->rows[BENCH_BASELINE];
    bench_verify_case(open);
    for (int r = 0; r < open->count; r++)
        if (open->rows[r].verdict != BENCH_RIGHT)
            bench_fail(open->run, "the output of %s/%s is wrong", open->rows[r].name, open->name);
    *last = open->rows[--open->count];
    c->seconds = 0;
    bench_time_case(open);
    return bench_ratio(last->samples, open->rows[BENCH_BASELINE].samples, open->rounds).value;
}
