# Tests of the layers and of the binary interface. The program links the shared library, if it is built.

check_PROGRAMS += tests/structure/abi
TESTS += tests/structure/abi tests/structure/exports.sh tests/structure/includes.sh
EXTRA_DIST += tests/structure/exports.sh tests/structure/includes.sh
tests_structure_abi_SOURCES = tests/structure/abi.c tests/structure/exports.h \
    tests/structure/first_release.c
tests_structure_abi_CFLAGS = $(TEST_CFLAGS)
tests_structure_abi_LDADD = lib/liboffless.la $(CRITERION_LIBS)
