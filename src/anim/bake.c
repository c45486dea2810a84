// Baking clips: the channels of each block and property become one track on the union of their key times.
#include "anim/resample.h"

#include "base/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// What the terms left out of the slerp series may add up to: less than a float's rounding.
#define SLERP_TOLERANCE 1e-7

typedef struct baker {
    sn_rig* rig;
    sn_context* context;
    sn_table timeline_indices; // from the hash of a timeline's times
    SN_ARRAY(const sn_timeline*) timelines;
    SN_ARRAY(sn_source) sources; // of the clip at hand
    SN_ARRAY(sn_track) tracks;   // likewise
    SN_ARRAY(float) times;       // of the track at hand
} baker;

// Sources for different lanes of the same rows.
typedef struct source_list {
    const sn_source* items[SN_ROW_LANES];
    uint32_t count;
} source_list;

// Equal timelines become one, so that sampling searches it once. NULL if memory ran out.
static const sn_timeline* share_timeline(baker* bake, const float* times, uint32_t count) {
    uint64_t hash = sn_hash(times, count * sizeof *times, 0);
    uint32_t index = sn_table_find(&bake->timeline_indices, &hash);
    const sn_timeline* known = index < bake->timelines.count ? bake->timelines.items[index] : NULL;
    if (known && known->key_count == count && memcmp(known->times, times, count * sizeof *times) == 0) {
        return known;
    }
    const sn_timeline* timeline = sn_timeline_create(&bake->rig->arena, times, count);
    bool kept = timeline && sn_table_put(&bake->timeline_indices, &hash, bake->timelines.count) &&
                SN_ARRAY_PUSH(bake->context, bake->timelines, timeline);
    return kept ? timeline : NULL;
}

// Passes the channel's keys at `time`. True if its value may jump there.
static bool pass_keys(const sn_channel* channel, float time, uint32_t* passed) {
    uint32_t before = *passed;
    while (*passed < channel->key_count && channel->times[*passed] == time) {
        ++*passed;
    }
    bool steps = channel->interpolation == SN_INTERPOLATION_STEP && before > 0;
    return *passed - before > (steps ? 0u : 1u);
}

// Every time of the sources, twice where one of them jumps. NULL if memory ran out.
static const sn_timeline* merge_times(baker* bake, const source_list* sources) {
    uint32_t passed[SN_ROW_LANES] = {0};
    bake->times.count = 0;
    for (;;) {
        float time = INFINITY;
        for (uint32_t index = 0; index < sources->count; index++) {
            const sn_channel* channel = sources->items[index]->channel;
            if (passed[index] < channel->key_count) {
                time = SN_MIN(time, channel->times[passed[index]]);
            }
        }
        if (time == INFINITY) {
            return share_timeline(bake, bake->times.items, bake->times.count);
        }
        bool jumps = false;
        for (uint32_t index = 0; index < sources->count; index++) {
            jumps |= pass_keys(sources->items[index]->channel, time, &passed[index]);
        }
        if (!SN_ARRAY_PUSH(bake->context, bake->times, time) ||
            (jumps && !SN_ARRAY_PUSH(bake->context, bake->times, time))) {
            return NULL;
        }
    }
}

// One minus the cosine of the widest arc that the track travels between two keys.
static double find_widest_arc(const sn_track* track) {
    float widest = 0.0f;
    for (size_t key = 0; key + 1 < track->timeline->key_count; key++) {
        if (track->timeline->times[key] == track->timeline->times[key + 1]) {
            continue;
        }
        const sn_row* rows = track->values + 4 * key;
        for (uint32_t lane = 0; lane < SN_ROW_LANES; lane++) {
            float squared = 0.0f;
            for (size_t row = 0; row < 4; row++) {
                float change = rows[row + 4].lanes[lane] - rows[row].lanes[lane];
                squared += change * change;
            }
            widest = SN_MAX(widest, squared);
        }
    }
    return (double)widest / 2.0;
}

uint32_t sn_slerp_count_terms(double y) {
    // The first term is at most 0.13 y, and term i is at most y i / (2i + 1) times the one before.
    double next_term = 0.13 * y;
    uint32_t terms = 0;
    while (terms < SN_MAX_SLERP_TERMS && next_term / (1.0 - y / 2.0) > SLERP_TOLERANCE) {
        terms++;
        next_term *= y * (terms + 1.0) / (2.0 * terms + 3.0);
    }
    return terms;
}

