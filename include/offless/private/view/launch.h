/* Private: choosing the blocks and the grid of a launch. */
#ifndef OFFLESS_PRIV_LAUNCH_H
#define OFFLESS_PRIV_LAUNCH_H

#include "box.h"

enum {
    OFFLESS_PRIV_BLOCK = 256,     /* The most threads in a block. */
    OFFLESS_PRIV_BLOCK_Z = 64,    /* CUDA's limit along z. */
    OFFLESS_PRIV_GRID_YZ = 65535, /* And on the blocks along y and z. */
    OFFLESS_PRIV_PLENTY = 1 << 20 /* Threads that fill a GPU several times over. */
};

/* The least power of two that covers `length`, but at most `most`. */
OFFLESS_PRIV_INLINE unsigned offless_priv_threads(int64_t length, unsigned most)
{
    unsigned threads = 1;
    while (threads < most && threads < length)
        threads *= 2;
    return threads;
}

/* How many pieces of `size` cover `length`; at least one. */
OFFLESS_PRIV_INLINE int64_t offless_priv_pieces(int64_t length, int64_t size)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no block has a side of 0. */
    return length <= size ? 1 : (length - 1) / size + 1;
}

/* The size of each, when `length` is cut into `more` pieces than the fewest of at most `most`. */
OFFLESS_PRIV_INLINE unsigned offless_priv_even_share(int64_t length, unsigned most, int more)
{
    return (unsigned)offless_priv_pieces(length, offless_priv_pieces(length, most) + more);
}

OFFLESS_PRIV_INLINE unsigned offless_priv_room_in_z(unsigned x, unsigned y)
{
    const unsigned room = OFFLESS_PRIV_BLOCK / (x * y);
    return room < OFFLESS_PRIV_BLOCK_Z ? room : (unsigned)OFFLESS_PRIV_BLOCK_Z;
}

OFFLESS_PRIV_INLINE double offless_priv_count_of_blocks(const int64_t *wanted, offless_axes block)
{
    return (double)offless_priv_pieces(wanted[0], block.x) *
           (double)offless_priv_pieces(wanted[1], block.y) *
           (double)offless_priv_pieces(wanted[2], block.z);
}

/* Starting a block takes time whatever its size, and each of its warps takes room that others could
 * use to wait for memory. The two count alike. */
OFFLESS_PRIV_INLINE double offless_priv_cost(const int64_t *wanted, offless_axes block)
{
    const unsigned warps = (block.x * block.y * block.z + 31) / 32;
    return offless_priv_count_of_blocks(wanted, block) *
           ((unsigned)OFFLESS_PRIV_BLOCK + 32 * warps);
}

/* 64 threads wide and 4 rows high, so that a stencil's rows share the L1 cache. Threads that a
 * short axis cannot use go to the others. */
OFFLESS_PRIV_INLINE offless_axes offless_priv_usual_block(const int64_t *wanted)
{
    const unsigned y =
        offless_priv_threads(wanted[1], OFFLESS_PRIV_BLOCK / offless_priv_threads(wanted[0], 64));
    const unsigned x = offless_priv_threads(wanted[0], OFFLESS_PRIV_BLOCK / y);
    const offless_axes block = {x, y,
                                offless_priv_threads(wanted[2], offless_priv_room_in_z(x, y))};
    return block;
}

/* Rows of 5 or 65 leave much of the usual block idle. Of the blocks that take whole rows, or even
 * parts no shorter than a warp, this finds the one that costs least. */
OFFLESS_PRIV_INLINE offless_axes offless_priv_fitted_block(const int64_t *wanted, offless_axes best)
{
    /* A small gain is not worth leaving the usual block for. */
    double least = 0.9 * offless_priv_cost(wanted, best);
    for (int more_x = 0; more_x < 4; more_x++) {
        const unsigned x = offless_priv_even_share(wanted[0], OFFLESS_PRIV_BLOCK, more_x);
        for (int more_y = 0; more_y < 4 && (more_x == 0 || x >= 32); more_y++) {
            const unsigned y = offless_priv_even_share(wanted[1], OFFLESS_PRIV_BLOCK / x, more_y);
            const offless_axes block = {
                x, y, offless_priv_even_share(wanted[2], offless_priv_room_in_z(x, y), 0)};
            const double cost = offless_priv_cost(wanted, block);
            if (cost < least) {
                least = cost;
                best = block;
            }
        }
    }
    return best;
}

/* The threads along z: one for each position of level 2 and, while the launch is short of plenty,
 * as many again for each position of the next. See offless_priv_share_z. */
OFFLESS_PRIV_INLINE int64_t offless_priv_threads_in_z(const offless_priv_box *box)
{
    const uint64_t plane =
        offless_priv_multiply((uint64_t)box->length[0], (uint64_t)box->length[1]);
    int64_t threads = box->length[2];
    for (int level = 3; level < OFFLESS_MAX_RANK; level++) {
        const uint64_t so_far = offless_priv_multiply(plane, (uint64_t)threads);
        if (so_far == 0 || so_far >= OFFLESS_PRIV_PLENTY)
            break;
        if (box->length[level] <= 1)
            continue;
        const int64_t trips = offless_priv_pieces(
            box->length[level], offless_priv_pieces(OFFLESS_PRIV_PLENTY, (int64_t)so_far));
        threads *= offless_priv_pieces(box->length[level], trips);
        if (trips > 1)
            break;
    }
    return threads;
}

OFFLESS_PRIV_INLINE unsigned offless_priv_blocks(int64_t length, unsigned threads, int64_t most)
{
    const int64_t blocks = offless_priv_pieces(length, threads);
    return (unsigned)(blocks < most ? blocks : most);
}

OFFLESS_PRIV_PUBLIC offless_launch offless_priv_launch(offless_priv_box box)
{
    const int64_t wanted[3] = {box.length[0], box.length[1], offless_priv_threads_in_z(&box)};
    offless_axes block = offless_priv_usual_block(wanted);
    const double blocks = offless_priv_count_of_blocks(wanted, block);
    const double busy = (double)wanted[0] * (double)wanted[1] * (double)wanted[2];
    /* The shape matters only where the blocks do not all run at once. */
    if (blocks > 1024 && busy > 0 && busy < 0.875 * (int)OFFLESS_PRIV_BLOCK * blocks)
        block = offless_priv_fitted_block(wanted, block);
    const offless_launch launch = {{offless_priv_blocks(wanted[0], block.x, OFFLESS_PRIV_MAX32),
                                    offless_priv_blocks(wanted[1], block.y, OFFLESS_PRIV_GRID_YZ),
                                    offless_priv_blocks(wanted[2], block.z, OFFLESS_PRIV_GRID_YZ)},
                                   block};
    return launch;
}

#endif
