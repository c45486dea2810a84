// Building the animation tests' models.
#include "anim/models.h"

#include <math.h>
#include <string.h>

#define MAX_KEYS 12
#define VERTEX_COUNT 12
#define INFLUENCE_COUNT 5

sn_builder* start_model(test_fixture* fixture) {
    sn_builder* builder = NULL;
    assert_ok(fixture, sn_builder_create(fixture->context, &builder, &fixture->error));
    return builder;
}

const sn_model* finish_model(test_fixture* fixture, sn_builder* builder) {
    sn_model* model = NULL;
    assert_ok(fixture, sn_builder_finish(builder, &model, &fixture->error));
    return model;
}

static bool one_in(uint64_t* seed, uint32_t odds) {
    return test_random(seed) % odds == 0;
}

static void fill_randomly(uint64_t* seed, void* floats, size_t count, float low, float high) {
    for (size_t index = 0; index < count; index++) {
        ((float*)floats)[index] = test_random_float(seed, low, high);
    }
}

static sn_vec3 make_random_scale(uint64_t* seed) {
    sn_vec3 scale;
    fill_randomly(seed, &scale, 3, 0.7f, 1.2f);
    scale.x = one_in(seed, 6) ? -scale.x : scale.x;
    scale.y = one_in(seed, 20) ? 0.0f : scale.y;
    return scale;
}

sn_transform make_random_transform(uint64_t* seed) {
    sn_transform transform;
    fill_randomly(seed, &transform.translation, 3, -1.0f, 1.0f);
    transform.rotation = test_random_rotation(seed);
    transform.scale = make_random_scale(seed);
    return transform;
}

static sn_mat4 make_random_shear(uint64_t* seed) {
    sn_mat4 matrix = SN_MAT4_IDENTITY;
    matrix.m[4] = test_random_float(seed, 0.2f, 0.5f);
    fill_randomly(seed, matrix.m + 12, 3, -1.0f, 1.0f);
    return matrix;
}

static float pick_key_time(uint64_t* seed) {
    return (float)(test_random(seed) % (uint32_t)(8.0f * RANDOM_DURATION)) / 8.0f;
}

float pick_random_time(uint64_t* seed) {
    static const float extremes[] = {NAN, INFINITY, -INFINITY, 1e30f, -0.0f};
    switch (test_random(seed) % 8) {
    case 0:
        return extremes[test_random(seed) % 5];
    case 1:
    case 2:
        return pick_key_time(seed);
    case 3:
        return nextafterf(pick_key_time(seed), -1.0f);
    default:
        return test_random_float(seed, -0.2f, RANDOM_DURATION + 0.2f);
    }
}

static sn_mesh_id add_mesh(sn_builder* builder, const sn_primitive* primitive, const float* weights) {
    sn_primitive_id id = sn_builder_add_primitive(builder, primitive);
    sn_mesh mesh = SN_MESH_INIT;
    mesh.primitive_count = 1;
    mesh.primitives = &id;
    mesh.target_count = primitive->target_count;
    mesh.weights = weights;
    return sn_builder_add_mesh(builder, &mesh);
}

static void add_random_mesh(sn_builder* builder, uint64_t* seed, uint32_t target_count,
                            uint32_t joint_count) {
    sn_vec3 positions[1 + MAX_TARGETS][VERTEX_COUNT];
    sn_morph_target targets[MAX_TARGETS] = {0};
    fill_randomly(seed, positions, sizeof positions / sizeof(float), -0.4f, 1.0f);
    for (uint32_t target = 0; target < target_count; target++) {
        targets[target].positions = one_in(seed, 5) ? NULL : positions[1 + target];
    }
    uint16_t joints[VERTEX_COUNT * INFLUENCE_COUNT];
    float weights[VERTEX_COUNT * INFLUENCE_COUNT];
    for (size_t index = 0; index < VERTEX_COUNT * INFLUENCE_COUNT; index++) {
        joints[index] = (uint16_t)(test_random(seed) % joint_count);
        weights[index] = index % INFLUENCE_COUNT == 0 ? 1.0f : 0.0f;
        if (index % INFLUENCE_COUNT > 0 && one_in(seed, 3)) {
            float* first = &weights[index - index % INFLUENCE_COUNT];
            *first /= 2.0f;
            weights[index] = *first;
        }
    }
    sn_primitive primitive = SN_PRIMITIVE_INIT;
    primitive.vertex_count = VERTEX_COUNT;
    primitive.positions = positions[0];
    primitive.influence_count = INFLUENCE_COUNT;
    primitive.joints = joints;
    primitive.weights = weights;
    primitive.target_count = target_count;
    primitive.targets = targets;
    float morph_weights[MAX_TARGETS];
    fill_randomly(seed, morph_weights, MAX_TARGETS, -1.0f, 1.0f);
    add_mesh(builder, &primitive, morph_weights);
}

