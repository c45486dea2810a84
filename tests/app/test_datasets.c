// Views and passes, read as docs/datasets.md says to, against the mesh as the processor poses it.
#include "app/shell.h"

#include "base/memory.h"

#include <sinew/load.h>
#include <sinew/pick.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WIDTH = 40,
    HEIGHT = 48
};

// One picture's files, and its model in the pose that they state.
typedef struct sample {
    shell* sh;
    sn_image depth, normals, instances, materials;
    sn_mat4 intrinsics, to_world;
    sn_model* model;
    sn_scene* scene;
    sn_entity entity;
    sn_box bounds;
} sample;

static float get_item(shell* sh, const char* array, uint32_t first, uint32_t second) {
    char path[64];
    snprintf(path, sizeof path, "%s/%u/%u", array, first, second);
    return (float)shell_get_number(sh, path);
}

static sn_mat4 get_matrix(shell* sh, const char* path, uint32_t side) {
    sn_mat4 matrix = {{[15] = 1}};
    for (uint32_t row = 0; row < side; row++) {
        for (uint32_t column = 0; column < side; column++) {
            matrix.m[4 * column + row] = get_item(sh, path, row, column);
        }
    }
    return matrix;
}

static sn_image load(shell* sh, const char* name, const char* ending) {
    char path[64];
    snprintf(path, sizeof path, "%s.%s", name, ending);
    sn_image image;
    assert_ok(sh->fixture, sn_image_load(sh->fixture->context, path, &image, &sh->fixture->error));
    assert_true(image.width == WIDTH && image.height == HEIGHT);
    return image;
}

static sample open_sample(shell* sh, sn_model* model, const char* name) {
    test_fixture* fixture = sh->fixture;
    shell_run(sh, 0, "cat %s.json", name);
    sample s = {sh,
                load(sh, name, "depth.exr"),
                load(sh, name, "normals.exr"),
                load(sh, name, "instances.png"),
                load(sh, name, "materials.png"),
                get_matrix(sh, "camera/intrinsics", 3),
                get_matrix(sh, "camera/camera_to_world", 4),
                .model = model};
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = model;
    options.animation.first =
        (sn_playback){{(uint32_t)shell_get_number(sh, "clip")}, .time = shell_get_number(sh, "time")};
    sn_mat4 placement = get_matrix(sh, "model_to_world", 4);
    assert_true(sn_mat4_decompose(&placement, &options.transform));
    sn_measure measure;
    assert_ok(fixture, sn_scene_create(fixture->context, &s.scene, &fixture->error));
    assert_ok(fixture, sn_scene_add(s.scene, &options, &s.entity, &fixture->error));
    assert_ok(fixture, sn_scene_measure(s.scene, s.entity, &measure, &fixture->error));
    s.bounds = measure.bounds;
    return s;
}

static void close_sample(sample* s) {
    sn_image* images[] = {&s->depth, &s->normals, &s->instances, &s->materials};
    for (size_t i = 0; i < SN_COUNT_OF(images); i++) {
        sn_image_free(s->sh->fixture->context, images[i]);
    }
    sn_scene_destroy(s->scene);
}

static sn_vec3 back_project(const sample* s, float x, float y, float depth) {
    const float* k = s->intrinsics.m;
    return sn_mat4_transform_point(&s->to_world,
                                   (sn_vec3){(x - k[8]) / k[0] * depth, (y - k[9]) / k[5] * depth, depth});
}

// Looks along a line through the point, no further than `reach` either way.
static bool find_surface(const sample* s, sn_vec3 point, sn_vec3 direction, float reach,
                         sn_scene_hit* found) {
    assert_true(sn_vec3_normalize(&direction));
    sn_ray ray = {sn_vec3_sub(point, sn_vec3_scale(direction, reach)), direction, 2 * reach,
                  .mask = SN_MASK_ALL};
    return sn_scene_cast_ray(s->scene, &ray, (sn_entity){0}, found);
}

static uint32_t get_number(const sn_image* mask, size_t pixel) {
    return ((const uint32_t*)mask->pixels)[pixel] & 0xffffff;
}

static bool names_node(shell* sh, uint32_t number, sn_node_id node) {
    for (uint32_t i = 0;; i++) {
        char id[32], index[32];
        snprintf(id, sizeof id, "instances/%u/id", i);
        snprintf(index, sizeof index, "instances/%u/node", i);
        if (shell_get_number(sh, id) == number) {
            return shell_get_number(sh, index) == node.index;
        }
    }
}

