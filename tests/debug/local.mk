# Tests of what finds a bug: <offless/debug.h>, OFFLESS_POISON and the printer for gdb.

check_PROGRAMS += tests/debug/debug
TESTS += tests/debug/debug tests/debug/gdb.sh
EXTRA_DIST += tests/debug/gdb.sh tests/debug/shown.c
tests_debug_debug_SOURCES = tests/debug/faults.c tests/debug/not_finite.c tests/debug/poison.c \
    tests/lib/arena.c tests/lib/arena.h tests/support/fake.c tests/support/fake.h $(LIB_TEST_PARTS)
tests_debug_debug_CFLAGS = $(TEST_CFLAGS)
tests_debug_debug_LDFLAGS = -static
tests_debug_debug_LDADD = lib/liboffless.la $(TEST_LIBS)

EXAMPLES += doc/examples/debugging
doc_examples_debugging_LDADD = lib/liboffless.la
