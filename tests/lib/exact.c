/* Exact sums and dot products, against exact arithmetic. */
#include "arena.h"
#include "exact_model.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <offless/private/type/float16.h>

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

static exact_model model;

/* The exponents of each type's least and greatest numbers. */
static const struct format {
    offless_type type;
    int low, high;
} formats[] = {{OFFLESS_DOUBLE, -1074, 1023},
               {OFFLESS_FLOAT, -149, 126},
               {OFFLESS_HALF, -24, 14},
               {OFFLESS_BFLOAT16, -133, 126}};

static void store(void *element, offless_type type, double x)
{
    if (type == OFFLESS_DOUBLE)
        *(double *)element = x;
    else if (type == OFFLESS_FLOAT)
        *(float *)element = (float)x;
    else
        *(uint16_t *)element = offless_priv_float16_of_double(type, x);
}

static double load(const void *element, offless_type type)
{
    return type == OFFLESS_DOUBLE ? *(const double *)element
           : type == OFFLESS_FLOAT
               ? *(const float *)element
               : offless_priv_float16_to_float(type, *(const uint16_t *)element);
}

/* Every NaN that an exact sum gives has the same bits. */
static bool same(double got, double wanted)
{
    return offless_priv_bits_of_double(got) ==
           (isnan(wanted) ? UINT64_C(0x7ff8) << 48 : offless_priv_bits_of_double(wanted));
}

#define ASSERT_SAME(got, wanted, label, n)                                                      \
    do {                                                                                        \
        if (!same(got, wanted))                                                                 \
            cr_assert_fail("%s %d: got %a, expected %a", label, (int)(n), got, (double)wanted); \
    } while (0)

/* Checks the sum of `a`, or its product with a `b`, both at once and by way of a total. */
static void require_value(offless_region a, const offless_region *b, double wanted, int n)
{
    double got = 7;
    offless_exact total = OFFLESS_EMPTY;
    ASSERT_OK(b ? offless_exact_dot(&got, a, *b, NULL) : offless_exact_sum(&got, a, NULL));
    ASSERT_SAME(got, wanted, b ? "dot" : "sum", n);
    ASSERT_OK(b ? offless_exact_add_dot(&total, a, *b, NULL) : offless_exact_add(&total, a, NULL));
    got = offless_exact_value(&total);
    ASSERT_SAME(got, wanted, b ? "total of products" : "total", n);
}

/* ---- Sums whose values are known ---- */

typedef struct known {
    double a[4], b[4], wanted;
} known;

/* Each case alone, and scattered among zeros for one block of threads and for many. */
static void require_known(offless_space space, offless_type type, const known *cases, int count,
                          bool dot)
{
    const size_t size = offless_type_size(type);
    const int64_t lengths[] = {4, 1000, 70001};
    arena m = arena_new(space, 2 * (size_t)lengths[2] * size);
    for (int n = 0; n < 3 * count; n++) {
        const int64_t length = lengths[n % 3];
        const offless_region a = DENSE(m.bytes, type, length);
        const offless_region b = DENSE(m.bytes + (size_t)length * size, type, length);
        memset(m.model, 0, m.size);
        for (int i = 0; i < 4; i++) {
            store(arena_element(&m, a, i * (length / 4)), type, cases[n / 3].a[i]);
            store(arena_element(&m, b, i * (length / 4)), type, cases[n / 3].b[i]);
        }
        arena_upload(&m);
        require_value(a, dot ? &b : NULL, cases[n / 3].wanted, n / 3);
    }
    arena_free(&m);
}

HOST_AND_GPU(exact, rounds_once_with_ties_to_even)
{
    const known sums[] = {{{1, 0x1p-53}, {0}, 1},
                          {{1, 0x1p-53, DBL_TRUE_MIN}, {0}, 1 + 0x1p-52},
                          {{1, 0x1p-53, 0x1p-54}, {0}, 1 + 0x1p-52},
                          {{1, 0x1p-52, 0x1p-53}, {0}, 1 + 0x1p-51},
                          {{1, 0x1p-52, 0x1p-53, -DBL_TRUE_MIN}, {0}, 1 + 0x1p-52},
                          {{-1, -0x1p-53, -0x1p-200}, {0}, -1 - 0x1p-52},
                          {{2, -0x1p-53}, {0}, 2},
                          {{2, -0x1p-53, -0x1p-900}, {0}, 2 - 0x1p-52},
                          {{1e300, 1, -1e300}, {0}, 1},
                          {{DBL_MIN, -DBL_TRUE_MIN}, {0}, DBL_MIN - DBL_TRUE_MIN},
                          {{DBL_MAX, -DBL_TRUE_MIN, -DBL_MAX}, {0}, -DBL_TRUE_MIN}};
    require_known(space, OFFLESS_DOUBLE, sums, COUNT(sums), false);
}

