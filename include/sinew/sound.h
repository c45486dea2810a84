// Sound in a world: sources and a listener that follow their entities. docs/sound.md describes them.
//
// A source keeps its own time, so a world steps the same whether or not anything is heard.
#ifndef SINEW_SOUND_H
#define SINEW_SOUND_H

#include <sinew/audio.h>
#include <sinew/builtin.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SN_ASSET_SOUND "sound" ///< An sn_sound. The placeholder is a moment of silence.

/// What sn_voice_options has too means the same here.
typedef struct sn_audio_source_component {
    sn_asset_id file;
    bool playing; ///< It becomes false at the end. Setting it again starts anew.
    bool loop;
    float gain, pitch;
    bool spatial;
    float distance, range;
    float time; ///< Seconds into the sound. Set it to seek.
    uint64_t reserved[8];
} sn_audio_source_component;

/// The first one counts. Without any, the world's camera listens.
typedef struct sn_audio_listener_component {
    float gain;
    uint64_t reserved[8];
} sn_audio_listener_component;

/// Has the world play through a mixer, or with NULL through none. Each step updates the mixer, which is thus
/// the stepping thread's, and which must outlive the world or be taken away first.
SN_API void sn_world_set_mixer(sn_world* world, sn_mixer* mixer);

/// Plays a sound once, for what needs no source or outlives its entity. `loop` does not count. Without a
/// mixer, or while the sound loads, it does nothing: hold the asset beforehand.
SN_API sn_status sn_world_play_sound(sn_world* world, sn_asset_id sound, const sn_voice_options* options,
                                     sn_diagnostic* error);

#ifdef __cplusplus
}
#endif

#endif
