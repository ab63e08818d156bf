/* Compiled as C for the host's forms, and as CUDA for the device's. */
#include "kernels.h"

#include "bench/kernel.h"

BENCH_SHARED void face_pair(const faces *p, face_work work, int f, int64_t y, int64_t x)
{
    const int64_t side = p->u.n + 2;
    const int64_t step = p->d == 0 ? side * side : p->d == 1 ? side : 1;
    double *const low =
        p->u.data[f] + x * (p->d == 2 ? side : 1) + y * (p->d == 0 ? side : side * side);
    double *const high = low + (side - 1) * step;
    const int64_t at = (f * side + y) * side + x, half = FIELDS * side * side;
    const double first = work == FACES_UNPACK ? p->buffer[at] : low[step];
    const double last = work == FACES_UNPACK ? p->buffer[half + at] : high[-step];
    *(work == FACES_PACK ? &p->buffer[at] : high) = first;
    *(work == FACES_PACK ? &p->buffer[half + at] : low) = last;
}

BENCH_SHARED void sweep_point(const sweep *s, int f, int64_t i, int64_t j, int64_t k)
{
    const int64_t side = s->from.n + 2, at = (i * side + j) * side + k;
    const double *const u = s->from.data[f] + at;
    s->to.data[f][at] =
        u[-1] + u[1] + u[-side] + u[side] + u[-side * side] + u[side * side] - 6 * u[0];
}

#ifdef __CUDACC__

static __global__ void exchange_faces(const __grid_constant__ faces p)
{
    const int x = BENCH_THREAD, y = (int)(blockIdx.y * blockDim.y + threadIdx.y);
    if (x < p.u.n + 2 && y < p.u.n + 2)
        face_pair(&p, p.work, (int)blockIdx.z, y, x);
}

static __global__ void exchange_sweep(const __grid_constant__ sweep s)
{
    const int k = s.first[2] + BENCH_THREAD;
    const int j = s.first[1] + (int)(blockIdx.y * blockDim.y + threadIdx.y);
    if (k <= s.last[2] && j <= s.last[1])
        sweep_point(&s, (int)blockIdx.z % FIELDS, s.first[0] + (int)blockIdx.z / FIELDS, j, k);
}

bool faces_on_device(const faces *p, offless_stream stream)
{
    const unsigned side = (unsigned)p->u.n + 2;
    exchange_faces<<<dim3((side + 31) / 32, (side + 7) / 8, FIELDS), dim3(32, 8), 0, stream>>>(*p);
    return cudaGetLastError() == cudaSuccess;
}

bool sweep_on_device(const sweep *s, offless_stream stream)
{
    unsigned n[3];
    for (int d = 0; d < 3; d++)
        n[d] = (unsigned)(s->last[d] - s->first[d] + 1);
    const dim3 block = n[2] == 1 ? dim3(1, 256) : dim3(64, 4);
    const dim3 grid((n[2] + block.x - 1) / block.x, (n[1] + block.y - 1) / block.y, n[0] * FIELDS);
    exchange_sweep<<<grid, block, 0, stream>>>(*s);
    return cudaGetLastError() == cudaSuccess;
}

#else

BENCH_SHARED void each_pair(faces p, int d, face_work work)
{
    p.d = d;
    for (int f = 0; f < FIELDS; f++)
        for (int y = 0; y < p.u.n + 2; y++)
            for (int x = 0; x < p.u.n + 2; x++)
                face_pair(&p, work, f, y, x);
}

/* Each dimension and each kind of work gets loops of its own. */
BENCH_SHARED void by_dimension(const faces *p, face_work work)
{
    if (p->d == 0)
        each_pair(*p, 0, work);
    else if (p->d == 1)
        each_pair(*p, 1, work);
    else
        each_pair(*p, 2, work);
}

void faces_on_host(const faces *p)
{
    if (p->work == FACES_WRAP)
        by_dimension(p, FACES_WRAP);
    else if (p->work == FACES_PACK)
        by_dimension(p, FACES_PACK);
    else
        by_dimension(p, FACES_UNPACK);
}

void sweep_on_host(const sweep *s)
{
    for (int f = 0; f < FIELDS; f++)
        for (int i = s->first[0]; i <= s->last[0]; i++)
            for (int j = s->first[1]; j <= s->last[1]; j++)
                for (int k = s->first[2]; k <= s->last[2]; k++)
                    sweep_point(s, f, i, j, k);
}

#endif
