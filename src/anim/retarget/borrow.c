// Making another model's clips the target's own: channels are copied, or adapted poses are recorded as keys.
#include "anim/retarget/retarget.h"

#include "anim/times.h"
#include "base/diagnostic.h"
#include "model/derive.h"
#include "model/finish.h"

#include <stdio.h>

// Adapted joints do not move along the source's arcs, so far keys get others between them.
#define KEY_SECONDS (1.0f / 60)
#define MAX_KEYS_PER_GAP 128u

// Of a quaternion's numbers, and of a translation's length. Less change than this is rounding.
#define STILL_TOLERANCE 2e-6f

typedef struct borrower {
    sn_retarget* retarget;
    sn_model* model;
    sn_arena scratch;
    uint32_t *first_follower,
        *next_follower; // lists the target's nodes by the source's node that they follow
    sn_rig *source_rig, *target_rig;
    sn_pose *source_pose, *target_pose;
    SN_ARRAY(uint32_t) posed; // the target's nodes that adapting may move

    // Of the clip at hand.
    SN_ARRAY(sn_channel) channels;
    uint8_t* driven; // by the target's node: a bit for each sn_property of its transform that has a channel
    sn_times times;
    SN_ARRAY(sn_transform) recording;      // [key][posed node]
    const float *source_times, *own_times; // of the last channel that was copied
    uint32_t own_time_count;
} borrower;

// Keeps the columns of the morph targets that the node has. The others stay at rest.
static float* remap_weights(borrower* job, sn_channel* channel) {
    const sn_node* node = &job->model->nodes.items[channel->node.index];
    bool is_cubic = channel->interpolation == SN_INTERPOLATION_CUBIC;
    size_t width = sn_channel_get_width(job->model, channel),
           row_count = (size_t)channel->key_count * (is_cubic ? 3 : 1);
    size_t source_width = channel->value_count / row_count;
    float* values = width * row_count <= UINT32_MAX
                        ? sn_arena_alloc(&job->model->arena, row_count, width * sizeof(float))
                        : NULL;
    for (uint32_t morph = 0; values && morph < width; morph++) {
        uint32_t column = sn_retarget_match_morph(job->retarget, channel->node.index, morph);
        for (size_t row = 0; row < row_count; row++) {
            float rest = is_cubic && row % 3 != 1 ? 0 : node->weights[morph];
            values[row * width + morph] =
                column == SN_NONE ? rest : channel->values[row * source_width + column];
        }
    }
    channel->value_count = (uint32_t)(width * row_count);
    return values;
}

// Points the channel at a node of the target. False if it has no meaning there.
static bool aim_channel(const borrower* job, uint32_t node, sn_channel* channel) {
    uint32_t morph_count = sn_node_count_targets(job->model, (sn_node_id){node});
    channel->node.index = node;
    if (sn_property_moves_node(channel->property)) {
        return job->retarget->method == SN_RETARGET_COPY && !job->model->nodes.items[node].matrix;
    }
    for (uint32_t morph = 0; channel->property == SN_PROPERTY_WEIGHT && morph < morph_count; morph++) {
        if (sn_retarget_match_morph(job->retarget, node, morph) == channel->index) {
            channel->index = morph;
            return true;
        }
    }
    return channel->property == SN_PROPERTY_VISIBLE ||
           (channel->property == SN_PROPERTY_WEIGHTS && morph_count > 0);
}

static bool copy_channel(borrower* job, const sn_clip* clip, uint32_t index, uint32_t node) {
    sn_arena* arena = &job->model->arena;
    sn_channel channel = sn_clip_get_channel(clip, index);
    if (!aim_channel(job, node, &channel)) {
        return true;
    }
    if (channel.times != job->source_times || channel.key_count != job->own_time_count) {
        job->source_times = channel.times;
        job->own_time_count = channel.key_count;
        job->own_times = sn_arena_copy(arena, channel.times, channel.key_count, sizeof(float));
    }
    bool is_weights = channel.property == SN_PROPERTY_WEIGHTS;
    float* values =
        is_weights ? remap_weights(job, &channel) : sn_arena_alloc(arena, channel.value_count, sizeof(float));
    if (values && !is_weights) {
        sn_clip_read_keys(clip, index, 0, channel.key_count, values);
    }
    channel.times = job->own_times;
    channel.values = values;
    return channel.times && values && SN_ARRAY_PUSH(arena->context, job->channels, channel);
}

static bool copy_channels(borrower* job, const sn_clip* clip) {
    bool done = true;
    for (uint32_t index = 0; done && index < sn_clip_get_channel_count(clip); index++) {
        sn_channel channel = sn_clip_get_channel(clip, index);
        uint32_t node = sn_property_get_owner(channel.property) == SN_OWNER_NODE
                            ? job->first_follower[channel.node.index]
                            : SN_NONE;
        for (; done && node != SN_NONE; node = job->next_follower[node]) {
            done = copy_channel(job, clip, index, node);
        }
    }
    return done;
}

