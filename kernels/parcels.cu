/* All parcels of one half of an exchange in one launch: a block for each tile, and a thread for
 * each element. */
#include "fields.cuh"

template <int most, int room> struct batch {
    const offless_priv_parcel *parcels;
    const int32_t *parcel_of_tile;
    char *buffer;
    uint32_t first_tile;
    int first_field;
    field<most> fields[room];
};

/* Whether a parcel writes the element at these positions, and if so which of its elements that is.
 */
template <int most>
DEVICE bool covers(const offless_priv_parcel &parcel, const int64_t (&at)[most], int64_t *n)
{
    *n = 0;
#pragma unroll
    for (int d = most - 1; d >= 0; d--) {
        const int64_t digit = at[d] - parcel.leg[d].to;
        if ((uint64_t)digit >= (uint64_t)parcel.leg[d].length)
            return false;
        *n = *n * parcel.leg[d].length + digit;
    }
    return true;
}

/* Of the parcels that cover an element, the first does the work of all, in their order. */
template <int most>
DEVICE void gather(const offless_priv_elements &elements, const offless_priv_parcel *parcels,
                   int own, const int64_t (&at)[most], char *to, const char *buffer)
{
    const int first = parcels[own].first_sibling;
    const int end = first + parcels[own].siblings;
    int64_t n = 0;
    for (int other = first; other < own; other++)
        if (covers(parcels[other], at, &n))
            return;
    for (int64_t k = 0; k < elements.units; k++, to += elements.unit) {
        uint64_t total = load_unit(to, elements.unit);
        for (const offless_priv_parcel *parcel = parcels + own; parcel < parcels + end; parcel++) {
            if (!covers(*parcel, at, &n))
                continue;
            if (parcel->kind == PARCEL_CLEAR) {
                total = 0;
                continue;
            }
            const char *const from =
                buffer + parcel->offset + (n * elements.units + k) * elements.unit;
            total = offless_priv_combine(elements.number, total, load_unit(from, elements.unit),
                                         parcel->flipped);
        }
        store_unit(to, total, elements.unit);
    }
}

template <int most>
DEVICE void set_or_flip(const field<most> &f, const offless_priv_parcel &parcel, char *to,
                        const char *from)
{
    const offless_priv_elements &elements = f.elements;
    for (int64_t k = 0; k < elements.units; k++) {
        uint64_t bits =
            parcel.kind == PARCEL_CONSTANT
                ? offless_priv_value_for(&elements, f.axis[parcel.level].value[parcel.side], k)
                : load_unit(from + k * elements.unit, elements.unit);
#pragma unroll 1
        for (int dimension = 0; dimension < elements.rank && parcel.flipped; dimension++) {
            int d = 0;
            while (f.axis[d].dimension != dimension)
                d++;
            bits = turn(elements, f.axis[d], parcel.leg[d].side, parcel.leg[d].turns, k, bits);
        }
        store_unit(to + k * elements.unit, bits, elements.unit);
    }
}

template <int most, int room>
static __global__ void __launch_bounds__(TILE)
    do_parcels(const __grid_constant__ batch<most, room> b)
{
    const uint32_t tile = b.first_tile + blockIdx.x;
    const int own = __ldg(&b.parcel_of_tile[tile]);
    const offless_priv_parcel &parcel = b.parcels[own];
    const int64_t n = (tile - parcel.first_tile) * TILE + threadIdx.x;
    if (n >= parcel.count)
        return;
    const field<most> &f = b.fields[parcel.field - b.first_field];
    const offless_priv_elements &elements = f.elements;
    const unsigned kind = parcel.kind;

    /* A parcel has only one end in this rank's array, unless it is local. */
    int64_t at[most];
    int64_t to_offset = 0;
    int64_t from_offset = 0;
    uint64_t rest = (uint64_t)n;
#pragma unroll
    for (int d = 0; d < most; d++) {
        const offless_priv_leg leg = parcel.leg[d];
        const int64_t digit =
            (int64_t)(d + 1 < most ? take_remainder(&rest, (uint64_t)leg.length) : rest);
        at[d] = leg.to + digit;
        to_offset += at[d] * f.axis[d].stride;
        from_offset += (leg.from + digit * leg.step) * f.axis[d].stride;
    }
    char *const packed = b.buffer + parcel.offset + n * elements.units * elements.unit;
    char *const to = kind == PARCEL_PACK ? packed : elements.data + to_offset;
    const char *const from = kind == PARCEL_UNPACK ? packed : elements.data + from_offset;

    if (kind == PARCEL_CLEAR || kind == PARCEL_ADD)
        gather(elements, b.parcels, own, at, to, b.buffer);
    else if (kind == PARCEL_CONSTANT || (parcel.flipped && kind != PARCEL_PACK))
        set_or_flip(f, parcel, to, from);
    else
        for (int64_t byte = 0; byte < elements.units * elements.unit; byte += elements.unit)
            copy_unit(to + byte, from + byte, elements.unit);
}

/* More fields than there is room for take several launches. */
template <int most, int room>
static offless_status launch_batches(const offless_priv_ghosted *fields, int count,
                                     const offless_priv_parcels *list, char *buffer,
                                     offless_stream stream)
{
    for (int first = 0, end = 0; first < count; first = end) {
        end = count - first > room ? first + room : count;
        batch<most, room> b;
        b.parcels = list->parcels;
        b.parcel_of_tile = list->parcel_of_tile;
        b.buffer = buffer;
        b.first_tile = (uint32_t)list->first_tile[first];
        b.first_field = first;
        for (int f = first; f < end; f++)
            take_field(&b.fields[f - first], &fields[f]);
        const int64_t tiles = list->first_tile[end] - list->first_tile[first];
        if (tiles != 0)
            TRY(launch(do_parcels<most, room>, "the exchange kernel", (uint64_t)tiles, TILE, b,
                       stream));
    }
    return OFFLESS_OK;
}

offless_status offless_priv_cuda_parcels(const offless_priv_ghosted *fields, int count,
                                         const offless_priv_parcels *list, char *buffer,
                                         offless_stream stream)
{
    const int rank = greatest_rank(fields, count);
    /* Each argument is within 4 KiB. */
    const auto chosen = rank > 3     ? launch_batches<OFFLESS_MAX_RANK, 11>
                        : count <= 6 ? launch_batches<3, 6>
                                     : launch_batches<3, 23>;
    return chosen(fields, count, list, buffer, stream);
}