static bool has_mesh(uint32_t node) {
    return node % 7 == 0;
}

static void add_random_nodes(sn_builder* builder, uint64_t* seed, uint32_t count) {
    sn_node_id order[MAX_NODES] = {{0}};
    for (uint32_t index = 0; index < count; index++) {
        uint32_t other = test_random(seed) % (index + 1);
        order[index] = order[other];
        order[other].index = index;
    }
    sn_node_id parents[MAX_NODES] = {{0}};
    sn_mat4 inverse_binds[MAX_NODES];
    for (uint32_t rank = 0; rank < count; rank++) {
        bool is_root = rank == 0 || one_in(seed, 10);
        parents[order[rank].index] = is_root ? (sn_node_id){SN_NONE} : order[test_random(seed) % rank];
        sn_transform bind = make_random_transform(seed);
        inverse_binds[rank] = sn_mat4_from_transform(&bind);
    }
    for (uint32_t index = 0; index < count; index++) {
        sn_mat4 shear = make_random_shear(seed);
        sn_node node = SN_NODE_INIT;
        node.parent = parents[index];
        node.transform = make_random_transform(seed);
        node.matrix = index % 9 == 5 ? &shear : NULL;
        node.mesh.index = has_mesh(index) ? 0 : SN_NONE;
        node.skin.index = index == 0 ? 0 : SN_NONE;
        sn_builder_add_node(builder, &node);
    }
    sn_skin skin = SN_SKIN_INIT;
    skin.joint_count = count;
    skin.joints = order;
    skin.inverse_binds = inverse_binds;
    sn_builder_add_skin(builder, &skin);
}

// Sorted, and with repeats. A small seed of their own makes some channels share their times.
static uint32_t make_random_times(uint64_t* seed, float* times) {
    uint64_t own_seed = test_random(seed) % (one_in(seed, 2) ? 2 : 1000);
    uint32_t count = 1 + test_random(&own_seed) % MAX_KEYS;
    for (uint32_t key = 0; key < count; key++) {
        float time = one_in(&own_seed, 4) ? test_random_float(&own_seed, 0.0f, RANDOM_DURATION)
                                          : pick_key_time(&own_seed);
        uint32_t place = key;
        for (; place > 0 && times[place - 1] > time; place--) {
            times[place] = times[place - 1];
        }
        times[place] = time;
    }
    return count;
}

// Keys are any turn apart or close together. Linear ones take either sign; cubic ones must not, or their
// curve could pass so near zero that normalising it has no stable answer.
static void make_random_rotations(uint64_t* seed, const sn_channel* channel, float* values) {
    bool cubic = channel->interpolation == SN_INTERPOLATION_CUBIC;
    float widest = cubic ? 1.0f : powf(0.2f, (float)(test_random(seed) % 4)) * 3.1f;
    sn_quat rotation = test_random_rotation(seed);
    for (size_t key = 0; key < channel->key_count; key++) {
        sn_vec3 axis = make_random_transform(seed).translation;
        rotation =
            sn_quat_mul(rotation, sn_quat_from_axis_angle(axis, test_random_float(seed, 0.0f, widest)));
        if (!cubic && one_in(seed, 3)) {
            rotation = (sn_quat){-rotation.x, -rotation.y, -rotation.z, -rotation.w};
        }
        memcpy(values + (cubic ? 12 * key + 4 : 4 * key), &rotation, sizeof rotation);
    }
}

