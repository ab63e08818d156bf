/* What the files of the study `shapes` share: one operation on arrays of one shape and layout, and
 * the plain kernel that does the same. */
#ifndef BENCH_STUDIES_SHAPES_H
#define BENCH_STUDIES_SHAPES_H

#include "bench/study.h"

enum { SHAPES_RANK = 5, SHAPES_LARGEST_ELEMENT = 24 };

/* What a plain kernel is given. Operand 0 is the destination, if there is one, and dimension 0 is
 * its fastest. Dimensions that run on into each other are merged, and the lengths come ready for
 * dividing by them, as they would in a kernel written for just this shape. */
typedef struct shapes_loops {
    void *data[2], *result;
    int32_t rank, count;
    int32_t length[SHAPES_RANK], stride[2][SHAPES_RANK];
    uint32_t multiplier[SHAPES_RANK], shift[SHAPES_RANK];
    uint64_t value[SHAPES_LARGEST_ELEMENT / 8]; /* For a fill. */
} shapes_loops;

#ifndef __CUDACC__
#include <offless/liboffless.h>

typedef enum shapes_operation {
    SHAPES_COPY,
    SHAPES_ASSIGN,
    SHAPES_FILL,
    SHAPES_SUM,
    SHAPES_MAX,
    SHAPES_EQUAL,
    SHAPES_OPERATIONS
} shapes_operation;

/* An operation on certain types of element. */
typedef struct shapes_kind {
    const char *name;
    shapes_operation operation;
    offless_type type[2];
    size_t size[2];
    bench_kernel plain;
} shapes_kind;

extern const shapes_kind shapes_kinds[];
extern const int shapes_kind_count;

/* Ends the study if there is none of that name, such as "copy_4B". */
const shapes_kind *shapes_kind_named(bench_run *run, const char *name);

/* Dimension 0 is operand 0's fastest. Strides are in elements, and offsets lead from the start of
 * an operand's memory to its first element. */
typedef struct shapes_shape {
    const shapes_kind *kind;
    int rank;
    int64_t length[SHAPES_RANK], stride[2][SHAPES_RANK], offset[2];
} shapes_shape;

/* Contiguous arrays, of which the larger has about `bytes`. */
shapes_shape shapes_dense(bench_run *run, const char *kind, int64_t bytes);

/* The elements from the start of an operand's memory to the end of its last. */
int64_t shapes_span(const shapes_shape *shape, int operand);

/* Memory for shapes whose operands each span at most `bytes`. */
typedef struct shapes_memory {
    size_t bytes;
    char *to, *expected, *from;
    offless_type holds; /* What `from` has random values of; OFFLESS_OPAQUE before it has any. */
    char *results;
} shapes_memory;

shapes_memory shapes_memory_of(bench_run *run, size_t bytes);

/* A shape, set up in memory. */
typedef struct shapes_trial {
    shapes_shape shape;
    offless_region region[2];
    shapes_loops loops;
    const shapes_memory *memory;
    size_t written; /* The bytes of `to` that are compared. */
} shapes_trial;

/* Makes the input and the expected output, which last until the memory's next trial. */
shapes_trial shapes_set_up(bench_run *run, shapes_memory *memory, const shapes_shape *shape);

/* Add the plain kernel or the library's call to a case, with what verifies it. */
bench_variant *shapes_add_plain(bench_case *c, const char *name, shapes_trial *trial);
bench_variant *shapes_add_offless(bench_case *c, const char *name, shapes_trial *trial);

/* Measures the cases that have names. */
void shapes_measure_named(bench_run *run);
#endif

#endif
