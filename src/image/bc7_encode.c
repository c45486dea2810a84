// Choosing a BC7 block's mode. One line suits most blocks; the others try a channel apart, and two subsets.
#include "image/bc7.h"

#include "base/memory.h"

enum {
    MODE_FINE_STEPS = 1, // two subsets, opaque
    MODE_FINE_ENDS = 3,  // two subsets, opaque
    MODE_FINE_ALPHA = 4, // a channel apart, in eight steps
    MODE_APART = 5,      // a channel apart, in four steps
    MODE_ONE_LINE = 6,
    MODE_HALVES_ALPHA = 7, // two subsets
};

// A sum of squared errors at which the search ends: 48 dB.
static const float good_enough = SN_BLOCK_TEXELS * 3;

static const sn_quad all_channels = {1, 1, 1, 1}, color_channels = {1, 1, 1, 0}, alpha_channel = {0, 0, 0, 1};
static const sn_bc7_plane all_texels = {{{1, 1, 1, 1}, {1, 1, 1, 1}, {1, 1, 1, 1}, {1, 1, 1, 1}}};

typedef struct candidate {
    uint8_t mode, partition, rotation;
    sn_bc7_line lines[2]; // of the two subsets, or of colour and alpha
    float error;
} candidate;

void sn_bc7_encoder_init(sn_bc7_encoder* encoder) {
    for (uint32_t partition = 0; partition < SN_BC7_PARTITION_COUNT; partition++) {
        for (int i = 0; i < SN_BLOCK_TEXELS; i++) {
            encoder->halves[partition / 4][i][partition % 4] =
                sn_bc7_get_partition(2, partition)->subsets[i] == '1' ? 1 : 0;
        }
    }
}

static void keep_better(candidate* best, candidate* other) {
    other->error = sn_quad_sum(other->lines[0].errors + other->lines[1].errors);
    if (other->error < best->error) {
        *best = *other;
    }
}

static void try_apart(const sn_bc7_texels* texels, uint8_t mode_index, uint32_t channel, candidate* best) {
    const sn_bc7_mode* mode = &sn_bc7_modes[mode_index];
    sn_bc7_texels rotated = *texels;
    rotated.channels[channel] = texels->channels[SN_BC7_ALPHA];
    rotated.channels[SN_BC7_ALPHA] = texels->channels[channel];
    candidate apart = {.mode = mode_index, .rotation = (uint8_t)((channel + 1) % 4)};
    sn_bc7_precision color = {color_channels, mode->color_bits, mode->index_bits[0], SN_BC7_PARITY_NONE};
    sn_bc7_precision alpha = {alpha_channel, mode->alpha_bits, mode->index_bits[1], SN_BC7_PARITY_NONE};
    sn_bc7_fit_line(&rotated, &all_texels, &color, &apart.lines[0]);
    sn_bc7_fit_line(&rotated, &all_texels, &alpha, &apart.lines[1]);
    keep_better(best, &apart);
}

static void try_halves(const sn_bc7_encoder* encoder, const sn_bc7_texels* texels, uint8_t mode_index,
                       uint32_t partition, candidate* best) {
    const sn_bc7_mode* mode = &sn_bc7_modes[mode_index];
    sn_bc7_plane members[2];
    for (size_t row = 0; row < SN_BLOCK_SIDE; row++) {
        const sn_quad* in = &encoder->halves[partition / 4][SN_BLOCK_SIDE * row];
        uint32_t lane = partition % 4;
        members[1].rows[row] = (sn_quad){in[0][lane], in[1][lane], in[2][lane], in[3][lane]};
        members[0].rows[row] = 1 - members[1].rows[row];
    }
    candidate halves = {.mode = mode_index, .partition = (uint8_t)partition};
    sn_bc7_precision precision = {mode->alpha_bits > 0 ? all_channels : color_channels, mode->color_bits,
                                  mode->index_bits[0], mode->parity};
    sn_bc7_fit_line(texels, &members[0], &precision, &halves.lines[0]);
    sn_bc7_fit_line(texels, &members[1], &precision, &halves.lines[1]);
    keep_better(best, &halves);
}

