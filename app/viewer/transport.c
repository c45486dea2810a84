// Which clip plays and where it is, and the pose that follows from that.
#include "viewer/viewer.h"

#include <math.h>
#include <string.h>

// Keys closer than this to the present time count as being at it.
#define KEY_TOLERANCE 1e-4

static const sn_clip* get_clip(const viewer* v) {
    return sn_model_get_clip(v->shown->model.model, v->transport.now.clip);
}

float transport_get_duration(const viewer* v) {
    return get_clip(v) ? get_clip(v)->duration : 0;
}

bool transport_is_moving(const viewer* v) {
    const transport* t = &v->transport;
    bool has_clips = sn_model_get_counts(v->shown->model.model)->clips > 0;
    bool plays = transport_get_duration(v) > 0 || (v->crowd.count > 0 && has_clips);
    return (plays || t->fade > 0) && !t->paused && !t->is_scrubbing;
}

void transport_seek(viewer* v, double time) {
    v->transport.now.time = fmin(fmax(time, 0), transport_get_duration(v));
    v->transport.fade = 0;
    v->transport.needs_posing = true;
    ui_refresh();
}

static bool has_ended(const viewer* v) {
    return get_clip(v) && !v->transport.now.loop && v->transport.now.time >= transport_get_duration(v);
}

void transport_play(viewer* v, uint32_t clip) {
    transport* t = &v->transport;
    exhibit* e = v->shown;
    t->paused &= !has_ended(v); // then it was not the user who paused
    t->fades_from_still = t->fade > 0;
    if (t->fades_from_still) {
        sn_pose_blend(e->fading_pose, e->pose, e->pose, 0);
    }
    t->fading = t->now;
    t->now.clip.index = e->model.clip.index = clip;
    transport_seek(v, 0);
    t->fade = !t->paused && v->crowd.count == 0 && t->fade_seconds > 0 ? 1 : 0;
    v->panels.has_marks = false;
}

void transport_step_clip(viewer* v, int way) {
    uint32_t count = sn_model_get_counts(v->shown->model.model)->clips, from = v->transport.now.clip.index;
    if (count > 0) {
        from = from != SN_NONE ? from : way > 0 ? count - 1 : 0;
        transport_play(v, (from + (way > 0 ? 1 : count - 1)) % count);
        v->panels.clips.reveals_choice = true;
    }
}

void transport_toggle(viewer* v) {
    transport* t = &v->transport;
    t->paused = !t->paused;
    if (!t->paused && has_ended(v)) {
        transport_seek(v, 0);
    }
}

void transport_step_frame(viewer* v, int way) {
    transport* t = &v->transport;
    double frame = t->now.time * t->frame_rate;
    t->paused = true;
    transport_seek(v, (way > 0 ? floor(frame + 0.01) + 1 : ceil(frame - 0.01) - 1) / t->frame_rate);
}

// The selected node if the clip drives it; else SN_NONE, for the keys of all channels.
static uint32_t find_keyed_node(const viewer* v, const sn_clip* clip) {
    for (uint32_t i = 0; v->selected_node != SN_NONE && i < sn_clip_get_channel_count(clip); i++) {
        if (sn_clip_get_channel(clip, i).node.index == v->selected_node) {
            return v->selected_node;
        }
    }
    return SN_NONE;
}

static void visit_keys(const viewer* v, void (*visit)(void* user, float time), void* user) {
    const sn_clip* clip = get_clip(v);
    uint32_t node = clip ? find_keyed_node(v, clip) : SN_NONE;
    for (uint32_t i = 0; clip && i < sn_clip_get_channel_count(clip); i++) {
        sn_channel channel = sn_clip_get_channel(clip, i);
        bool counts = channel.times && (node == SN_NONE || channel.node.index == node);
        for (uint32_t key = 0; counts && key < channel.key_count; key++) {
            visit(user, channel.times[key]);
        }
    }
}

typedef struct key_search {
    double from, way, distance;
} key_search;

static void find_nearer_key(void* user, float time) {
    key_search* search = user;
    double distance = (time - search->from) * search->way;
    search->distance = distance > KEY_TOLERANCE ? fmin(distance, search->distance) : search->distance;
}

void transport_step_key(viewer* v, int way) {
    key_search search = {v->transport.now.time, way, INFINITY};
    visit_keys(v, find_nearer_key, &search);
    v->transport.paused = true;
    transport_seek(v, search.from + way * search.distance);
}

typedef struct key_marks {
    bool* marks;
    float duration;
} key_marks;

static void mark_key(void* user, float time) {
    const key_marks* all = user;
    all->marks[(int)(SN_MIN(SN_MAX(time / all->duration, 0), 1) * (TIMELINE_MARK_COUNT - 1) + 0.5f)] = true;
}

void transport_mark_keys(viewer* v) {
    memset(v->panels.marks, 0, sizeof v->panels.marks);
    visit_keys(v, mark_key, &(key_marks){v->panels.marks, transport_get_duration(v)});
    v->panels.has_marks = true;
}

void transport_set_morph(viewer* v, morph_setting setting) {
    transport* t = &v->transport;
    t->needs_posing = true;
    for (uint32_t i = 0; i < t->morphs.count; i++) {
        if (t->morphs.items[i].node == setting.node && t->morphs.items[i].target == setting.target) {
            t->morphs.items[i] = setting;
            return;
        }
    }
    sn_diagnostic error;
    if (!SN_ARRAY_PUSH(v->options.context, t->morphs, setting)) {
        viewer_check(v, sn_fail_memory(&error), &error);
    }
}

void transport_advance(viewer* v, double seconds) {
    if (!transport_is_moving(v)) {
        return;
    }
    transport* t = &v->transport;
    const subject* s = &v->shown->model;
    sn_playback_advance(&t->now, s->model, seconds);
    if (t->fade > 0) {
        t->fading.speed = t->now.speed;
        sn_playback_advance(&t->fading, s->model, seconds);
        t->fade =
            t->fade_seconds > 0 ? fmaxf(t->fade - (float)seconds * t->now.speed / t->fade_seconds, 0) : 0;
    }
    t->paused = has_ended(v) && t->fade == 0;
    // A crowd follows the scene's clock by itself.
    t->needs_posing |= v->crowd.count == 0;
    sn_scene_update(s->scene, seconds * t->now.speed);
}

void transport_pose(viewer* v) {
    transport* t = &v->transport;
    exhibit* e = v->shown;
    if (!t->needs_posing) {
        return;
    }
    t->needs_posing = false;
    sn_diagnostic error;
    if (v->crowd.count > 0) {
        e->model.time = t->now.time;
        viewer_check(v, grid_set_members(&v->crowd, &error), &error);
        return;
    }
    sn_pose_sample(e->pose, t->now.clip, (float)t->now.time);
    if (t->fade > 0) {
        if (!t->fades_from_still) {
            sn_pose_sample(e->fading_pose, t->fading.clip, (float)t->fading.time);
        }
        sn_pose_blend(e->pose, e->pose, e->fading_pose, t->fade);
    }
    for (uint32_t i = 0; i < t->morphs.count; i++) {
        const morph_setting* morph = &t->morphs.items[i];
        sn_pose_set_weight(e->pose, (sn_node_id){morph->node}, morph->target, morph->weight);
    }
    const sn_pose* pose = e->pose;
    viewer_check(v, sn_scene_set_poses(e->model.scene, 1, &e->model.entity, &pose, &error), &error);
    sn_scene_update(e->model.scene, 0);
}
