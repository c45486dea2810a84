// Bounding all of a model's poses at once.
#include "anim/reach.h"

#include <math.h>

// Where each property starts among a node's numbers.
static const uint32_t first_numbers[] = {
    [SN_PROPERTY_TRANSLATION] = offsetof(sn_transform, translation) / sizeof(float),
    [SN_PROPERTY_ROTATION] = offsetof(sn_transform, rotation) / sizeof(float),
    [SN_PROPERTY_SCALE] = offsetof(sn_transform, scale) / sizeof(float),
    [SN_PROPERTY_WEIGHTS] = sizeof(sn_transform) / sizeof(float),
};

// Of the radius and the centre's distance: covers the rounding here and in posing.
#define RADIUS_MARGIN 1e-3f
#define CENTER_MARGIN 1e-6f

static const sn_extent no_extent = {{{0, 0, 0}, -1}, 0};

static sn_interval* get_numbers(const sn_reach* reach, uint32_t node, sn_property property) {
    return reach->nodes[node].numbers + first_numbers[property];
}

static void widen(sn_interval* interval, float value) {
    *interval = (sn_interval){SN_MIN(interval->low, value), SN_MAX(interval->high, value)};
}

static bool start_at_rest(sn_reach* reach, uint32_t index) {
    const sn_node* node = &reach->model->nodes.items[index];
    const sn_mesh* mesh = sn_model_get_mesh(reach->model, node->mesh);
    size_t first_weight = first_numbers[SN_PROPERTY_WEIGHTS];
    size_t count = first_weight + (mesh ? mesh->target_count : 0);
    sn_interval* numbers = sn_arena_alloc(&reach->arena, count, sizeof *numbers);
    for (size_t i = 0; numbers && i < count; i++) {
        float weight = i >= first_weight && node->weights ? node->weights[i - first_weight] : 0;
        numbers[i].low = numbers[i].high = i < first_weight ? ((const float*)&node->transform)[i] : weight;
    }
    reach->nodes[index] = (sn_node_reach){.numbers = numbers, .extent = no_extent};
    return numbers != NULL;
}

// A cubic stays among its Bezier control points, a third of the way along each tangent.
static void add_channel(sn_reach* reach, const sn_channel* channel) {
    if (channel->property > SN_PROPERTY_WEIGHT) {
        return;
    }
    sn_interval* numbers = channel->property == SN_PROPERTY_WEIGHT
                               ? get_numbers(reach, channel->node.index, SN_PROPERTY_WEIGHTS) + channel->index
                               : get_numbers(reach, channel->node.index, channel->property);
    size_t width = sn_channel_get_width(reach->model, channel);
    bool cubic = channel->interpolation == SN_INTERPOLATION_CUBIC;
    for (size_t key = 0; key < channel->key_count; key++) {
        const float* value = channel->values + (cubic ? 3 * key + 1 : key) * width;
        float before = key > 0 ? channel->times[key] - channel->times[key - 1] : 0;
        float after = key + 1 < channel->key_count ? channel->times[key + 1] - channel->times[key] : 0;
        for (size_t i = 0; i < width; i++) {
            widen(&numbers[i], value[i]);
            if (cubic) {
                widen(&numbers[i], value[i] - (value - width)[i] * before / 3);
                widen(&numbers[i], value[i] + (value + width)[i] * after / 3);
            }
        }
    }
}

// Packed keys are taken a run at a time.
static void add_clip(sn_reach* reach, const sn_clip* clip) {
    enum {
        RUN_KEYS = 64
    };
    for (uint32_t index = 0; index < sn_clip_get_channel_count(clip); index++) {
        sn_channel channel = sn_clip_get_channel(clip, index), run = channel;
        if (channel.values) {
            add_channel(reach, &channel);
            continue;
        }
        float values[4 * RUN_KEYS];
        run.values = values;
        for (uint32_t first = 0; first < channel.key_count; first += RUN_KEYS) {
            run.key_count = SN_MIN(channel.key_count - first, RUN_KEYS);
            sn_clip_read_keys(clip, index, first, run.key_count, values);
            add_channel(reach, &run);
        }
    }
}

