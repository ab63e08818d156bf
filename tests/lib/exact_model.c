#include "exact_model.h"

#include "tests/support/random.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

__extension__ typedef __int128 wide;

void exact_model_add(exact_model *m, double a, double b)
{
    if (!isfinite(a) || !isfinite(b)) {
        m->not_finite += a * b;
        return;
    }
    int e = 0;
    int f = 0;
    const int64_t x = (int64_t)(frexp(a, &e) * 0x1p53);
    const int64_t y = (int64_t)(frexp(b, &f) * 0x1p53);
    m->at[MODEL_POINT + e + f - 106] += (wide)x * y;
}

/* The binary digits of the sum times `sign`; false if that is negative. */
static bool bits_of(bool *bit, const exact_model *m, int sign)
{
    wide carry = 0;
    for (int k = 0; k < MODEL_BITS; k++) {
        carry += sign * m->at[k];
        bit[k] = carry & 1;
        carry >>= 1;
    }
    return carry == 0;
}

double exact_model_value(exact_model *m)
{
    bool bit[MODEL_BITS];
    const bool negative = !bits_of(bit, m, 1) && bits_of(bit, m, -1);
    int64_t kept = 0;
    int k = MODEL_BITS;
    while (kept < INT64_C(1) << 52 && k > MODEL_POINT - 1074)
        kept = 2 * kept + bit[--k];
    kept += bit[k - 1] && (kept % 2 != 0 || memchr(bit, true, (size_t)k - 1) != NULL);
    const double magnitude = ldexp((double)kept, k - MODEL_POINT);
    const double value = m->not_finite != 0 ? m->not_finite : negative ? -magnitude : magnitude;
    memset(m, 0, sizeof *m);
    return value;
}

double random_double(uint64_t *seed, int low, int high)
{
    const uint64_t upper = random_next(seed);
    const double x = 1 + (double)(upper << 20 | random_next(seed) >> 12) * 0x1p-52;
    const double signed_x = random_in(seed, 0, 1) ? x : -x;
    return ldexp(signed_x, random_in(seed, low, high));
}
