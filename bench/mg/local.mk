# NAS MG: see doc/mg.md. The study `mg` links the solver too.

MG_SOLVER = bench/mg/levels.o bench/mg/operators.o bench/mg/problem.o bench/mg/solver.o $(MG_DEVICE)
if HAVE_CUDA
MG_DEVICE = bench/mg/operators.device.o
endif

BENCH_PARTS += bench/mg/operators_checked.c bench/mg/operators_dynamic.c
BENCH_LIBS += $(MG_SOLVER)

noinst_PROGRAMS += bench/offless-mg
bench_offless_mg_SOURCES = bench/mg/main.c bench/mg/team.c bench/mg/team.h
EXTRA_bench_offless_mg_SOURCES = bench/mg/call.h bench/mg/fused.h bench/mg/grid.h bench/mg/levels.c \
    bench/mg/levels.h bench/mg/operators.c bench/mg/operators.h bench/mg/passes.h \
    bench/mg/problem.c bench/mg/problem.h bench/mg/solver.c bench/mg/solver.h
bench_offless_mg_LDFLAGS = -static
bench_offless_mg_LDADD = $(MG_SOLVER) lib/liboffless.la $(MPI_LIBS) $(CUDA_LIBS) -lm
bench_offless_mg_DEPENDENCIES = $(MG_SOLVER) lib/liboffless.la

bench/mg/team.o: AM_CPPFLAGS += $(MPI_CPPFLAGS)
