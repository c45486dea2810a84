// Clips from other models, with answers from geometry: one figure, built with other names, sizes, rest poses
// and bone axes.
#include "anim/poser.h"

#include "anim/compress/compress.h"
#include "base/memory.h"

#include <sinew/retarget.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

// The trunk, then the left side, then the right.
enum {
    HIPS,
    SPINE,
    CHEST,
    HEAD,
    SHOULDER,
    ARM,
    ELBOW,
    HAND,
    FINGER,
    THIGH,
    KNEE,
    FOOT,
    TOES,
    FIRST_RIGHT,
    SIDE_JOINTS = FIRST_RIGHT - SHOULDER,
    JOINTS = FIRST_RIGHT + SIDE_JOINTS,
    KEYS = 9,
};

// A '#' stands for the side.
typedef struct scheme {
    const char *left, *right;
    const char* names[FIRST_RIGHT];
} scheme;

// clang-format off
static const scheme schemes[] = {
    {"Left", "Right", {"mixamorig:Hips", "mixamorig:Spine", "mixamorig:Spine2", "mixamorig:Head", "mixamorig:#Shoulder",
        "mixamorig:#Arm", "mixamorig:#ForeArm", "mixamorig:#Hand", "mixamorig:#HandIndex1", "mixamorig:#UpLeg",
        "mixamorig:#Leg", "mixamorig:#Foot", "mixamorig:#ToeBase"}},
    {"l", "r", {"pelvis", "spine_01", "spine_03", "head", "clavicle_#", "upperarm_#", "lowerarm_#", "hand_#",
        "index_01_#", "thigh_#", "calf_#", "foot_#", "ball_#"}},
    {"Left", "Right", {"Hips", "Spine", "Chest", "Head", "#Shoulder", "#UpperArm", "#LowerArm", "#Hand",
        "#IndexProximal", "#UpperLeg", "#LowerLeg", "#Foot", "#Toes"}},
    {"L", "R", {"J_Bip_C_Hips", "J_Bip_C_Spine", "J_Bip_C_Chest", "J_Bip_C_Head", "J_Bip_#_Shoulder",
        "J_Bip_#_UpperArm", "J_Bip_#_LowerArm", "J_Bip_#_Hand", "J_Bip_#_Index1", "J_Bip_#_UpperLeg",
        "J_Bip_#_LowerLeg", "J_Bip_#_Foot", "J_Bip_#_ToeBase"}},
    {"L", "R", {"DEF-spine", "DEF-spine.001", "DEF-spine.003", "DEF-spine.006", "DEF-shoulder.#", "DEF-upper_arm.#",
        "DEF-forearm.#", "DEF-hand.#", "DEF-f_index.01.#", "DEF-thigh.#", "DEF-shin.#", "DEF-foot.#", "DEF-toe.#"}},
    {"L", "R", {"Bip01 Pelvis", "Bip01 Spine", "Bip01 Spine1", "Bip01 Head", "Bip01 # Clavicle", "Bip01 # UpperArm",
        "Bip01 # Forearm", "Bip01 # Hand", "Bip01 # Finger1", "Bip01 # Thigh", "Bip01 # Calf", "Bip01 # Foot",
        "Bip01 # Toe0"}},
    {"L", "R", {"CC_Base_Hip", "CC_Base_Waist", "CC_Base_Spine02", "CC_Base_Head", "CC_Base_#_Clavicle",
        "CC_Base_#_Upperarm", "CC_Base_#_Forearm", "CC_Base_#_Hand", "CC_Base_#_Index1", "CC_Base_#_Thigh",
        "CC_Base_#_Calf", "CC_Base_#_Foot", "CC_Base_#_ToeBase"}},
    {"l", "r", {"hip", "abdomenLower", "chestUpper", "head", "#Collar", "#ShldrBend", "#ForearmBend", "#Hand",
        "#Index1", "#ThighBend", "#Shin", "#Foot", "#Toe"}},
    {"left", "right", {"pelvis", "spine1", "spine3", "head", "#_collar", "#_shoulder", "#_elbow", "#_wrist",
        "#_index1", "#_hip", "#_knee", "#_ankle", "#_foot"}},
};

static const scheme german = {"links", "rechts", {"Becken", "Bauch", "Brust", "Kopf", "Schulter #", "Oberarm #",
    "Unterarm #", "Pfote #", "Zeiger #", "Schenkel #", "Wade #", "Fuss #", "Zehen #"}};
