// The built-in character, as the public loader and animation calls see it.
#include "support/test.h"

#include "character_data.h"

#include <sinew/anim.h>
#include <sinew/load.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_NODES = 64,
    MAX_VERTICES = 8192,
    SAMPLES = 50, // through a clip; most fall between its keys
};

typedef struct character {
    sn_model* model;
    sn_rig* rig;
    sn_pose* pose;
    sn_mat4 world[MAX_NODES];
} character;

static character open_character(void** state) {
    test_fixture* fixture = *state;
    character made = {0};
    assert_ok(fixture, sn_model_load_memory(fixture->context, sn_character_glb, sn_character_glb_size, NULL,
                                            &made.model, &fixture->error));
    assert_in_range(sn_model_get_counts(made.model)->nodes, 1, MAX_NODES);
    assert_ok(fixture, sn_rig_create(made.model, NULL, &made.rig, &fixture->error));
    assert_ok(fixture, sn_pose_create(made.rig, &made.pose, &fixture->error));
    sn_pose_compute_world(made.pose, NULL, made.world);
    return made;
}

static void close_character(character* panda) {
    sn_pose_destroy(panda->pose);
    sn_rig_destroy(panda->rig);
    sn_model_release(panda->model);
}

static const sn_clip* get_clip(const character* panda, const char* name) {
    const sn_clip* clip = sn_model_get_clip(panda->model, sn_model_find_clip(panda->model, name));
    assert_non_null(clip);
    return clip;
}

static const sn_primitive* get_surface(const character* panda, const char* mesh_name) {
    const sn_mesh* mesh = sn_model_get_mesh(panda->model, sn_model_find_mesh(panda->model, mesh_name));
    assert_non_null(mesh);
    return sn_model_get_primitive(panda->model, mesh->primitives[0]);
}

static void play(character* panda, const char* name, float phase) {
    sn_pose_sample(panda->pose, sn_model_find_clip(panda->model, name),
                   phase * get_clip(panda, name)->duration);
    sn_pose_compute_world(panda->pose, NULL, panda->world);
}

static sn_vec3 locate(const character* panda, const char* joint_name) {
    sn_node_id node = sn_model_find_node(panda->model, joint_name);
    assert_int_not_equal(node.index, SN_NONE);
    return sn_mat4_transform_point(&panda->world[node.index], sn_vec3_make(0, 0, 0));
}

static sn_box measure(const character* panda) {
    sn_measure measured;
    assert_int_equal(sn_pose_measure(panda->pose, panda->world, (sn_scene_id){SN_NONE}, &measured, NULL),
                     SN_OK);
    return measured.bounds;
}

static const char* const clip_names[] = {"Idle", "Walk", "Run", "Jump", "Wave"};
#define CLIP_COUNT (sizeof clip_names / sizeof clip_names[0])

static void loads_whole_with_no_warning(void** state) {
    character panda = open_character(state);
    const sn_model_counts* counts = sn_model_get_counts(panda.model);
    assert_int_equal(counts->warnings, 0);
    assert_int_equal(counts->clips, CLIP_COUNT);
    for (uint32_t i = 0; i < CLIP_COUNT; i++) {
        assert_string_equal(sn_model_get_clip(panda.model, (sn_clip_id){i})->name, clip_names[i]);
    }

    uint32_t triangles = 0;
    for (uint32_t i = 0; i < counts->primitives; i++) {
        const sn_primitive* surface = sn_model_get_primitive(panda.model, (sn_primitive_id){i});
        const sn_material* material = sn_model_get_material(panda.model, surface->material);
        const sn_texture* texture =
            sn_model_get_texture(panda.model, material->maps[SN_MAP_BASE_COLOR].texture);
        assert_non_null(texture);
        assert_int_equal(sn_model_get_image(panda.model, texture->image)->image.width, 1024);
        assert_in_range(surface->influence_count, 1, 4);
        triangles += surface->index_count / 3;
    }
    assert_in_range(triangles, 4000, 7000);
    close_character(&panda);
}

static void the_whole_texture_is_painted(void** state) {
    character panda = open_character(state);
    const sn_image* image = &sn_model_get_image(panda.model, (sn_image_id){0})->image;
    const uint8_t* texels = image->pixels;
    size_t blank = 0;
    for (size_t i = 0; i < sn_image_get_byte_count(image); i += 4) {
        blank += texels[i] + texels[i + 1] + texels[i + 2] == 0 || texels[i + 3] != 255;
    }
    assert_int_equal(blank, 0);
    close_character(&panda);
}

