// Fitting lines to a block's colours: along their principal axis, then by least squares.
#include "image/bc7.h"

#include "base/memory.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares that name
#define FOR_FOUR(index) _Pragma("GCC unroll 4") for (int index = 0; (index) < 4; (index)++)

// A symmetric 4x4 matrix.
typedef struct covariance {
    sn_quad columns[4];
} covariance;

static const sn_quad zeros = {0, 0, 0, 0}, ones = {1, 1, 1, 1};

// The sum of the lanes of each of four.
SN_ALWAYS_INLINE sn_quad sum_each(const sn_quad q[4]) {
    sn_quad ab =
        __builtin_shufflevector(q[0], q[1], 0, 4, 1, 5) + __builtin_shufflevector(q[0], q[1], 2, 6, 3, 7);
    sn_quad cd =
        __builtin_shufflevector(q[2], q[3], 0, 4, 1, 5) + __builtin_shufflevector(q[2], q[3], 2, 6, 3, 7);
    return __builtin_shufflevector(ab, cd, 0, 1, 4, 5) + __builtin_shufflevector(ab, cd, 2, 3, 6, 7);
}

SN_ALWAYS_INLINE sn_quad add_rows(const sn_bc7_plane* plane) {
    return (plane->rows[0] + plane->rows[1]) + (plane->rows[2] + plane->rows[3]);
}

SN_ALWAYS_INLINE sn_quad add_products(const sn_bc7_plane* a, const sn_bc7_plane* b) {
    return (a->rows[0] * b->rows[0] + a->rows[1] * b->rows[1]) +
           (a->rows[2] * b->rows[2] + a->rows[3] * b->rows[3]);
}

// For each channel, the sum of its texels times their weights.
SN_ALWAYS_INLINE sn_quad weigh(const sn_bc7_texels* texels, const sn_bc7_plane* weights) {
    sn_quad sums[4];
    FOR_FOUR(channel) {
        sums[channel] = add_products(&texels->channels[channel], weights);
    }
    return sum_each(sums);
}

SN_ALWAYS_INLINE sn_bc7_plane project(const sn_bc7_texels* texels, sn_quad axis) {
    const sn_bc7_plane* c = texels->channels;
    sn_bc7_plane places;
    FOR_FOUR(row) {
        places.rows[row] = (c[0].rows[row] * axis[0] + c[1].rows[row] * axis[1]) +
                           (c[2].rows[row] * axis[2] + c[3].rows[row] * axis[3]);
    }
    return places;
}

// Moves the members so that their mean, which it returns, is zero. All else becomes zero.
SN_ALWAYS_INLINE sn_quad center(const sn_bc7_texels* texels, const sn_bc7_plane* members, sn_quad channels,
                                sn_bc7_texels* centered, covariance* spread) {
    sn_quad mean = weigh(texels, members) * channels / sn_quad_sum(add_rows(members));
    FOR_FOUR(channel) {
        FOR_FOUR(row) {
            centered->channels[channel].rows[row] =
                (texels->channels[channel].rows[row] * channels[channel] - mean[channel]) *
                members->rows[row];
        }
    }
    FOR_FOUR(channel) {
        spread->columns[channel] = weigh(centered, &centered->channels[channel]);
    }
    return mean;
}

SN_ALWAYS_INLINE sn_quad multiply(const covariance* m, sn_quad v) {
    return (m->columns[0] * v[0] + m->columns[1] * v[1]) + (m->columns[2] * v[2] + m->columns[3] * v[3]);
}

// By power iteration from the widest channel. Of unit length, or zero where there is no spread.
SN_ALWAYS_INLINE sn_quad find_principal_axis(const covariance* spread) {
    sn_quad axis = spread->columns[0];
    float widest = axis[0];
    FOR_FOUR(channel) {
        float width = spread->columns[channel][channel];
        axis = sn_quad_select(ones * width > widest, spread->columns[channel], axis);
        widest = SN_MAX(widest, width);
    }
    if (widest < 0.01f) {
        return zeros;
    }
    axis = multiply(spread, multiply(spread, axis * (1 / widest)));
    return axis / sqrtf(sn_quad_sum(axis * axis));
}

