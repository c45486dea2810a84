// Culling a crowd's members and posing the visible ones, a page of members at a time.
#include "render/renderer.h"

#include "crowd_begin.comp.h"
#include "crowd_cull.comp.h"
#include "crowd_pose.comp.h"
#include "crowd_pose_large.comp.h"

static const sn_program begin_program = {.compute = SN_GPU_SHADER(crowd_begin_comp)};
static const sn_program cull_program = {.compute = SN_GPU_SHADER(crowd_cull_comp)};
static const sn_program pose_program = {.compute = SN_GPU_SHADER(crowd_pose_comp)};
static const sn_program large_pose_program = {.compute = SN_GPU_SHADER(crowd_pose_large_comp)};

// Before the matrices in scratch memory: the counts of the dispatch that poses, and the page's first visible.
#define SCRATCH_HEADER_BYTES 16u

// The twin of Cull.
typedef struct cull_constants {
    sn_affine to_view;
    sn_vec3 center;
    float radius;
    sn_vec2 slope, half_size;
    float z_near, z_far;
    float focal_pixels, magnification;
    uint32_t page_start, first, count, members_per_pose_group;
} cull_constants;

// The twin of Pose.
typedef struct pose_constants {
    sn_affine placement;
    uint64_t ticks;
    uint32_t page_start, batch_start, link_round, source, result;
    _Alignas(16) sn_rig_layout rig;
} pose_constants;

// Linking reads one set of matrices and writes another.
static uint64_t get_scratch_per_member(const sn_rig_layout* rig) {
    return rig->members_per_group > 0 ? 0 : 2ull * rig->node_count * sizeof(sn_affine);
}

static sn_status fit_scratch(sn_renderer* renderer, const sn_rig_layout* rig, uint32_t member_count,
                             sn_diagnostic* error) {
    sn_crowd_state* state = &renderer->crowds;
    uint64_t each = get_scratch_per_member(rig);
    uint64_t size =
        SCRATCH_HEADER_BYTES + SN_MAX(SN_MIN(each * member_count, state->max_scratch_bytes), each);
    if (size <= state->scratch_size) {
        return SN_OK;
    }
    if (size > sn_gpu_get_info(renderer->gpu)->max_storage_bytes) {
        return SN_FAIL(error, SN_ERROR_LIMIT, "a crowd's model has %u moving nodes, too many for the device",
                       rig->node_count);
    }
    sn_gpu_buffer* grown;
    sn_status status = sn_gpu_create_buffer(renderer->gpu, size, &grown, error);
    if (status == SN_OK) {
        sn_gpu_destroy_buffer(renderer->gpu, state->scratch);
        state->scratch = grown;
        state->scratch_size = size;
    }
    return status;
}

sn_status sn_renderer_prepare_crowd_poses(sn_renderer* renderer, const sn_rig_layout* rig,
                                          uint32_t member_count, sn_diagnostic* error) {
    sn_crowd_state* state = &renderer->crowds;
    bool is_large = rig->members_per_group == 0;
    sn_status status = fit_scratch(renderer, rig, member_count, error);
    status = sn_renderer_get_variant(renderer, status, &begin_program, 0, &state->begin, error);
    status = sn_renderer_get_variant(renderer, status, &cull_program, 0, &state->cull, error);
    if (!is_large) {
        status = sn_renderer_get_variant(renderer, status, &pose_program, 0, &state->pose, error);
    }
    for (uint32_t step = 0; is_large && step < SN_COUNT_OF(state->pose_steps); step++) {
        status = sn_renderer_get_variant(renderer, status, &large_pose_program, step,
                                         &state->pose_steps[step], error);
    }
    return status;
}

// From the crowd's space to coordinates along three axes, whose origin is at `offset` from the eye.
static sn_affine place_around(const sn_frame* frame, const sn_frame_crowd* crowd, sn_vec3 offset,
                              const sn_vec3 axes[3]) {
    const float* m = crowd->placement.m;
    sn_vec3 x = {m[0], m[1], m[2]}, y = {m[4], m[5], m[6]}, z = {m[8], m[9], m[10]};
    sn_vec3 origin = sn_vec3_sub(sn_vec3_sub((sn_vec3){m[12], m[13], m[14]}, frame->view.eye), offset);
    sn_affine placed;
    for (int i = 0; i < 3; i++) {
        placed.rows[i] = (sn_vec4){sn_vec3_dot(axes[i], x), sn_vec3_dot(axes[i], y), sn_vec3_dot(axes[i], z),
                                   sn_vec3_dot(axes[i], origin)};
    }
    return placed;
}

static uint32_t count_groups(uint32_t invocation_count) {
    return (invocation_count + CROWD_GROUP_SIZE - 1) / CROWD_GROUP_SIZE;
}

static void record_begin(sn_renderer* renderer, uint32_t keeps_list) {
    sn_gpu_set_pipeline(renderer->gpu, renderer->crowds.begin);
    sn_gpu_push(renderer->gpu, &keeps_list, sizeof keeps_list);
    sn_gpu_dispatch(renderer->gpu, 1, 1, 1);
}

