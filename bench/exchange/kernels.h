/* The kernels of offless-exchange. Each works on all six fields, and has plain loops as its twin.
 */
#ifndef BENCH_EXCHANGE_KERNELS_H
#define BENCH_EXCHANGE_KERNELS_H

#include <offless/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { FIELDS = 6 };

/* Row-major cubes with indices 0 .. n + 1, of which the first and the last are ghosts. */
typedef struct cubes {
    double *data[FIELDS];
    int n;
} cubes;

typedef enum face_work { FACES_WRAP, FACES_PACK, FACES_UNPACK } face_work;

/* Both faces across dimension d, ghosts of the other dimensions included. The buffer has the low
 * faces of all fields, and then the high ones. */
typedef struct faces {
    cubes u;
    int d;
    face_work work;
    double *buffer;
} faces;

/* A seven-point stencil on the points from `first` to `last`. */
typedef struct sweep {
    cubes to, from;
    int first[3], last[3];
} sweep;

void faces_on_host(const faces *p);
void sweep_on_host(const sweep *s);

/* These return whether the launch succeeded. */
bool faces_on_device(const faces *p, offless_stream stream);
bool sweep_on_device(const sweep *s, offless_stream stream);

#ifdef __cplusplus
}
#endif

#endif
