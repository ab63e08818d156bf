#include "arena.h"

void move_bytes(void *to, const void *from, size_t bytes)
{
    if (fake_is_installed()) {
        fake_move(to, from, bytes);
        return;
    }
#if HAVE_CUDA
    if (have_gpu()) {
        if (cudaDeviceSynchronize() != cudaSuccess ||
            cudaMemcpy(to, from, bytes, cudaMemcpyDefault) != cudaSuccess ||
            cudaDeviceSynchronize() != cudaSuccess)
            cr_assert_fail("%s", cudaGetErrorString(cudaGetLastError()));
        return;
    }
#endif
    memcpy(to, from, bytes);
}

static void move_in_space(offless_space space, void *to, const void *from, size_t bytes)
{
    if (space == OFFLESS_HOST)
        memcpy(to, from, bytes);
    else
        move_bytes(to, from, bytes);
}

static void *allocate(offless_space space, size_t size)
{
    if (space == OFFLESS_HOST)
        return malloc(size);
    if (fake_is_installed())
        return fake_allocate(space, size);
    void *bytes = NULL;
#if HAVE_CUDA
    if (space == OFFLESS_PINNED)
        ASSERT_CUDA(cudaMallocHost(&bytes, size));
    if (space == OFFLESS_DEVICE)
        ASSERT_CUDA(cudaMalloc(&bytes, size));
    if (space == OFFLESS_MANAGED)
        ASSERT_CUDA(cudaMallocManaged(&bytes, size, cudaMemAttachGlobal));
#endif
    return bytes;
}

arena arena_new(offless_space space, size_t size)
{
    static _Thread_local uint64_t seed = 1;
    const arena a = {space, size, allocate(space, size), malloc(size)};
    if (a.bytes == NULL || a.model == NULL)
        abort();
    for (size_t i = 0; i < size; i++)
        a.model[i] = (unsigned char)random_next(&seed);
    arena_upload(&a);
    return a;
}

void arena_free(arena *a)
{
    if (a->space == OFFLESS_HOST)
        free(a->bytes);
    else if (fake_is_installed())
        fake_free(a->bytes);
#if HAVE_CUDA
    else
        ASSERT_CUDA(a->space == OFFLESS_PINNED ? cudaFreeHost(a->bytes) : cudaFree(a->bytes));
#endif
    free(a->model);
}

void arena_upload(const arena *a)
{
    move_in_space(a->space, a->bytes, a->model, a->size);
}

bool arena_matches(const arena *a)
{
    if (a->space == OFFLESS_HOST)
        return memcmp(a->bytes, a->model, a->size) == 0;
    unsigned char *const seen = malloc(a->size);
    move_bytes(seen, a->bytes, a->size);
    const bool same = memcmp(seen, a->model, a->size) == 0;
    free(seen);
    return same;
}

void *arena_element(const arena *a, offless_region region, int64_t n)
{
    int64_t offset = 0;
    for (int d = region.rank - 1; d >= 0; d--) {
        offset += n % region.dim[d].length * region.dim[d].stride;
        n /= region.dim[d].length;
    }
    return a->model + ((unsigned char *)region.data - a->bytes) +
           offset * (int64_t)region.element_size;
}

offless_region random_shape(uint64_t *seed, offless_type type, size_t size, int most)
{
    offless_region shape = {.element_size = size, .type = type};
    shape.rank = random_in(seed, 1, random_in(seed, 0, 2) == 0 ? OFFLESS_MAX_RANK : 3);
    const int start = random_in(seed, 0, shape.rank - 1);
    for (int k = 0; k < shape.rank; k++) {
        const int longest[] = {most, 150, 70, 16, 4};
        const int limit = longest[shape.rank > 3 ? random_in(seed, 3, 4) : random_in(seed, 0, 4)];
        const int length = random_in(seed, 1, limit < most ? limit : most);
        shape.dim[(start + k) % shape.rank] = (offless_dim){random_in(seed, -9, 9), length, 0};
        most /= length;
    }
    return shape;
}

offless_region random_large_shape(uint64_t *seed, size_t size)
{
    offless_region shape = random_shape(seed, OFFLESS_OPAQUE, size, 20000);
    offless_dim *const longest = &shape.dim[random_in(seed, 0, shape.rank - 1)];
    longest->length = 1;
    longest->length = random_in(seed, 170000, (int)LARGE_SHAPE) / offless_region_count(shape);
    return shape;
}

offless_region random_layout(uint64_t *seed, const arena *a, offless_region shape, size_t alignment)
{
    const int64_t size = (int64_t)shape.element_size;
    const bool plain = random_in(seed, 0, 2) == 0;
    const bool shuffled = random_in(seed, 0, 1) == 0;
    int order[OFFLESS_MAX_RANK] = {0};
    for (int k = 0; k < shape.rank; k++) {
        const int other = shuffled ? random_in(seed, 0, k) : k;
        order[k] = order[other];
        order[other] = k;
    }
    int64_t span = 1;
    int64_t below = 0;
    int64_t left = offless_region_count(shape);
    for (int k = 0; k < shape.rank; k++) {
        offless_dim *const dim = &shape.dim[order[k]];
        const int64_t gap = plain || random_in(seed, 0, 2) != 0 ? 0 : random_in(seed, 1, 3);
        if ((span + gap) * left * size <= (int64_t)a->size)
            span += gap;
        dim->first = random_in(seed, -9, 9);
        dim->stride = !plain && random_in(seed, 0, 4) == 0 ? -span : span;
        below += dim->stride < 0 ? span * (dim->length - 1) : 0;
        span *= dim->length;
        left /= dim->length;
    }
    /* Often near the start, where two regions overlap, and often aligned for the widest access. */
    const int64_t room = (int64_t)a->size - span * size;
    const int64_t start =
        random_in(seed, 0, (int)(room < 200 || random_in(seed, 0, 1) ? room : 200));
    const int64_t multiple = random_in(seed, 0, 1) == 0 ? 16 : (int64_t)alignment;
    shape.data = a->bytes + start / multiple * multiple + below * size;
    return shape;
}

size_t random_size(uint64_t *seed)
{
    static const size_t sizes[] = {1, 2, 4, 8, 16, 1, 2, 4, 8, 16, 3, 6, 12, 24, 32, 300};
    return sizes[random_in(seed, 0, 15)];
}