// Sets the line's ends to the nearest that can be stored, and gives the colours that they decode to.
SN_ALWAYS_INLINE void quantize(const sn_quad wanted[2], const sn_bc7_precision* precision, sn_bc7_line* line,
                               sn_quad decoded[2]) {
    uint32_t parity_bits = precision->parity != SN_BC7_PARITY_NONE;
    float steps = (float)(1 << (precision->end_bits + parity_bits)), stride = (float)(1 << parity_bits);
    float widening = 256 / steps + 256 / (steps * steps); // repeats the top bits below
    sn_quad last = ones * (float)((1 << precision->end_bits) - 1);
    sn_quad stored[4], colors[4], squares[4];
    FOR_FOUR(i) {
        sn_quad end = wanted[i / 2];
        float parity = (float)((uint32_t)i & parity_bits);
        stored[i] = sn_quad_round_within((end * ((steps - 1) / 255) - parity) * (1 / stride), last);
        colors[i] = sn_quad_truncate((stored[i] * stride + parity) * widening) * precision->channels;
        squares[i] = (colors[i] - end) * (colors[i] - end);
    }
    sn_quad misses = sum_each(squares);
    if (precision->parity == SN_BC7_PARITY_SHARED) {
        misses += __builtin_shufflevector(misses, misses, 2, 3, 0, 1);
    }
    for (int end = 0; end < 2; end++) {
        int parity = (precision->parity == SN_BC7_PARITY_ONES) | (misses[2 * end + 1] < misses[2 * end]);
        line->parities[end] = (uint8_t)parity;
        line->ends[end] = stored[2 * end + parity];
        decoded[end] = colors[2 * end + parity];
    }
}

// Fills the line, and gives each member's share of the second end.
SN_ALWAYS_INLINE void try_ends(const sn_bc7_texels* texels, const sn_bc7_plane* members,
                               const sn_bc7_precision* precision, const sn_quad wanted[2], sn_bc7_line* line,
                               sn_bc7_plane* shares) {
    sn_quad ends[2];
    quantize(wanted, precision, line, ends);
    sn_quad span = ends[1] - ends[0];
    float last = (float)((1 << precision->index_bits) - 1);
    float scale = last / SN_MAX(sn_quad_sum(span * span), 1), start = sn_quad_sum(ends[0] * span);
    sn_bc7_plane places = project(texels, span);
    FOR_FOUR(row) {
        sn_quad indices = sn_quad_round_within((places.rows[row] - start) * scale, ones * last);
        line->indices.rows[row] = indices * members->rows[row];
        shares->rows[row] = sn_quad_truncate(line->indices.rows[row] * (64 / last) + 0.5f) * (1.0f / 64);
    }
    sn_quad squares[4];
    FOR_FOUR(channel) {
        sn_bc7_plane misses;
        FOR_FOUR(row) {
            sn_quad value = sn_quad_truncate(ends[0][channel] + 0.5f + span[channel] * shares->rows[row]);
            misses.rows[row] = (value - texels->channels[channel].rows[row]) * members->rows[row];
        }
        squares[channel] = add_products(&misses, &misses);
    }
    line->errors = sum_each(squares) * precision->channels;
}