// clang-format on

typedef struct build {
    const scheme* names;
    float size;     // of all of it
    float shin;     // its thigh is 0.4
    float droop;    // of the arms from a T, in radians
    sn_quat facing; // of all of it
    uint64_t axes;  // a seed for the bones' axes, or 0
    bool slouches;  // it has a skin, and rests in another pose than it was bound in
} build;

static const build plain = {schemes, 1, 0.4f, 0, SN_QUAT_IDENTITY, 0, false};

typedef struct joint_name {
    char text[48];
} joint_name;

static uint32_t get_part(uint32_t joint) {
    return joint < FIRST_RIGHT ? joint : joint - SIDE_JOINTS;
}

static joint_name get_name(const scheme* names, uint32_t joint) {
    const char* pattern = names->names[get_part(joint)];
    const char* mark = pattern + strcspn(pattern, "#");
    const char* side = joint < FIRST_RIGHT ? names->left : names->right;
    joint_name name;
    snprintf(name.text, sizeof name.text, "%.*s%s%s", (int)(mark - pattern), pattern, *mark ? side : "",
             *mark ? mark + 1 : "");
    return name;
}

static uint32_t get_parent(uint32_t joint) {
    return get_part(joint) == SHOULDER ? CHEST : get_part(joint) == THIGH ? HIPS : joint - 1;
}

static sn_vec3 get_place(const build* how, uint32_t joint) {
    float top = 0.5f + how->shin, across = cosf(how->droop) / 4, down = sinf(how->droop) / 4;
    const sn_vec3 places[] = {{0, top + 0.05f, 0},
                              {0, top + 0.2f, 0},
                              {0, top + 0.4f, 0},
                              {0, top + 0.6f, 0},
                              {0.05f, top + 0.5f, 0},
                              {0.2f, top + 0.5f, 0},
                              {0.2f + across, top + 0.5f - down, 0},
                              {0.2f + 2 * across, top + 0.5f - 2 * down, 0},
                              {0.2f + 3 * across, top + 0.5f - 3 * down, 0},
                              {0.1f, top, 0},
                              {0.1f, 0.1f + how->shin, 0},
                              {0.1f, 0.1f, 0},
                              {0.1f, 0, 0.15f}};
    sn_vec3 place = places[get_part(joint)];
    place.x *= joint < FIRST_RIGHT ? 1.0f : -1.0f;
    return sn_quat_rotate(how->facing, sn_vec3_scale(place, how->size));
}

// The plain figure's clip: it travels 3 along +Z in a second, and every joint swings. Knees only bend back.
static void add_dance(sn_builder* builder) {
    uint64_t seed = 5;
    float times[KEYS];
    sn_vec3 places[KEYS];
    sn_quat turns[JOINTS][KEYS];
    sn_channel channels[JOINTS + 1];
    for (uint32_t joint = 0; joint < JOINTS; joint++) {
        for (uint32_t key = 0; key < KEYS; key++) {
            times[key] = (float)key / (KEYS - 1);
            places[key] = (sn_vec3){0, test_random_float(&seed, 1.15f, 1.3f), 3 * times[key]};
            sn_vec3 axis =
                get_part(joint) == KNEE ? (sn_vec3){1, 0, 0} : make_random_transform(&seed).translation;
            turns[joint][key] = sn_quat_from_axis_angle(axis, test_random_float(&seed, 0.2f, 0.7f));
        }
        channels[joint] =
            (sn_channel){{joint},        SN_PROPERTY_ROTATION,    .key_count = KEYS,
                         .times = times, .value_count = 4 * KEYS, .values = (float*)turns[joint]};
    }
    channels[JOINTS] = (sn_channel){{HIPS},         SN_PROPERTY_TRANSLATION, .key_count = KEYS,
                                    .times = times, .value_count = 3 * KEYS, .values = (float*)places};
    sn_builder_add_clip(
        builder, &(sn_clip){sizeof(sn_clip), "Dance", .channel_count = JOINTS + 1, .channels = channels});
}