HOST_AND_GPU(exact, overflows_only_at_the_end)
{
    const known sums[] = {{{DBL_MAX, DBL_MAX, -DBL_MAX}, {0}, DBL_MAX},
                          {{-DBL_MAX, -DBL_MAX}, {0}, -INFINITY},
                          {{DBL_MAX, 0x1p970}, {0}, INFINITY},
                          {{DBL_MAX, 0x1p970, -DBL_TRUE_MIN}, {0}, DBL_MAX},
                          {{DBL_MAX, DBL_MAX, -INFINITY}, {0}, -INFINITY}};
    require_known(space, OFFLESS_DOUBLE, sums, COUNT(sums), false);
}

HOST_AND_GPU(exact, keeps_products_that_no_double_holds)
{
    const double least = DBL_TRUE_MIN;
    const known dots[] = {{{1 + 0x1p-52, -1}, {1 - 0x1p-52, 1}, -0x1p-104},
                          {{DBL_MAX, 3, DBL_MAX}, {DBL_MAX, 5, -DBL_MAX}, 15},
                          {{DBL_MAX}, {-DBL_MAX}, -INFINITY},
                          {{least}, {0.5}, 0},
                          {{least, least}, {0.5, least}, least},
                          {{least}, {1.5}, 2 * least},
                          {{least, least}, {1.5, -least}, least},
                          {{least}, {-least}, -0.0},
                          {{1, 0x1p-53, least}, {1, 1, least}, 1 + 0x1p-52},
                          {{least}, {0x1p1023}, 0x1p-51}};
    require_known(space, OFFLESS_DOUBLE, dots, COUNT(dots), true);
}

HOST_AND_GPU(exact, treats_infinities_nan_and_zeros_as_the_plain_sum_does)
{
    const known sums[] = {
        {{1, INFINITY, INFINITY}, {0}, INFINITY}, {{1, -INFINITY}, {0}, -INFINITY},
        {{INFINITY, 1, -INFINITY}, {0}, NAN},     {{INFINITY, 1, 2, -NAN}, {0}, NAN},
        {{-0.0, -0.0, -0.0, -0.0}, {0}, 0},       {{-1, 1}, {0}, 0}};
    const known dots[] = {{{INFINITY, 1}, {-2, 1}, -INFINITY},
                          {{-INFINITY, 2}, {-INFINITY, INFINITY}, INFINITY},
                          {{INFINITY, INFINITY}, {1, -1}, NAN},
                          {{0}, {INFINITY}, NAN},
                          {{1, 1}, {1, NAN}, NAN},
                          {{-1, -1, -1, -1}, {0}, 0}};
    for (int f = 0; f < COUNT(formats); f++) {
        require_known(space, formats[f].type, sums, COUNT(sums), false);
        require_known(space, formats[f].type, dots, COUNT(dots), true);
    }
}

/* ---- Random sums ---- */

/* Fills both with exponents that are close or far apart. In half of the rounds nearly all terms
 * cancel in pairs, so that the value hangs on every bit of them. */
static void randomise(uint64_t *seed, const arena m[2], const offless_region r[2],
                      const struct format *f)
{
    const int spreads[] = {0, 10, 40, 300, 3000};
    const int64_t count = offless_region_count(r[0]);
    const int64_t pairs = random_in(seed, 0, 1) ? (count - 1) / 2 : 0;
    int centre = random_in(seed, 0, 2) ? 0 : random_in(seed, f->low, f->high);
    for (int k = 0; k < 2; k++, centre = random_in(seed, 0, 3) ? -centre / 2 : centre) {
        const int spread = spreads[random_in(seed, 0, 4)];
        const int low = centre - spread > f->low ? centre - spread : f->low;
        const int high = centre + spread < f->high ? centre + spread : f->high;
        for (int64_t n = 0; n < count - pairs; n++) {
            const double x = random_double(seed, low, n < pairs || pairs == 0 ? high : low);
            store(arena_element(&m[k], r[k], n), f->type, x);
            if (n < pairs)
                store(arena_element(&m[k], r[k], count - 1 - n), f->type, k == 0 ? -x : x);
        }
        arena_upload(&m[k]);
    }
}

