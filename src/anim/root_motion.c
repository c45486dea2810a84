// Root motion. Each clip's path is sampled once into a table. What is taken out of a pose and what is handed
// to the caller both come from that table, so together they give back the clip, however coarse the table is.
#include "anim/cycle.h"

#include "anim/ik.h"
#include "base/diagnostic.h"

#define SAMPLES_PER_SECOND 120.0 // meets the keys of clips made at 24, 30 and 60 frames a second
#define MAX_SAMPLES 1e6          // of all clips together
#define PROBES 7                 // of each clip, in the search for the joint

typedef struct path {
    const sn_motion* samples; // from the clip's start, evenly spaced; `interval_count` and one more
    uint32_t interval_count;
} path;

struct sn_root_motion {
    const sn_model* model;
    sn_arena arena;
    sn_node_id joint;
    const path* paths; // by clip; NULL if there is no joint
};

// A move in double precision, for sums over many loops.
typedef struct move {
    double x, y, z, yaw;
} move;

static move widen(sn_motion motion) {
    return (move){motion.translation.x, motion.translation.y, motion.translation.z, motion.yaw};
}

static sn_motion narrow(move m) {
    return (sn_motion){{(float)m.x, (float)m.y, (float)m.z}, (float)m.yaw};
}

static move chain(move first, move second) {
    double sine = first.yaw == 0.0 ? 0.0 : sin(first.yaw), cosine = first.yaw == 0.0 ? 1.0 : cos(first.yaw);
    return (move){first.x + cosine * second.x + sine * second.z, first.y + second.y,
                  first.z - sine * second.x + cosine * second.z, first.yaw + second.yaw};
}

static move invert(move m) {
    return chain((move){.yaw = -m.yaw}, (move){-m.x, -m.y, -m.z, 0.0});
}

static move repeat(move lap, double laps) {
    move total = {0};
    lap = laps < 0.0 ? invert(lap) : lap;
    for (uint64_t count = (uint64_t)fabs(laps); count > 0; count /= 2) {
        total = count % 2 ? chain(total, lap) : total;
        lap = chain(lap, lap);
    }
    return total;
}

sn_motion sn_motion_chain(sn_motion first, sn_motion second) {
    return narrow(chain(widen(first), widen(second)));
}

void sn_motion_apply(sn_motion motion, sn_transform* transform) {
    sn_vec3 way = motion.translation, scale = transform->scale;
    way = sn_quat_rotate(transform->rotation, (sn_vec3){way.x * scale.x, way.y * scale.y, way.z * scale.z});
    transform->translation = sn_vec3_add(transform->translation, way);
    float yaw = scale.x * scale.z < 0.0f ? -motion.yaw : motion.yaw; // a mirror image turns the other way
    transform->rotation = sn_quat_mul(transform->rotation, sn_quat_from_axis_angle((sn_vec3){0, 1, 0}, yaw));
    sn_quat_normalize(&transform->rotation);
}

// How a node qualifies as the root.
typedef struct candidate {
    bool translates, rotates;
    uint32_t below_count;
} candidate;

static void probe_clip(sn_pose* poses[2], sn_clip_id clip, candidate* candidates) {
    const sn_model* model = poses[0]->rig->model;
    sn_pose_sample(poses[0], clip, 0.0f);
    for (int probe = 1; probe <= PROBES; probe++) {
        sn_pose_sample(poses[1], clip, model->clips.items[clip.index].duration * ((float)probe / PROBES));
        for (sn_node_id node = {0}; node.index < model->nodes.count; node.index++) {
            sn_transform a = sn_pose_get_transform(poses[0], node), b = sn_pose_get_transform(poses[1], node);
            sn_quat turn = sn_quat_mul(a.rotation, sn_quat_conjugate(b.rotation));
            float way = sn_vec3_length(sn_vec3_sub(a.translation, b.translation));
            candidates[node.index].translates |= way > 1e-4f * (1.0f + sn_vec3_length(a.translation));
            candidates[node.index].rotates |= sn_vec3_length((sn_vec3){turn.x, turn.y, turn.z}) > 1e-4f;
        }
    }
}

