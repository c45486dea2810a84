// Sounds as assets, and the audio source and listener components.
#include "world/world.h"

#include <sinew/sound.h>

#include <math.h>
#include <string.h>

typedef struct source_state {
    sn_voice voice;
    bool begun; // the mixer has been offered it
    bool failed;
    double time; // what the field shows, before rounding
} source_state;

static sn_status load_sound(void* user, const sn_asset_source* source, void** object, sn_diagnostic* error) {
    (void)user;
    sn_sound* sound;
    sn_status status = source->bytes ? sn_sound_load_memory(source->context, source->bytes,
                                                            source->byte_count, NULL, &sound, error)
                                     : sn_sound_load(source->context, source->path, NULL, &sound, error);
    *object = sound;
    return status;
}

static sn_status make_silence(void* user, sn_context* context, void** object, sn_diagnostic* error) {
    (void)user;
    static const float zeros[800];
    sn_sound* sound;
    sn_status status =
        sn_sound_create(context, &(sn_samples){8000, 1, SN_COUNT_OF(zeros), zeros}, &sound, error);
    *object = sound;
    return status;
}

static void destroy_sound(void* user, sn_context* context, void* object) {
    (void)user;
    (void)context;
    sn_sound_release(object);
}

static void silence(sn_world* world, source_state* state) {
    if (world->mixer) {
        sn_mixer_stop(world->mixer, state->voice);
    }
    state->voice = (sn_voice){0};
    state->begun = false;
}

void sn_world_set_mixer(sn_world* world, sn_mixer* mixer) {
    sn_components all = sn_world_get_all(world, SN_COMPONENT_AUDIO_SOURCE);
    for (uint32_t i = 0; i < all.count; i++) {
        silence(world, (source_state*)all.states + i);
    }
    world->mixer = mixer;
}

sn_status sn_world_play_sound(sn_world* world, sn_asset_id sound, const sn_voice_options* options,
                              sn_diagnostic* error) {
    sn_voice_options once = SN_VOICE_OPTIONS_INIT;
    sn_status status = sn_options_read(&once, options, "sn_voice_options", error);
    sn_asset_info info = sn_assets_get_info(world->assets, sound);
    if (status == SN_OK && (info.state == SN_ASSET_NONE || strcmp(info.kind, SN_ASSET_SOUND) != 0)) {
        status = SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "the asset to play is not a sound");
    }
    const sn_sound* loaded = sn_assets_get(world->assets, sound);
    once.loop = false;
    return status == SN_OK && loaded && world->mixer ? sn_mixer_play(world->mixer, loaded, &once, NULL, error)
                                                     : status;
}

// A sound that has been reloaded goes on from the same time.
static sn_status apply(const sn_visit* visit, sn_diagnostic* error) {
    (void)error;
    sn_audio_source_component* source = visit->value;
    const sn_audio_source_component* previous = visit->previous;
    source_state* state = visit->state;
    bool is_another = previous && !sn_asset_is_equal(previous->file, source->file);
    if (is_another && previous->time == source->time) {
        source->time = 0;
    }
    if (!previous || is_another || source->time != (float)state->time) {
        silence(visit->world, state);
        state->time = source->time;
    }
    return SN_OK;
}

static void release(const sn_visit* visit) {
    silence(visit->world, visit->state);
}

// A loop that has lost its voice to louder ones asks again at every step.
static void sound_out(sn_world* world, sn_entity entity, const sn_audio_source_component* source,
                      source_state* state) {
    sn_voice_options options = {
        .size = sizeof options,
        .gain = source->gain,
        .pitch = source->pitch,
        .loop = source->loop,
        .spatial = source->spatial,
        .position = sn_mat4_transform_point(sn_world_get_matrix(world, entity), sn_vec3_make(0, 0, 0)),
        .distance = source->distance,
        .range = source->range,
        .start = state->time,
    };
    sn_diagnostic error;
    if (sn_mixer_is_playing(world->mixer, state->voice)) {
        sn_mixer_set_voice(world->mixer, state->voice, &options, NULL);
    } else if (!state->begun || (source->loop && !state->failed)) {
        const sn_sound* sound = sn_assets_get(world->assets, source->file);
        state->failed = sn_mixer_play(world->mixer, sound, &options, &state->voice, &error) != SN_OK;
        if (state->failed) {
            sn_world_warn(world, entity, SN_COMPONENT_AUDIO_SOURCE, "%s", error.message);
        }
    }
    state->begun = true;
}

