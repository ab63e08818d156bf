/* The life of a process: before CUDA starts, in a child, in a callback, after a reset, at exit. */
#include "ramp.h"

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#define NOT_INITIALISED 3
#define ALL_WENT_WELL 42

OFFLESS_ARRAY(line, double, OFFLESS_ANY);
OFFLESS_DESCRIPTOR(line_ref, double, 1);

Test(process_device, host_work_leaves_a_loaded_driver_uninitialised)
{
    void *const driver = dlopen("libcuda.so.1", RTLD_NOW);
    int (*const count_devices)(int *) =
        driver != NULL ? (int (*)(int *))dlsym(driver, "cuDeviceGetCount") : NULL;
    const bool worked = host_work_succeeds() && offless_synchronize(NULL) == OFFLESS_OK;
    const int answer = count_devices != NULL ? count_devices(&(int){0}) : 0;
    require_gpu();
    cr_assert(worked, "%s", offless_last_error());
    cr_assert_eq(answer, NOT_INITIALISED);
}

static void assert_goes_well(pid_t child)
{
    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    require_gpu();
    cr_assert(WIFEXITED(status) && WEXITSTATUS(status) == ALL_WENT_WELL, "status %#x", status);
}

Test(process_device, host_work_runs_in_a_forked_child, .init = require_gpu)
{
    double sum = 0;
    ASSERT_OK(offless_sum(&sum, DOUBLES(device_ramp(5), 5), NULL));
    const pid_t child = fork();
    if (child == 0)
        _exit(host_work_succeeds() ? ALL_WENT_WELL : 1);
    assert_goes_well(child);
}

static void work_in_callback(void *worked)
{
    *(bool *)worked = host_work_succeeds();
}

Test(process_device, host_work_runs_in_a_stream_callback, .init = require_gpu)
{
    bool worked = false;
    cudaStream_t stream = new_stream();
    ASSERT_CUDA(cudaLaunchHostFunc(stream, work_in_callback, &worked));
    ASSERT_CUDA(cudaStreamSynchronize(stream));
    cr_assert(worked);
}

static bool (*last_words)(void);

static void at_exit(void)
{
    _exit(last_words() ? ALL_WENT_WELL : 1);
}

static line arrays[OFFLESS_MANAGED + 1];
static line_ref descriptor;

/* In a child, the handler is set before CUDA's own, and so runs when CUDA has shut down. */
static void assert_succeeds_at_exit(bool (*words)(void))
{
    const pid_t child = fork();
    if (child == 0) {
        last_words = words;
        bool ready = atexit(at_exit) == 0 && !OFFLESS_NEW(&descriptor, OFFLESS_DEVICE, 1, 100);
        for (offless_space space = OFFLESS_HOST; space <= OFFLESS_MANAGED; space++)
            ready = ready && !OFFLESS_NEW(&arrays[space], space, 1, 100);
        (ready ? exit : _exit)(2);
    }
    assert_goes_well(child);
}

Test(process_device, host_work_runs_at_exit)
{
    assert_succeeds_at_exit(host_work_succeeds);
}

static bool frees_all(void)
{
    bool freed = true;
    for (offless_space space = OFFLESS_HOST; space <= OFFLESS_MANAGED; space++)
        freed = freed && OFFLESS_FREE(&arrays[space]) == OFFLESS_OK && arrays[space].data == NULL;
    return freed && OFFLESS_FREE(&descriptor) == OFFLESS_OK;
}

Test(process_device, memory_is_freed_at_exit)
{
    assert_succeeds_at_exit(frees_all);
}

/* New memory takes the addresses of the old scratch, so a use of that would spoil a sum. */
Test(process_device, work_goes_on_after_a_reset, .init = require_gpu)
{
    for (int round = 0; round < 3; round++) {
        double *const other = device_ramp(16384);
        double *const a = device_ramp(MANY);
        double sum = 0;
        ASSERT_OK(offless_copy(DOUBLES(a + 1, MANY - 1), DOUBLES(a, MANY - 1), NULL));
        ASSERT_OK(offless_sum(&sum, DOUBLES(a, MANY), NULL));
        cr_assert_eq(sum, ramp_sum(MANY - 1), "round %d", round);
        ASSERT_OK(offless_sum(&sum, DOUBLES(other, 16384), NULL));
        cr_assert_eq(sum, ramp_sum(16384), "round %d", round);
        ASSERT_CUDA(cudaDeviceReset());
        cr_assert(host_work_succeeds(), "%s", offless_last_error());
    }
}