static double model_of(const arena m[2], const offless_region r[2], bool dot)
{
    for (int64_t n = offless_region_count(r[0]) - 1; n >= 0; n--)
        exact_model_add(&model, load(arena_element(&m[0], r[0], n), r[0].type),
                        dot ? load(arena_element(&m[1], r[1], n), r[1].type) : 1);
    return exact_model_value(&model);
}

static void require_as_model(offless_space space, uint64_t seed, int rounds, bool large,
                             void (*require)(offless_region, const offless_region *, double, int))
{
    const size_t bytes = (large ? LARGE_SHAPE : 3000) * 4 * sizeof(double);
    arena m[] = {arena_new(space, bytes), arena_new(space, bytes)};
    for (int round = 0; round < rounds; round++) {
        const struct format *const f = &formats[round % 2 ? 0 : round / 2 % 4];
        const size_t size = offless_type_size(f->type);
        offless_region shape =
            large ? random_large_shape(&seed, size) : random_shape(&seed, f->type, size, 3000);
        shape.type = f->type;
        offless_region r[2];
        for (int k = 0; k < 2; k++)
            r[k] = random_layout(&seed, &m[k], shape, size);
        if (random_in(&seed, 0, 1)) {
            r[1] = r[0];
            r[1].data = m[1].bytes + ((unsigned char *)r[0].data - m[0].bytes);
        }
        randomise(&seed, m, r, f);
        require(r[0], NULL, model_of(m, r, false), round);
        require(r[0], &r[1], model_of(m, r, true), round);
    }
    for (int k = 0; k < 2; k++) {
        cr_assert(arena_matches(&m[k]));
        arena_free(&m[k]);
    }
}

HOST_AND_DEVICE(exact, agrees_with_exact_arithmetic_in_any_layout)
{
    require_as_model(space, 16, rounds_of(1200), false, require_value);
}

HOST_AND_GPU(exact, agrees_with_exact_arithmetic_on_large_arrays_with_threads)
{
    ASSERT_OK(offless_set_threads(3));
    require_as_model(space, 17, space == OFFLESS_HOST ? 8 : 48, true, require_value);
}