static void check_pixels(const sample* s) {
    float reach = 1e-3f * sn_box_get_diagonal(s->bounds);
    sn_vec3 eye = back_project(s, 0, 0, 0);
    uint32_t covered = 0, agreeing = 0;
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        uint32_t x = i % WIDTH, y = i / WIDTH;
        sn_vec4 depth = ((const sn_vec4*)s->depth.pixels)[i], normal = ((const sn_vec4*)s->normals.pixels)[i];
        bool is_covered = get_number(&s->instances, i) != 0;
        assert_true(depth.w == (float)is_covered && (depth.x > 0) == is_covered &&
                    (get_number(&s->materials, i) != 0) == is_covered);
        if (!is_covered) {
            continue;
        }
        assert_true(x > 0 && x + 1 < WIDTH && y > 0 && y + 1 < HEIGHT);
        sn_vec3 point = back_project(s, (float)x + 0.5f, (float)y + 0.5f, depth.x);
        sn_vec3 inward = {-normal.x, -normal.y, -normal.z};
        assert_near(sn_vec3_length(inward), 1, 1e-3);
        sn_scene_hit found;
        assert_true(find_surface(s, point, sn_vec3_sub(point, eye), reach, &found) ||
                    find_surface(s, point, inward, reach, &found));
        covered++;
        agreeing += sn_vec3_dot(found.hit.normal, inward) < -0.7f &&
                    names_node(s->sh, get_number(&s->instances, i), found.hit.node) &&
                    get_number(&s->materials, i) ==
                        sn_model_get_primitive(s->model, found.hit.primitive)->material.index + 1;
    }
    // Where parts touch, the ray may meet the other one.
    assert_true(covered > 80 && agreeing > 0.95 * covered);
}

static void check_joint(const sample* s, const char* path) {
    char key[64];
    snprintf(key, sizeof key, "%s/node", path);
    const float* world =
        sn_scene_get_node_matrices(s->scene, s->entity)[(size_t)shell_get_number(s->sh, key)].m;
    const char* keys[] = {"position/0", "position/1", "position/2", "pixel/0", "pixel/1", "depth"};
    float numbers[SN_COUNT_OF(keys)];
    for (size_t i = 0; i < SN_COUNT_OF(keys); i++) {
        snprintf(key, sizeof key, "%s/%s", path, keys[i]);
        numbers[i] = (float)shell_get_number(s->sh, key);
    }
    assert_vec3_near(sn_vec3_make(numbers[0], numbers[1], numbers[2]), world[12], world[13], world[14], 1e-5);
    assert_vec3_near(back_project(s, numbers[3], numbers[4], numbers[5]), world[12], world[13], world[14],
                     1e-5);
    sn_mat4 to_camera = get_matrix(s->sh, "camera/world_to_camera", 4);
    sn_vec3 seen = sn_mat4_transform_point(&to_camera, sn_vec3_make(world[12], world[13], world[14]));
    assert_vec3_near(sn_mat4_transform_point(&s->to_world, seen), world[12], world[13], world[14], 1e-5);
}

static void depth_lands_on_the_posed_mesh(void** state) {
    shell* sh = *state;
    sn_model* model;
    assert_ok(sh->fixture,
              sn_model_load(sh->fixture->context, getenv("CHARACTER"), NULL, &model, &sh->fixture->error));
    shell_run(
        sh, 0,
        "sinew render --clip Jump --time 0.3 --turntable --frames 2 --duration 1 --views 2 --layout sphere "
        "--normalize --size %dx%d --passes all --validate -o a.png",
        WIDTH, HEIGHT);
    const char* names[] = {"a.v000.0000", "a.v001.0001"};
    for (uint32_t i = 0; i < SN_COUNT_OF(names); i++) {
        sample s = open_sample(sh, model, names[i]);
        assert_near(shell_get_number(sh, "time"), 0.3 + 0.5 * i, 1e-9);
        assert_true(get_item(sh, "model_to_world", 0, 0) * (i ? -1 : 1) > 0);
        assert_true(s.to_world.m[13] * (i ? -1 : 1) > 0);
        check_pixels(&s);
        check_joint(&s, "joints/3");
        check_joint(&s, "joints/20");
        close_sample(&s);
    }
    sn_model_release(model);
}

static void a_ring_surrounds_the_normalized_model(void** state) {
    shell* sh = *state;
    shell_run(
        sh, 0,
        "sinew render models/slide.gltf --clip Slide --time 1 --views 4 --normalize --eye 0,3,4 --size 8x8 "
        "--passes json -o v%%d.png");
    const float eyes[][2] = {{0, 4}, {4, 0}, {0, -4}, {-4, 0}};
    for (size_t i = 0; i < SN_COUNT_OF(eyes); i++) {
        shell_run(sh, 0, "cat v%zu.json", i);
        sn_mat4 camera = get_matrix(sh, "camera/camera_to_world", 4);
        assert_vec3_near(sn_mat4_transform_point(&camera, sn_vec3_make(0, 0, 0)), eyes[i][0], 3, eyes[i][1],
                         1e-5);
        assert_vec3_near(sn_mat4_transform_point(&camera, sn_vec3_make(0, 0, 5)), 0, 0, 0, 1e-5);
    }
    sn_mat4 placement = get_matrix(sh, "model_to_world", 4);
    assert_vec3_near(sn_mat4_transform_point(&placement, sn_vec3_make(2, 0, 0)), -0.5f, -0.5f, 0, 1e-6);
    shell_check_string(sh, "materials/0/name", HOSTILE_NAME);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shell_test(depth_lands_on_the_posed_mesh),
        shell_test(a_ring_surrounds_the_normalized_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
