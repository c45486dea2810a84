// Morphing and skinning on the GPU must look like a rigid tile that was posed on the CPU.
#include "render/tile.h"

enum {
    JOINT_COUNT = 12,
    MOST_INFLUENCES = 11,
    TARGET_COUNT = 3,
};

typedef struct corners {
    sn_vec3 positions[TILE_CORNERS], normals[TILE_CORNERS];
    sn_vec2 uvs[TILE_CORNERS];
    sn_vec4 colors[TILE_CORNERS];
} corners;

// What a posed tile points to.
typedef struct rigging {
    corners rest, offsets[TARGET_COUNT];
    sn_morph_target targets[TARGET_COUNT];
    sn_transform joints[JOINT_COUNT];
    uint16_t vertex_joints[TILE_CORNERS * MOST_INFLUENCES];
    float vertex_weights[TILE_CORNERS * MOST_INFLUENCES];
} rigging;

static const float morph_weights[TARGET_COUNT] = {0.7f, 0, -0.5f};

static sn_vec3 get_offset(uint64_t* seed, float reach) {
    sn_vec3 offset;
    offset.x = test_random_float(seed, -reach, reach);
    offset.y = test_random_float(seed, -reach, reach);
    offset.z = test_random_float(seed, -reach, reach);
    return offset;
}

static test_tile describe_rigid(const corners* shape) {
    test_tile tile = tile_describe(1, 1, 1);
    tile.images[SN_MAP_BASE_COLOR] = tile_get_quarters();
    tile.sampler = (sn_sampler){.mip_filter = SN_FILTER_NONE};
    tile.primitive.positions = shape->positions;
    tile.primitive.normals = shape->normals;
    tile.primitive.uvs[0] = shape->uvs;
    tile.primitive.colors = shape->colors;
    return tile;
}

static corners get_rest(void) {
    sn_primitive square = tile_describe(1, 1, 1).primitive;
    corners rest;
    for (int i = 0; i < TILE_CORNERS; i++) {
        rest.positions[i] = square.positions[i];
        rest.normals[i] = sn_vec3_make(0.36f, 0.48f, 0.8f);
        rest.uvs[i] = square.uvs[0][i];
        rest.colors[i] = (sn_vec4){0.6f, 0.6f, 0.6f, 1};
    }
    return rest;
}

static void add_targets(test_tile* tile, rigging* rig, uint64_t* seed) {
    for (int t = 0; t < TARGET_COUNT; t++) {
        corners* offsets = &rig->offsets[t];
        // The last target moves positions alone.
        float reach = t < TARGET_COUNT - 1 ? 0.4f : 0;
        for (int i = 0; i < TILE_CORNERS; i++) {
            offsets->positions[i] = get_offset(seed, 0.4f);
            offsets->normals[i] = get_offset(seed, reach);
            sn_vec3 uv = get_offset(seed, reach), color = get_offset(seed, reach);
            offsets->uvs[i] = (sn_vec2){uv.x, uv.y};
            offsets->colors[i] = (sn_vec4){color.x, color.y, color.z, 0};
        }
        rig->targets[t] = reach > 0 ? (sn_morph_target){offsets->positions,
                                                        offsets->normals,
                                                        NULL,
                                                        {offsets->uvs},
                                                        offsets->colors}
                                    : (sn_morph_target){.positions = offsets->positions};
    }
    tile->primitive.target_count = TARGET_COUNT;
    tile->primitive.targets = rig->targets;
    tile->morph_weights = morph_weights;
}

static void add_skin(test_tile* tile, rigging* rig, uint32_t influence_count, uint64_t* seed) {
    for (int i = 0; i < JOINT_COUNT; i++) {
        rig->joints[i].translation = get_offset(seed, 0.6f);
        rig->joints[i].rotation = sn_quat_from_axis_angle(get_offset(seed, 1), 0.4f);
        rig->joints[i].scale = sn_vec3_add(sn_vec3_make(1, 1, 1), get_offset(seed, 0.3f));
    }
    for (uint32_t i = 0; i < TILE_CORNERS * influence_count; i++) {
        rig->vertex_joints[i] = (uint16_t)(5 * i % JOINT_COUNT);
        rig->vertex_weights[i] =
            2.0f * (float)(i % influence_count + 1) / (float)(influence_count * (influence_count + 1));
    }
    tile->primitive.influence_count = influence_count;
    tile->primitive.joints = rig->vertex_joints;
    tile->primitive.weights = rig->vertex_weights;
    tile->joint_count = JOINT_COUNT;
    tile->joints = rig->joints;
}

static void morph_corner(corners* posed, const corners* offsets, float weight, uint32_t i) {
    posed->positions[i] = sn_vec3_add(posed->positions[i], sn_vec3_scale(offsets->positions[i], weight));
    posed->normals[i] = sn_vec3_add(posed->normals[i], sn_vec3_scale(offsets->normals[i], weight));
    posed->uvs[i].x += weight * offsets->uvs[i].x;
    posed->uvs[i].y += weight * offsets->uvs[i].y;
    posed->colors[i].x += weight * offsets->colors[i].x;
    posed->colors[i].y += weight * offsets->colors[i].y;
    posed->colors[i].z += weight * offsets->colors[i].z;
}