static const sn_model* make_figure(test_fixture* fixture, build how) {
    sn_builder* builder = start_model(fixture);
    sn_quat axes[JOINTS];
    sn_node_id joints[JOINTS];
    sn_mat4 inverse_binds[JOINTS];
    for (uint32_t joint = 0; joint < JOINTS; joint++) {
        axes[joint] = how.axes ? test_random_rotation(&how.axes) : (sn_quat)SN_QUAT_IDENTITY;
        joint_name name = get_name(how.names, joint);
        sn_node node = SN_NODE_INIT;
        node.name = name.text;
        node.parent.index = get_parent(joint);
        node.transform = (sn_transform){get_place(&how, joint), axes[joint], {1, 1, 1}};
        sn_mat4 bound = sn_mat4_from_transform(&node.transform);
        assert_true(sn_mat4_invert(&bound, &inverse_binds[joint]));
        if (joint != HIPS) {
            sn_mat4 local = sn_mat4_mul(&inverse_binds[node.parent.index], &bound);
            sn_mat4_decompose(&local, &node.transform);
            node.transform.scale = (sn_vec3){1, 1, 1};
        }
        sn_quat slouch = sn_quat_from_axis_angle((sn_vec3){1, 2, 3}, how.slouches ? 0.4f : 0);
        node.transform.rotation = sn_quat_mul(node.transform.rotation, slouch);
        joints[joint] = sn_builder_add_node(builder, &node);
    }
    if (how.slouches) {
        sn_builder_add_skin(builder, &(sn_skin){sizeof(sn_skin), .joint_count = JOINTS, .joints = joints,
                                                .inverse_binds = inverse_binds});
    }
    add_dance(builder);
    return finish_model(fixture, builder);
}

// The plain figure, and another with its dance as clip 1.
typedef struct duet {
    poser source, target;
} duet;

static duet start_duet(test_fixture* fixture, build how, const sn_retarget_options* options) {
    const sn_model *source = make_figure(fixture, plain), *target = make_figure(fixture, how);
    sn_model* model;
    assert_ok(fixture, sn_model_borrow_clips(target, source, options, &model, &fixture->error));
    assert_string_equal(sn_model_get_clip(model, (sn_clip_id){1})->name, "Dance");
    assert_near(sn_model_get_clip(model, (sn_clip_id){1})->duration, 1, 0);
    duet both = {poser_create(fixture, source, SN_ANIM_FASTEST),
                 poser_create(fixture, model, SN_ANIM_FASTEST)};
    sn_model_release(source);
    sn_model_release(target);
    sn_model_release(model);
    return both;
}

static void dance(duet* both, float time) {
    sn_pose_sample(both->source.pose, (sn_clip_id){0}, time);
    sn_pose_sample(both->target.pose, (sn_clip_id){1}, time);
    poser_update(&both->source, NULL);
    poser_update(&both->target, NULL);
}

static void end_duet(duet* both) {
    poser_destroy(&both->source);
    poser_destroy(&both->target);
}

static sn_vec3 locate(const poser* subject, uint32_t joint) {
    return sn_mat4_transform_point(&subject->world[joint], (sn_vec3){0, 0, 0});
}

// Every joint must be where the source's is, but for the figure's size and facing.
static void check_likeness(test_fixture* fixture, build how, const sn_retarget_options* options) {
    duet both = start_duet(fixture, how, options);
    for (int frame = 0; frame <= 50; frame++) {
        dance(&both, (float)frame / 50);
        for (uint32_t joint = 0; joint < JOINTS; joint++) {
            sn_vec3 expected =
                sn_quat_rotate(how.facing, sn_vec3_scale(locate(&both.source, joint), how.size));
            test_check_vec3(locate(&both.target, joint), expected, 1e-4 * how.size,
                            get_name(how.names, joint).text, __FILE__, __LINE__);
        }
    }
    end_duet(&both);
}

static void onto_the_same_rig_it_is_the_identity(void** state) {
    test_fixture* fixture = *state;
    sn_retarget_options options = SN_RETARGET_OPTIONS_INIT;
    for (options.method = SN_RETARGET_AUTO; options.method <= SN_RETARGET_ADAPT; options.method++) {
        duet both = start_duet(fixture, plain, &options);
        assert_int_equal(sn_model_get_counts(both.target.model)->warnings, 0);
        for (int frame = 0; frame <= 50; frame++) {
            dance(&both, (float)frame / 50);
            for (size_t i = 0; i < 16 * JOINTS; i++) {
                assert_near(both.target.world[i / 16].m[i % 16], both.source.world[i / 16].m[i % 16],
                            options.method == SN_RETARGET_ADAPT ? 2e-5 : 0);
            }
        }
        end_duet(&both);
    }
}

