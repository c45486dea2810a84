// Sampling and blending a rig's tracks for one member, and writing its pose. crowd_rig.h describes the cells.
#include "crowd_members.glsl"

// The twin of sn_rig_layout.
struct RigLayout {
    uint node_count;
    uint round_count;
    uint transform_count;
    uint morph_count;
    uint track_count;
    uint first_transform;
    uint first_morph;
    uint first_track;
    uint members_per_group;
};

// The twin of pose_constants.
layout(push_constant) uniform Pose {
    mat3x4 placement; // from the crowd's space to one around the eye
    uvec2 ticks;
    uint page_start;
    // For a large rig.
    uint batch_start; // among the page's visible members
    uint link_round;
    uint source, result; // among the scratch matrices
    layout(offset = 80) RigLayout rig;
}
pose;

layout(std430, binding = SLOT_RIG) readonly buffer Rig {
    uvec4 cells[];
};

layout(std430, binding = SLOT_TRANSFORMS) writeonly buffer Transforms {
    vec4 transform_rows[];
};

// Each is an sn_frame_morph.
layout(std430, binding = SLOT_MORPHS) writeonly buffer Morphs {
    uvec2 morphs[];
};

const float SECONDS_PER_TICK = 1.0 / 1048576.0;
const float TWO_TO_24 = 16777216.0;

// Where a member is in one clip.
struct Moment {
    uint first_track;
    float time;
};

// Between `key` and the next.
struct Span {
    uint key;
    float fraction;
};

vec4 read_floats(uint cell) {
    return uintBitsToFloat(cells[cell]);
}

// The twin of get_clip_time. A time past the clip's end needs no clamp: each track holds its last key.
float get_clip_time(Playback playback) {
    uint borrow;
    uint low = usubBorrow(pose.ticks.x, playback.start.x, borrow);
    uint high = pose.ticks.y - playback.start.y - borrow;
    if (playback.period > 0.0) {
        uint cycle, below;
        umulExtended(low, playback.cycles_per_tick.x, cycle, below);
        cycle += low * playback.cycles_per_tick.y + high * playback.cycles_per_tick.x;
        precise float share = float((cycle + 0x80u) >> 8) * (1.0 / TWO_TO_24);
        precise float time = playback.time + share * playback.period;
        return time >= playback.period ? time - playback.period : time;
    }
    precise float ticks = float(int(high << 8 | low >> 24)) * TWO_TO_24 + float(low & 0xffffffu);
    precise float time = playback.time + ticks * SECONDS_PER_TICK * playback.speed;
    return max(time, 0.0);
}

// The rest pose is the clip before the first.
Moment get_moment(uint member, uint which) {
    Playback playback = members[member].playbacks[which];
    uint first_track = pose.rig.first_track + (playback.clip + 1u) * pose.rig.track_count;
    return Moment(first_track, get_clip_time(playback));
}

float get_key_time(uvec4 track, uint key) {
    return uintBitsToFloat(cells[track.y + 1u + key / 4u][key % 4u]);
}

Span search_keys(uvec4 track, float time) {
    uint last = track.z;
    if (time >= get_key_time(track, last)) {
        return Span(last - 1u, 1.0);
    }
    uint key = 0u;
    for (uint stride = 1u << findMSB(last); stride > 0u; stride /= 2u) {
        uint later = min(key + stride, last);
        key = get_key_time(track, later) <= time ? later : key;
    }
    float start = get_key_time(track, key);
    bool holds = track.w == TRACK_STEP || time <= start;
    return Span(key, holds ? 0.0 : (time - start) / (get_key_time(track, key + 1u) - start));
}

// A step must fall on the right side of a key to the bit, which only a search promises.
Span find_keys(uvec4 track, float time) {
    vec4 timeline = read_floats(track.y);
    if (timeline.y == 0.0 || track.w == TRACK_STEP) {
        return search_keys(track, time);
    }
    float position = clamp((time - timeline.x) * timeline.y, 0.0, float(track.z));
    uint key = min(uint(position), track.z - 1u);
    return Span(key, position - float(key));
}

// Eberly's series for the two ratios of sines, from "A Fast and Accurate Algorithm for Computing SLERP".
// The last term is stretched to stand for the rest, which leaves an error of 2e-5 at half a turn.
vec4 slerp(vec4 from, vec4 to, float fraction) {
    const int TERMS = 8;
    float bend = dot(from, to) - 1.0;
    vec2 shares = vec2(1.0 - fraction, fraction);
    vec2 series = vec2(1.0);
    for (int i = TERMS; i > 0; i--) {
        float factor = (i == TERMS ? 1.85298 : 1.0) / float(i * (2 * i + 1));
        series = 1.0 + (shares * shares - float(i * i)) * (factor * bend) * series;
    }
    return from * (shares.x * series.x) + to * (shares.y * series.y);
}