static bool find_joint(sn_root_motion* root, sn_pose* poses[2]) {
    const sn_model* model = root->model;
    candidate* candidates = sn_alloc_zeroed(model->context, model->nodes.count, sizeof *candidates);
    if (!candidates) {
        return false;
    }
    for (sn_clip_id clip = {0}; clip.index < model->clips.count; clip.index++) {
        probe_clip(poses, clip, candidates);
    }
    uint64_t best = 0;
    for (uint32_t rank = model->nodes.count; rank-- > 0;) {
        sn_node_id node = model->nodes_by_depth[rank];
        candidate own = candidates[node.index];
        uint64_t score = (uint64_t)own.translates << 32 | (own.below_count + 1u);
        if ((own.translates || own.rotates) && score >= best) {
            best = score;
            root->joint = node;
        }
        uint32_t parent = model->nodes.items[node.index].parent.index;
        if (parent != SN_NONE) {
            candidates[parent].below_count += own.below_count + 1;
        }
    }
    sn_free(model->context, candidates);
    return true;
}

// How far about +Y one space has turned from another: of the angles that bring their axes nearest, the one
// closest to `last`. Upside down, as in a somersault, there is no telling, and it stays.
static double find_yaw(const sn_basis* from, const sn_basis* to, double last) {
    sn_quad x = sn_basis_get_direction(to, sn_basis_take_direction(from, (sn_quad){1.0f, 0.0f, 0.0f}));
    sn_quad z = sn_basis_get_direction(to, sn_basis_take_direction(from, (sn_quad){0.0f, 0.0f, 1.0f}));
    double sine = (double)z[0] - x[2], cosine = (double)x[0] + z[2];
    return hypot(sine, cosine) > 0.2 ? last + remainder(atan2(sine, cosine) - last, 2.0 * M_PI) : last;
}

static void trace_path(sn_pose* pose, sn_clip_id clip, sn_node_id joint, uint32_t axes, uint32_t count,
                       sn_motion* samples) {
    double duration = pose->rig->model->clips.items[clip.index].duration;
    sn_pose_sample(pose, clip, 0.0f);
    sn_basis start = sn_rows_get_space(pose->rig, pose->rows, joint.index, SN_NONE);
    samples[0] = (sn_motion){0};
    double yaw = 0.0;
    for (uint32_t i = 1; i <= count; i++) {
        sn_pose_sample(pose, clip, (float)(duration * i / count));
        sn_basis now = sn_rows_get_space(pose->rig, pose->rows, joint.index, SN_NONE);
        yaw = axes & SN_ROOT_YAW ? find_yaw(&start, &now, yaw) : 0.0;
        move reached = {(axes & SN_ROOT_X ? now : start).origin[0],
                        (axes & SN_ROOT_Y ? now : start).origin[1],
                        (axes & SN_ROOT_Z ? now : start).origin[2], yaw};
        // The move that takes the joint from its start to there, so that the joint itself stays at its start.
        samples[i] =
            narrow(chain(reached, (move){-start.origin[0], -start.origin[1], -start.origin[2], 0.0}));
    }
}

static bool trace_paths(sn_root_motion* root, sn_pose* pose, uint32_t axes) {
    const sn_model* model = root->model;
    path* paths = sn_arena_alloc(&root->arena, model->clips.count, sizeof *paths);
    if (!paths) {
        return false;
    }
    for (sn_clip_id clip = {0}; clip.index < model->clips.count; clip.index++) {
        double wanted = round(model->clips.items[clip.index].duration * SAMPLES_PER_SECOND);
        uint32_t count = (uint32_t)fmax(fmin(wanted, MAX_SAMPLES / model->clips.count), 8.0);
        sn_motion* samples = sn_arena_alloc(&root->arena, count + 1, sizeof *samples);
        if (!samples) {
            return false;
        }
        trace_path(pose, clip, root->joint, axes, count, samples);
        paths[clip.index] = (path){samples, count};
    }
    root->paths = paths;
    return true;
}

static sn_status fill_root_motion(sn_root_motion* root, uint32_t axes, sn_diagnostic* error) {
    sn_rig* rig;
    sn_status status = sn_rig_create(root->model, NULL, &rig, error);
    if (status != SN_OK) {
        return status;
    }
    sn_pose* poses[2] = {NULL, NULL};
    bool done = sn_pose_create(rig, &poses[0], NULL) == SN_OK &&
                sn_pose_create(rig, &poses[1], NULL) == SN_OK &&
                (root->joint.index != SN_NONE || find_joint(root, poses)) &&
                (root->joint.index == SN_NONE || trace_paths(root, poses[0], axes));
    sn_pose_destroy(poses[0]);
    sn_pose_destroy(poses[1]);
    sn_rig_destroy(rig);
    return done ? SN_OK : sn_fail_memory(error);
}

