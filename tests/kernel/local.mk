# Tests of OFFLESS_KERNEL.

KERNEL_BOTH = tests/kernel/property.c tests/kernel/rules.c

check_PROGRAMS += tests/kernel/kernel
TESTS += tests/kernel/kernel
tests_kernel_kernel_SOURCES = $(KERNEL_BOTH) tests/kernel/cases.h tests/kernel/main.c \
    tests/support/fake.c tests/support/fake.h
tests_kernel_kernel_CFLAGS = $(TEST_CFLAGS) $(OPENMP_CFLAGS)
tests_kernel_kernel_LDFLAGS = -static
tests_kernel_kernel_LDADD = $(KERNEL_DEVICE) lib/liboffless.la $(TEST_LIBS)
EXTRA_tests_kernel_kernel_DEPENDENCIES = $(KERNEL_DEVICE) tests/support/libsupport.la
if HAVE_CUDA
KERNEL_DEVICE = $(KERNEL_BOTH:.c=.device.o)
endif