static void search(const sn_bc7_encoder* encoder, const sn_bc7_texels* texels, bool opaque, candidate* best) {
    *best = (candidate){.mode = MODE_ONE_LINE};
    sn_bc7_precision precision = {all_channels, 7, 4, opaque ? SN_BC7_PARITY_ONES : SN_BC7_PARITY_EACH};
    sn_bc7_fit_line(texels, &all_texels, &precision, &best->lines[0]);
    sn_quad errors = best->lines[0].errors;
    best->error = sn_quad_sum(errors);
    if (best->error <= good_enough) {
        return;
    }
    if (opaque) {
        uint32_t worst = errors[1] > errors[0] ? 1 : 0;
        try_apart(texels, MODE_APART, errors[2] > errors[worst] ? 2 : worst, best);
    } else {
        try_apart(texels, MODE_APART, SN_BC7_ALPHA, best);
        try_apart(texels, MODE_FINE_ALPHA, SN_BC7_ALPHA, best);
    }
    if (best->error <= good_enough) {
        return;
    }
    uint32_t partition = sn_bc7_choose_partition(encoder, texels);
    try_halves(encoder, texels, opaque ? MODE_FINE_STEPS : MODE_HALVES_ALPHA, partition, best);
    if (opaque && best->error > good_enough) {
        try_halves(encoder, texels, MODE_FINE_ENDS, partition, best);
    }
}

// A line is zero in the channels and texels that it does not cover, so lines combine by addition.
static void add_line(const sn_bc7_line* line, uint32_t subset, uint32_t set, sn_bc7_fields* fields) {
    for (int end = 0; end < 2; end++) {
        fields->parities[subset][end] = line->parities[end];
        for (int channel = 0; channel < 4; channel++) {
            fields->ends[subset][end][channel] += (uint8_t)line->ends[end][channel];
        }
    }
    float indices[SN_BLOCK_TEXELS];
    memcpy(indices, &line->indices, sizeof indices);
    for (int i = 0; i < SN_BLOCK_TEXELS; i++) {
        fields->indices[set][i] += (uint8_t)indices[i];
    }
}

// Every byte is a third of the way between some two ends of seven bits.
static sn_bc7_fields describe_one_color(const uint8_t color[4]) {
    sn_bc7_fields fields = {.mode = MODE_APART};
    for (int channel = 0; channel < SN_BC7_ALPHA; channel++) {
        uint8_t near = color[channel] / 2;
        int missing = color[channel] - (2 * near + near / 64);
        fields.ends[0][0][channel] = near;
        fields.ends[0][1][channel] = (uint8_t)(near + missing);
    }
    fields.ends[0][0][SN_BC7_ALPHA] = fields.ends[0][1][SN_BC7_ALPHA] = color[SN_BC7_ALPHA];
    memset(fields.indices[0], 1, SN_BLOCK_TEXELS);
    return fields;
}

void sn_bc7_encode_block(const sn_bc7_encoder* encoder, const sn_block* block,
                         uint8_t bytes[SN_BLOCK_BYTES]) {
    if (memcmp(block->texels[0], block->texels[1], sizeof *block - sizeof block->texels[0]) == 0) {
        sn_bc7_fields fields = describe_one_color(block->texels[0]);
        sn_bc7_pack(&fields, bytes);
        return;
    }
    sn_bc7_texels texels;
    bool opaque = true;
    for (size_t row = 0; row < SN_BLOCK_SIDE; row++) {
        for (uint32_t channel = 0; channel < 4; channel++) {
            texels.channels[channel].rows[row] =
                sn_quad_load_channel(block->texels[SN_BLOCK_SIDE * row], channel);
        }
        opaque &= sn_quad_all(texels.channels[SN_BC7_ALPHA].rows[row] == UINT8_MAX);
    }
    candidate best;
    search(encoder, &texels, opaque, &best);

    sn_bc7_fields fields = {.mode = best.mode, .partition = best.partition, .rotation = best.rotation};
    add_line(&best.lines[0], 0, 0, &fields);
    if (best.mode != MODE_ONE_LINE) {
        bool has_subsets = sn_bc7_modes[best.mode].subset_count > 1;
        add_line(&best.lines[1], has_subsets, !has_subsets, &fields);
    }
    sn_bc7_pack(&fields, bytes);
}
