/* Where work runs and when it waits, seen in the calls that reach the fake device. */
#include "arena.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define ASSERT_CALLS(call, calls)                      \
    do {                                               \
        (void)fake_trace();                            \
        ASSERT_OK(call);                               \
        const char *const traced = fake_trace();       \
        cr_assert_str_eq(traced, calls, "%s", traced); \
    } while (0)

TestSuite(route_fake, .init = fake_install);

static max_align_t streams[2];
static struct CUstream_st *const one = (offless_stream)&streams[0];
static struct CUstream_st *const other = (offless_stream)&streams[1];

/* The doubles 1 .. 8, of which there is one set in each space. */
static offless_region eight_in(offless_space space)
{
    static const double values[] = {1, 2, 3, 4, 5, 6, 7, 8};
    static double on_host[8];
    void *const data = space == OFFLESS_HOST ? on_host : fake_allocate(space, sizeof values);
    fake_move(data, values, sizeof values);
    return DENSE(data, OFFLESS_DOUBLE, 8);
}

static offless_region part(offless_region a, int first, int last, int step)
{
    ASSERT_OK(offless_region_section(&a, a, 0, first, last, step));
    return a;
}

static double at(offless_region a, int index)
{
    return ((const double *)a.data)[index];
}

Test(route_fake, device_memory_is_out_of_the_cpus_reach)
{
    const offless_region device = eight_in(OFFLESS_DEVICE);
    const pid_t child = fork();
    int status = 0;
    if (child == 0) {
        (void)signal(SIGSEGV, SIG_DFL);
        _exit((int)at(device, 0));
    }
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
}

Test(route_fake, work_on_ordinary_memory_never_reaches_the_device)
{
    const offless_region host = eight_in(OFFLESS_HOST);
    double sum = 0;
    ASSERT_CALLS(offless_copy(part(host, 0, 3, 1), part(host, 4, 7, 1), one), "");
    ASSERT_CALLS(offless_copy(host, part(host, 7, 0, -1), one), "");
    ASSERT_CALLS(offless_fill(part(host, 0, 1, 1), &sum, one), "");
    ASSERT_CALLS(offless_halo(host, (const int[]){1}, OFFLESS_MIRRORED, one), "");
    ASSERT_CALLS(offless_sum(&sum, host, one), "");
    cr_assert_eq(sum, 38);
}

Test(route_fake, work_that_a_kernel_can_reach_is_queued_on_its_stream)
{
    const offless_region pinned = eight_in(OFFLESS_PINNED), managed = eight_in(OFFLESS_MANAGED);
    const offless_region device = eight_in(OFFLESS_DEVICE);
    ASSERT_CALLS(offless_fill(managed, &(double){2}, one), "fill");
    ASSERT_CALLS(offless_copy(pinned, managed, one), "copy");
    ASSERT_CALLS(offless_copy(device, pinned, one), "transfer");
    ASSERT_CALLS(offless_copy(device, device, one), "");
    ASSERT_CALLS(offless_halo(device, (const int[]){1}, OFFLESS_PERIODIC, one), "ghosts");
    ASSERT_CALLS(offless_sum(pinned.data, device, one), "reduce");
    ASSERT_OK(offless_synchronize(other));
    cr_assert_eq(at(pinned, 0), 1);
    ASSERT_OK(offless_synchronize(one));
    cr_assert_eq(at(pinned, 0), 16);
}

Test(route_fake, the_cpu_waits_for_the_stream_before_it_touches_pinned_memory)
{
    const offless_region host = eight_in(OFFLESS_HOST), pinned = eight_in(OFFLESS_PINNED);
    double dot = 0;
    ASSERT_OK(offless_fill(pinned, &(double){2}, one));
    ASSERT_CALLS(offless_dot(&dot, host, pinned, one), "wait");
    cr_assert_eq(dot, 72);
    ASSERT_OK(offless_fill(pinned, &(double){3}, one));
    ASSERT_CALLS(offless_copy(host, pinned, one), "wait");
    cr_assert_eq(at(host, 7), 3);
    ASSERT_OK(offless_fill(pinned, &(double){4}, one));
    ASSERT_CALLS(offless_sum(pinned.data, host, one), "wait");
    cr_assert(at(pinned, 0) == 24 && at(pinned, 1) == 4);
}

Test(route_fake, a_result_for_ordinary_memory_is_waited_for)
{
    double sum = 0;
    const offless_region device = eight_in(OFFLESS_DEVICE);
    ASSERT_CALLS(offless_sum(&sum, device, one), "borrow reduce wait give_back");
    cr_assert_eq(sum, 36);
    ASSERT_CALLS(offless_sum(device.data, eight_in(OFFLESS_HOST), one), "fill");
}

Test(route_fake, only_a_real_overlap_takes_a_buffer)
{
    const offless_region a = eight_in(OFFLESS_DEVICE);
    ASSERT_CALLS(offless_copy(part(a, 0, 6, 2), part(a, 1, 7, 2), one), "copy");
    ASSERT_CALLS(offless_copy(part(a, 1, 7, 1), part(a, 0, 6, 1), one),
                 "borrow transfer transfer give_back");
    cr_assert_eq(fake_largest_loan(), 7 * sizeof(double));
}