// Every key's time, more between those that are far apart, and one just before each jump.
static bool list_times(borrower* job, const sn_clip* clip) {
    sn_context* context = job->model->context;
    job->times.count = 0;
    bool done = SN_ARRAY_PUSH(context, job->times, clip->duration);
    for (uint32_t index = 0; done && index < sn_clip_get_channel_count(clip); index++) {
        sn_channel channel = sn_clip_get_channel(clip, index);
        bool moves = sn_property_moves_node(channel.property);
        done = !moves || sn_times_add(context, &job->times, &channel);
        for (uint32_t key = 1; done && moves && key < channel.key_count; key++) {
            bool jumps = channel.interpolation == SN_INTERPOLATION_STEP ||
                         channel.times[key] == channel.times[key - 1];
            done = !jumps || SN_ARRAY_PUSH(context, job->times, nextafterf(channel.times[key], -FLT_MAX));
        }
    }
    sn_times_sort(&job->times);
    return done && sn_times_subdivide(context, &job->times, KEY_SECONDS, 1, MAX_KEYS_PER_GAP);
}

static sn_quad get_value(const sn_transform* transform, sn_property property) {
    return property == SN_PROPERTY_ROTATION ? sn_turn_from_quat(transform->rotation)
                                            : sn_quad_from_vec3(transform->translation);
}

static bool is_same(const sn_transform* a, const sn_transform* b, sn_property property) {
    sn_quad first = get_value(a, property), second = get_value(b, property);
    second = property == SN_PROPERTY_ROTATION && sn_quad_dot(first, second) < 0 ? -second : second;
    return sn_quad_length(first - second) <= STILL_TOLERANCE * sn_quad_length(first);
}

// A property that holds still gets one key, or no channel if it is at rest.
static bool add_recorded_channel(borrower* job, uint32_t column, sn_property property, const float* times) {
    const sn_transform* keys = job->recording.items + column;
    uint32_t node = job->posed.items[column], width = property == SN_PROPERTY_ROTATION ? 4 : 3;
    bool is_still = true;
    for (size_t key = 1; is_still && key < job->times.count; key++) {
        is_still = is_same(keys, &keys[key * job->posed.count], property);
    }
    if (is_still && is_same(keys, &job->model->nodes.items[node].transform, property)) {
        return true;
    }
    uint32_t count = is_still ? 1 : job->times.count;
    float* values = sn_arena_alloc(&job->model->arena, count, width * sizeof(float));
    for (size_t key = 0; values && key < count; key++) {
        sn_quad value = get_value(&keys[key * job->posed.count], property);
        memcpy(values + key * width, &value, width * sizeof(float));
    }
    sn_channel channel = {{node},
                          property,
                          .key_count = count,
                          .times = times + job->times.count - count,
                          .value_count = count * width,
                          .values = values};
    return values && SN_ARRAY_PUSH(job->model->context, job->channels, channel);
}

static bool add_held_channel(borrower* job, uint32_t node, sn_property property) {
    static const float start = 0;
    const sn_transform* held =
        &job->retarget->source.model->nodes.items[job->retarget->links[node].source].transform;
    if (job->driven[node] >> property & 1 ||
        is_same(held, &job->model->nodes.items[node].transform, property)) {
        return true;
    }
    sn_quad value = get_value(held, property);
    sn_channel channel = {{node},
                          property,
                          .key_count = 1,
                          .times = &start,
                          .value_count = property == SN_PROPERTY_ROTATION ? 4 : 3};
    channel.values = sn_arena_copy(&job->model->arena, &value, channel.value_count, sizeof(float));
    return channel.values && SN_ARRAY_PUSH(job->model->context, job->channels, channel);
}

// Compressing leaves out what holds the source's rest pose, which need not be the target's. Bones keep their
// own lengths unless the skeletons are one.
static bool restore_held_channels(borrower* job) {
    const sn_retarget* retarget = job->retarget;
    memset(job->driven, 0, job->model->nodes.count);
    for (uint32_t i = 0; i < job->channels.count; i++) {
        const sn_channel* channel = &job->channels.items[i];
        job->driven[channel->node.index] |=
            sn_property_moves_node(channel->property) ? 1u << channel->property : 0;
    }
    bool done = true;
    for (uint32_t i = 0; done && i < job->posed.count; i++) {
        uint32_t node = job->posed.items[i];
        if (retarget->target.is_joint[node] && retarget->links[node].source != SN_NONE) {
            done = add_held_channel(job, node, SN_PROPERTY_ROTATION) &&
                   (!retarget->is_same || add_held_channel(job, node, SN_PROPERTY_TRANSLATION));
        }
    }
    return done;
}

