/* OFFLESS_COPY_RECORDS against a model: random sections, between every two layouts and spaces. */
#include "tests/record/types.h"
#include "tests/support/fake.h"
#include "tests/support/gpu.h"
#include "tests/support/random.h"

#include <offless/liboffless.h>
#include <stdlib.h>
#include <string.h>

#define ASSERT_OK(call) cr_assert_eq(call, OFFLESS_OK, "%s", offless_last_error())

OFFLESS_RECORD(odd, (char[2], pair), (char, one));
OFFLESS_RECORD(medium, (short[301], many), (short, one));
OFFLESS_RECORD(large, (int[4200], many), (char, one));
#define EIGHT(p)                                                                               \
    (int, p##0), (int, p##1), (int, p##2), (int, p##3), (int, p##4), (int, p##5), (int, p##6), \
        (int, p##7)
OFFLESS_RECORD(full, EIGHT(a), EIGHT(b), EIGHT(c), EIGHT(d));

/* The lanes of each layout that is tested; 0 stands for SoA. */
enum { LAYOUTS = 4 };
static const int lanes_of[LAYOUTS] = {1, 0, 3, 32};
#define EACH_LAYOUT(f, record)                                                         \
    f(record, 0, OFFLESS_AOS) f(record, 1, OFFLESS_SOA) f(record, 2, OFFLESS_AOSOA(3)) \
        f(record, 3, OFFLESS_AOSOA(32))

/* A section of a dense array of rows by columns. */
typedef struct part {
    int layout;
    size_t skip; /* Bytes before the array in its buffer. */
    int whole[2], first[2], length[2], step[2];
} part;

#define LAST(p, d) ((p)->first[d] + ((p)->length[d] - 1) * (p)->step[d])
#define DEFINE_VIEW(record, k, layout)                                                           \
    OFFLESS_RECORD_ARRAY(record##_##k, record, layout | OFFLESS_STRIDED, OFFLESS_ANY,            \
                         OFFLESS_ANY);                                                           \
    __attribute__((noinline)) static record##_##k record##_view_##k(char *memory, const part *p) \
    {                                                                                            \
        record##_##k a = OFFLESS_EMPTY;                                                          \
        if (OFFLESS_WRAP(&a, (void *)(memory + p->skip), 0, p->whole[0] - 1, 0,                  \
                         p->whole[1] - 1) ||                                                     \
            OFFLESS_SECTION(&a, a, p->first[0], LAST(p, 0), p->step[0], p->first[1], LAST(p, 1), \
                            p->step[1]))                                                         \
            abort();                                                                             \
        return a;                                                                                \
    }
#define COPY_FROM(record, k) \
    case k:                  \
        return OFFLESS_COPY_RECORDS(to, record##_view_##k(memory[1], &p[1]), NULL);
#define COPY_TO(record, k, unused)                                                              \
    if (p[0].layout == k) {                                                                     \
        const record##_##k to = record##_view_##k(memory[0], &p[0]);                            \
        switch (p[1].layout) {                                                                  \
            COPY_FROM(record, 0) COPY_FROM(record, 1) COPY_FROM(record, 2) COPY_FROM(record, 3) \
        }                                                                                       \
    }
#define DEFINE_COPY(record)                                                     \
    EACH_LAYOUT(DEFINE_VIEW, record)                                            \
    static offless_status copy_##record(char *const memory[2], const part p[2]) \
    {                                                                           \
        EACH_LAYOUT(COPY_TO, record)                                            \
        abort();                                                                \
    }
DEFINE_COPY(body)
DEFINE_COPY(odd)
DEFINE_COPY(medium)
DEFINE_COPY(large)
DEFINE_COPY(full)

typedef struct kind {
    offless_status (*copy)(char *const memory[2], const part p[2]);
    size_t size, alignment;
    int columns; /* The most that a section has. */
    int count;
    size_t field[32][2]; /* Offset and size. */
} kind;

#define KIND(record, columns) copy_##record, sizeof(record), _Alignof(record), columns
#define FIELD(record, name)                               \
    {                                                     \
        offsetof(record, name), sizeof((record *)0)->name \
    }
#define FOUR_INTS(k)                      \
    {(k), 4}, {(k) + 4, 4}, {(k) + 8, 4}, \
    {                                     \
        (k) + 12, 4                       \
    }
static const kind kinds[] = {
    {KIND(body, 700),
     7,
     {FIELD(body, tag), FIELD(body, mass), FIELD(body, place), FIELD(body, kind), FIELD(body, id),
      FIELD(body, links), FIELD(body, last)}},
    {KIND(odd, 2500), 2, {FIELD(odd, pair), FIELD(odd, one)}},
    {KIND(medium, 70), 2, {FIELD(medium, many), FIELD(medium, one)}},
    {KIND(large, 3), 2, {FIELD(large, many), FIELD(large, one)}},
    {KIND(full, 300),
     32,
     {FOUR_INTS(0), FOUR_INTS(16), FOUR_INTS(32), FOUR_INTS(48), FOUR_INTS(64), FOUR_INTS(80),
      FOUR_INTS(96), FOUR_INTS(112)}},
};

/* Where the bytes at `offset` .. `offset + size - 1` of the struct are, for the n-th record. */
static size_t place(const kind *k, const part *p, int n, size_t offset, size_t size)
{
    const int row = p->first[0] + n / p->length[1] * p->step[0];
    const size_t position =
        (size_t)row * p->whole[1] + p->first[1] + (ptrdiff_t)(n % p->length[1]) * p->step[1];
    const size_t lanes = lanes_of[p->layout] ? lanes_of[p->layout] : p->whole[0] * p->whole[1];
    return p->skip + position / lanes * lanes * k->size + offset * lanes + position % lanes * size;
}

static size_t bytes_of(const kind *k, const part *p)
{
    const size_t lanes = lanes_of[p->layout] ? lanes_of[p->layout] : 1;
    return p->skip + ((size_t)p->whole[0] * p->whole[1] + lanes - 1) / lanes * lanes * k->size;
}

static offless_region bytes_at(void *data, size_t count)
{
    return (offless_region){data, 1, OFFLESS_UINT8, 1, false, {{0, (int64_t)count, 1}}};
}

static char *random_bytes(uint64_t *seed, size_t count)
{
    uint32_t *words = malloc(count + sizeof *words);
    cr_assert_not_null(words);
    for (size_t i = 0; i <= count / sizeof *words; i++)
        words[i] = random_next(seed);
    return (char *)words;
}

/* Copies p[1] to p[0], in one buffer if `shared`. Every field must arrive, and no byte outside the
 * destination's records may change. */
static void check_copy(uint64_t *seed, const kind *k, const part p[2],
                       const offless_space spaces[2], bool shared)
{
    size_t bytes[2] = {bytes_of(k, &p[0]), bytes_of(k, &p[1])};
    if (shared)
        bytes[0] = bytes[1] = bytes[0] > bytes[1] ? bytes[0] : bytes[1];
    char *before[2] = {random_bytes(seed, bytes[0]), random_bytes(seed, bytes[1])};
    if (shared)
        memcpy(before[0], before[1], bytes[0]);
    offless_region buffer[2];
    for (int s = 0; s < 2; s++) {
        ASSERT_OK(offless_new(&buffer[s], spaces[s], bytes_at(NULL, bytes[s]), OFFLESS_ROW_MAJOR));
        ASSERT_OK(offless_copy(buffer[s], bytes_at(before[s], bytes[s]), NULL));
    }
    ASSERT_OK(k->copy((char *const[]){buffer[0].data, buffer[!shared].data}, p));
    char *const after = random_bytes(seed, bytes[0]);
    ASSERT_OK(offless_copy(bytes_at(after, bytes[0]), buffer[0], NULL));

    char *const expected = before[0];
    for (int n = 0; n < p[0].length[0] * p[0].length[1]; n++) {
        /* Whole records may bring their padding along. */
        const size_t whole = place(k, &p[0], n, 0, k->size);
        if (lanes_of[p[0].layout] == 1 ||
            (lanes_of[p[0].layout] == 0 && p[0].whole[0] * p[0].whole[1] == 1))
            memcpy(expected + whole, after + whole, k->size);
        for (int f = 0; f < k->count; f++)
            memcpy(expected + place(k, &p[0], n, k->field[f][0], k->field[f][1]),
                   before[1] + place(k, &p[1], n, k->field[f][0], k->field[f][1]), k->field[f][1]);
    }
    cr_assert(memcmp(after, expected, bytes[0]) == 0,
              "%d x %d records of %zu bytes, layout %d in space %d from %d in %d, shared: %d",
              p[0].length[0], p[0].length[1], k->size, p[0].layout, spaces[0], p[1].layout,
              spaces[1], shared);
    for (int s = 0; s < 2; s++) {
        ASSERT_OK(offless_free(&buffer[s]));
        free(before[s]);
    }
    free(after);
}

static part random_part(uint64_t *seed, const kind *k, int layout, const int length[2])
{
    static const int steps[] = {1, 1, 1, 1, 1, -1, 2, -3};
    part p = {.layout = layout, .skip = k->alignment * random_in(seed, 0, 3)};
    const bool dense = random_in(seed, 0, 3) == 0;
    for (int d = 0; d < 2; d++) {
        const int margin = dense && d == 1 ? 0 : random_in(seed, 0, d == 0 ? 1 : 5);
        p.length[d] = length[d];
        p.step[d] = dense ? 1 : steps[random_in(seed, 0, 7)];
        const int reach = (length[d] - 1) * abs(p.step[d]);
        p.whole[d] = reach + 1 + margin;
        p.first[d] = random_in(seed, 0, margin) + (p.step[d] < 0 ? reach : 0);
    }
    return p;
}

static void check_all_layouts(uint64_t seed, int rounds, offless_space to, offless_space from,
                              bool shared)
{
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        for (int n = 0; n < rounds_of(rounds) * LAYOUTS * LAYOUTS; n++) {
            const int most = random_in(&seed, 0, 3) == 0 ? 3 : kinds[k].columns;
            const int length[2] = {random_in(&seed, 1, 3), random_in(&seed, 1, most)};
            part p[2];
            p[0] = random_part(&seed, &kinds[k], n % LAYOUTS, length);
            p[1] = random_part(&seed, &kinds[k], n / LAYOUTS % LAYOUTS, length);
            if (shared && random_in(&seed, 0, 1) == 0) {
                /* Two sections of one array. */
                p[1].skip = p[0].skip;
                for (int d = 0; d < 2; d++)
                    p[0].whole[d] = p[1].whole[d] = p[p[1].whole[d] > p[0].whole[d]].whole[d];
            }
            check_copy(&seed, &kinds[k], p, (const offless_space[]){to, from}, shared);
        }
    }
}

Test(convert, follows_the_model)
{
    check_all_layouts(1, 12, OFFLESS_HOST, OFFLESS_HOST, false);
}

Test(convert, overlap_acts_as_if_buffered)
{
    check_all_layouts(2, 12, OFFLESS_HOST, OFFLESS_HOST, true);
}

FAKE_AND_GPU(convert, follows_the_model)
{
    check_all_layouts(3, 8, OFFLESS_DEVICE, OFFLESS_DEVICE, false);
}

FAKE_AND_GPU(convert, overlap_acts_as_if_buffered)
{
    check_all_layouts(4, 4, OFFLESS_DEVICE, OFFLESS_DEVICE, true);
}

FAKE_AND_GPU(convert, crosses_between_spaces)
{
    check_all_layouts(5, 4, OFFLESS_DEVICE, OFFLESS_HOST, false);
    check_all_layouts(6, 4, OFFLESS_HOST, OFFLESS_DEVICE, false);
    check_all_layouts(7, 1, OFFLESS_MANAGED, OFFLESS_PINNED, false);
    check_all_layouts(8, 1, OFFLESS_PINNED, OFFLESS_HOST, false);
}

/* Rows that start at a multiple of 4 records, in SoA and AoSoA of such lanes, move four at a time.
 */
Test(convert_device, moves_narrow_fields_in_fours_and_then_the_rest, .init = require_gpu)
{
    uint64_t seed = 10;
    for (int n = 0; n < 64; n++) {
        const int rows = random_in(&seed, 1, 3), columns = random_in(&seed, 120, 4500);
        part p[2];
        for (int s = 0; s < 2; s++) {
            const int first = 4 * random_in(&seed, 0, 9);
            p[s] = (part){.layout = n >> s & 1 ? 1 : 3,
                          .whole = {rows, first + (columns + 3) / 4 * 4},
                          .first = {0, first},
                          .length = {rows, columns},
                          .step = {1, 1}};
        }
        check_copy(&seed, &kinds[n / 4 % 2], p,
                   (const offless_space[]){OFFLESS_DEVICE, OFFLESS_DEVICE}, false);
    }
}

FAKE_AND_GPU(convert, a_large_transfer_goes_in_pieces)
{
    uint64_t seed = 9;
    for (int host = 0; host < 2; host++) {
        for (int layout = 0; layout < 3; layout++) {
            part p[2] = {{0, 0, {3, 70001}, {0, 0}, {3, 70001}, {1, 1}},
                         {0, 0, {3, 70001}, {0, 0}, {3, 70001}, {1, 1}}};
            offless_space spaces[2] = {OFFLESS_DEVICE, OFFLESS_DEVICE};
            spaces[host] = OFFLESS_HOST;
            p[host].layout = layout;
            p[1 - host].layout = layout + 1;
            check_copy(&seed, &kinds[0], p, spaces, false);
        }
    }
}