static void stands_on_the_ground_facing_forward(void** state) {
    character panda = open_character(state);
    sn_box bounds = measure(&panda);
    assert_near(bounds.min.y, 0, 1e-5);
    assert_near(bounds.max.y, 1.4, 0.2);
    assert_near(bounds.min.x, -bounds.max.x, 1e-3);
    assert_true(get_surface(&panda, "Face")->positions[0].z > 0);

    static const char* const upwards[] = {"LeftFoot", "RightLowerLeg", "LeftUpperLeg", "Hips", "Spine",
                                          "Chest",    "RightUpperArm", "Neck",         "Head"};
    for (size_t i = 1; i < sizeof upwards / sizeof upwards[0]; i++) {
        assert_true(locate(&panda, upwards[i - 1]).y < locate(&panda, upwards[i]).y);
    }
    assert_true(locate(&panda, "LeftHand").x > locate(&panda, "LeftLowerArm").x);
    close_character(&panda);
}

static void triangles_face_the_way_of_their_normals(void** state) {
    character panda = open_character(state);
    const sn_primitive* fur = get_surface(&panda, "Fur");
    uint32_t contrary = 0;
    float volume = 0;
    for (const uint32_t* at = fur->indices; at < fur->indices + fur->index_count; at += 3) {
        sn_vec3 first = fur->positions[at[0]];
        sn_vec3 facing = sn_vec3_cross(sn_vec3_sub(fur->positions[at[1]], first),
                                       sn_vec3_sub(fur->positions[at[2]], first));
        contrary += sn_vec3_dot(facing, fur->normals[at[0]]) <= 0;
        volume += sn_vec3_dot(facing, first) / 6;
    }
    assert_true(volume > 0.05f);
    assert_in_range(contrary, 0, fur->index_count / 3 / 50); // tufts borrow the skull's normals
    close_character(&panda);
}

static float distance_between(const float* a, const float* b, uint32_t width) {
    float sum = 0;
    for (uint32_t i = 0; i < width; i++) {
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    }
    return sqrtf(sum);
}

// The last key is the first, and the step into it is like the steps on either side.
static void check_loop(const sn_channel* channel) {
    uint32_t width = channel->value_count / channel->key_count;
    const float* first = channel->values;
    const float* last = first + channel->value_count - width;
    assert_near(distance_between(first, last, width), 0, 1e-6);
    float around = distance_between(last - 2 * width, last - width, width) +
                   distance_between(first, first + width, width);
    assert_true(distance_between(last - width, last, width) <= around + 0.002f);
}

static void every_clip_loops_in_place(void** state) {
    character panda = open_character(state);
    for (size_t i = 0; i < CLIP_COUNT; i++) {
        const sn_clip* clip = get_clip(&panda, clip_names[i]);
        assert_true(clip->channel_count > 20);
        for (uint32_t c = 0; c < clip->channel_count; c++) {
            check_loop(&clip->channels[c]);
        }
        for (int s = 0; s < SAMPLES; s++) {
            play(&panda, clip_names[i], (float)s / SAMPLES);
            sn_vec3 hips = locate(&panda, "Hips");
            assert_near(hypotf(hips.x, hips.z), 0, 0.05);
        }
    }
    close_character(&panda);
}

static void only_running_and_jumping_leave_the_ground(void** state) {
    static const float clearances[CLIP_COUNT] = {0, 0, 0.06f, 0.45f, 0};
    character panda = open_character(state);
    for (size_t i = 0; i < CLIP_COUNT; i++) {
        float lowest = INFINITY;
        float highest = -INFINITY;
        for (int s = 0; s < SAMPLES; s++) {
            play(&panda, clip_names[i], (float)s / SAMPLES);
            float sole = measure(&panda).min.y;
            lowest = fminf(lowest, sole);
            highest = fmaxf(highest, sole);
        }
        assert_near(lowest, 0, 0.003);
        assert_near(highest, clearances[i], 0.003f + clearances[i] / 2);
    }
    close_character(&panda);
}

