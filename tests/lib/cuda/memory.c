/* Memory that is not all of one kind, that is too short, or that has run out. */
#include "ramp.h"

#define PAGE 4096

static void check_half_pinned(int half)
{
    const size_t bytes = MANY * sizeof(double);
    double *const host = aligned_alloc(PAGE, bytes);
    const offless_region all = DOUBLES(host, MANY);
    const offless_region device = DOUBLES(device_ramp(MANY), MANY);
    double sum = 0;
    write_ramp(host, MANY);
    ASSERT_CUDA(cudaHostRegister(host + half * MANY / 2, bytes / 2, cudaHostRegisterDefault));
    ASSERT_OK(offless_sum(&sum, all, NULL));
    cr_assert_eq(sum, ramp_sum(MANY));
    ASSERT_OK(offless_fill(all, &(double){1.5}, NULL));
    cr_assert(host[0] == 1.5 && host[MANY - 1] == 1.5);
    ASSERT_OK(offless_copy(all, device, NULL));
    cr_assert(host[1] == 1 && host[MANY - 1] == MANY - 1);
    host[0] = host[MANY - 1] = MANY;
    ASSERT_OK(offless_copy(device, all, NULL));
    ASSERT_OK(offless_sum(&sum, device, NULL));
    cr_assert_eq(sum, ramp_sum(MANY) + MANY + 1);
    ASSERT_REFUSED(offless_check_device(all), OFFLESS_ERROR_UNREACHABLE, "partly");
    ASSERT_CUDA(cudaHostUnregister(host + half * MANY / 2));
    free(host);
}

Test(memory_device, works_on_an_array_whose_first_half_is_pinned, .init = require_gpu)
{
    check_half_pinned(0);
}

Test(memory_device, works_on_an_array_whose_second_half_is_pinned, .init = require_gpu)
{
    check_half_pinned(1);
}

Test(memory_device, refuses_bounds_that_exceed_an_allocation, .init = require_gpu)
{
    double *const a = device_ramp(1000);
    double sum = 7;
    offless_region wild = DOUBLES(a, 2);
    wild.dim[0].stride = INT64_C(1) << 36;
    ASSERT_REFUSED(offless_fill(wild, &sum, NULL), OFFLESS_ERROR_UNREACHABLE, "exceed");
    ASSERT_REFUSED(offless_sum(&sum, DOUBLES(a, 1100), NULL), OFFLESS_ERROR_UNREACHABLE, "exceed");
    ASSERT_REFUSED(offless_copy(DOUBLES(a, 1100), DOUBLES(pinned_ramp(1100), 1100), NULL),
                   OFFLESS_ERROR_UNREACHABLE, "exceed");
    ASSERT_OK(offless_sum(&sum, DOUBLES(a, 1000), NULL));
    cr_assert_eq(sum, ramp_sum(1000));
}

static void take_all_memory(void)
{
    void *taken = NULL;
    for (size_t bytes = (size_t)1 << 38; bytes >= (size_t)64 << 10;)
        if (cudaMalloc(&taken, bytes) != cudaSuccess)
            bytes /= 2;
    (void)cudaGetLastError();
}

static void assert_sums(double *a, cudaStream_t stream)
{
    double sum = 0;
    ASSERT_OK(offless_sum(&sum, DOUBLES(a, 5), stream));
    cr_assert_eq(sum, 10);
    ASSERT_OK(offless_sum(&sum, DOUBLES(a, MANY), stream));
    cr_assert_eq(sum, ramp_sum(MANY));
}

/* CUDA needs some memory to load the kernels, so the first sums have a little. */
Test(memory_device, sums_when_the_gpu_is_full, .init = require_gpu)
{
    double *const a = device_ramp(MANY);
    cudaStream_t streams[] = {new_stream(), new_stream()};
    void *little = NULL;
    ASSERT_CUDA(cudaMalloc(&little, (size_t)19 << 20));
    take_all_memory();
    ASSERT_CUDA(cudaFree(little));
    assert_sums(a, streams[0]);
    take_all_memory();
    assert_sums(a, streams[1]);
    ASSERT_REFUSED(offless_copy(DOUBLES(a + 1, MANY - 1), DOUBLES(a, MANY - 1), streams[1]),
                   OFFLESS_ERROR_MEMORY, "allocating");
    assert_sums(a, streams[1]);
    ASSERT_CUDA(cudaGetLastError());
}
