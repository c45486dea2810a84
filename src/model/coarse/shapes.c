// Choosing the poses and morphs in which a coarser level must stay close to its primitive.
#include "model/coarse/shell.h"

#include <math.h>
#include <string.h>

// The candidate poses: moments from the clips, and then some that bend every joint, since a program may move
// joints that no clip does.
enum {
    PLAYED_POSES = 120,
    POSE_COUNT = 128,
    CHORD_COUNT = 64, // distances between vertices, by which poses are told apart
};
static const float bend_radians = 0.4f;

static const sn_skin* find_skin(const sn_model* model, const sn_primitive* primitive) {
    for (uint32_t i = 0; model && primitive->influence_count > 0 && i < model->nodes.count; i++) {
        const sn_node* node = &model->nodes.items[i];
        const sn_mesh* mesh = node->skin.index == SN_NONE ? NULL : sn_model_get_mesh(model, node->mesh);
        for (uint32_t k = 0; mesh && k < mesh->primitive_count; k++) {
            if (sn_model_get_primitive(model, mesh->primitives[k]) == primitive) {
                return sn_model_get_skin(model, node->skin);
            }
        }
    }
    return NULL;
}

// Takes each channel's last key at or before the time: a trial pose need not be exact.
static void apply_keys(const sn_model* model, const sn_clip* clip, float time, sn_transform* transforms) {
    for (uint32_t i = 0; i < sn_clip_get_channel_count(clip); i++) {
        sn_channel channel = sn_clip_get_channel(clip, i);
        if (!sn_property_moves_node(channel.property)) {
            continue;
        }
        uint32_t key = 0;
        while (key + 1 < channel.key_count && channel.times[key + 1] <= time) {
            key++;
        }
        float values[3 * 4];
        sn_clip_read_keys(clip, i, key, 1, values);
        sn_transform* transform = &transforms[channel.node.index];
        void* properties[] = {&transform->translation, &transform->rotation, &transform->scale};
        size_t width = sn_channel_get_width(model, &channel);
        size_t tangent_width = channel.interpolation == SN_INTERPOLATION_CUBIC ? width : 0;
        memcpy(properties[channel.property], values + tangent_width, width * sizeof(float));
    }
}

static void bend_joints(const sn_skin* skin, uint32_t pose, sn_transform* transforms) {
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        float angle = (float)(i * POSE_COUNT + pose);
        sn_vec3 axis = {sinf(angle), cosf(angle), sinf(2.4f * angle)};
        sn_quat* rotation = &transforms[skin->joints[i].index].rotation;
        *rotation = sn_quat_mul(*rotation, sn_quat_from_axis_angle(axis, bend_radians));
    }
}

// The poses are spread evenly over the clips, as if these were played one after another.
static void pose_nodes(const sn_model* model, const sn_skin* skin, uint32_t pose, sn_transform* transforms,
                       sn_mat4* world) {
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        transforms[i] = model->nodes.items[i].transform;
    }
    if (pose < PLAYED_POSES && model->clips.count > 0) {
        float progress = ((float)pose + 0.5f) / PLAYED_POSES * (float)model->clips.count;
        const sn_clip* clip = &model->clips.items[(uint32_t)progress];
        apply_keys(model, clip, (progress - floorf(progress)) * clip->duration, transforms);
    } else {
        bend_joints(skin, pose, transforms);
    }
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        uint32_t index = model->nodes_by_depth[i].index;
        const sn_node* node = &model->nodes.items[index];
        sn_mat4 local = node->matrix ? *node->matrix : sn_mat4_from_transform(&transforms[index]);
        world[index] =
            node->parent.index == SN_NONE ? local : sn_mat4_mul(&world[node->parent.index], &local);
    }
}

static sn_vec3 skin_point(const sn_primitive* primitive, const sn_mat4* palette, uint32_t source,
                          sn_vec3 point) {
    sn_vec3 sum = {0, 0, 0};
    size_t first = (size_t)source * primitive->influence_count;
    for (size_t i = first; i < first + primitive->influence_count; i++) {
        if (primitive->weights[i] != 0) {
            sn_vec3 moved = sn_mat4_transform_point(&palette[primitive->joints[i]], point);
            sum = sn_vec3_add(sum, sn_vec3_scale(moved, primitive->weights[i]));
        }
    }
    return sum;
}

// One of 2 * CHORD_COUNT vertices, spread over the primitive's corners.
static uint32_t get_probe(const sn_primitive* primitive, uint32_t probe) {
    uint32_t golden_fraction = probe * 2654435769U;
    return primitive->indices[(uint64_t)golden_fraction * primitive->index_count >> 32];
}

// The mean factor by which the palette enlarges the primitive.
static float measure_growth(const sn_primitive* primitive, const sn_mat4* palette) {
    float sum = 0;
    for (uint32_t probe = 0; probe < 2 * CHORD_COUNT; probe++) {
        size_t first = (size_t)get_probe(primitive, probe) * primitive->influence_count;
        for (size_t i = first; i < first + primitive->influence_count; i++) {
            if (primitive->weights[i] != 0) {
                sn_vec3 slant =
                    sn_mat4_transform_direction(&palette[primitive->joints[i]], sn_vec3_make(1, 1, 1));
                sum += primitive->weights[i] * sn_vec3_length(slant);
            }
        }
    }
    return sum / (sqrtf(3) * 2 * CHORD_COUNT);
}