static sn_track start_track(const sn_source* source, sn_track_kind kind, sn_track_kind rotation_kind) {
    return (sn_track){.first_row = source->target.row,
                      .row_count = source->target.row_count,
                      .kind = source->channel->property == SN_PROPERTY_ROTATION ? rotation_kind : kind};
}

// Gives each of `key_count` keys the rest pose with the constant sources over it. NULL if memory ran out.
static sn_row* make_still_keys(sn_rig* rig, const sn_track* track, const source_list* constants,
                               size_t key_count) {
    sn_row* values = sn_rig_allocate_rows(rig, key_count * track->row_count);
    if (!values) {
        return NULL;
    }
    size_t key_size = track->row_count * sizeof *values;
    memcpy(values, rig->rest + track->first_row, key_size);
    for (uint32_t index = 0; index < constants->count; index++) {
        sn_source_write_constant(constants->items[index], values);
    }
    for (size_t key = 1; key < key_count; key++) {
        memcpy(values + key * track->row_count, values, key_size);
    }
    return values;
}

static bool add_constant_track(baker* bake, const source_list* constants) {
    sn_track track = start_track(constants->items[0], SN_TRACK_LERP, SN_TRACK_LERP);
    track.values = make_still_keys(bake->rig, &track, constants, 1);
    if (!track.values) {
        return false;
    }
    const void* rest = bake->rig->rest + track.first_row;
    bool at_rest = memcmp(track.values, rest, track.row_count * sizeof(sn_row)) == 0;
    return at_rest || SN_ARRAY_PUSH(bake->context, bake->tracks, track);
}

static bool add_linear_track(baker* bake, const source_list* moving, const source_list* constants) {
    sn_track track = start_track(moving->items[0], SN_TRACK_LERP, SN_TRACK_SLERP);
    track.timeline = merge_times(bake, moving);
    sn_row* values =
        track.timeline ? make_still_keys(bake->rig, &track, constants, track.timeline->key_count) : NULL;
    if (!values) {
        return false;
    }
    for (uint32_t index = 0; index < moving->count; index++) {
        sn_source_write_keys(moving->items[index], track.timeline, values);
    }
    track.values = values;
    track.slerp_terms = track.kind == SN_TRACK_SLERP ? sn_slerp_count_terms(find_widest_arc(&track)) : 0;
    return SN_ARRAY_PUSH(bake->context, bake->tracks, track);
}

static bool add_cubic_track(baker* bake, const source_list* cubics) {
    sn_track track = start_track(cubics->items[0], SN_TRACK_CUBIC, SN_TRACK_CUBIC_ROTATION);
    track.timeline = merge_times(bake, cubics);
    if (!track.timeline) {
        return false;
    }
    size_t row_count = 1 + (size_t)track.timeline->key_count * track.row_count * 4;
    sn_row* values = sn_rig_allocate_rows(bake->rig, row_count);
    if (!values) {
        return false;
    }
    memset(values, 0, row_count * sizeof *values);
    for (uint32_t index = 0; index < cubics->count; index++) {
        const sn_source* source = cubics->items[index];
        uint32_t lane_count = source->target.stride == 1 ? SN_ROW_LANES : 1;
        for (uint32_t lane = 0; lane < lane_count; lane++) {
            values->lanes[source->target.lane + lane] = 1.0f;
        }
        sn_source_write_cubics(source, track.timeline, values + 1);
    }
    track.values = values;
    return SN_ARRAY_PUSH(bake->context, bake->tracks, track);
}

// Bakes sorted sources that share their rows.
static bool add_tracks(baker* bake, const sn_source* sources, uint32_t count) {
    source_list constants = {0};
    source_list moving = {0};
    source_list cubics = {0};
    for (const sn_source* source = sources; source < sources + count; source++) {
        bool overridden = source + 1 < sources + count && source[1].target.lane == source->target.lane;
        if (!overridden) {
            source_list* curved =
                source->channel->interpolation == SN_INTERPOLATION_CUBIC ? &cubics : &moving;
            source_list* list = sn_source_is_constant(source) ? &constants : curved;
            list->items[list->count++] = source;
        }
    }
    bool added = moving.count > 0 ? add_linear_track(bake, &moving, &constants)
                                  : constants.count == 0 || add_constant_track(bake, &constants);
    return added && (cubics.count == 0 || add_cubic_track(bake, &cubics));
}