static void any_model_plays_its_own_clips_unchanged(void** state) {
    test_fixture* fixture = *state;
    uint64_t seed = 1;
    for (int round = 0; round < 5; round++) {
        const sn_model* source = make_random_model(fixture, &seed);
        sn_model* model;
        assert_ok(fixture, sn_model_borrow_clips(source, source, NULL, &model, &fixture->error));
        poser subject = poser_create(fixture, model, SN_ANIM_FASTEST);
        for (uint32_t i = 0; i < 10 * RANDOM_CLIPS; i++) {
            float time = pick_random_time(&seed);
            sn_mat4 own[MAX_NODES];
            sn_pose_sample(subject.other, (sn_clip_id){i % RANDOM_CLIPS}, time);
            sn_pose_compute_world(subject.other, NULL, own);
            sn_pose_sample(subject.pose, (sn_clip_id){RANDOM_CLIPS + i % RANDOM_CLIPS}, time);
            poser_update(&subject, NULL);
            assert_memory_equal(subject.world, own, sn_model_get_counts(model)->nodes * sizeof *own);
            assert_near(*sn_pose_get_weights(subject.pose, (sn_node_id){0}),
                        *sn_pose_get_weights(subject.other, (sn_node_id){0}), 0);
        }
        poser_destroy(&subject);
        sn_model_release(model);
        sn_model_release(source);
    }
}

static void axes_rest_pose_units_and_facing_make_no_difference(void** state) {
    const sn_quat backwards = {0, 1, 0, 0}, z_up = sn_quat_from_axis_angle((sn_vec3){1, 0, 0}, SN_PI / 2);
    check_likeness(*state, (build){schemes, 1, 0.4f, 0, SN_QUAT_IDENTITY, 7, false}, NULL);
    check_likeness(*state, (build){schemes, 1, 0.4f, 0.9f, SN_QUAT_IDENTITY, 0, false}, NULL);
    check_likeness(*state, (build){schemes + 1, 100, 0.4f, 1.4f, backwards, 8, false}, NULL);
    check_likeness(*state, (build){schemes + 2, 0.01f, 0.4f, -0.3f, z_up, 9, false}, NULL);
    check_likeness(*state, (build){schemes + 3, 2, 0.4f, 0.8f, backwards, 10, true}, NULL);
}

static sn_vec3 get_bone(const poser* subject, uint32_t joint) {
    sn_vec3 bone = sn_vec3_sub(locate(subject, joint), locate(subject, get_parent(joint)));
    assert_true(sn_vec3_normalize(&bone));
    return bone;
}

static float get_sole_height(const poser* subject, uint32_t foot) {
    return fminf(sn_mat4_transform_point(&subject->world[foot], (sn_vec3){0, -0.1f, 0}).y,
                 locate(subject, foot + 1).y);
}

// Its legs are 1.6 long to the source's 0.8, with all of the difference in the shins.
static void longer_legs_take_longer_steps_on_the_same_floor(void** state) {
    duet both = start_duet(*state, (build){schemes + 1, 1, 1.2f, 0.7f, SN_QUAT_IDENTITY, 0, false}, NULL);
    for (int key = 0; key < KEYS; key++) {
        dance(&both, (float)key / (KEYS - 1));
        for (uint32_t side = 0; side <= SIDE_JOINTS; side += SIDE_JOINTS) {
            assert_near(get_sole_height(&both.target, FOOT + side),
                        2 * get_sole_height(&both.source, FOOT + side), 1e-4);
            sn_vec3 step = sn_vec3_sub(locate(&both.target, FOOT + side), locate(&both.target, THIGH + side));
            sn_vec3 source_step =
                sn_vec3_sub(locate(&both.source, FOOT + side), locate(&both.source, THIGH + side));
            assert_vec3_near(step, 2 * source_step.x, step.y, 2 * source_step.z, 1e-4);
            const uint32_t bones[] = {ELBOW + side, HAND + side, TOES + side, HEAD};
            for (size_t i = 0; i < SN_COUNT_OF(bones); i++) {
                test_check_vec3(get_bone(&both.target, bones[i]), get_bone(&both.source, bones[i]), 1e-4,
                                "a bone", __FILE__, __LINE__);
            }
        }
        assert_near(locate(&both.target, HIPS).z, 6.0f * (float)key / (KEYS - 1), 0.04);
    }
    end_duet(&both);
}

