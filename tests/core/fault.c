/* Makes one bad access, for checks.sh: fault host|device CASE. Exits 0 if nothing stopped it. */
#undef NDEBUG
#include <offless/offless.h>

#include <stdlib.h>
#include <string.h>

OFFLESS_ARRAY(line, int, OFFLESS_FROM(-2));
OFFLESS_ARRAY(plane, int, OFFLESS_FROM(1), OFFLESS_ANY);
OFFLESS_ARRAY_WITH(wide_line, int, OFFLESS_WIDE, OFFLESS_ANY);
OFFLESS_ARRAY(triple, int, OFFLESS_RANGE(1, 3));
OFFLESS_DESCRIPTOR(line_ref, int, 1);

#ifdef __CUDACC__
__device__
#endif
    static int
    misuse(int which)
{
    int memory[32] = {0};
    offless_bounds bounds[1];
    line flux = OFFLESS_EMPTY, empty = OFFLESS_EMPTY;
    plane pressure = OFFLESS_EMPTY;
    wide_line wide = OFFLESS_EMPTY;
    line_ref ref = OFFLESS_EMPTY, no_ref = OFFLESS_EMPTY;
    triple freed = OFFLESS_EMPTY;
    if (OFFLESS_WRAP(&flux, memory, -2, 2) || OFFLESS_WRAP(&pressure, memory, 1, 4, -2, 5) ||
        OFFLESS_CONVERT(&wide, flux) || OFFLESS_DESCRIBE(&ref, bounds, flux))
        return 0;
    const volatile long long far = (1LL << 32) + 1;
    int sum = 0;
    switch (which) {
    case 0: return OFFLESS_AT(flux, -2) + OFFLESS_AT(flux, 2);
    case 1: return OFFLESS_AT(flux, -3);
    case 2: return OFFLESS_AT(pressure, 1, 6);
    case 3: return OFFLESS_AT(flux, far);
    case 4: return OFFLESS_AT(wide, INT64_MIN);
    case 5: return OFFLESS_AT(ref, 3);
    case 6: return OFFLESS_AT(empty, -2);
    case 7: return OFFLESS_FIRST(pressure, which - 5);
    case 9: return OFFLESS_AT(freed, 2);
    case 10: return OFFLESS_AT(no_ref, 1);
    case 11: return OFFLESS_LENGTH(no_ref, 0);
    case 12:
        OFFLESS_GRID_FOR_RANGE (flux, (i, 0, 3000000000U)) /* Case 12. */
            sum++;
        return sum;
    case 13:
        OFFLESS_GRID_FOR (pressure, i, j) /* Case 13. */
            sum++;
        return sum;
    default:
        OFFLESS_GRID_FOR_RANGE (flux, (i, 0, 1LL << 32)) /* Case 8. */
            sum++;
        return sum;
    }
}

#ifdef __CUDACC__

/* Thousands of threads fail at once; or, for case 1, one known thread. */
static __global__ void kernel(int which)
{
    if (which != 1 || (blockIdx.x == 3 && threadIdx.x == 5))
        (void)misuse(which);
}

extern "C" int misuse_on_device(int which)
{
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0)
        return 77;
    kernel<<<which == 13 ? dim3(1, 1, 2) : dim3(1000), 256>>>(which);
    return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}

#else

#include "config.h"

int misuse_on_device(int which);

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    const int which = (int)strtol(argv[2], NULL, 10);
    if (strcmp(argv[1], "host") == 0)
        return misuse(which);
#if HAVE_CUDA
    return misuse_on_device(which);
#else
    return 77;
#endif
}

#endif
