/* Exact arithmetic the slow way, in binary, to judge the exact sums by. It shares no code with the
 * library. */
#ifndef TESTS_LIB_EXACT_MODEL_H
#define TESTS_LIB_EXACT_MODEL_H

#include <stdint.h>

#define MODEL_BITS 4500
#define MODEL_POINT 2300

/* The sum of at[k] * 2^(k - MODEL_POINT), for up to 2^20 terms. It starts as {0}. */
typedef struct exact_model {
    __extension__ __int128 at[MODEL_BITS];
    double not_finite; /* The sum of such terms. */
} exact_model;

void exact_model_add(exact_model *m, double a, double b);

/* The nearest double to the sum of the products. It leaves the model as it started. */
double exact_model_value(exact_model *m);

/* Any sign and 53 random bits, with an exponent in low .. high; fewer bits if it is subnormal. */
double random_double(uint64_t *seed, int low, int high);

#endif
