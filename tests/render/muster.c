// Reading a crowd's poses back, and comparing them.
#include "render/muster.h"

#include "anim/models.h"

#include <math.h>
#include <string.h>

// Of a posed member's diagonal, and of a morph weight.
#define TOLERANCE 1e-3

sn_entity add_crowd(const sn_model* model, uint32_t count) {
    sn_entity_options options = SN_ENTITY_OPTIONS_INIT;
    options.model = model;
    sn_entity crowd;
    assert_succeeds(sn_scene_add_crowd(canvas.scene, &options, count, &crowd, canvas.error));
    sn_model_release(model);
    return crowd;
}

// Now and then it stands still on a key, where a step or a jump cut must go the right way.
static sn_playback pick_playback(const sn_model* model, uint64_t* seed) {
    sn_playback playback = SN_PLAYBACK_INIT;
    if (model->clips.count == 0 || test_random(seed) % 16 == 0) {
        return playback;
    }
    playback.clip.index = test_random(seed) % model->clips.count;
    const sn_clip* clip = &model->clips.items[playback.clip.index];
    playback.loop = test_random(seed) % 4 > 0;
    playback.speed = test_random_float(seed, -1, 2);
    playback.time = test_random_float(seed, 0, clip->duration);
    if (clip->channel_count > 0 && test_random(seed) % 4 == 0) {
        const sn_channel* channel = &clip->channels[test_random(seed) % clip->channel_count];
        playback.speed = 0;
        playback.time = channel->times[test_random(seed) % channel->key_count];
    }
    return playback;
}

void shuffle_members(sn_entity crowd, const sn_model* model, uint64_t* seed) {
    for (uint32_t i = 0; i < sn_scene_get_member_count(canvas.scene, crowd); i++) {
        sn_member member = SN_MEMBER_INIT;
        member.transform = make_random_transform(seed);
        member.animation.first = pick_playback(model, seed);
        member.animation.second = pick_playback(model, seed);
        member.animation.blend = fminf(fmaxf(test_random_float(seed, -0.5f, 1.2f), 0), 1);
        assert_succeeds(sn_scene_set_members(canvas.scene, crowd, i, 1, &member, canvas.error));
    }
}

static void* read_back(sn_gpu* gpu, sn_gpu_buffer* buffer, uint64_t offset, uint64_t size) {
    void* bytes = test_malloc(size + 1);
    if (size > 0) {
        assert_succeeds(sn_gpu_read_buffer(gpu, buffer, offset, size, bytes, canvas.error));
    }
    return bytes;
}

muster muster_take(sn_renderer* renderer, const sn_frame* frame, uint32_t first, uint32_t count) {
    enum {
        LIST_HEADER = 16
    };
    const sn_frame_crowd* crowd = &frame->crowds.items[0];
    const uint32_t slots[] = {SLOT_VISIBLE_MEMBERS, SLOT_TRANSFORMS, SLOT_MORPHS};
    const uint64_t sizes[] = {sizeof(sn_visible_member), crowd->transform_count * sizeof(sn_affine),
                              crowd->morph_count * sizeof(sn_frame_morph)};
    sn_gpu_buffer* buffers[3];
    assert_succeeds(sn_renderer_prepare(renderer, frame, canvas.error));
    assert_succeeds(sn_gpu_begin(renderer->gpu, canvas.error));
    for (int i = 0; i < 3; i++) {
        uint64_t size = LIST_HEADER + count * sizes[i];
        assert_succeeds(sn_gpu_create_buffer(renderer->gpu, size, &buffers[i], canvas.error));
        memset(sn_gpu_write_buffer(renderer->gpu, buffers[i], 0, size), 0xff, size); // NaN, or a wrong count
        sn_gpu_set_buffer(renderer->gpu, slots[i], buffers[i], 0, size);
    }
    sn_renderer_record_crowd_poses(renderer, frame, 0, first, count);
    assert_succeeds(sn_gpu_submit(renderer->gpu, NULL, canvas.error));

    muster taken = {0};
    assert_succeeds(sn_gpu_read_buffer(renderer->gpu, buffers[0], 0, 4, &taken.count, canvas.error));
    assert_in_range(taken.count, 0, count);
    taken.members = read_back(renderer->gpu, buffers[0], LIST_HEADER, taken.count * sizes[0]);
    taken.transforms = read_back(renderer->gpu, buffers[1], 0, taken.count * sizes[1]);
    taken.morphs = read_back(renderer->gpu, buffers[2], 0, taken.count * sizes[2]);
    for (int i = 0; i < 3; i++) {
        sn_gpu_destroy_buffer(renderer->gpu, buffers[i]);
    }
    return taken;
}

void muster_free(muster* taken) {
    test_free(taken->members);
    test_free(taken->transforms);
    test_free(taken->morphs);
}

// The farthest apart that the two matrices put any point of the box.
static double compare_matrices(const sn_affine* actual, const sn_mat4* expected, sn_box box) {
    double worst = 0;
    for (int i = 0; i < 8; i++) {
        sn_vec3 corner = {i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                          i & 4 ? box.max.z : box.min.z};
        float placed[3];
        for (int row = 0; row < 3; row++) {
            sn_vec4 r = actual->rows[row];
            placed[row] = sn_vec3_dot((sn_vec3){r.x, r.y, r.z}, corner) + r.w;
            assert_true(isfinite(placed[row]));
        }
        sn_vec3 wanted = sn_vec3_sub(sn_mat4_transform_point(expected, corner), canvas.view.eye);
        worst = fmax(worst, sn_vec3_length(sn_vec3_sub((sn_vec3){placed[0], placed[1], placed[2]}, wanted)));
    }
    return worst;
}