static sn_mat4 make_scaling(float scale, sn_vec3 translation) {
    return sn_mat4_from_transform(&(sn_transform){translation, SN_QUAT_IDENTITY, {scale, scale, scale}});
}

// Takes out where the pose puts the whole primitive and how large it makes it. False if it shrinks to
// nothing.
static bool move_to_unit_space(const sn_shapes* shapes, sn_mat4* palette, uint32_t joint_count) {
    const sn_primitive* primitive = shapes->primitive;
    float scale = 1 / (shapes->diagonal * measure_growth(primitive, palette));
    sn_vec3 origin = skin_point(primitive, palette, primitive->indices[0], shapes->center);
    sn_mat4 before = make_scaling(shapes->diagonal, shapes->center);
    sn_mat4 after = make_scaling(scale, sn_vec3_scale(origin, -scale));
    for (uint32_t i = 0; i < joint_count; i++) {
        sn_mat4 posing = sn_mat4_mul(&palette[i], &before);
        palette[i] = sn_mat4_mul(&after, &posing);
    }
    return isfinite(scale);
}

typedef struct candidate {
    const sn_mat4* palette; // NULL: not posed
    float chords[CHORD_COUNT];
    float novelty; // its difference from the most similar shape so far
} candidate;

static sn_vec3 place_probe(const sn_shapes* shapes, const sn_mat4* palette, uint32_t probe) {
    uint32_t source = get_probe(shapes->primitive, probe);
    sn_vec3 place = sn_shapes_get_place(shapes, source);
    return palette ? skin_point(shapes->primitive, palette, source, place) : place;
}

static candidate make_candidate(const sn_shapes* shapes, const sn_mat4* palette) {
    candidate c = {.palette = palette, .novelty = INFINITY};
    for (uint32_t i = 0; i < CHORD_COUNT; i++) {
        sn_vec3 end = place_probe(shapes, palette, 2 * i + 1);
        c.chords[i] = sn_vec3_length(sn_vec3_sub(place_probe(shapes, palette, 2 * i), end));
    }
    return c;
}

// Each shape takes the pose that is least like those before it, since errors are greatest at the extremes.
static void choose_poses(candidate* candidates, sn_shapes* shapes) {
    candidate chosen = make_candidate(shapes, NULL);
    for (uint32_t shape = 1; shape < shapes->count; shape++) {
        const candidate* best = candidates;
        for (candidate* c = candidates; c < candidates + POSE_COUNT; c++) {
            float difference = 0;
            for (int i = 0; i < CHORD_COUNT; i++) {
                difference += fabsf(c->chords[i] - chosen.chords[i]);
            }
            c->novelty = fminf(c->novelty, difference);
            best = c->novelty > best->novelty ? c : best;
        }
        chosen = *best;
        shapes->palettes[shape] = chosen.palette;
    }
}

static bool add_poses(sn_arena* arena, const sn_model* model, const sn_skin* skin, sn_shapes* shapes) {
    sn_transform* transforms = sn_arena_alloc(arena, model->nodes.count, sizeof *transforms);
    sn_mat4* world = sn_arena_alloc(arena, model->nodes.count, sizeof *world);
    sn_mat4* palettes = sn_arena_alloc(arena, skin->joint_count, POSE_COUNT * sizeof *palettes);
    candidate* candidates = sn_arena_alloc(arena, POSE_COUNT, sizeof *candidates);
    if (!transforms || !world || !palettes || !candidates) {
        return false;
    }
    for (uint32_t pose = 0; pose < POSE_COUNT; pose++) {
        sn_mat4* palette = palettes + (size_t)pose * skin->joint_count;
        pose_nodes(model, skin, pose, transforms, world);
        for (uint32_t i = 0; i < skin->joint_count; i++) {
            palette[i] = sn_mat4_mul(&world[skin->joints[i].index], &skin->inverse_binds[i]);
        }
        candidates[pose] =
            make_candidate(shapes, move_to_unit_space(shapes, palette, skin->joint_count) ? palette : NULL);
    }
    shapes->count = SN_MAX_SHAPES;
    choose_poses(candidates, shapes);
    return true;
}

bool sn_shapes_choose(sn_arena* arena, const sn_model* model, const sn_primitive* primitive, sn_box box,
                      sn_shapes* shapes) {
    *shapes = (sn_shapes){
        .primitive = primitive,
        .center = sn_box_get_center(box),
        .diagonal = sn_box_get_diagonal(box),
        .count = 1 + SN_MIN(primitive->target_count, SN_MAX_SHAPES - 1),
    };
    const sn_skin* skin = find_skin(model, primitive);
    return !skin || add_poses(arena, model, skin, shapes);
}

sn_vec3 sn_shapes_move(const sn_shapes* shapes, uint32_t shape, uint32_t source, sn_vec3 place) {
    const sn_primitive* primitive = shapes->primitive;
    // The targets are dealt out among the shapes after the first, each at full weight.
    for (uint32_t i = shape - 1; i < primitive->target_count; i += shapes->count - 1) {
        const sn_vec3* offsets = primitive->targets[i].positions;
        if (offsets) {
            place = sn_vec3_add(place, sn_vec3_scale(offsets[source], 1 / shapes->diagonal));
        }
    }
    return shapes->palettes[shape] ? skin_point(primitive, shapes->palettes[shape], source, place) : place;
}
