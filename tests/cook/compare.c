// Comparing two models member by member, without the help of the code that writes them.
#include "cook/specimen.h"

#include "base/table.h"

#include <sinew/anim.h>

#include <stdlib.h>
#include <string.h>

#define SAME(member) assert_memory_equal(&a->member, &b->member, sizeof a->member)
#define SAME_ARRAY(member, count) check_array(a->member, b->member, (count) * sizeof *a->member)
#define SAME_TEXT(member) check_array(a->member, b->member, b->member ? strlen(b->member) + 1 : 0)
#define SAME_LABELS() (SAME_TEXT(name), SAME_TEXT(extras))
#define SAME_RUN(type, first, last) \
    assert_memory_equal(&a->first, &b->first, offsetof(type, last) + sizeof a->last - offsetof(type, first))

// Declares `a` and `b` for each item of one of the models' arrays.
#define FOR_EACH_PAIR(type, array)                                        \
    for (const type *a = actual->array.items, *b = expected->array.items; \
         b && b < expected->array.items + expected->array.count; a++, b++)

static void check_array(const void* actual, const void* expected, size_t size) {
    assert_true(size == 0 || !actual == !expected);
    if (actual && expected) {
        assert_memory_equal(actual, expected, size);
    }
}

static uint64_t mix(uint64_t hash, const void* array, size_t vertex, size_t size) {
    return array ? sn_hash((const char*)array + vertex * size, size, hash) : hash + 1;
}

#define MIX(array, width) (hash = mix(hash, array, vertex, (width) * sizeof *(array)))

static uint64_t hash_vertex(const sn_primitive* p, size_t vertex, uint64_t hash) {
    MIX(p->positions, 1);
    MIX(p->normals, 1);
    MIX(p->tangents, 1);
    MIX(p->uvs[0], 1);
    MIX(p->uvs[1], 1);
    MIX(p->colors, 1);
    MIX(p->joints, p->influence_count);
    MIX(p->weights, p->influence_count);
    for (uint32_t i = 0; i < p->target_count; i++) {
        MIX(p->targets[i].positions, 1);
        MIX(p->targets[i].normals, 1);
        MIX(p->targets[i].tangents, 1);
        MIX(p->targets[i].uvs[0], 1);
        MIX(p->targets[i].uvs[1], 1);
        MIX(p->targets[i].colors, 1);
    }
    for (uint32_t i = 0; i < p->attribute_count; i++) {
        MIX(p->attributes[i].values, p->attributes[i].width);
        hash = mix(hash, p->attributes[i].name, 0, strlen(p->attributes[i].name));
    }
    return hash;
}

// A sum, so that it does not depend on the order of the triangles.
static uint64_t hash_triangles(const sn_primitive* p) {
    uint32_t corner_count = p->topology == SN_TRIANGLES ? 3 : p->index_count;
    uint64_t sum = 0;
    for (uint32_t first = 0; first < p->index_count; first += corner_count) {
        uint64_t hash = 0;
        for (uint32_t i = first; i < first + corner_count; i++) {
            hash = hash_vertex(p, p->indices[i], hash);
        }
        sum += hash;
    }
    return sum;
}

void check_same_triangles(const sn_primitive* actual, const sn_primitive* expected) {
    assert_int_equal(actual->topology, expected->topology);
    assert_int_equal(actual->material.index, expected->material.index);
    assert_int_equal(actual->index_count, expected->index_count);
    assert_int_equal(hash_triangles(actual), hash_triangles(expected));
}

typedef struct posed {
    sn_rig* rig;
    sn_pose* pose;
    sn_mat4* world;
} posed;

static void check_same_pose(const sn_model* model, const posed both[2], double tolerance) {
    for (uint32_t node = 0; node < model->nodes.count; node++) {
        for (int i = 0; i < 16; i++) {
            assert_near(both[0].world[node].m[i], both[1].world[node].m[i], tolerance);
        }
        sn_node_id id = {node};
        for (uint32_t i = 0; i < sn_node_count_targets(model, id); i++) {
            assert_near(sn_pose_get_weights(both[0].pose, id)[i], sn_pose_get_weights(both[1].pose, id)[i],
                        tolerance);
        }
    }
}

void check_same_poses(test_fixture* fixture, const sn_model* actual, const sn_model* expected,
                      double tolerance) {
    assert_int_equal(actual->nodes.count, expected->nodes.count);
    assert_int_equal(actual->clips.count, expected->clips.count);
    posed both[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(fixture, sn_rig_create(i == 0 ? actual : expected, NULL, &both[i].rig, &fixture->error));
        assert_ok(fixture, sn_pose_create(both[i].rig, &both[i].pose, &fixture->error));
        both[i].world = sn_alloc(fixture->context, actual->nodes.count, sizeof(sn_mat4));
    }
    // The clip after the last is the rest pose.
    for (uint32_t moment = 0; moment < 24 * (actual->clips.count + 1); moment++) {
        for (int i = 0; i < 2; i++) {
            sn_pose_sample(both[i].pose, (sn_clip_id){moment / 24}, 0.093f * (float)(moment % 24));
            sn_pose_compute_world(both[i].pose, NULL, both[i].world);
        }
        check_same_pose(expected, both, tolerance);
    }
    for (int i = 0; i < 2; i++) {
        sn_free(fixture->context, both[i].world);
        sn_pose_destroy(both[i].pose);
        sn_rig_destroy(both[i].rig);
    }
}

