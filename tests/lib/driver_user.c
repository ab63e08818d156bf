/* A program that loads libraries between its calls, for tests/lib/driver.sh:
 * driver_user DRIVER OTHER, where OTHER is any library that it can load and unload. */
#include <offless/liboffless.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition) ((condition) ? (void)0 : fail(#condition, __LINE__))

static _Noreturn void fail(const char *condition, int line)
{
    (void)fprintf(stderr, "line %d: expected %s\n", line, condition);
    exit(1);
}

static offless_region one_at(void *data)
{
    return (offless_region){data, sizeof(double), OFFLESS_DOUBLE, 1, false, {{0, 1, 1}}};
}

static bool host_work_succeeds(void)
{
    double value = 0, sum = 0;
    offless_region a = one_at(NULL);
    return !offless_new(&a, OFFLESS_HOST, a, OFFLESS_ROW_MAJOR) &&
           !offless_fill(a, &(double){3}, NULL) && !offless_copy(one_at(&value), a, NULL) &&
           !offless_sum(&sum, one_at(&value), NULL) && !offless_free(&a) && sum == 3;
}

static bool is_in(offless_space wanted, void *data)
{
    offless_space space = OFFLESS_MANAGED;
    return !offless_space_of(&space, one_at(data)) && space == wanted;
}

int main(int argc, char **argv)
{
    EXPECT(argc == 3 && host_work_succeeds() && !offless_synchronize(NULL));
    for (int round = 0; round < 3; round++) {
        void *const other = dlopen(argv[2], RTLD_NOW);
        EXPECT(other != NULL && host_work_succeeds() && dlclose(other) == 0);
        /* After the last, the driver takes the place of the other with no call between. */
        EXPECT(round == 2 || host_work_succeeds());
    }
    EXPECT(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD) == NULL);

    void *const driver = dlopen(argv[1], RTLD_NOW);
    EXPECT(driver != NULL);
    void *const memory = dlsym(driver, "stub_memory");
    int *const is_initialised = dlsym(driver, "stub_is_initialised");
    const int *const runtime_calls = dlsym(driver, "stub_runtime_calls");
    EXPECT(host_work_succeeds() && !offless_synchronize(NULL) && is_in(OFFLESS_HOST, memory));
    *is_initialised = 1;
    EXPECT(host_work_succeeds() && is_in(OFFLESS_DEVICE, memory));
    EXPECT(dlclose(driver) == 0 && host_work_succeeds() && is_in(OFFLESS_DEVICE, memory));
    EXPECT(*runtime_calls == 0);
    return 0;
}
