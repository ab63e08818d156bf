/* offless_explain_faults. Each test has a process of its own. */
#define _DEFAULT_SOURCE
#include "tests/lib/arena.h"

#include <offless/record.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

OFFLESS_ARRAY(field, double, OFFLESS_ANY, OFFLESS_ANY);
OFFLESS_RECORD(body, (double, mass), (double, speed));
OFFLESS_RECORD_ARRAY(bodies, body, OFFLESS_SOA, OFFLESS_ANY);

static sigjmp_buf recovery;
static void *volatile faulted_at;

static void recover(int number, siginfo_t *info, void *context)
{
    (void)context;
    faulted_at = info->si_addr;
    siglongjmp(recovery, number);
}

static void catch_faults(void)
{
    const struct sigaction action = {.sa_sigaction = recover, .sa_flags = SA_SIGINFO};
    cr_assert_eq(sigaction(SIGSEGV, &action, NULL), 0);
}

static const char *contents_of(FILE *file)
{
    static char text[1024];
    rewind(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    (void)fclose(file);
    return text;
}

static void touch(const volatile char *address)
{
    if (sigsetjmp(recovery, 1) == 0)
        (void)*address;
}

/* What stderr gets when the address is read, which must reach the handler of catch_faults. */
static const char *said_of(const void *address)
{
    FILE *const file = tmpfile();
    const int saved = dup(STDERR_FILENO);
    cr_assert(file != NULL && saved >= 0 && dup2(fileno(file), STDERR_FILENO) >= 0);
    faulted_at = NULL;
    touch(address);
    cr_assert(dup2(saved, STDERR_FILENO) >= 0 && close(saved) == 0);
    cr_assert_eq(faulted_at, address);
    return contents_of(file);
}

static void assert_explained(const void *address, const char *whose)
{
    char wanted[512];
    (void)snprintf(wanted, sizeof wanted,
                   "offless: the host touched device memory at %p, %s\n"
                   "offless: use it in a kernel, copy it to the host with offless_copy, or "
                   "allocate it in OFFLESS_MANAGED\n",
                   address, whose);
    const char *const said = said_of(address);
    cr_assert_str_eq(said, wanted);
}

static char *forbidden_page(void)
{
    char *const page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert_neq(page, MAP_FAILED);
    return page;
}

FAKE_AND_GPU(faults, name_the_array_and_reach_the_earlier_handler)
{
    field u;
    bodies b;
    catch_faults();
    ASSERT_OK(OFFLESS_NEW(&u, OFFLESS_DEVICE, -1, 8, 1, 3));
    cr_assert_str_empty(said_of(u.data));
    ASSERT_OK(offless_explain_faults());
    ASSERT_OK(offless_explain_faults());
    ASSERT_OK(OFFLESS_NEW(&b, OFFLESS_DEVICE, 1, 2));
    assert_explained(&OFFLESS_AT(u, 0, 2),
                     "32 bytes into the array (-1 .. 8, 1 .. 3) of 240 bytes");
    assert_explained(&OFFLESS_FIELD(b, speed, 2), "264 bytes into the array (1 .. 2) of 32 bytes");
    cr_assert_str_empty(said_of(forbidden_page()));
}

FAKE_AND_GPU(faults, know_device_memory_from_elsewhere)
{
    arena a = arena_new(OFFLESS_DEVICE, 100);
    catch_faults();
    ASSERT_OK(offless_explain_faults());
    assert_explained(a.bytes + 99, "which offless did not allocate");
    arena_free(&a);
}

FAKE_AND_GPU(faults, are_explained_if_the_environment_asks)
{
    field u;
    catch_faults();
    cr_assert_eq(setenv("OFFLESS_EXPLAIN_FAULTS", "on", 1), 0);
    ASSERT_REFUSED(OFFLESS_NEW(&u, OFFLESS_DEVICE, 0, 0, 0, 0), OFFLESS_ERROR_ARGUMENT,
                   "OFFLESS_EXPLAIN_FAULTS is \"on\"");
    cr_assert_eq(setenv("OFFLESS_EXPLAIN_FAULTS", "1", 1), 0);
    ASSERT_OK(OFFLESS_NEW(&u, OFFLESS_DEVICE, 0, 0, 0, 0));
    assert_explained(u.data, "0 bytes into the array (0 .. 0, 0 .. 0) of 8 bytes");
}

/* What a child with no other handler says as it dies of reading the address, or if that is null of
 * a SIGSEGV that it sends itself. */
static const char *last_words(const volatile char *address)
{
    FILE *const file = tmpfile();
    cr_assert_not_null(file);
    const pid_t child = fork();
    if (child == 0) {
        (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        (void)dup2(fileno(file), STDERR_FILENO);
        (void)signal(SIGSEGV, SIG_DFL);
        if (offless_explain_faults() == OFFLESS_OK)
            (void)(address != NULL ? *address : raise(SIGSEGV));
        _exit(0);
    }
    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV, "status %d", status);
    return contents_of(file);
}

Test(faults_fake, still_end_the_process, .init = fake_install)
{
    cr_assert_not_null(strstr(last_words(fake_allocate(OFFLESS_DEVICE, 1)), "device memory"));
    cr_assert_str_empty(last_words(forbidden_page()));
    cr_assert_str_empty(last_words(NULL));
}