static sn_status record_poses(borrower* job, sn_clip_id id, sn_diagnostic* error) {
    if (!list_times(job, sn_model_get_clip(job->retarget->source.model, id)) ||
        job->times.count > UINT32_MAX / 4 ||
        !SN_ARRAY_RESIZE(job->model->context, job->recording, (size_t)job->times.count * job->posed.count)) {
        return sn_fail_memory(error);
    }
    sn_transform* next = job->recording.items;
    for (uint32_t key = 0; key < job->times.count; key++) {
        sn_pose_sample(job->source_pose, id, job->times.items[key]);
        sn_retarget_adapt(job->retarget, job->target_pose, job->source_pose);
        for (uint32_t column = 0; column < job->posed.count; column++) {
            *next++ = sn_pose_get_transform(job->target_pose, (sn_node_id){job->posed.items[column]});
        }
    }
    if (!sn_floats_are_finite(job->recording.items, job->recording.count * (sizeof *next / sizeof(float)))) {
        return SN_FAIL(error, SN_ERROR_INVALID_VALUE, "clip %u takes the joints beyond the range of numbers",
                       id.index);
    }
    const float* times = sn_arena_copy(&job->model->arena, job->times.items, job->times.count, sizeof(float));
    bool done = times != NULL;
    for (uint32_t column = 0; done && column < job->posed.count; column++) {
        done = add_recorded_channel(job, column, SN_PROPERTY_TRANSLATION, times) &&
               add_recorded_channel(job, column, SN_PROPERTY_ROTATION, times);
    }
    return done ? SN_OK : sn_fail_memory(error);
}

static sn_status borrow_clip(borrower* job, sn_clip_id id, sn_diagnostic* error) {
    const sn_clip* source = sn_model_get_clip(job->retarget->source.model, id);
    sn_arena* arena = &job->model->arena;
    job->channels.count = 0;
    sn_status status = copy_channels(job, source) ? SN_OK : sn_fail_memory(error);
    if (status == SN_OK && job->retarget->method == SN_RETARGET_ADAPT) {
        status = record_poses(job, id, error);
    } else if (status == SN_OK && source->packed && !restore_held_channels(job)) {
        status = sn_fail_memory(error);
    }
    if (status != SN_OK) {
        return status;
    }
    sn_clip clip = SN_CLIP_INIT;
    clip.name = sn_arena_copy_text(arena, source->name, strlen(source->name));
    clip.extras = source->extras ? sn_arena_copy_text(arena, source->extras, strlen(source->extras)) : NULL;
    clip.channel_count = job->channels.count;
    clip.channels = sn_arena_copy(arena, job->channels.items, job->channels.count, sizeof(sn_channel));
    clip.duration = source->duration;
    bool done = clip.name && clip.channels && (clip.extras || !source->extras) &&
                sn_derived_add_clip(job->model, &clip);
    return done ? SN_OK : sn_fail_memory(error);
}

// Warns of the body's nodes that are marked, with as many of their names as fit.
static bool report(borrower* job, const sn_body* body, const bool* marked, const char* what) {
    char list[800] = "";
    size_t used = 0;
    uint32_t count = 0;
    for (uint32_t node = 0; node < body->model->nodes.count; node++) {
        const char *name = body->model->nodes.items[node].name, *separator = count > 0 ? ", " : "";
        count += marked[node];
        if (marked[node] && used + strlen(name) + 32 < sizeof list) {
            used +=
                (size_t)(name[0] ? snprintf(list + used, sizeof list - used, "%s%s", separator, name)
                                 : snprintf(list + used, sizeof list - used, "%snode %u", separator, node));
        } else if (marked[node] && used < sizeof list) {
            snprintf(list + used, sizeof list - used, "%s...", separator);
            used = sizeof list;
        }
    }
    if (count == 0) {
        return true;
    }
    sn_diagnostic warning;
    sn_diagnostic_set(&warning, SN_WARNING_JOINTS_UNMATCHED, "%s (%u): %s", what, count, list);
    sn_log_diagnostic(job->model->context, &warning);
    return sn_derived_add_warning(job->model, &warning);
}

