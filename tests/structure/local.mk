# Tests of the layers, of the binary interface and of threads.

check_PROGRAMS += tests/structure/abi
TESTS += tests/structure/abi tests/structure/exports.sh tests/structure/includes.sh
EXTRA_DIST += tests/structure/exports.sh tests/structure/includes.sh
tests_structure_abi_SOURCES = tests/structure/abi.c tests/structure/exports.h \
    tests/structure/first_release.c
tests_structure_abi_CFLAGS = $(TEST_CFLAGS)
tests_structure_abi_LDADD = lib/liboffless.la $(CRITERION_LIBS)

check_PROGRAMS += tests/structure/threads
TESTS += tests/structure/threads.sh
EXTRA_DIST += tests/structure/threads.sh
tests_structure_threads_LDADD = lib/liboffless.la -lpthread
