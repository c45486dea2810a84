// Reading a clip's channels whether or not they are packed, and judging a packed block.
#include "model/packed.h"

#include "base/diagnostic.h"
#include "model/finish.h"

#include <math.h>
#include <string.h>

// No number may be further from zero, so that nothing overflows on the way to a pose.
#define MAX_POINT 1e9
#define MAX_VECTOR 1e38

// Of a constant rotation's squared length.
#define UNIT_TOLERANCE 1e-5

_Static_assert(sizeof(sn_packed_header) == 28 && sizeof(sn_packed_group) == 188 &&
                   sizeof(sn_packed_constant) == 20,
               "cooked files hold these as they are");

// One moving channel.
typedef struct lane {
    const sn_packed_group* group;
    uint32_t index;
} lane;

// `moving` counts the rotations, then the vectors.
static lane find_lane(const sn_packed_clip* clip, uint32_t moving) {
    bool is_rotation = moving < clip->header->rotation_count;
    uint32_t index = is_rotation ? moving : moving - clip->header->rotation_count;
    return (lane){(is_rotation ? clip->rotations : clip->vectors) + index / SN_PACKED_LANES,
                  index % SN_PACKED_LANES};
}

static uint32_t get_start(lane at, size_t row) {
    return at.index > 0 ? at.group->ends[row][at.index - 1] : 0;
}

static uint32_t count_bits(lane at, size_t row) {
    return at.group->ends[row][at.index] - get_start(at, row);
}

static sn_vec3 read_numbers(lane at, const uint8_t* key) {
    float numbers[3];
    size_t row_start = at.group->first_bit;
    for (size_t row = 0; row < 3; row++) {
        size_t bit = row_start + get_start(at, row);
        uint32_t word;
        memcpy(&word, key + bit / 8, sizeof word);
        uint32_t whole = word >> bit % 8 & ((1u << count_bits(at, row)) - 1);
        numbers[row] = at.group->origins[row][at.index] + at.group->steps[at.index] * (float)whole;
        row_start += at.group->ends[row][SN_PACKED_LANES - 1];
    }
    return (sn_vec3){numbers[0], numbers[1], numbers[2]};
}

uint32_t sn_clip_get_channel_count(const sn_clip* clip) {
    const sn_packed_header* header = clip->packed;
    return clip->channel_count +
           (header ? header->constant_count + header->rotation_count + header->vector_count : 0);
}

static sn_channel describe(uint32_t target, uint32_t key_count, const float* times, const float* values) {
    sn_property property = sn_packed_get_property(target);
    return (sn_channel){.node = {sn_packed_get_node(target)},
                        .property = property,
                        .key_count = key_count,
                        .times = times,
                        .value_count = key_count * (property == SN_PROPERTY_ROTATION ? 4 : 3),
                        .values = values};
}

sn_channel sn_clip_get_channel(const sn_clip* clip, uint32_t index) {
    if (index < clip->channel_count) {
        return clip->channels[index];
    }
    if (index >= sn_clip_get_channel_count(clip)) {
        return (sn_channel){.node = {SN_NONE}};
    }
    sn_packed_clip packed = sn_packed_open(clip->packed);
    index -= clip->channel_count;
    if (index < packed.header->constant_count) {
        return describe(packed.constants[index].target, 1, &packed.header->duration,
                        packed.constants[index].value);
    }
    lane at = find_lane(&packed, index - packed.header->constant_count);
    return describe(at.group->targets[at.index], packed.header->key_count, packed.times, NULL);
}

bool sn_clip_read_keys(const sn_clip* clip, uint32_t index, uint32_t first, uint32_t count, float* values) {
    sn_channel channel = sn_clip_get_channel(clip, index);
    if (channel.key_count == 0 || (uint64_t)first + count > channel.key_count) {
        return false;
    }
    size_t key_size = channel.value_count / channel.key_count;
    if (channel.values) {
        memcpy(values, channel.values + first * key_size, count * key_size * sizeof *values);
        return true;
    }
    sn_packed_clip packed = sn_packed_open(clip->packed);
    lane at = find_lane(&packed, index - clip->channel_count - packed.header->constant_count);
    for (size_t key = first; key < (size_t)first + count; key++, values += key_size) {
        sn_vec3 numbers = read_numbers(at, packed.keys + key * packed.header->key_size);
        sn_quat value = channel.property == SN_PROPERTY_ROTATION
                            ? sn_packed_unproject(numbers)
                            : (sn_quat){numbers.x, numbers.y, numbers.z, 0};
        memcpy(values, &value, key_size * sizeof *values);
    }
    return true;
}

uint64_t sn_packed_get_size(const sn_packed_header* header) {
    uint64_t group_count =
        sn_packed_count_groups(header->rotation_count) + sn_packed_count_groups(header->vector_count);
    return sizeof *header + group_count * sizeof(sn_packed_group) +
           (uint64_t)header->constant_count * sizeof(sn_packed_constant) +
           (uint64_t)header->key_count * (sizeof(float) + header->key_size) + SN_PACKED_PADDING;
}