Test(route_fake, a_transfer_stages_only_a_side_that_is_not_contiguous)
{
    const offless_region host = eight_in(OFFLESS_HOST), device = eight_in(OFFLESS_DEVICE);
    ASSERT_CALLS(offless_copy(device, host, one), "transfer wait");
    ASSERT_CALLS(offless_copy(part(device, 0, 3, 1), part(host, 0, 6, 2), one), "transfer wait");
    ASSERT_CALLS(offless_copy(part(host, 0, 3, 1), part(device, 0, 6, 2), one),
                 "borrow copy transfer wait give_back");
    ASSERT_CALLS(offless_copy(part(device, 7, 0, -1), host, one),
                 "borrow transfer wait copy give_back");
}

Test(route_fake, the_device_does_the_reordering_of_a_transfer)
{
    offless_region rows = DENSE(eight_in(OFFLESS_HOST).data, OFFLESS_DOUBLE, 2, 4);
    offless_region columns = DENSE(eight_in(OFFLESS_DEVICE).data, OFFLESS_DOUBLE, 2, 4);
    columns.dim[0].stride = 1;
    columns.dim[1].stride = 2;
    ASSERT_CALLS(offless_copy(columns, rows, one), "borrow transfer wait copy give_back");
    ASSERT_CALLS(offless_copy(rows, columns, one), "borrow copy transfer wait give_back");
}

static void check_half_pinned(int half)
{
    const offless_region host = eight_in(OFFLESS_HOST), device = eight_in(OFFLESS_DEVICE);
    const offless_region pinned = part(host, 4 * half, 4 * half + 3, 1);
    offless_space space = OFFLESS_DEVICE;
    double sum = 0;
    fake_pin(pinned.data, 4 * sizeof(double));
    ASSERT_OK(offless_space_of(&space, host));
    cr_assert_eq(space, OFFLESS_HOST);
    ASSERT_REFUSED(offless_check_device(part(host, 7, 0, -1)), OFFLESS_ERROR_UNREACHABLE, "partly");
    ASSERT_CALLS(offless_fill(host, &(double){1}, one), "wait");
    ASSERT_CALLS(offless_fill(pinned, &(double){2}, one), "fill");
    ASSERT_CALLS(offless_copy(device, host, one), "wait transfer wait");
    ASSERT_OK(offless_fill(host, &(double){0}, one));
    ASSERT_CALLS(offless_copy(host, device, one), "wait transfer wait");
    ASSERT_CALLS(offless_sum(&sum, host, one), "wait");
    cr_assert_eq(sum, 12);
}

Test(route_fake, an_array_whose_first_half_is_pinned_is_the_cpus)
{
    check_half_pinned(0);
}

Test(route_fake, an_array_whose_second_half_is_pinned_is_the_cpus)
{
    check_half_pinned(1);
}

Test(route_fake, refuses_bounds_that_exceed_an_allocation_at_either_end)
{
    offless_region a = eight_in(OFFLESS_DEVICE);
    a.dim[0].length = 9;
    ASSERT_REFUSED(offless_fill(a, &(double){0}, one), OFFLESS_ERROR_UNREACHABLE, "exceed");
    a.dim[0] = (offless_dim){0, 2, -1};
    ASSERT_REFUSED(offless_fill(a, &(double){0}, one), OFFLESS_ERROR_UNREACHABLE, "exceed");
    cr_assert_str_empty(fake_trace());
}

Test(route_fake, a_capture_refuses_all_that_involves_ordinary_memory)
{
    const offless_region host = eight_in(OFFLESS_HOST), device = eight_in(OFFLESS_DEVICE);
    const offless_region pinned = eight_in(OFFLESS_PINNED);
    double sum = 0;
    fake_capture(one);
    const offless_status statuses[] = {
        offless_fill(host, &sum, one),       offless_copy(device, host, one),
        offless_copy(host, device, one),     offless_copy(host, pinned, one),
        offless_sum(&sum, device, one),      offless_sum(pinned.data, host, one),
        offless_sum(device.data, host, one), offless_sum(&sum, part(device, 1, 0, 1), one)};
    for (size_t n = 0; n < sizeof statuses / sizeof *statuses; n++)
        cr_assert_eq(statuses[n], OFFLESS_ERROR_UNREACHABLE, "call %zu", n);
    cr_assert_str_empty(fake_trace());
    cr_assert(sum == 0 && at(host, 0) == 1 && at(pinned, 0) == 1);
    ASSERT_CALLS(offless_copy(device, part(device, 7, 0, -1), one),
                 "borrow copy transfer give_back");
    ASSERT_CALLS(offless_sum(pinned.data, part(device, 1, 0, 1), one), "fill");
    ASSERT_CALLS(offless_sum(&sum, host, other), "");
}

Test(route_fake, printing_waits_for_every_stream)
{
    const offless_region managed = eight_in(OFFLESS_MANAGED);
    char text[64] = "";
    FILE *const file = fmemopen(text, sizeof text, "w");
    ASSERT_OK(offless_fill(managed, &(double){9}, other));
    ASSERT_OK(offless_print(file, "a", part(managed, 0, 1, 1)));
    cr_assert_eq(fclose(file), 0);
    cr_assert_str_eq(text, "a(0 .. 1) = 9 9\n");
}