static bool is_fixed(const sn_interval* numbers, size_t count) {
    bool fixed = true;
    for (size_t i = 0; i < count; i++) {
        fixed &= numbers[i].low == numbers[i].high;
    }
    return fixed;
}

static float get_magnitude(sn_interval interval) {
    return fmaxf(fabsf(interval.low), fabsf(interval.high));
}

static float get_own_magnification(const sn_reach* reach, uint32_t node) {
    const sn_mat4* matrix = reach->model->nodes.items[node].matrix;
    const sn_interval* scale = get_numbers(reach, node, SN_PROPERTY_SCALE);
    return matrix ? sn_mat4_get_magnification(matrix)
                  : fmaxf(get_magnitude(scale[0]), fmaxf(get_magnitude(scale[1]), get_magnitude(scale[2])));
}

bool sn_reach_start(sn_reach* reach, sn_context* context, const sn_model* model) {
    *reach = (sn_reach){.model = model, .arena = {.context = context}};
    reach->nodes = sn_arena_alloc(&reach->arena, model->nodes.count, sizeof *reach->nodes);
    bool done = reach->nodes != NULL;
    for (uint32_t node = 0; done && node < model->nodes.count; node++) {
        done = start_at_rest(reach, node);
    }
    if (!done) {
        return false;
    }
    for (uint32_t clip = 0; clip < model->clips.count; clip++) {
        add_clip(reach, &model->clips.items[clip]);
    }
    for (uint32_t rank = 0; rank < model->nodes.count; rank++) {
        uint32_t node = model->nodes_by_depth[rank].index, parent = model->nodes.items[node].parent.index;
        reach->nodes[node].magnification =
            get_own_magnification(reach, node) * (parent == SN_NONE ? 1 : reach->nodes[parent].magnification);
    }
    return true;
}

static sn_ball unite_balls(sn_ball a, sn_ball b) {
    float gap = sn_vec3_length(sn_vec3_sub(b.center, a.center));
    if (b.radius < 0 || gap + b.radius <= a.radius) {
        return a;
    }
    if (a.radius < 0 || gap + a.radius <= b.radius) {
        return b;
    }
    float radius = (gap + a.radius + b.radius) / 2;
    return (sn_ball){sn_vec3_lerp(a.center, b.center, (radius - a.radius) / gap), radius};
}

static void add_extent(sn_extent* sum, sn_extent extent) {
    *sum = (sn_extent){unite_balls(sum->ball, extent.ball), fmaxf(sum->distance, extent.distance)};
}

static void add_box(sn_extent* sum, sn_box box, const sn_mat4* matrix) {
    sn_extent extent = {{sn_mat4_transform_point(matrix, sn_box_get_center(box)), 0}, 0};
    for (int i = 0; i < 8; i++) {
        sn_vec3 corner = {i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                          i & 4 ? box.max.z : box.min.z};
        corner = sn_mat4_transform_point(matrix, corner);
        extent.ball.radius =
            fmaxf(extent.ball.radius, sn_vec3_length(sn_vec3_sub(corner, extent.ball.center)));
        extent.distance = fmaxf(extent.distance, sn_vec3_length(corner));
    }
    add_extent(sum, extent);
}

static sn_box add_boxes(sn_box a, sn_box b) {
    return (sn_box){sn_vec3_add(a.min, b.min), sn_vec3_add(a.max, b.max)};
}

// Holds every offset that the morph targets add to a vertex.
static sn_box bound_morphs(const sn_reach* reach, sn_node_id node, sn_primitive_id primitive) {
    const sn_interval* weights = get_numbers(reach, node.index, SN_PROPERTY_WEIGHTS);
    sn_box sum = {{0, 0, 0}, {0, 0, 0}};
    for (uint32_t target = 0; target < reach->model->primitives.items[primitive.index].target_count;
         target++) {
        sn_box offsets = reach->model->primitive_bounds[primitive.index].target_boxes[target];
        sn_box weighted = SN_BOX_EMPTY;
        for (int i = 0; i < 4; i++) {
            float weight = i & 1 ? weights[target].high : weights[target].low;
            weighted = sn_box_add_point(weighted, sn_vec3_scale(i & 2 ? offsets.max : offsets.min, weight));
        }
        sum = add_boxes(sum, weighted);
    }
    return sum;
}