void sn_bc7_fit_line(const sn_bc7_texels* texels, const sn_bc7_plane* members,
                     const sn_bc7_precision* precision, sn_bc7_line* line) {
    sn_bc7_texels centered;
    covariance spread;
    sn_quad mean = center(texels, members, precision->channels, &centered, &spread);
    sn_quad axis = find_principal_axis(&spread);
    sn_bc7_plane places = project(&centered, axis), shares;
    sn_quad low = zeros, high = zeros;
    FOR_FOUR(row) {
        low = sn_quad_min(low, places.rows[row]);
        high = sn_quad_max(high, places.rows[row]);
    }
    sn_quad wanted[2] = {mean + axis * sn_quad_least(low), mean + axis * sn_quad_greatest(high)};
    try_ends(texels, members, precision, wanted, line, &shares);

    // With the shares fixed, the best ends are a linear regression.
    float share_sum = sn_quad_sum(add_rows(&shares)), mean_share = share_sum / sn_quad_sum(add_rows(members));
    float share_spread = sn_quad_sum(add_products(&shares, &shares)) - share_sum * mean_share;
    if (share_spread < 1e-3f || sn_quad_sum(line->errors) == 0) {
        return;
    }
    sn_quad slope = weigh(&centered, &shares) / share_spread;
    wanted[0] = mean - slope * mean_share;
    wanted[1] = wanted[0] + slope;
    sn_bc7_line refined;
    try_ends(texels, members, precision, wanted, &refined, &shares);
    if (sn_quad_sum(refined.errors) < sn_quad_sum(line->errors)) {
        *line = refined;
    }
}

// Sums over the texels of a subset, whose colours are points (u, v) of a plane. A lane is a partition.
typedef struct moments {
    sn_quad count, u, v, uu, uv, vv;
} moments;

// The squared distances from the best line, and what eight steps along it would add.
SN_ALWAYS_INLINE sn_quad estimate_error(moments m) {
    sn_quad share = 1 / m.count;
    sn_quad uu = m.uu - m.u * m.u * share, uv = m.uv - m.u * m.v * share, vv = m.vv - m.v * m.v * share;
    sn_quad gap = sn_quad_sqrt((uu - vv) * (uu - vv) + 4 * uv * uv);
    return (uu + vv - gap) + (uu + vv + gap) * (1.0f / 64);
}

// The colours are taken in the plane of their two principal axes, which holds most of their spread.
uint32_t sn_bc7_choose_partition(const sn_bc7_encoder* encoder, const sn_bc7_texels* texels) {
    sn_bc7_texels centered;
    covariance spread;
    center(texels, &(sn_bc7_plane){{ones, ones, ones, ones}}, ones, &centered, &spread);
    sn_quad axis = find_principal_axis(&spread), along = multiply(&spread, axis);
    FOR_FOUR(channel) {
        spread.columns[channel] -= along * axis[channel];
    }
    sn_bc7_plane us = project(&centered, axis), vs = project(&centered, find_principal_axis(&spread));

    moments each[SN_BLOCK_TEXELS], all = {0};
    for (int i = 0; i < SN_BLOCK_TEXELS; i++) {
        sn_quad u = ones * us.rows[i / 4][i % 4], v = ones * vs.rows[i / 4][i % 4];
        each[i] = (moments){ones, u, v, u * u, u * v, v * v};
        all = (moments){all.count + 1, all.u + u, all.v + v, all.uu + u * u, all.uv + u * v, all.vv + v * v};
    }
    sn_quad least = ones * INFINITY, best = zeros;
    for (int group = 0; group < SN_BC7_PARTITION_COUNT / 4; group++) {
        moments m = {0};
        for (int i = 1; i < SN_BLOCK_TEXELS; i++) { // texel 0 is always in the first subset
            sn_quad in = encoder->halves[group][i];
            m = (moments){m.count + in,           m.u + in * each[i].u,   m.v + in * each[i].v,
                          m.uu + in * each[i].uu, m.uv + in * each[i].uv, m.vv + in * each[i].vv};
        }
        moments rest = {all.count - m.count, all.u - m.u,   all.v - m.v,
                        all.uu - m.uu,       all.uv - m.uv, all.vv - m.vv};
        sn_quad errors = estimate_error(m) + estimate_error(rest);
        best = sn_quad_select(errors < least, (sn_quad){0, 1, 2, 3} + (float)(4 * group), best);
        least = sn_quad_min(errors, least);
    }
    return (uint32_t)sn_quad_greatest(sn_quad_select(least == sn_quad_least(least), best, zeros));
}