// Orders by the first of three keys that differs.
static int compare_keys(const uintptr_t a[3], const uintptr_t b[3]) {
    size_t key = 0;
    while (key < 2 && a[key] == b[key]) {
        key++;
    }
    return (a[key] > b[key]) - (a[key] < b[key]);
}

static int compare_sources(const void* left, const void* right) {
    const sn_source* a = left;
    const sn_source* b = right;
    return compare_keys((uintptr_t[]){a->target.row, a->target.lane, (uintptr_t)a->channel},
                        (uintptr_t[]){b->target.row, b->target.lane, (uintptr_t)b->channel});
}

static int compare_tracks(const void* left, const void* right) {
    const sn_track* a = left;
    const sn_track* b = right;
    return compare_keys((uintptr_t[]){a->kind >= SN_TRACK_CUBIC, (uintptr_t)a->timeline, a->first_row},
                        (uintptr_t[]){b->kind >= SN_TRACK_CUBIC, (uintptr_t)b->timeline, b->first_row});
}

static bool list_sources(baker* bake, const sn_clip* clip) {
    bake->sources.count = 0;
    for (uint32_t index = 0; index < clip->channel_count; index++) {
        sn_source source = {&clip->channels[index], sn_rig_get_target(bake->rig, &clip->channels[index])};
        if (source.target.width > 0 && !SN_ARRAY_PUSH(bake->context, bake->sources, source)) {
            return false;
        }
    }
    if (bake->sources.count > 1) {
        qsort(bake->sources.items, bake->sources.count, sizeof(sn_source), compare_sources);
    }
    return true;
}

static bool group_tracks(baker* bake, sn_baked_clip* baked) {
    sn_arena* arena = &bake->rig->arena;
    uint32_t count = bake->tracks.count;
    sn_track* tracks = sn_arena_copy(arena, bake->tracks.items, count, sizeof *tracks);
    sn_track_group* groups = sn_arena_alloc(arena, count, sizeof *groups);
    if (!tracks || !groups) {
        return false;
    }
    qsort(tracks, count, sizeof *tracks, compare_tracks);
    *baked = (sn_baked_clip){groups, 0};
    for (const sn_track* track = tracks; track < tracks + count; track++) {
        if (track == tracks || track->timeline != track[-1].timeline) {
            groups[baked->group_count++] = (sn_track_group){.timeline = track->timeline, .tracks = track};
        }
        sn_track_group* group = &groups[baked->group_count - 1];
        group->track_count++;
        group->slerp_terms = SN_MAX(group->slerp_terms, track->slerp_terms);
    }
    return true;
}

static bool bake_clip(baker* bake, const sn_clip* clip, sn_baked_clip* baked) {
    if (!list_sources(bake, clip)) {
        return false;
    }
    const sn_source* sources = bake->sources.items;
    bake->tracks.count = 0;
    for (uint32_t begin = 0, end = 0; begin < bake->sources.count; begin = end) {
        while (end < bake->sources.count && sources[end].target.row == sources[begin].target.row) {
            end++;
        }
        if (!add_tracks(bake, sources + begin, end - begin)) {
            return false;
        }
    }
    return group_tracks(bake, baked);
}

bool sn_rig_bake_clips(sn_rig* rig) {
    const sn_model* model = rig->model;
    sn_context* context = model->context;
    baker bake = {.rig = rig,
                  .context = context,
                  .timeline_indices = {.context = context, .key_size = sizeof(uint64_t)}};
    sn_baked_clip* clips = sn_arena_alloc(&rig->arena, model->clips.count, sizeof *clips);
    bool done = clips != NULL;
    for (uint32_t clip = 0; done && clip < model->clips.count; clip++) {
        done = bake_clip(&bake, &model->clips.items[clip], &clips[clip]);
    }
    rig->clips = clips;
    sn_table_free(&bake.timeline_indices);
    sn_free(context, bake.timelines.items);
    sn_free(context, bake.sources.items);
    sn_free(context, bake.tracks.items);
    sn_free(context, bake.times.items);
    return done;
}