// Reads the matrices that the step before wrote.
static void record_step(sn_renderer* renderer, uint32_t step, pose_constants* pose, uint32_t invocation_count,
                        uint32_t member_count) {
    uint32_t written = pose->result;
    pose->result = pose->source;
    pose->source = written;
    sn_gpu_set_pipeline(renderer->gpu, renderer->crowds.pose_steps[step]);
    sn_gpu_push(renderer->gpu, pose, sizeof *pose);
    sn_gpu_dispatch(renderer->gpu, count_groups(invocation_count), member_count, 1);
}

// Only the GPU knows how many of the `count` members are visible; the batches past those end at once.
static void record_large_poses(sn_renderer* renderer, pose_constants pose, uint32_t count) {
    const sn_rig_layout* rig = &pose.rig;
    uint64_t room = renderer->crowds.scratch_size - SCRATCH_HEADER_BYTES;
    uint32_t batch_size = (uint32_t)SN_MIN(room / get_scratch_per_member(rig), (uint64_t)SN_GPU_MAX_GROUPS);
    pose.source = batch_size * rig->node_count;
    for (; pose.batch_start < count; pose.batch_start += batch_size) {
        uint32_t member_count = SN_MIN(count - pose.batch_start, batch_size);
        record_step(renderer, POSE_STEP_SAMPLE, &pose, rig->node_count, member_count);
        for (pose.link_round = 0; pose.link_round < rig->round_count; pose.link_round++) {
            record_step(renderer, POSE_STEP_LINK, &pose, rig->node_count, member_count);
        }
        record_step(renderer, POSE_STEP_WRITE, &pose, SN_MAX(3 * rig->transform_count, rig->morph_count),
                    member_count);
    }
}

static void bind_page(sn_renderer* renderer, const sn_resident_crowd* resident, uint32_t page,
                      uint32_t member_count) {
    static const uint32_t slots[SN_COLUMN_COUNT] = {SLOT_MEMBER_TRANSFORMS, SLOT_MEMBER_STATES};
    for (sn_member_column column = 0; column < SN_COLUMN_COUNT; column++) {
        sn_gpu_set_buffer(renderer->gpu, slots[column], resident->columns[column].pages.items[page], 0,
                          member_count * sn_column_get_record_size(column));
    }
}

static void record_page(sn_renderer* renderer, const cull_constants* cull, const pose_constants* pose) {
    sn_gpu* gpu = renderer->gpu;
    sn_gpu_set_pipeline(gpu, renderer->crowds.cull);
    sn_gpu_push(gpu, cull, sizeof *cull);
    sn_gpu_dispatch(gpu, count_groups(cull->count), 1, 1);
    if (pose->rig.members_per_group == 0) {
        record_large_poses(renderer, *pose, cull->count);
        return;
    }
    sn_gpu_set_pipeline(gpu, renderer->crowds.pose);
    sn_gpu_push(gpu, pose, sizeof *pose);
    sn_gpu_dispatch_indirect(gpu, renderer->crowds.scratch, 0);
}

static cull_constants get_cull_constants(const sn_frame* frame, const sn_frame_crowd* crowd,
                                         const sn_rig_layout* rig) {
    const sn_frame_camera* camera = &frame->camera;
    return (cull_constants){
        .to_view = place_around(frame, crowd, camera->position,
                                (sn_vec3[]){camera->right, camera->up, camera->forward}),
        .center = crowd->layout->center,
        .radius = crowd->layout->radius,
        .slope = camera->slope,
        .half_size = camera->half_size,
        .z_near = camera->z_near,
        .z_far = camera->z_far,
        .focal_pixels = (float)camera->height / 2 / (camera->slope.y + camera->half_size.y),
        .magnification = sn_mat4_get_magnification(&crowd->placement),
        .members_per_pose_group = SN_MAX(rig->members_per_group, 1),
    };
}

void sn_renderer_record_crowd_poses(sn_renderer* renderer, const sn_frame* frame, uint32_t crowd,
                                    uint32_t first, uint32_t count) {
    static const sn_vec3 world_axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const sn_crowd_state* state = &renderer->crowds;
    const sn_resident_crowd* resident = &state->residents.items[crowd];
    const sn_compiled_rig* rig = &state->rigs.items[resident->rig];
    const sn_frame_crowd* source = &frame->crowds.items[crowd];
    cull_constants cull = get_cull_constants(frame, source, &rig->layout);
    pose_constants pose = {.placement = place_around(frame, source, (sn_vec3){0, 0, 0}, world_axes),
                           .ticks = frame->ticks,
                           .rig = rig->layout};

    sn_gpu_set_buffer(renderer->gpu, SLOT_RIG, rig->buffer, 0, rig->size);
    sn_gpu_set_buffer(renderer->gpu, SLOT_POSE_SCRATCH, state->scratch, 0, state->scratch_size);
    record_begin(renderer, false);
    for (uint32_t done = 0; source->in_view && done < count; done += cull.count) {
        cull.first = (first + done) % state->page_members;
        cull.count = SN_MIN(count - done, state->page_members - cull.first);
        cull.page_start = pose.page_start = first + done - cull.first;
        if (done > 0) {
            record_begin(renderer, true);
        }
        bind_page(renderer, resident, cull.page_start / state->page_members, cull.first + cull.count);
        record_page(renderer, &cull, &pose);
    }
}