static void play_source(sn_world* world, sn_entity entity, sn_audio_source_component* source,
                        source_state* state) {
    const sn_sound* sound = sn_assets_get(world->assets, source->file);
    if (!sound || !source->playing) {
        if (state->begun) {
            silence(world, state);
        }
        state->time = source->time = 0;
        return;
    }
    if (world->mixer) {
        sound_out(world, entity, source, state);
    }
    double duration = sn_sound_get_duration(sound);
    state->time += world->step.seconds * source->pitch;
    if (source->loop) {
        state->time = fmod(state->time, duration);
    } else if (state->time >= duration) {
        source->playing = false;
        *state = (source_state){0}; // the voice ends by itself, a little later if a device lags
    }
    source->time = (float)state->time;
}

static void place_listener(sn_world* world) {
    sn_components all = sn_world_get_all(world, SN_COMPONENT_AUDIO_LISTENER);
    const sn_audio_listener_component* listeners = all.values;
    const sn_mat4* matrix =
        sn_world_get_matrix(world, all.count > 0 ? all.entities[0] : sn_world_get_camera(world));
    sn_mixer_set_listener(world->mixer, matrix ? matrix : &(sn_mat4)SN_MAT4_IDENTITY,
                          all.count > 0 ? listeners[0].gain : 1);
}

static sn_status play_all(sn_world* world, const sn_step* step, void* user, sn_diagnostic* error) {
    (void)user;
    if (world->mixer) {
        place_listener(world);
    }
    sn_components all = sn_world_get_all(world, SN_COMPONENT_AUDIO_SOURCE);
    for (uint32_t i = 0; i < all.count; i++) {
        play_source(world, all.entities[i], (sn_audio_source_component*)all.values + i,
                    (source_state*)all.states + i);
    }
    return world->mixer ? sn_mixer_update(world->mixer, step->seconds, error) : SN_OK;
}

#define FIELD(member, kind) SN_FIELD(sn_audio_source_component, member, kind)

static const sn_asset_kind sound_kind = {.size = sizeof(sn_asset_kind),
                                         .name = SN_ASSET_SOUND,
                                         .load = load_sound,
                                         .make_placeholder = make_silence,
                                         .destroy = destroy_sound};

static const sn_audio_source_component source_defaults = {
    .playing = true, .gain = 1, .pitch = 1, .spatial = true, .distance = 2};

static const sn_field source_fields[] = {
    {FIELD(file, ASSET), .asset_kind = SN_ASSET_SOUND, .help = "WAV, Ogg, FLAC or MP3."},
    {FIELD(playing, BOOL), .help = "It becomes false at the end. Setting it again starts anew."},
    {FIELD(loop, BOOL)},
    {FIELD(gain, FLOAT), .max = 16},
    {FIELD(pitch, FLOAT), .min = 0.0625f, .max = 16, .help = "A factor on its speed."},
    {FIELD(spatial, BOOL), .help = "Off, it has no place, as music has none."},
    {FIELD(distance, FLOAT), .min = 1e-3f, .max = 1e6f,
     .help = "It has its whole gain up to here, and half at twice as far."},
    {FIELD(range, FLOAT), .max = 1e6f, .help = "Where it has faded to nothing. 0: nowhere."},
    {FIELD(time, FLOAT), .max = 1e9f, .transient = true, .help = "Seconds into the sound."},
};

const sn_builtin sn_audio_source_builtin = {
    .type = {.name = "audio_source",
             .help = "A sound that comes from its entity.",
             .layout = {sizeof source_defaults, &source_defaults, SN_COUNT_OF(source_fields), source_fields},
             .state_bytes = sizeof(source_state),
             .apply = apply,
             .release = release},
    .asset_kind = &sound_kind,
    .systems = {{.phase = SN_PHASE_LATE, .update = play_all}},
};

static const sn_audio_listener_component listener_defaults = {.gain = 1};

static const sn_field listener_fields[] = {
    {SN_FIELD(sn_audio_listener_component, gain, FLOAT), .max = 16, .help = "Of all that it hears."},
};

const sn_builtin sn_audio_listener_builtin = {
    .type = {.name = "audio_listener",
             .help = "Hears in place of the camera, facing along -Z.",
             .layout = {sizeof listener_defaults, &listener_defaults, SN_COUNT_OF(listener_fields),
                        listener_fields}},
};