static const char* find_header_fault(const sn_clip* clip) {
    const sn_packed_header* header = clip->packed;
    if (!header || (uintptr_t)header % sizeof(float) != 0) {
        return "they are missing, or not aligned to four bytes";
    }
    // The first tests keep the size from overflowing, and the counts of channels and of values within 32
    // bits.
    if (clip->packed_bytes < sizeof *header || clip->packed_bytes > INT32_MAX ||
        header->key_size > clip->packed_bytes || sn_packed_get_size(header) != clip->packed_bytes) {
        return "their size is not what their header implies";
    }
    if (header->key_count < 2 && (header->rotation_count > 0 || header->vector_count > 0)) {
        return "channels that move need two keys";
    }
    if (header->slerp_terms > SN_MAX_SLERP_TERMS) {
        return "they ask for too many terms of slerp";
    }
    return header->duration >= 0 && isfinite(header->duration) ? NULL
                                                               : "their duration is negative or not finite";
}

static const char* find_time_fault(const sn_packed_clip* clip) {
    bool rising = sn_floats_are_finite(clip->times, clip->header->key_count);
    for (uint32_t key = 1; key < clip->header->key_count; key++) {
        rising &= clip->times[key] > clip->times[key - 1] && clip->times[key] <= clip->header->duration;
    }
    return rising ? NULL : "their key times do not rise, or are not within their duration";
}

static bool is_target(uint32_t target, uint32_t node_count) {
    return sn_packed_get_node(target) < node_count && sn_property_moves_node(sn_packed_get_property(target));
}

static const char* find_constant_fault(const sn_packed_constant* constant, uint32_t node_count) {
    if (!is_target(constant->target, node_count)) {
        return "a constant is for a node or a property that does not exist";
    }
    double squared = 0;
    for (size_t i = 0; i < 4; i++) {
        squared += (double)constant->value[i] * constant->value[i];
    }
    bool is_rotation = sn_packed_get_property(constant->target) == SN_PROPERTY_ROTATION;
    bool usable = is_rotation ? fabs(squared - 1) <= UNIT_TOLERANCE : isfinite(squared);
    return usable ? NULL : "a constant is not finite, or is a rotation that is not of unit length";
}

static const char* find_lane_fault(lane at, bool is_used, bool is_rotation, uint32_t node_count) {
    for (size_t row = 0; row < 3; row++) {
        if (count_bits(at, row) > SN_PACKED_MAX_BITS) {
            return "a number has more than 24 bits";
        }
        double span = fabs((double)at.group->steps[at.index]) * (1u << count_bits(at, row));
        if (!(fabs((double)at.group->origins[row][at.index]) + span <=
              (is_rotation ? MAX_POINT : MAX_VECTOR))) {
            return "a channel's range is too large, or not finite";
        }
    }
    uint32_t target = at.group->targets[at.index];
    bool matches = (sn_packed_get_property(target) == SN_PROPERTY_ROTATION) == is_rotation;
    if (is_used && !(is_target(target, node_count) && matches)) {
        return "a channel is for a node or a property that does not exist";
    }
    return NULL;
}

static const char* find_group_fault(const sn_packed_clip* clip, bool is_rotation, uint32_t node_count) {
    const sn_packed_group* group = is_rotation ? clip->rotations : clip->vectors;
    uint32_t count = is_rotation ? clip->header->rotation_count : clip->header->vector_count;
    const char* fault = NULL;
    for (uint32_t first = 0; !fault && first < count; first += SN_PACKED_LANES, group++) {
        uint64_t end = group->first_bit;
        for (size_t row = 0; row < 3; row++) {
            end += group->ends[row][SN_PACKED_LANES - 1];
        }
        fault = end > 8ull * clip->header->key_size ? "a group's bits run past the end of a key" : NULL;
        for (uint32_t index = 0; !fault && index < SN_PACKED_LANES; index++) {
            fault = find_lane_fault((lane){group, index}, first + index < count, is_rotation, node_count);
        }
    }
    return fault;
}

static const char* find_fault(const sn_clip* clip, uint32_t node_count) {
    const char* fault = find_header_fault(clip);
    if (fault) {
        return fault;
    }
    sn_packed_clip packed = sn_packed_open(clip->packed);
    // This bounds what a small block can unpack to.
    if ((uint64_t)packed.header->rotation_count + packed.header->vector_count >
        8ull * packed.header->key_size) {
        return "a key has fewer bits than there are channels";
    }
    fault = find_time_fault(&packed);
    for (uint32_t i = 0; !fault && i < packed.header->constant_count; i++) {
        fault = find_constant_fault(&packed.constants[i], node_count);
    }
    fault = fault ? fault : find_group_fault(&packed, true, node_count);
    return fault ? fault : find_group_fault(&packed, false, node_count);
}

sn_status sn_packed_validate(const sn_clip* clip, uint32_t node_count, sn_diagnostic* error) {
    const char* fault = clip->packed || clip->packed_bytes > 0 ? find_fault(clip, node_count) : NULL;
    return fault ? SN_FAIL(error, SN_ERROR_INVALID_VALUE, "the clip's packed channels are damaged: %s", fault)
                 : SN_OK;
}