float sn_reach_add_copy(sn_reach* reach, sn_node_id node, sn_primitive_id primitive, const sn_mat4* copy) {
    sn_box box =
        add_boxes(reach->model->primitive_bounds[primitive.index].box, bound_morphs(reach, node, primitive));
    add_box(&reach->nodes[node.index].extent, box, copy);
    return reach->nodes[node.index].magnification * sn_mat4_get_magnification(copy);
}

float sn_reach_add_primitive(sn_reach* reach, sn_node_id node, sn_primitive_id primitive,
                             const sn_skin* skin) {
    const sn_primitive_bounds* bounds = &reach->model->primitive_bounds[primitive.index];
    sn_box morphs = bound_morphs(reach, node, primitive);
    if (!skin) {
        add_box(&reach->nodes[node.index].extent, add_boxes(bounds->box, morphs), &(sn_mat4)SN_MAT4_IDENTITY);
        return reach->nodes[node.index].magnification;
    }
    // A skinned vertex is a weighted mean of where its joints take it, so a ball around them all holds it.
    float magnification = 0;
    for (uint32_t i = 0; i < bounds->joint_box_count; i++) {
        const sn_joint_box* box = &bounds->joint_boxes[i];
        const sn_mat4* inverse_bind = &skin->inverse_binds[box->joint];
        sn_node_reach* joint = &reach->nodes[skin->joints[box->joint].index];
        sn_box vertices = {sn_vec3_sub(box->center, box->half_size),
                           sn_vec3_add(box->center, box->half_size)};
        add_box(&joint->extent, add_boxes(vertices, morphs), inverse_bind);
        magnification = fmaxf(magnification, joint->magnification * sn_mat4_get_magnification(inverse_bind));
    }
    return magnification;
}

// The node's extent in its parent's space.
static sn_extent lift_extent(const sn_reach* reach, uint32_t index) {
    const sn_node* node = &reach->model->nodes.items[index];
    sn_extent own = reach->nodes[index].extent;
    float magnification = get_own_magnification(reach, index);
    const sn_interval* place = get_numbers(reach, index, SN_PROPERTY_TRANSLATION);
    sn_box places = {{place[0].low, place[1].low, place[2].low},
                     {place[0].high, place[1].high, place[2].high}};
    sn_transform middle = {sn_box_get_center(places), node->transform.rotation, node->transform.scale};
    sn_mat4 matrix = node->matrix ? *node->matrix : sn_mat4_from_transform(&middle);
    float travel = node->matrix ? 0 : sn_box_get_diagonal(places) / 2;

    bool only_travels = node->matrix || (is_fixed(get_numbers(reach, index, SN_PROPERTY_ROTATION), 4) &&
                                         is_fixed(get_numbers(reach, index, SN_PROPERTY_SCALE), 3));
    sn_ball swept = {{matrix.m[12], matrix.m[13], matrix.m[14]}, own.distance * magnification + travel};
    sn_ball carried = {sn_mat4_transform_point(&matrix, own.ball.center),
                       own.ball.radius * magnification + travel};
    sn_ball ball = only_travels && carried.radius < swept.radius ? carried : swept;
    return (sn_extent){
        ball, fminf(sn_vec3_length(swept.center) + swept.radius, sn_vec3_length(ball.center) + ball.radius)};
}

sn_ball sn_reach_finish(sn_reach* reach) {
    sn_extent all = no_extent;
    for (uint32_t rank = reach->model->nodes.count; rank-- > 0;) {
        uint32_t node = reach->model->nodes_by_depth[rank].index;
        uint32_t parent = reach->model->nodes.items[node].parent.index;
        if (reach->nodes[node].extent.ball.radius >= 0) {
            add_extent(parent == SN_NONE ? &all : &reach->nodes[parent].extent, lift_extent(reach, node));
        }
    }
    all.ball.radius += all.ball.radius * RADIUS_MARGIN + sn_vec3_length(all.ball.center) * CENTER_MARGIN;
    return all.ball;
}