static double compare_part(const sn_frame_crowd_part* part, sn_node_id node_id, uint32_t copy,
                           const sn_member_pose* pose, const sn_affine* transforms,
                           const sn_frame_morph* morphs) {
    const sn_frame_shape* shape = &canvas.frame->shapes.items[part->shape];
    const sn_primitive_bounds* bounds = &shape->model->primitive_bounds[shape->primitive.index];
    assert_int_equal(part->morph_count, shape->model->primitives.items[shape->primitive.index].target_count);
    for (uint32_t target = 0; target < part->morph_count; target++) {
        assert_int_equal(morphs[part->first_morph + target].target, target);
        assert_near(morphs[part->first_morph + target].weight,
                    sn_pose_get_weights(pose->pose, node_id)[target], TOLERANCE);
    }
    const sn_node* node = sn_model_get_node(shape->model, node_id);
    if (!shape->skinned) {
        const sn_mat4* world = &pose->node_matrices[node_id.index];
        sn_mat4 expected = node->copy_count > 0 ? sn_mat4_mul(world, &node->copies[copy]) : *world;
        return compare_matrices(&transforms[part->transform], &expected, bounds->box);
    }
    const sn_skin* skin = sn_model_get_skin(shape->model, node->skin);
    double worst = 0;
    for (uint32_t i = 0; i < bounds->joint_box_count; i++) {
        const sn_joint_box* joint = &bounds->joint_boxes[i];
        sn_mat4 expected = sn_mat4_mul(&pose->node_matrices[skin->joints[joint->joint].index],
                                       &skin->inverse_binds[joint->joint]);
        sn_box box = {sn_vec3_sub(joint->center, joint->half_size),
                      sn_vec3_add(joint->center, joint->half_size)};
        worst = fmax(worst, compare_matrices(&transforms[part->transform + joint->joint], &expected, box));
    }
    // A vertex may name a joint and give it no weight.
    for (uint32_t joint = 0; joint < bounds->joint_limit; joint++) {
        assert_true(isfinite(transforms[part->transform + joint].rows[2].w));
    }
    return worst;
}

static bool is_hidden(const sn_model* model, const sn_node* node) {
    while (node && !node->hidden) {
        node = sn_model_get_node(model, node->parent);
    }
    return node != NULL;
}

// Parts come in the order of the model's nodes, their primitives and their copies.
static double compare_member(const sn_member_pose* pose, const sn_affine* transforms,
                             const sn_frame_morph* morphs) {
    const sn_frame_crowd* crowd = &canvas.frame->crowds.items[0];
    const sn_model* model = crowd->layout->model;
    const sn_model_scene* scene = crowd->layout->model_scene;
    const sn_frame_crowd_part* part = crowd->parts;
    double worst = 0;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const sn_node* node = sn_model_get_node(model, scene->nodes[i]);
        const sn_mesh* mesh = is_hidden(model, node) ? NULL : sn_model_get_mesh(model, node->mesh);
        for (uint32_t p = 0; mesh && p < mesh->primitive_count; p++) {
            const sn_primitive* primitive = sn_model_get_primitive(model, mesh->primitives[p]);
            bool skinned = primitive->influence_count > 0 && node->skin.index != SN_NONE;
            uint32_t copy_count = skinned ? 1 : SN_MAX(node->copy_count, 1);
            for (uint32_t copy = 0; primitive->index_count > 0 && copy < copy_count; copy++) {
                worst = fmax(worst, compare_part(part++, scene->nodes[i], copy, pose, transforms, morphs));
            }
        }
    }
    assert_ptr_equal(part, crowd->parts + crowd->part_count);
    return worst;
}

double check_poses(sn_entity crowd) {
    sn_scene_update(canvas.scene, 0);
    canvas.view.fov_y = SN_PI / 2;
    sn_view_fit(&canvas.view, sn_scene_get_bounds(canvas.scene, crowd));
    canvas_extract();
    const sn_frame_crowd* drawn = &canvas.frame->crowds.items[0];
    muster taken = muster_take(canvas.renderer, canvas.frame, 0, drawn->member_count);
    assert_int_equal(taken.count, drawn->member_count);

    bool* seen = test_calloc(taken.count, sizeof *seen);
    double worst = 0;
    for (size_t v = 0; v < taken.count; v++) {
        uint32_t member = taken.members[v].member;
        sn_member_pose pose;
        assert_succeeds(sn_scene_pose_member(canvas.scene, crowd, member, &pose, canvas.error));
        assert_false(seen[member]);
        seen[member] = true;
        sn_measure measure;
        assert_succeeds(
            sn_pose_measure(pose.pose, pose.node_matrices, (sn_scene_id){SN_NONE}, &measure, canvas.error));
        double distance = compare_member(&pose, taken.transforms + v * drawn->transform_count,
                                         taken.morphs + v * drawn->morph_count);
        // A clip may scale a model to nothing, which leaves only the rounding of its place.
        double diagonal = fmax(sn_box_get_diagonal(measure.bounds), 1e-3 * sn_vec3_length(canvas.view.eye));
        assert_near(distance / diagonal, 0, TOLERANCE);
        worst = fmax(worst, distance / diagonal);
    }
    test_free(seen);
    muster_free(&taken);
    return worst;
}