static sn_status check_options(const sn_model* model, const sn_root_motion_options* options,
                               sn_diagnostic* error) {
    if (!model) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "root motion needs a model");
    }
    if (options->axes > (SN_ROOT_GROUND | SN_ROOT_Y)) {
        return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "%u is not a set of sn_root_axis", options->axes);
    }
    if (options->joint.index == SN_NONE) {
        return SN_OK;
    }
    sn_status status = sn_node_check(model, options->joint, "root joint", error);
    return status == SN_OK ? sn_node_check_movable(model, options->joint, error) : status;
}

sn_status sn_root_motion_create(const sn_model* model, const sn_root_motion_options* options,
                                sn_root_motion** root, sn_diagnostic* error) {
    *root = NULL;
    sn_root_motion_options settings = SN_ROOT_MOTION_OPTIONS_INIT;
    sn_status status = sn_options_read(&settings, options, "sn_root_motion_options", error);
    if (status == SN_OK) {
        status = check_options(model, &settings, error);
    }
    if (status != SN_OK) {
        return status;
    }
    sn_root_motion* made = sn_alloc(model->context, 1, sizeof *made);
    if (!made) {
        return sn_fail_memory(error);
    }
    sn_model_retain(model);
    *made = (sn_root_motion){.model = model, .arena = {.context = model->context}, .joint = settings.joint};
    status = fill_root_motion(made, settings.axes, error);
    if (status != SN_OK) {
        sn_root_motion_destroy(made);
        return status;
    }
    *root = made;
    return SN_OK;
}

void sn_root_motion_destroy(sn_root_motion* root) {
    if (root) {
        const sn_model* model = root->model;
        sn_arena_free(&root->arena);
        sn_free(model->context, root);
        sn_model_release(model);
    }
}

sn_node_id sn_root_motion_get_joint(const sn_root_motion* root) {
    return root->joint;
}

// `place` is from 0 to 1.
static move follow(const path* way, double place) {
    double position = place * way->interval_count;
    uint32_t index = SN_MIN((uint32_t)position, way->interval_count - 1);
    move a = widen(way->samples[index]), b = widen(way->samples[index + 1]);
    double t = position - index;
    return (move){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t,
                  a.yaw + (b.yaw - a.yaw) * t};
}

static const path* get_path(const sn_root_motion* root, sn_clip_id clip) {
    return root->paths && clip.index < root->model->clips.count ? &root->paths[clip.index] : NULL;
}

sn_motion sn_root_motion_measure_step(const sn_root_motion* root, sn_clip_id clip,
                                      const sn_cycle_step* step) {
    const path* way = get_path(root, clip);
    if (!way || (step->laps == 0.0 && step->from == step->to)) {
        return (sn_motion){0};
    }
    move reached = chain(repeat(follow(way, 1.0), step->laps), follow(way, step->to));
    return narrow(chain(invert(follow(way, step->from)), reached));
}

sn_motion sn_root_motion_measure(const sn_root_motion* root, const sn_playback* playback, double seconds) {
    sn_cycle_step step;
    return sn_cycle_step_from_playback(playback, root->model, seconds, &step)
               ? sn_root_motion_measure_step(root, playback->clip, &step)
               : (sn_motion){0};
}

void sn_root_motion_remove(const sn_root_motion* root, sn_clip_id clip, float time, sn_pose* pose) {
    const path* way = get_path(root, clip);
    if (!way || pose->rig->model != root->model || !(time > 0.0f)) {
        return;
    }
    move back = invert(follow(way, fmin((double)time / root->model->clips.items[clip.index].duration, 1.0)));
    uint32_t joint = root->joint.index;
    sn_basis outer = sn_pose_get_outer_space(pose, joint);
    sn_quad place = sn_basis_get_point(&outer, sn_pose_get_offset(pose, joint));
    sn_motion moved = narrow(chain(back, (move){place[0], place[1], place[2], 0.0}));
    sn_pose_move_node(pose, joint,
                      sn_basis_take_direction(&outer, sn_quad_from_vec3(moved.translation) - place));
    if (moved.yaw != 0.0f) {
        sn_quad turn = sn_turn_about((sn_quad){0.0f, 1.0f, 0.0f}, moved.yaw);
        sn_pose_turn_node(pose, joint, sn_basis_take_turn(&outer, turn));
    }
}