static void the_common_names_are_known(void** state) {
    test_fixture* fixture = *state;
    const sn_model* source = make_figure(fixture, plain);
    for (size_t i = 1; i < SN_COUNT_OF(schemes); i++) {
        build how = plain;
        how.names = &schemes[i];
        const sn_model* target = make_figure(fixture, how);
        sn_retarget* retarget;
        assert_ok(fixture, sn_retarget_create(target, source, NULL, &retarget, &fixture->error));
        for (uint32_t joint = 0; joint < JOINTS; joint++) {
            if (sn_retarget_get_match(retarget, (sn_node_id){joint}).index != joint) {
                fail_msg("%s is not matched", get_name(how.names, joint).text);
            }
        }
        sn_retarget_destroy(retarget);
        sn_model_release(target);
    }
    sn_model_release(source);
}

static void pairs_make_unknown_names_known_and_override_known_ones(void** state) {
    test_fixture* fixture = *state;
    joint_name names[JOINTS][2];
    sn_joint_pair pairs[JOINTS];
    for (uint32_t joint = 0; joint < JOINTS; joint++) {
        names[joint][0] = get_name(schemes, joint);
        names[joint][1] = get_name(&german, joint);
        pairs[joint] = (sn_joint_pair){names[joint][0].text, names[joint][1].text};
    }
    build how = {&german, 3, 0.4f, 0.6f, SN_QUAT_IDENTITY, 4, false};
    sn_retarget_options options = {sizeof options, SN_RETARGET_AUTO, JOINTS - HEAD, pairs + HEAD, false};
    check_likeness(fixture, how, &options);

    const sn_model *source = make_figure(fixture, plain), *target = make_figure(fixture, how);
    sn_model* model;
    assert_status(fixture, sn_model_borrow_clips(target, source, NULL, &model, &fixture->error),
                  SN_ERROR_BAD_REFERENCE);
    pairs[HEAD].source = "Kopf";
    assert_status(fixture, sn_model_borrow_clips(target, source, &options, &model, &fixture->error),
                  SN_ERROR_BAD_REFERENCE);
    assert_non_null(strstr(fixture->error.message, "has the clips has no node \"Kopf\""));
    sn_model_release(source);
    sn_model_release(target);

    options =
        (sn_retarget_options){sizeof options, SN_RETARGET_AUTO, 1, &(sn_joint_pair){NULL, "head"}, false};
    how = plain;
    how.names = schemes + 1;
    duet both = start_duet(fixture, how, &options);
    dance(&both, 0.5f);
    assert_same_rotation(sn_pose_get_transform(both.target.pose, (sn_node_id){HEAD}).rotation,
                         (sn_quat)SN_QUAT_IDENTITY, 1e-6);
    assert_int_equal(sn_model_get_counts(both.target.model)->warnings, 2);
    assert_int_equal(fixture->last_logged, SN_WARNING_JOINTS_UNMATCHED);
    assert_non_null(strstr(sn_model_get_warning(both.target.model, 0)->message, "(1): mixamorig:Head"));
    assert_non_null(strstr(sn_model_get_warning(both.target.model, 1)->message, "(1): head"));
    end_duet(&both);
}

static void a_foot_that_sinks_a_little_stands_and_one_that_dives_does_not(void** state) {
    test_fixture* fixture = *state;
    duet both = start_duet(fixture, (build){schemes + 1, 2, 0.4f, 0, SN_QUAT_IDENTITY, 0, false}, NULL);
    sn_retarget* retarget;
    assert_ok(fixture,
              sn_retarget_create(both.target.model, both.source.model, NULL, &retarget, &fixture->error));
    const float heights[][2] = {{0.1f, 0.2f}, {-0.1f, 0}, {-0.24f, -0.32f}, {-3, -6}};
    for (size_t i = 0; i < SN_COUNT_OF(heights); i++) {
        sn_transform hips = {{0, 0.95f + heights[i][0], 0}, SN_QUAT_IDENTITY, {1, 1, 1}};
        sn_pose_set_transform(both.source.pose, (sn_node_id){HIPS}, &hips);
        sn_retarget_pose(retarget, both.target.pose, both.source.pose);
        poser_update(&both.target, NULL);
        assert_near(locate(&both.target, TOES).y, heights[i][1], 1e-5);
    }
    sn_retarget_destroy(retarget);
    end_duet(&both);
}

