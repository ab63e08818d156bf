# Tests of records and vectors.

RECORD_BOTH = tests/record/record.c tests/record/vec4.c

check_PROGRAMS += tests/record/views
TESTS += tests/record/views
tests_record_views_SOURCES = $(RECORD_BOTH) tests/record/each_layout.h tests/record/types.h
tests_record_views_CFLAGS = $(TEST_CFLAGS)
tests_record_views_LDADD = $(RECORD_DEVICE) $(TEST_LIBS)
EXTRA_tests_record_views_DEPENDENCIES = $(RECORD_DEVICE) tests/support/libsupport.la
if HAVE_CUDA
RECORD_DEVICE = $(RECORD_BOTH:.c=.device.o)
endif

check_PROGRAMS += tests/record/layouts
TESTS += tests/record/layouts
tests_record_layouts_SOURCES = tests/record/allocate.c tests/record/convert.c \
    tests/support/fake.c tests/support/fake.h
tests_record_layouts_CFLAGS = $(TEST_CFLAGS)
tests_record_layouts_LDFLAGS = -static
tests_record_layouts_LDADD = lib/liboffless.la $(TEST_LIBS)

TESTS += tests/record/compile.sh tests/record/codegen.sh
EXTRA_DIST += tests/record/compile.sh tests/record/usage.c tests/record/codegen.sh \
    tests/record/kernels.cu

# The examples of doc/records.md.
EXAMPLES += doc/examples/records
doc_examples_records_SOURCES = doc/examples/records.c
doc_examples_records_LDADD = lib/liboffless.la
if HAVE_CUDA
EXAMPLES += doc/examples/particles
endif
doc_examples_particles_SOURCES = doc/examples/particles.cu
doc_examples_particles_LDADD = lib/liboffless.la $(CUDA_LIBS)