typedef struct channel_data {
    float times[MAX_KEYS];
    float values[3 * MAX_KEYS * MAX_TARGETS];
} channel_data;

static void fill_random_channel(uint64_t* seed, uint32_t width, sn_channel* channel, channel_data* data) {
    channel->interpolation =
        one_in(seed, 2) ? SN_INTERPOLATION_LINEAR : (sn_interpolation)(test_random(seed) % 3);
    bool cubic = channel->interpolation == SN_INTERPOLATION_CUBIC;
    channel->key_count = make_random_times(seed, data->times);
    channel->value_count = channel->key_count * width * (cubic ? 3 : 1);
    channel->times = data->times;
    channel->values = data->values;
    float reach = channel->property == SN_PROPERTY_ROTATION ? 0.2f : 1.0f;
    fill_randomly(seed, data->values, channel->value_count, -reach, reach);
    if (channel->property == SN_PROPERTY_ROTATION) {
        make_random_rotations(seed, channel, data->values);
    }
    if (!cubic && one_in(seed, 5)) {
        for (size_t index = width; index < channel->value_count; index++) {
            data->values[index] = data->values[index - width];
        }
    }
}

static void add_random_clip(sn_builder* builder, uint64_t* seed, uint32_t node_count, uint32_t target_count) {
    sn_clip clip = SN_CLIP_INIT;
    clip.channel_count = 1 + test_random(seed) % (3 * node_count);
    sn_channel* channels = test_calloc(clip.channel_count, sizeof *channels);
    channel_data* data = test_calloc(clip.channel_count, sizeof *data);
    const uint32_t widths[] = {3, 4, 3, target_count};
    for (uint32_t index = 0; index < clip.channel_count; index++) {
        sn_channel* channel = &channels[index];
        channel->node.index = test_random(seed) % node_count;
        channel->property = (sn_property)(test_random(seed) % (has_mesh(channel->node.index) ? 4 : 3));
        fill_random_channel(seed, widths[channel->property], channel, &data[index]);
    }
    clip.channels = channels;
    sn_builder_add_clip(builder, &clip);
    test_free(channels);
    test_free(data);
}

const sn_model* make_random_model(test_fixture* fixture, uint64_t* seed) {
    uint32_t node_count = 1 + test_random(seed) % MAX_NODES;
    uint32_t target_count = 1 + test_random(seed) % (one_in(seed, 2) ? 2 : MAX_TARGETS);
    sn_builder* builder = start_model(fixture);
    add_random_mesh(builder, seed, target_count, node_count);
    add_random_nodes(builder, seed, node_count);
    for (uint32_t clip = 0; clip < RANDOM_CLIPS; clip++) {
        add_random_clip(builder, seed, node_count, target_count);
    }
    return finish_model(fixture, builder);
}

const sn_model* make_model_with_channels(test_fixture* fixture, const sn_channel* channels, uint32_t count) {
    static const sn_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    const sn_morph_target targets[] = {{.positions = corners}, {.positions = corners}};
    sn_builder* builder = start_model(fixture);
    sn_primitive primitive = SN_PRIMITIVE_INIT;
    primitive.vertex_count = 3;
    primitive.positions = corners;
    primitive.target_count = 2;
    primitive.targets = targets;
    sn_node node = SN_NODE_INIT;
    node.mesh = add_mesh(builder, &primitive, (const float[]){0.25f, 0.75f});
    sn_builder_add_node(builder, &node);
    sn_builder_add_node(builder, &node);
    sn_clip clip = SN_CLIP_INIT;
    clip.channel_count = count;
    clip.channels = channels;
    sn_builder_add_clip(builder, &clip);
    return finish_model(fixture, builder);
}