static void require_in_other_modes(offless_region a, const offless_region *b, double wanted, int n)
{
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    for (int k = 0; k < COUNT(modes); k++) {
        cr_assert_eq(fesetround(modes[k]), 0);
        require_value(a, b, wanted, n);
    }
#ifdef __x86_64__
    const unsigned before = _mm_getcsr();
    _mm_setcsr(before | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    require_value(a, b, wanted, n);
    _mm_setcsr(before);
#endif
}

Test(exact, ignores_the_floating_point_modes)
{
    require_as_model(OFFLESS_HOST, 18, 200, false, require_in_other_modes);
}

/* Long enough for the GPU to cut off its ends. */
HOST_AND_GPU(exact, counts_each_element_of_a_long_unaligned_run_once)
{
    const int64_t count = ((int64_t)1 << 22) + 9;
    arena m = arena_new(space, (size_t)count * sizeof(float));
    for (int64_t n = 0; n < count; n++)
        ((float *)m.model)[n] = (float)n;
    arena_upload(&m);
    for (int64_t first = 0; first < 4; first++) {
        const offless_region a = DENSE((float *)m.bytes + first, OFFLESS_FLOAT, count - first);
        require_value(a, NULL, (double)(count - first) * (double)(first + count - 1) / 2,
                      (int)first);
    }
    arena_free(&m);
}

/* Unoptimised or under a sanitizer, the CPU would take a minute over so many. */
#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer) || !defined(__OPTIMIZE__)
#define ROWS_ON_HOST 1000
#else
#define ROWS_ON_HOST 525000
#endif

/* One row, many times over. Its terms are all ones in binary, the worst for carries; on the GPU,
 * also with others so far from them that no thread can keep its own sum. */
HOST_AND_GPU(exact, carries_through_more_than_2_to_the_31_terms)
{
    const double ones = 2 - 0x1p-52;
    arena m = arena_new(space, 4096 * sizeof(double));
    offless_region a =
        DENSE(m.bytes, OFFLESS_DOUBLE, space == OFFLESS_HOST ? ROWS_ON_HOST : 1 << 22, 4096);
    a.dim[0].stride = 0;
    uint64_t seed = 19;
    for (int far = 0; far <= (space == OFFLESS_HOST ? 0 : 900); far += 900) {
        for (int n = 0; n < 4096; n++) {
            ((double *)m.model)[n] = ldexp(far ? -ones : ones, -random_in(&seed, 0, far));
            exact_model_add(&model, ((double *)m.model)[n], (double)a.dim[0].length);
        }
        arena_upload(&m);
        double got = 0;
        const double wanted = exact_model_value(&model);
        ASSERT_OK(offless_exact_sum(&got, a, NULL));
        ASSERT_SAME(got, wanted, "spread", far);
    }
    arena_free(&m);
}

/* ---- Spaces, streams and refusals ---- */

static const double cancelling[] = {1e100, 3, -1e100, 0.25};

static arena holding(offless_space space, const void *content, size_t size)
{
    const arena m = arena_new(space, size);
    memcpy(m.model, content, size);
    arena_upload(&m);
    return m;
}

FAKE_AND_GPU(exact, takes_the_array_and_the_outcome_in_any_spaces)
{
    for (int n = 0; n < 16; n++) {
        offless_exact total = OFFLESS_EMPTY;
        ASSERT_OK(offless_exact_add(&total, DENSE(&(double){100}, OFFLESS_DOUBLE, 1), NULL));
        arena terms = holding((offless_space)(n / 4), cancelling, sizeof cancelling);
        arena sum = holding((offless_space)(n % 4), &total, sizeof total);
        arena result = arena_new(sum.space, 3 * sizeof(double));
        const offless_region a = DENSE(terms.bytes, OFFLESS_DOUBLE, 4);
        const offless_region none = DENSE(terms.bytes, OFFLESS_DOUBLE, 0);
        ASSERT_OK(offless_exact_sum((double *)result.bytes, a, NULL));
        ASSERT_OK(offless_exact_dot((double *)result.bytes + 1, none, none, NULL));
        for (int k = 0; k < 3; k++)
            ASSERT_OK(offless_exact_add((offless_exact *)sum.bytes, k == 1 ? none : a, NULL));
        memcpy(result.model, (double[]){3.25, 0}, 2 * sizeof(double));
        cr_assert(arena_matches(&result), "spaces %d", n);
        move_bytes(&total, sum.bytes, sizeof total);
        cr_assert_eq(offless_exact_value(&total), 106.5, "spaces %d", n);
        if (sum.space == OFFLESS_DEVICE) {
            cr_assert(isnan(offless_exact_value((offless_exact *)sum.bytes)));
            cr_assert_not_null(strstr(offless_last_error(), "`total` is in device memory"));
        }
        arena_free(&terms);
        arena_free(&sum);
        arena_free(&result);
    }
}

Test(exact_fake, only_queues_unless_given_ordinary_host_memory, .init = fake_install)
{
    offless_exact near = OFFLESS_EMPTY;
    offless_exact *const far = fake_allocate(OFFLESS_DEVICE, sizeof *far);
    const offless_region a = DENSE(fake_allocate(OFFLESS_DEVICE, 32), OFFLESS_DOUBLE, 4);
    const offless_region on_host = DENSE(&(double){1}, OFFLESS_DOUBLE, 1);
    const offless_stream stream = (offless_stream)&near;
    fake_capture(stream);
    ASSERT_OK(offless_exact_add_dot(far, a, a, stream));
    ASSERT_REFUSED(offless_exact_add(&near, a, stream), OFFLESS_ERROR_UNREACHABLE, "graph");
    ASSERT_REFUSED(offless_exact_add(far, on_host, stream), OFFLESS_ERROR_UNREACHABLE, "graph");
    cr_assert_str_eq(fake_trace(), "exact");
    fake_capture(NULL);
    ASSERT_OK(offless_exact_add(&near, a, stream));
    cr_assert_str_eq(fake_trace(), "borrow exact wait give_back");
}

Test(exact_fake, a_failure_leaves_the_total_alone_and_keeps_no_scratch, .init = fake_install)
{
    arena terms = holding(OFFLESS_DEVICE, cancelling, sizeof cancelling);
    offless_exact total = OFFLESS_EMPTY;
    int n = 0;
    for (bool failed = true; failed;) {
        fake_fail_at(++n);
        const offless_status status =
            offless_exact_add(&total, DENSE(terms.bytes, OFFLESS_DOUBLE, 4), NULL);
        failed = !fake_fail_at(0);
        cr_assert_eq(status, failed ? OFFLESS_ERROR_CUDA : OFFLESS_OK);
        cr_assert_eq(offless_exact_value(&total), failed ? 0 : 3.25);
        cr_assert_eq(fake_outstanding(), 1);
    }
    cr_assert_gt(n, 4);
    arena_free(&terms);
}

#if HAVE_CUDA
Test(exact_device, a_graph_adds_anew_at_each_launch, .init = require_gpu)
{
    offless_exact total = OFFLESS_EMPTY;
    arena terms = holding(OFFLESS_DEVICE, cancelling, sizeof cancelling);
    arena sum = holding(OFFLESS_PINNED, &total, sizeof total);
    offless_region a = DENSE(terms.bytes, OFFLESS_DOUBLE, 100000, 4);
    a.dim[0].stride = 0;
    cudaStream_t stream = NULL;
    cudaGraph_t graph = NULL;
    cudaGraphExec_t runnable = NULL;
    ASSERT_CUDA(cudaStreamCreate(&stream));
    ASSERT_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    ASSERT_OK(offless_exact_add((offless_exact *)sum.bytes, a, stream));
    ASSERT_CUDA(cudaStreamEndCapture(stream, &graph));
    ASSERT_CUDA(cudaGraphInstantiate(&runnable, graph, 0));
    for (int n = 1; n <= 3; n++) {
        ASSERT_CUDA(cudaGraphLaunch(runnable, stream));
        ASSERT_OK(offless_synchronize(stream));
        cr_assert_eq(offless_exact_value((offless_exact *)sum.bytes), n * 325000.0);
    }
    arena_free(&terms);
    arena_free(&sum);
}
#endif

FAKE_AND_GPU(exact, refuses_what_a_kernel_cannot_read)
{
    arena m = arena_new(OFFLESS_DEVICE, 32);
    double result = 7;
    ASSERT_REFUSED(offless_exact_sum(&result, DENSE(m.bytes + 4, OFFLESS_DOUBLE, 2), NULL),
                   OFFLESS_ERROR_ALIGNMENT, "aligned");
    ASSERT_REFUSED(offless_exact_dot(&result, DENSE(m.bytes, OFFLESS_DOUBLE, 2),
                                     DENSE(m.model, OFFLESS_DOUBLE, 2), NULL),
                   OFFLESS_ERROR_UNREACHABLE, "copy one first");
    cr_assert_eq(result, 7);
    arena_free(&m);
}

Test(exact, refuses_bad_arguments_by_name)
{
    double data[4] = {0};
    double result = 7;
    const offless_region a = DENSE(data, OFFLESS_DOUBLE, 2);
    ASSERT_REFUSED(offless_exact_sum(NULL, a, NULL), OFFLESS_ERROR_NULL, "`result` is null");
    ASSERT_REFUSED(offless_exact_add(NULL, a, NULL), OFFLESS_ERROR_NULL, "`total` is null");
    ASSERT_REFUSED(offless_exact_sum(&result, DENSE(data, OFFLESS_INT32, 2), NULL),
                   OFFLESS_ERROR_TYPE, "never round integers");
    ASSERT_REFUSED(offless_exact_sum(&result, DENSE(data, OFFLESS_COMPLEX_DOUBLE, 2), NULL),
                   OFFLESS_ERROR_TYPE, "complex double");
    ASSERT_REFUSED(offless_exact_dot(&result, a, DENSE(data, OFFLESS_FLOAT, 2), NULL),
                   OFFLESS_ERROR_TYPE, "float");
    ASSERT_REFUSED(offless_exact_dot(&result, a, DENSE(data, OFFLESS_DOUBLE, 3), NULL),
                   OFFLESS_ERROR_SHAPE, "offless_exact_dot");
    cr_assert_eq(result, 7);
    cr_assert(isnan(offless_exact_value(NULL)));
    cr_assert_str_eq(offless_last_error(), "offless_exact_value: `total` is null");
}