static void planted_feet_move_at_the_stated_speed(void** state) {
    // Phases between which the left foot is flat on the ground.
    static const struct {
        const char* clip;
        float from, to;
    } stances[] = {{"Idle", 0, 0.3f}, {"Walk", 0.14f, 0.27f}, {"Run", 0.07f, 0.13f}, {"Wave", 0, 0.4f}};
    character panda = open_character(state);
    for (size_t i = 0; i < sizeof stances / sizeof stances[0]; i++) {
        const sn_clip* clip = get_clip(&panda, stances[i].clip);
        assert_non_null(strstr(clip->extras, "\"speed\""));
        float speed = strtof(strchr(clip->extras, ':') + 1, NULL);
        float travel = speed * (stances[i].to - stances[i].from) * clip->duration;
        play(&panda, clip->name, stances[i].from);
        sn_vec3 start = locate(&panda, "LeftFoot");
        play(&panda, clip->name, stances[i].to);
        assert_vec3_near(locate(&panda, "LeftFoot"), start.x, start.y, start.z - travel, 0.003);
    }
    close_character(&panda);
}

static void skin_vertices(const character* panda, const sn_primitive* surface, sn_vec3 posed[MAX_VERTICES]) {
    sn_mat4 palette[MAX_NODES];
    sn_rig_compute_palette(panda->rig, (sn_skin_id){0}, panda->world, palette);
    assert_in_range(surface->vertex_count, 1, MAX_VERTICES);
    memset(posed, 0, surface->vertex_count * sizeof *posed);
    for (uint32_t i = 0; i < surface->vertex_count * surface->influence_count; i++) {
        uint32_t vertex = i / surface->influence_count;
        sn_vec3 moved = sn_mat4_transform_point(&palette[surface->joints[i]], surface->positions[vertex]);
        posed[vertex] = sn_vec3_add(posed[vertex], sn_vec3_scale(moved, surface->weights[i]));
    }
}

static float edge_length(const sn_vec3* positions, const uint32_t* ends) {
    return sn_vec3_length(sn_vec3_sub(positions[ends[0]], positions[ends[1]]));
}

static void no_clip_tears_the_skin(void** state) {
    character panda = open_character(state);
    const sn_primitive* fur = get_surface(&panda, "Fur");
    sn_vec3 posed[MAX_VERTICES];
    for (size_t sample = 0; sample < CLIP_COUNT * SAMPLES; sample++) {
        play(&panda, clip_names[sample / SAMPLES], (float)(sample % SAMPLES) / SAMPLES);
        skin_vertices(&panda, fur, posed);
        float most_growth = 0;
        for (const uint32_t* at = fur->indices; at < fur->indices + fur->index_count; at += 3) {
            for (int edge = 0; edge < 2; edge++) {
                most_growth = fmaxf(most_growth,
                                    edge_length(posed, at + edge) - edge_length(fur->positions, at + edge));
            }
        }
        assert_near(most_growth, 0, 0.05);
    }
    close_character(&panda);
}

static void expressions_are_named_and_move_the_face(void** state) {
    static const char* const names[] = {"Blink", "Smile"};
    character panda = open_character(state);
    const sn_mesh* mesh = sn_model_get_mesh(panda.model, sn_model_find_mesh(panda.model, "Face"));
    const sn_primitive* face = get_surface(&panda, "Face");
    assert_int_equal(mesh->target_count, 2);
    for (uint32_t target = 0; target < 2; target++) {
        assert_string_equal(mesh->target_names[target], names[target]);
        float furthest = 0;
        for (uint32_t i = 0; i < face->vertex_count; i++) {
            furthest = fmaxf(furthest, sn_vec3_length(face->targets[target].positions[i]));
        }
        assert_near(furthest, 0.07, 0.04);
    }
    close_character(&panda);
}

static void the_portrait_waves_and_smiles_with_open_eyes(void** state) {
    character panda = open_character(state);
    sn_node_id face = sn_model_find_node(panda.model, "Face");
    play(&panda, "Wave", 0.9f / get_clip(&panda, "Wave")->duration);
    assert_true(locate(&panda, "RightHand").y > locate(&panda, "Head").y);
    assert_near(sn_pose_get_weights(panda.pose, face)[0], 0, 1e-6);
    assert_near(sn_pose_get_weights(panda.pose, face)[1], 1, 1e-6);
    close_character(&panda);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(loads_whole_with_no_warning),
        fixture_test(the_whole_texture_is_painted),
        fixture_test(stands_on_the_ground_facing_forward),
        fixture_test(triangles_face_the_way_of_their_normals),
        fixture_test(every_clip_loops_in_place),
        fixture_test(only_running_and_jumping_leave_the_ground),
        fixture_test(planted_feet_move_at_the_stated_speed),
        fixture_test(no_clip_tears_the_skin),
        fixture_test(expressions_are_named_and_move_the_face),
        fixture_test(the_portrait_waves_and_smiles_with_open_eyes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
