// Sampling, blending and the hierarchy in double precision, as plainly as they can be written.
#include "commands/exact_pose.h"

#include <math.h>
#include <stdlib.h>

typedef struct matrix {
    double m[16];
} matrix;

typedef struct exact_node {
    double properties[3][4]; // by sn_property
    matrix world;
    bool has_world;
    sn_node_id waiting_child; // the way back down from an ancestor
} exact_node;

struct exact_pose {
    const sn_model* model;
    uint32_t node_count;
    exact_node nodes[];
};

exact_pose* exact_pose_create(const sn_model* model) {
    uint32_t node_count = sn_model_get_counts(model)->nodes;
    exact_pose* pose = calloc(1, sizeof *pose + node_count * sizeof(exact_node));
    if (pose) {
        pose->model = model;
        pose->node_count = node_count;
    }
    return pose;
}

void exact_pose_destroy(exact_pose* pose) {
    free(pose);
}

static double dot(const double a[4], const double b[4]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static void mix(double value[4], double share, const double other[4], double other_share) {
    for (size_t index = 0; index < 4; index++) {
        value[index] = value[index] * share + other[index] * other_share;
    }
}

static void normalize(double rotation[4]) {
    mix(rotation, 1.0 / sqrt(dot(rotation, rotation)), rotation, 0.0);
}

static void slerp(double from[4], double to[4], double t) {
    normalize(from);
    normalize(to);
    double sign = dot(from, to) < 0.0 ? -1.0 : 1.0;
    double angle = acos(fmin(fabs(dot(from, to)), 1.0));
    if (angle > 0.0) {
        mix(from, sin((1.0 - t) * angle) / sin(angle), to, sign * sin(t * angle) / sin(angle));
    }
}

// `part` is 0 unless the channel is cubic: then its in-tangent, value and out-tangent are 0, 1 and 2.
static void read_value(const sn_clip* clip, uint32_t index, uint32_t key, size_t part, double value[4]) {
    size_t width = sn_clip_get_channel(clip, index).property == SN_PROPERTY_ROTATION ? 4 : 3;
    float numbers[3 * 4];
    sn_clip_read_keys(clip, index, key, 1, numbers);
    for (size_t component = 0; component < 4; component++) {
        value[component] = component < width ? (double)numbers[part * width + component] : 0.0;
    }
}

static void sample_channel(const sn_clip* clip, uint32_t index, double time, double value[4]) {
    sn_channel channel = sn_clip_get_channel(clip, index);
    bool cubic = channel.interpolation == SN_INTERPOLATION_CUBIC;
    uint32_t key = 0;
    while (key + 1 < channel.key_count && (double)channel.times[key + 1] <= time) {
        key++;
    }
    read_value(clip, index, key, cubic, value);
    double start = channel.times[key];
    if (time <= start || key + 1 == channel.key_count || channel.interpolation == SN_INTERPOLATION_STEP) {
        return;
    }
    double seconds = (double)channel.times[key + 1] - start;
    double t = (time - start) / seconds;
    double other[4];
    read_value(clip, index, key + 1, cubic, other);
    if (cubic) {
        mix(value, (2 * t - 3) * t * t + 1, other, (3 - 2 * t) * t * t);
        read_value(clip, index, key, 2, other);
        mix(value, 1.0, other, seconds * t * (t - 1) * (t - 1));
        read_value(clip, index, key + 1, 0, other);
        mix(value, 1.0, other, seconds * t * t * (t - 1));
    } else if (channel.property == SN_PROPERTY_ROTATION) {
        slerp(value, other, t);
    } else {
        mix(value, 1.0 - t, other, t);
    }
}

void exact_pose_sample(exact_pose* pose, sn_clip_id clip_id, double time) {
    for (sn_node_id node = {0}; node.index < pose->node_count; node.index++) {
        sn_transform rest = sn_model_get_node(pose->model, node)->transform;
        pose->nodes[node.index] =
            (exact_node){.properties = {
                             {rest.translation.x, rest.translation.y, rest.translation.z},
                             {rest.rotation.x, rest.rotation.y, rest.rotation.z, rest.rotation.w},
                             {rest.scale.x, rest.scale.y, rest.scale.z},
                         }};
    }
    const sn_clip* clip = sn_model_get_clip(pose->model, clip_id);
    for (uint32_t index = 0; clip && index < sn_clip_get_channel_count(clip); index++) {
        sn_channel channel = sn_clip_get_channel(clip, index);
        if (channel.property <= SN_PROPERTY_SCALE) {
            sample_channel(clip, index, time, pose->nodes[channel.node.index].properties[channel.property]);
        }
    }
    for (uint32_t node = 0; node < pose->node_count; node++) {
        normalize(pose->nodes[node].properties[SN_PROPERTY_ROTATION]);
    }
}

void exact_pose_blend(exact_pose* pose, const exact_pose* other, double weight) {
    for (uint32_t node = 0; node < pose->node_count; node++) {
        for (size_t property = 0; property < 3; property++) {
            double* value = pose->nodes[node].properties[property];
            const double* target = other->nodes[node].properties[property];
            bool opposed = property == SN_PROPERTY_ROTATION && dot(value, target) < 0.0;
            mix(value, 1.0 - weight, target, opposed ? -weight : weight);
        }
        normalize(pose->nodes[node].properties[SN_PROPERTY_ROTATION]);
        pose->nodes[node].has_world = false;
    }
}

static matrix widen(const sn_mat4* source) {
    matrix wide;
    for (size_t index = 0; index < 16; index++) {
        wide.m[index] = source->m[index];
    }
    return wide;
}

static matrix multiply(matrix a, matrix b) {
    matrix product = {{0.0}};
    for (size_t column = 0; column < 4; column++) {
        for (size_t term = 0; term < 4; term++) {
            mix(product.m + 4 * column, 1.0, a.m + 4 * term, b.m[4 * column + term]);
        }
    }
    return product;
}

static matrix compose(const exact_node* node) {
    const double* t = node->properties[SN_PROPERTY_TRANSLATION];
    const double* q = node->properties[SN_PROPERTY_ROTATION];
    const double* s = node->properties[SN_PROPERTY_SCALE];
    double x = q[0], y = q[1], z = q[2], w = q[3];
    // clang-format off
    return (matrix){{
        s[0] * (1 - 2 * (y * y + z * z)), s[0] * 2 * (x * y + w * z), s[0] * 2 * (x * z - w * y), 0,
        s[1] * 2 * (x * y - w * z), s[1] * (1 - 2 * (x * x + z * z)), s[1] * 2 * (y * z + w * x), 0,
        s[2] * 2 * (x * z + w * y), s[2] * 2 * (y * z - w * x), s[2] * (1 - 2 * (x * x + y * y)), 0,
        t[0], t[1], t[2], 1,
    }};
    // clang-format on
}

// Climbs to the first ancestor whose matrix is known, and works back down.
static matrix get_world(exact_pose* pose, sn_node_id wanted) {
    sn_node_id top = {SN_NONE};
    for (sn_node_id id = wanted; id.index != SN_NONE && !pose->nodes[id.index].has_world;
         id = sn_model_get_node(pose->model, id)->parent) {
        pose->nodes[id.index].waiting_child = top;
        top = id;
    }
    for (sn_node_id id = top; id.index != SN_NONE; id = pose->nodes[id.index].waiting_child) {
        const sn_node* source = sn_model_get_node(pose->model, id);
        exact_node* node = &pose->nodes[id.index];
        matrix local = source->matrix ? widen(source->matrix) : compose(node);
        uint32_t parent = source->parent.index;
        node->world = parent == SN_NONE ? local : multiply(pose->nodes[parent].world, local);
        node->has_world = true;
    }
    return pose->nodes[wanted.index].world;
}

double exact_pose_measure_error(exact_pose* pose, sn_node_id node, const sn_mat4* inverse_bind,
                                const sn_mat4* found) {
    matrix exact = get_world(pose, node);
    if (inverse_bind) {
        exact = multiply(exact, widen(inverse_bind));
    }
    double largest = 0.0;
    for (size_t index = 0; index < 16; index++) {
        double difference = fabs((double)found->m[index] - exact.m[index]);
        largest = fmax(largest, isnan(difference) ? HUGE_VAL : difference);
    }
    return largest;
}