static bool report_unmatched(borrower* job) {
    const sn_body *source = &job->retarget->source, *target = &job->retarget->target;
    bool* lost = sn_arena_alloc_zeroed(&job->scratch, source->model->nodes.count, sizeof *lost);
    bool* still = sn_arena_alloc(&job->scratch, target->model->nodes.count, sizeof *still);
    if (!lost || !still) {
        return false;
    }
    for (uint32_t index = 0; index < source->model->clips.count; index++) {
        const sn_clip* clip = &source->model->clips.items[index];
        for (uint32_t i = 0; i < sn_clip_get_channel_count(clip); i++) {
            sn_channel channel = sn_clip_get_channel(clip, i);
            if (sn_property_get_owner(channel.property) == SN_OWNER_NODE) {
                lost[channel.node.index] = job->first_follower[channel.node.index] == SN_NONE;
            }
        }
    }
    for (uint32_t node = 0; node < target->model->nodes.count; node++) {
        still[node] = target->is_joint[node] && job->retarget->links[node].source == SN_NONE;
    }
    return report(job, source, lost, "nodes that the borrowed clips drive have no match in the model") &&
           report(job, target, still, "joints of the model have no match in the borrowed clips");
}

static bool list_nodes(borrower* job) {
    const sn_retarget* retarget = job->retarget;
    uint32_t source_count = retarget->source.model->nodes.count;
    job->first_follower = sn_arena_alloc(&job->scratch, source_count, sizeof(uint32_t));
    job->next_follower = sn_arena_alloc(&job->scratch, job->model->nodes.count, sizeof(uint32_t));
    job->driven = sn_arena_alloc(&job->scratch, job->model->nodes.count, sizeof *job->driven);
    if (!job->first_follower || !job->next_follower || !job->driven ||
        !SN_ARRAY_RESERVE(job->model->context, job->posed, job->model->nodes.count)) {
        return false;
    }
    memset(job->first_follower, 0xff, source_count * sizeof(uint32_t));
    for (uint32_t node = 0; node < job->model->nodes.count; node++) {
        const sn_link* link = &retarget->links[node];
        const sn_node* content = &job->model->nodes.items[node];
        if (link->source != SN_NONE) {
            job->next_follower[node] = job->first_follower[link->source];
            job->first_follower[link->source] = node;
        }
        bool stands_apart =
            !is_same(&retarget->target.stance[node], &content->transform, SN_PROPERTY_ROTATION);
        if (!content->matrix && (link->source != SN_NONE || link->has_role || stands_apart)) {
            job->posed.items[job->posed.count++] = node;
        }
    }
    return true;
}

// On the scalar path, which bakes no clips.
static sn_status make_pose(const sn_model* model, sn_rig** rig, sn_pose** pose, sn_diagnostic* error) {
    sn_status status =
        sn_rig_create(model, &(sn_rig_options){sizeof(sn_rig_options), SN_ANIM_SCALAR}, rig, error);
    return status == SN_OK ? sn_pose_create(*rig, pose, error) : status;
}

static sn_status borrow(borrower* job, sn_diagnostic* error) {
    const sn_model *source = job->retarget->source.model, *target = job->retarget->target.model;
    bool done = list_nodes(job) && report_unmatched(job);
    for (uint32_t index = 0; done && !job->retarget->replaces_clips && index < target->clips.count; index++) {
        done = sn_derived_add_clip(job->model, &target->clips.items[index]);
    }
    sn_status status =
        done ? make_pose(source, &job->source_rig, &job->source_pose, error) : sn_fail_memory(error);
    if (status == SN_OK) {
        status = make_pose(target, &job->target_rig, &job->target_pose, error);
    }
    for (sn_clip_id id = {0}; status == SN_OK && id.index < source->clips.count; id.index++) {
        status = borrow_clip(job, id, error);
    }
    return status;
}

static void finish(borrower* job) {
    sn_pose_destroy(job->source_pose);
    sn_pose_destroy(job->target_pose);
    sn_rig_destroy(job->source_rig);
    sn_rig_destroy(job->target_rig);
    void* arrays[] = {job->posed.items, job->channels.items, job->times.items, job->recording.items};
    for (size_t i = 0; i < SN_COUNT_OF(arrays); i++) {
        sn_free(job->scratch.context, arrays[i]);
    }
    sn_arena_free(&job->scratch);
    sn_retarget_destroy(job->retarget);
}

sn_status sn_model_borrow_clips(const sn_model* target, const sn_model* source,
                                const sn_retarget_options* options, sn_model** model, sn_diagnostic* error) {
    *model = NULL;
    borrower job = {0};
    sn_status status = sn_retarget_create(target, source, options, &job.retarget, error);
    if (status != SN_OK) {
        return status;
    }
    job.scratch.context = target->context;
    status = sn_model_derive(target, &job.model, error);
    if (status == SN_OK) {
        status = borrow(&job, error);
    }
    finish(&job);
    if (status == SN_OK) {
        *model = job.model;
    } else {
        sn_model_release(job.model);
    }
    return status;
}