static void check_near_pixels(test_fixture* fixture, const sn_image* actual, const sn_image* expected) {
    sn_image plain;
    assert_ok(fixture, sn_image_decompress(fixture->context, actual, &plain, &fixture->error));
    for (size_t i = 0; i < sn_image_get_byte_count(expected); i++) {
        if (actual->format == SN_PIXEL_BC7 || i % 4 < 2) {
            assert_near(((const uint8_t*)plain.pixels)[i], ((const uint8_t*)expected->pixels)[i], 4);
        }
    }
    sn_image_free(fixture->context, &plain);
}

static void check_looks(test_fixture* fixture, const sn_model* actual, const sn_model* expected,
                        bool is_lossy) {
    FOR_EACH_PAIR(sn_model_image, images) {
        SAME_LABELS();
        SAME_RUN(sn_model_image, image.width, image.height);
        if (is_lossy) {
            check_near_pixels(fixture, &a->image, &b->image);
        } else {
            SAME(image.format);
            check_array(a->image.pixels, b->image.pixels, sn_image_get_byte_count(&b->image));
        }
    }
    FOR_EACH_PAIR(sn_texture, textures) {
        SAME_LABELS();
        SAME_RUN(sn_texture, image, layer_count);
        SAME_ARRAY(layers, b->layer_count);
    }
    FOR_EACH_PAIR(sn_material, materials) {
        SAME_LABELS();
        SAME_RUN(sn_material, shading, double_sided);
        SAME_RUN(sn_material, features, maps);
    }
    FOR_EACH_PAIR(sn_variant, variants) {
        SAME_LABELS();
    }
    FOR_EACH_PAIR(sn_camera, cameras) {
        SAME_LABELS();
        SAME_RUN(sn_camera, projection, z_far);
    }
    FOR_EACH_PAIR(sn_light, lights) {
        SAME_LABELS();
        SAME_RUN(sn_light, type, outer_angle);
    }
}

static void check_shapes(const sn_model* actual, const sn_model* expected) {
    FOR_EACH_PAIR(sn_primitive, primitives) {
        check_same_triangles(a, b);
        SAME_TEXT(extras);
        SAME(variant_material_count);
        SAME_ARRAY(variant_materials, b->variant_material_count);
    }
    FOR_EACH_PAIR(sn_mesh, meshes) {
        SAME_LABELS();
        SAME(primitive_count);
        SAME_ARRAY(primitives, b->primitive_count);
        SAME(target_count);
        SAME_ARRAY(weights, b->target_count);
        assert_true(!a->target_names == !b->target_names);
        for (uint32_t i = 0; a->target_names && b->target_names && i < b->target_count; i++) {
            SAME_TEXT(target_names[i]);
        }
    }
    FOR_EACH_PAIR(sn_skin, skins) {
        SAME_LABELS();
        SAME(joint_count);
        SAME_ARRAY(joints, b->joint_count);
        SAME_ARRAY(inverse_binds, b->joint_count);
    }
    FOR_EACH_PAIR(sn_node, nodes) {
        SAME_LABELS();
        SAME_RUN(sn_node, parent, transform);
        SAME_ARRAY(matrix, 1);
        SAME_RUN(sn_node, mesh, camera);
        SAME_ARRAY(weights,
                   sn_node_count_targets(expected, (sn_node_id){(uint32_t)(b - expected->nodes.items)}));
        SAME_RUN(sn_node, light, hidden);
        SAME(copy_count);
        SAME_ARRAY(copies, b->copy_count);
    }
    FOR_EACH_PAIR(sn_model_scene, scenes) {
        SAME_LABELS();
        SAME(root_count);
        SAME(node_count);
        SAME_ARRAY(nodes, b->node_count);
    }
}

static void check_clips(const sn_model* actual, const sn_model* expected, bool is_lossy) {
    FOR_EACH_PAIR(sn_clip, clips) {
        SAME_LABELS();
        SAME(duration);
        if (is_lossy && a->packed) {
            continue;
        }
        SAME(channel_count);
        for (uint32_t i = 0; i < b->channel_count; i++) {
            SAME(channels[i].node);
            SAME(channels[i].property);
            SAME(channels[i].interpolation);
            SAME(channels[i].index);
            SAME(channels[i].map);
            SAME(channels[i].key_count);
            SAME_ARRAY(channels[i].times, b->channels[i].key_count);
            SAME_ARRAY(channels[i].values, b->channels[i].value_count);
        }
    }
}

static void check_remarks(const sn_model* actual, const sn_model* expected) {
    FOR_EACH_PAIR(sn_packet, packets) {
        SAME_TEXT(json);
        SAME(field_count);
        SAME(subject_count);
        for (uint32_t i = 0; i < b->field_count; i++) {
            SAME_TEXT(fields[i].name);
            SAME_TEXT(fields[i].value);
        }
        for (uint32_t i = 0; i < b->subject_count; i++) {
            SAME_TEXT(subjects[i]);
        }
    }
    FOR_EACH_PAIR(sn_diagnostic, warnings) {
        SAME(code);
        assert_string_equal(a->pointer, b->pointer);
        assert_string_equal(a->message, b->message);
    }
    const sn_model_asset *a = &actual->asset, *b = &expected->asset;
    SAME_TEXT(generator);
    SAME_TEXT(copyright);
    SAME_TEXT(extras);
    SAME(default_scene);
}

void check_same_model(test_fixture* fixture, const sn_model* actual, const sn_model* expected,
                      bool is_lossy) {
    assert_memory_equal(&actual->counts, &expected->counts, sizeof expected->counts);
    check_looks(fixture, actual, expected, is_lossy);
    check_shapes(actual, expected);
    check_clips(actual, expected, is_lossy);
    check_remarks(actual, expected);
    check_same_poses(fixture, actual, expected, is_lossy ? 0.02 : 0);
}