vec4 sample_cubic(uint first_cell, float t) {
    float t2 = t * t, t3 = t2 * t;
    return (2.0 * t3 - 3.0 * t2 + 1.0) * read_floats(first_cell + 1u) +
           (t3 - 2.0 * t2 + t) * read_floats(first_cell + 2u) + (t3 - t2) * read_floats(first_cell + 3u) +
           (3.0 * t2 - 2.0 * t3) * read_floats(first_cell + 4u);
}

vec4 sample_track(uvec4 track, float time, bool is_rotation) {
    if (track.w < TRACK_LINEAR) {
        return uintBitsToFloat(track);
    }
    Span span = find_keys(track, time);
    if (track.w == TRACK_CUBIC) {
        return sample_cubic(track.x + 3u * span.key, span.fraction);
    }
    vec4 from = read_floats(track.x + span.key), to = read_floats(track.x + span.key + 1u);
    return is_rotation ? slerp(from, to, span.fraction) : from * (1.0 - span.fraction) + to * span.fraction;
}

vec4 normalize_rotation(vec4 rotation) {
    float square = dot(rotation, rotation);
    return square > 1e-37 ? rotation * inversesqrt(square) : vec4(0.0, 0.0, 0.0, 1.0);
}

Transform sample_node(Moment moment, uint node) {
    uint cell = moment.first_track + node;
    uvec4 translation = cells[cell];
    uvec4 rotation = cells[cell + pose.rig.node_count];
    uvec4 scale = cells[cell + 2u * pose.rig.node_count];
    return Transform(sample_track(translation, moment.time, false).xyz,
                     normalize_rotation(sample_track(rotation, moment.time, true)),
                     sample_track(scale, moment.time, false).xyz);
}

Transform blend_locals(Transform a, Transform b, float weight) {
    float take = dot(a.rotation, b.rotation) < 0.0 ? -weight : weight;
    return Transform(mix(a.translation, b.translation, weight),
                     normalize_rotation(a.rotation * (1.0 - weight) + b.rotation * take),
                     mix(a.scale, b.scale, weight));
}

// From the node's space to its parent's; for node 0, from the model's to one around the eye.
mat3x4 get_local_matrix(uint member, uint node) {
    if (node == 0u) {
        return multiply(pose.placement, make_matrix(get_member_transform(member)));
    }
    uvec4 rest = cells[pose.rig.first_track + pose.rig.node_count + node];
    if (rest.w == TRACK_MATRIX) {
        return mat3x4(read_floats(rest.x), read_floats(rest.x + 1u), read_floats(rest.x + 2u));
    }
    float blend = members[member].blend;
    Transform local = sample_node(get_moment(member, blend < 1.0 ? 0u : 1u), node);
    if (blend > 0.0 && blend < 1.0) {
        local = blend_locals(local, sample_node(get_moment(member, 1u), node), blend);
    }
    return make_matrix(local);
}

// The three nodes whose matrices this round puts before the node's own, nearest first; NONE past the root.
uvec3 get_ancestors(uint link_round, uint node) {
    return cells[link_round * pose.rig.node_count + node].xyz;
}

// `visible` is a position in the list; the result is one in the page.
uint get_member(uint visible) {
    return visible_members[visible].member - pose.page_start;
}

uint get_transform_node(uint transform) {
    return cells[pose.rig.first_transform + 3u * pose.rig.transform_count + transform].x;
}

// `node_row` is that row of the matrix of the transform's node.
void write_transform_row(uint visible, uint transform, uint row, vec4 node_row) {
    uint cell = pose.rig.first_transform + transform, stride = pose.rig.transform_count;
    mat3x4 inner = mat3x4(read_floats(cell), read_floats(cell + stride), read_floats(cell + 2u * stride));
    transform_rows[3u * (visible * stride + transform) + row] = multiply_row(node_row, inner);
}

float sample_weight(Moment moment, uint track, uint target) {
    return sample_track(cells[moment.first_track + track], moment.time, false)[target % 4u];
}

void write_morph(uint visible, uint morph) {
    uint member = get_member(visible);
    uvec2 source = cells[pose.rig.first_morph + morph].xy;
    float blend = members[member].blend;
    float weight = sample_weight(get_moment(member, blend < 1.0 ? 0u : 1u), source.x, source.y);
    if (blend > 0.0 && blend < 1.0) {
        weight = mix(weight, sample_weight(get_moment(member, 1u), source.x, source.y), blend);
    }
    morphs[visible * pose.rig.morph_count + morph] = uvec2(source.y, floatBitsToUint(weight));
}
