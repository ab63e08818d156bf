/* Kernels for codegen.sh, each beside its hand-indexed twin. Never run. */
#define OFFLESS_CHECKS 0
#include <offless/offless.h>

#define KERNEL extern "C" __global__ void
#define THREAD ((int)(blockIdx.x * blockDim.x + threadIdx.x))

OFFLESS_ARRAY(from0, int, OFFLESS_FROM(0));
OFFLESS_ARRAY(from5, int, OFFLESS_FROM(5));
OFFLESS_ARRAY(const_from0, const int, OFFLESS_FROM(0));
OFFLESS_ARRAY(window, int, OFFLESS_ANY);
OFFLESS_DESCRIPTOR(window_ref, int, 1);
OFFLESS_ARRAY_WITH(cube, double, OFFLESS_COLUMN_MAJOR, OFFLESS_FROM(-1), OFFLESS_FROM(-1),
                   OFFLESS_FROM(-1));
OFFLESS_ARRAY_WITH(plane, double, OFFLESS_STRIDED, OFFLESS_ANY, OFFLESS_ANY);
OFFLESS_ARRAY(tile, int, OFFLESS_RANGE(-1, 16), OFFLESS_RANGE(-1, 16));

KERNEL raw0(int *p)
{
    p[THREAD] = 1;
}
KERNEL fixed0(from0 a)
{
    OFFLESS_AT(a, THREAD) = 1;
}
KERNEL raw5(int *p)
{
    p[THREAD - 5] = 1;
}
KERNEL fixed5(from5 a)
{
    OFFLESS_AT(a, THREAD) = 1;
}
KERNEL described(window_ref a)
{
    OFFLESS_AT(a, THREAD) = 1;
}

/* The view is in memory too, so a stored bound would show as a load. */
KERNEL raw_in_memory(int *const *p)
{
    p[THREAD][THREAD - 5] = 1;
}
KERNEL fixed_in_memory(const from5 *a)
{
    OFFLESS_AT(a[THREAD], THREAD) = 1;
}
KERNEL dynamic_in_memory(const window *a)
{
    OFFLESS_AT(a[THREAD], THREAD) = 1;
}

/* Each store may change an int bound, or the int that is read next. */
#define FOUR_TIMES _Pragma("unroll") for (int k = 0; k < 4; k++)

KERNEL described_often(window_ref a)
{
    FOUR_TIMES OFFLESS_AT(a, THREAD + k) = k;
}

KERNEL hoisted_often(window_ref ref)
{
    window a;
    if (OFFLESS_CONVERT(&a, ref) == OFFLESS_OK)
        FOUR_TIMES OFFLESS_AT(a, THREAD + k) = k;
}

KERNEL restrict_parameters(int *__restrict__ out, const int *__restrict__ in)
{
    FOUR_TIMES out[THREAD + k] = in[THREAD];
}
KERNEL not_restricted(from0 out, const_from0 in)
{
    FOUR_TIMES OFFLESS_AT(out, THREAD + k) = OFFLESS_AT(in, THREAD);
}

KERNEL restricted(from0 out, const_from0 in)
{
    OFFLESS_RESTRICT(out);
    OFFLESS_RESTRICT(in);
    FOUR_TIMES OFFLESS_AT(out, THREAD + k) = OFFLESS_AT(in, THREAD);
}

typedef struct raw_cube {
    double *p;
    int row, plane;
} raw_cube;

#define RAW_AT(a, i, j, k) (a).p[((i) + 1) + ((j) + 1) * (a).row + ((k) + 1) * (a).plane]
#define STENCIL(AT)                                                                   \
    const int i = THREAD, j = (int)blockIdx.y, k = (int)blockIdx.z;                   \
    AT(out, i, j, k) = AT(u, i - 1, j, k) + AT(u, i + 1, j, k) + AT(u, i, j - 1, k) + \
                       AT(u, i, j + 1, k) + AT(u, i, j, k - 1) + AT(u, i, j, k + 1)

KERNEL raw_stencil(raw_cube out, raw_cube u)
{
    STENCIL(RAW_AT);
}
KERNEL fixed_stencil(cube out, cube u)
{
    STENCIL(OFFLESS_AT);
}

typedef struct job {
    cube out, u;
    int passes, count, share, more[20];
} job;

/* The division does not depend on the pass. nvcc splits only small parameters into registers. */
KERNEL invariant(job a)
{
#pragma unroll 1
    for (int pass = 0; pass < a.passes; pass++)
#pragma unroll 1
        for (int i = 0, steps = (a.count - THREAD) / a.share; i < steps; i++)
            OFFLESS_AT(a.out, i, THREAD, pass) = OFFLESS_AT(a.u, i, THREAD, pass);
}

KERNEL views(cube a, int n, int d)
{
    cube part;
    plane face, back;
    if (OFFLESS_SLICE(&part, a, 1, n, 1, n, 1, n) == OFFLESS_OK &&
        OFFLESS_FIX(&face, part, d, 0) == OFFLESS_OK &&
        OFFLESS_SECTION(&back, face, 3, 0, -1, 0, n, 2) == OFFLESS_OK)
        OFFLESS_GRID_FOR (back, i, j)
            OFFLESS_AT(back, i, j) += OFFLESS_LAST(a, d);
}

KERNEL shared_tile(from0 out)
{
    __shared__ int storage[18 * 18];
    tile t;
    if (OFFLESS_WRAP(&t, storage, -1, 16, -1, 16) != OFFLESS_OK)
        return;
    OFFLESS_AT(t, threadIdx.y, threadIdx.x) = THREAD;
    __syncthreads();
    OFFLESS_AT(out, THREAD) = OFFLESS_AT(t, threadIdx.y - 1, threadIdx.x - 1);
}

#undef OFFLESS_CHECKS
#define OFFLESS_CHECKS 1
OFFLESS_ARRAY(any_cube, double, OFFLESS_ANY, OFFLESS_ANY, OFFLESS_ANY);

KERNEL checked_stencil(any_cube out, any_cube u)
{
    const int i = (int)blockIdx.z, j = (int)blockIdx.y, k = THREAD;
    OFFLESS_AT(out, i, j, k) = 0.4 * OFFLESS_AT(u, i, j, k) +
                               0.1 * (OFFLESS_AT(u, i, j, k - 1) + OFFLESS_AT(u, i, j, k + 1) +
                                      OFFLESS_AT(u, i, j - 1, k) + OFFLESS_AT(u, i, j + 1, k) +
                                      OFFLESS_AT(u, i - 1, j, k) + OFFLESS_AT(u, i + 1, j, k));
}

KERNEL checked_tile(from0 out)
{
    __shared__ int storage[OFFLESS_ELEMENTS(tile)];
    tile t;
    t.data = storage;
    OFFLESS_AT(t, threadIdx.y, threadIdx.x) = THREAD;
    __syncthreads();
    OFFLESS_AT(out, THREAD) = OFFLESS_AT(t, threadIdx.y - 1, threadIdx.x - 1);
}