static void a_live_pose_is_adapted_without_allocating(void** state) {
    test_fixture* fixture = *state;
    duet both = start_duet(fixture, (build){schemes + 4, 2, 0.7f, 0.5f, SN_QUAT_IDENTITY, 3, false}, NULL);
    sn_retarget* retarget;
    assert_ok(fixture,
              sn_retarget_create(both.target.model, both.source.model, NULL, &retarget, &fixture->error));
    assert_int_equal(sn_retarget_get_method(retarget), SN_RETARGET_ADAPT);
    dance(&both, 0.25f);
    sn_vec3 hand = locate(&both.target, HAND);
    long allocation_count = fixture->allocation_count;
    sn_pose_sample(both.target.pose, (sn_clip_id){0}, 1);
    sn_retarget_pose(retarget, both.target.pose, both.source.pose);
    sn_retarget_pose(retarget, both.source.pose, both.target.pose); // the wrong way round
    assert_int_equal(fixture->allocation_count, allocation_count);
    poser_update(&both.target, NULL);
    assert_vec3_near(locate(&both.target, HAND), hand.x, hand.y, hand.z, 1e-5);
    assert_near(sn_pose_get_transform(both.source.pose, (sn_node_id){HIPS}).translation.z, 0.75, 1e-6);
    sn_retarget_destroy(retarget);
    end_duet(&both);
}

// Two nodes with a mesh of two morph targets. The clip moves the first node to X = 7, with weights of 2
// and 3.
static const sn_model* make_face(test_fixture* fixture, const char* const nodes[2],
                                 const char* const morphs[2]) {
    sn_builder* builder = start_model(fixture);
    sn_builder_add_mesh(builder, &(sn_mesh){sizeof(sn_mesh), .target_count = 2,
                                            .weights = (const float[]){0.5f, 0.5f}, .target_names = morphs});
    sn_node node = SN_NODE_INIT;
    node.mesh.index = 0;
    for (size_t i = 0; i < 2; i++) {
        node.name = nodes[i];
        sn_builder_add_node(builder, &node);
    }
    const float time = 0, values[] = {7, 2, 3};
    const sn_channel channels[] = {{{0}, SN_PROPERTY_TRANSLATION, .key_count = 1, &time, 3, values},
                                   {{0}, SN_PROPERTY_WEIGHTS, .key_count = 1, &time, 2, values + 1}};
    sn_builder_add_clip(builder, &(sn_clip){sizeof(sn_clip), .channel_count = 2, .channels = channels});
    return finish_model(fixture, builder);
}

static void nodes_and_morph_targets_are_bound_by_name(void** state) {
    test_fixture* fixture = *state;
    const sn_model* source =
        make_face(fixture, (const char*[]){"rig:Face", "Hat"}, (const char*[]){"Blink", "Smile"});
    const sn_model* target =
        make_face(fixture, (const char*[]){"Hat", "face"}, (const char*[]){"Smile", "Frown"});
    sn_retarget_options options = SN_RETARGET_OPTIONS_INIT;
    options.replaces_clips = true;
    sn_model* model;
    assert_ok(fixture, sn_model_borrow_clips(target, source, &options, &model, &fixture->error));
    sn_model_release(source);
    sn_model_release(target);
    assert_int_equal(sn_model_get_counts(model)->clips, 1);
    poser subject = poser_create(fixture, model, SN_ANIM_FASTEST);
    sn_pose_sample(subject.pose, (sn_clip_id){0}, 0);
    assert_vec3_near(sn_pose_get_transform(subject.pose, (sn_node_id){0}).translation, 0, 0, 0, 0);
    assert_vec3_near(sn_pose_get_transform(subject.pose, (sn_node_id){1}).translation, 7, 2, 3, 0);
    assert_memory_equal(sn_pose_get_weights(subject.pose, (sn_node_id){1}), ((const float[]){3, 0.5f}),
                        2 * sizeof(float));
    poser_destroy(&subject);
    sn_model_release(model);
}

