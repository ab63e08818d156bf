# The manual and its examples.

dist_doc_DATA += $(wildcard $(srcdir)/doc/*.md) doc/results.json doc/bound.svg
check_PROGRAMS += $(EXAMPLES)
doc/examples/%.o: PROJECT_CPPFLAGS += -DOFFLESS_NODISCARD=1

EXAMPLES += doc/examples/views doc/examples/porting
doc_examples_porting_LDADD = lib/liboffless.la
EXTRA_DIST += doc/examples/porting.adb doc/examples/porting.f90

if HAVE_CUDA
EXAMPLES += doc/examples/heat
endif
doc_examples_heat_SOURCES = doc/examples/heat.cu
doc_examples_heat_LDADD = lib/liboffless.la $(CUDA_LIBS)
