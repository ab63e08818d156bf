#include "ramp.h"

#include <criterion/hooks.h>
#include <criterion/options.h>

/* One at a time, since some measure or fill the GPU's memory. */
ReportHook(PRE_ALL)(struct criterion_test_set *tests)
{
    (void)tests;
    criterion_options.jobs = 1;
}

void write_ramp(double *to, int64_t count)
{
    double *const values = malloc((size_t)count * sizeof *values);
    if (values == NULL)
        abort();
    for (int64_t i = 0; i < count; i++)
        values[i] = (double)i;
    const cudaError_t copied =
        cudaMemcpy(to, values, (size_t)count * sizeof *values, cudaMemcpyDefault);
    free(values);
    ASSERT_CUDA(copied);
    ASSERT_CUDA(cudaDeviceSynchronize());
}

double *device_ramp(int64_t count)
{
    void *data = NULL;
    ASSERT_CUDA(cudaMalloc(&data, (size_t)count * sizeof(double)));
    write_ramp(data, count);
    return data;
}

double *pinned_ramp(int64_t count)
{
    void *data = NULL;
    ASSERT_CUDA(cudaMallocHost(&data, (size_t)count * sizeof(double)));
    write_ramp(data, count);
    return data;
}

cudaStream_t new_stream(void)
{
    cudaStream_t stream = NULL;
    ASSERT_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

bool host_work_succeeds(void)
{
    double a[4] = {0}, b[4] = {0}, sum = 0;
    bool equal = false;
    return !offless_fill(DOUBLES(a, 4), &(double){2.5}, NULL) &&
           !offless_copy(DOUBLES(b, 4), DOUBLES(a, 4), NULL) &&
           !offless_sum(&sum, DOUBLES(b, 4), NULL) &&
           !offless_equal(&equal, DOUBLES(a, 4), DOUBLES(b, 4), NULL) && sum == 10 && equal;
}