static void skin_corner(corners* posed, const sn_primitive* primitive, const sn_mat4* palette, uint32_t i) {
    sn_mat4 blend = {{0}}, inverse;
    for (uint32_t at = i * primitive->influence_count; at < (i + 1) * primitive->influence_count; at++) {
        for (int k = 0; k < 16; k++) {
            blend.m[k] += primitive->weights[at] * palette[primitive->joints[at]].m[k];
        }
    }
    posed->positions[i] = sn_mat4_transform_point(&blend, posed->positions[i]);
    assert_true(sn_mat4_invert(&blend, &inverse));
    const float* m = inverse.m;
    sn_vec3 normal = posed->normals[i];
    posed->normals[i] = sn_vec3_make(sn_vec3_dot(sn_vec3_make(m[0], m[1], m[2]), normal),
                                     sn_vec3_dot(sn_vec3_make(m[4], m[5], m[6]), normal),
                                     sn_vec3_dot(sn_vec3_make(m[8], m[9], m[10]), normal));
}

static void check_pose(uint32_t influence_count, bool morphs, uint64_t* seed) {
    rigging rig = {.rest = get_rest()};
    test_tile tile = describe_rigid(&rig.rest), at_rest = tile;
    if (morphs) {
        add_targets(&tile, &rig, seed);
    }
    if (influence_count > 0) {
        add_skin(&tile, &rig, influence_count, seed);
    }
    // One out of view comes first, so that the posed geometry does not start its buffer.
    canvas_clear();
    tile_place(&at_rest, 100, 0, 0);
    canvas_draw();
    sn_entity entity = tile_place(&tile, 0, 0, 0);
    canvas_take_picture();
    canvas_keep();

    corners posed = rig.rest;
    for (uint32_t i = 0; i < TILE_CORNERS; i++) {
        for (uint32_t t = 0; morphs && t < TARGET_COUNT; t++) {
            morph_corner(&posed, &rig.offsets[t], morph_weights[t], i);
        }
        if (influence_count > 0) {
            skin_corner(&posed, &tile.primitive, sn_scene_get_palette(canvas.scene, entity, (sn_skin_id){0}),
                        i);
        }
        assert_true(sn_vec3_normalize(&posed.normals[i]));
    }
    tile = describe_rigid(&posed);
    tile_show(&tile);
    assert_in_range(canvas_count_changes(2), 0, 2); // a sample may fall on an edge
    tile_show(&at_rest);
    assert_true(canvas_count_changes(2) > 100);
}

static void skins_and_morphs_land_where_the_cpu_says(void** state) {
    (void)state;
    const uint32_t influence_counts[] = {1, 3, 4, 5, 8, MOST_INFLUENCES};
    uint64_t seed = 1;
    canvas_set_light(CANVAS_COMPASS);
    check_pose(0, true, &seed);
    for (size_t i = 0; i < sizeof influence_counts / sizeof *influence_counts; i++) {
        check_pose(influence_counts[i], false, &seed);
        check_pose(influence_counts[i], true, &seed);
    }
}

// The clip lifts the tile by 2 in a second. Two instances at different times share one draw.
static void check_instances(const test_tile* tile) {
    sn_model* model = tile_build(tile);
    tile_place_model(model, -1, -1, 0);
    sn_scene_update(canvas.scene, 0.75);
    tile_place_model(model, 1, -1, 0);
    sn_model_release(model);
    canvas_take_picture();
    assert_int_equal(canvas_get_stats().draw_count, 1);
    tile_check_quarters(-1, 0.5f);
    tile_check_quarters(1, -1);
    assert_shows(-1, -1, 0, 0, 0);
    assert_shows(1, 0.5f, 0, 0, 0);
}

static void instances_in_one_draw_have_their_own_pose(void** state) {
    (void)state;
    static const float times[] = {0, 1}, translations[] = {0, 0, 0, 0, 2, 0};
    static const sn_vec3 lift[] = {{0, 2, 0}, {0, 2, 0}, {0, 2, 0}, {0, 2, 0}};
    test_tile skinned = tile_describe(1, 1, 1);
    skinned.images[SN_MAP_BASE_COLOR] = tile_get_quarters();
    test_tile morphed = skinned;
    tile_add_joint(&skinned);
    skinned.channel = &(sn_channel){
        .node = {1}, SN_PROPERTY_TRANSLATION, SN_INTERPOLATION_LINEAR, 2, times, 6, translations};
    check_instances(&skinned);

    canvas_clear();
    morphed.primitive.target_count = 1;
    morphed.primitive.targets = &(sn_morph_target){.positions = lift};
    morphed.channel =
        &(sn_channel){.node = {0}, SN_PROPERTY_WEIGHTS, SN_INTERPOLATION_LINEAR, 2, times, 2, times};
    check_instances(&morphed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        canvas_test(skins_and_morphs_land_where_the_cpu_says),
        canvas_test(instances_in_one_draw_have_their_own_pose),
    };
    return run_picture_tests(tests);
}