// An arm that swings, with a hand that is bent at rest. Its clip holds the hand so.
static sn_model* make_arm(test_fixture* fixture, float bend) {
    enum {
        COUNT = 60
    };
    float times[COUNT];
    sn_quat swings[COUNT];
    for (int key = 0; key < COUNT; key++) {
        times[key] = (float)key / COUNT;
        swings[key] = sn_quat_from_axis_angle((sn_vec3){0, 0, 1}, times[key] * times[key]);
    }
    sn_builder* builder;
    assert_ok(fixture, sn_builder_create(fixture->context, &builder, &fixture->error));
    sn_node node = SN_NODE_INIT;
    node.name = "arm";
    node.parent = sn_builder_add_node(builder, &node);
    node.name = "hand";
    node.transform.translation.x = 1 + bend;
    node.transform.rotation = sn_quat_from_axis_angle((sn_vec3){0, 1, 0}, bend);
    sn_builder_add_node(builder, &node);
    const sn_channel channels[] = {{{0},
                                    SN_PROPERTY_ROTATION,
                                    .key_count = COUNT,
                                    .times = times,
                                    .value_count = 4 * COUNT,
                                    .values = &swings->x},
                                   {{1},
                                    SN_PROPERTY_ROTATION,
                                    .key_count = 1,
                                    .times = times,
                                    .value_count = 4,
                                    .values = &node.transform.rotation.x}};
    sn_clip clip = SN_CLIP_INIT;
    clip.channel_count = SN_COUNT_OF(channels);
    clip.channels = channels;
    sn_builder_add_clip(builder, &clip);
    sn_model* model;
    assert_ok(fixture, sn_builder_finish(builder, &model, &fixture->error));
    return model;
}

static void a_compressed_clip_still_holds_what_it_left_out(void** state) {
    test_fixture* fixture = *state;
    sn_model *source = make_arm(fixture, 1), *target = make_arm(fixture, 0), *compressed, *model;
    assert_ok(fixture,
              sn_model_compress_clips(source, 1e-3f, &compressed, &(sn_clip_savings){0}, &fixture->error));
    assert_int_equal(sn_clip_get_channel_count(sn_model_get_clip(compressed, (sn_clip_id){0})), 1);
    assert_ok(fixture, sn_model_borrow_clips(target, compressed, NULL, &model, &fixture->error));
    poser subject = poser_create(fixture, model, SN_ANIM_FASTEST);
    sn_pose_sample(subject.pose, (sn_clip_id){1}, 0.5f);
    sn_transform hand = sn_pose_get_transform(subject.pose, (sn_node_id){1});
    assert_same_rotation(hand.rotation, sn_quat_from_axis_angle((sn_vec3){0, 1, 0}, 1), 1e-6);
    assert_vec3_near(hand.translation, 1, 0, 0, 0);
    poser_destroy(&subject);
    const sn_model* models[] = {source, target, compressed, model};
    for (size_t i = 0; i < SN_COUNT_OF(models); i++) {
        sn_model_release(models[i]);
    }
}

static void any_allocation_may_fail(void** state) {
    test_fixture* fixture = *state;
    const sn_model* source = make_figure(fixture, plain);
    const sn_model* target =
        make_figure(fixture, (build){schemes + 1, 2, 0.4f, 0.8f, SN_QUAT_IDENTITY, 10, true});
    for (sn_retarget_method method = SN_RETARGET_COPY; method <= SN_RETARGET_ADAPT; method++) {
        sn_model* model = NULL;
        for (long count = 0; !model; count++) {
            test_fail_allocation(fixture, count);
            sn_retarget_options options = {.size = sizeof options, .method = method};
            sn_status status = sn_model_borrow_clips(target, source, &options, &model, NULL);
            assert_int_equal(status, model ? SN_OK : SN_ERROR_OUT_OF_MEMORY);
        }
        sn_model_release(model);
    }
    sn_model_release(source);
    sn_model_release(target);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(onto_the_same_rig_it_is_the_identity),
        fixture_test(any_model_plays_its_own_clips_unchanged),
        fixture_test(axes_rest_pose_units_and_facing_make_no_difference),
        fixture_test(longer_legs_take_longer_steps_on_the_same_floor),
        fixture_test(the_common_names_are_known),
        fixture_test(pairs_make_unknown_names_known_and_override_known_ones),
        fixture_test(a_foot_that_sinks_a_little_stands_and_one_that_dives_does_not),
        fixture_test(a_live_pose_is_adapted_without_allocating),
        fixture_test(nodes_and_morph_targets_are_bound_by_name),
        fixture_test(a_compressed_clip_still_holds_what_it_left_out),
        fixture_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
