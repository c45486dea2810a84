// The ready locomotion controller: finding its clips, and describing it as any other layer would be.
#include "anim/graph/graph.h"

#include "base/json.h"

#include <math.h>
#include <stdio.h>

#define USUAL_WALK_SPEED 1.4f
#define USUAL_RUN_SPEED 4.0f
#define SPEED_EASE 0.1f  // seconds
#define LEAST_SPEED 0.1f // that is not standing still, as a share of the slowest gait's

// Whatever the locale.
static bool is_upper(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

static bool is_letter(char letter) {
    return is_upper(letter) || (letter >= 'a' && letter <= 'z');
}

// Case does not count, nor does anything between the letters.
static bool starts_with(const char* text, const char* letters) {
    for (; *letters; text++, letters++) {
        while (*text && !is_letter(*text)) {
            text++;
        }
        if ((*text | 0x20) != *letters) {
            return false;
        }
    }
    return true;
}

// Whether a word of the name, such as "Armature|slowWalk_01", begins with these letters.
static bool has_word(const char* name, const char* letters) {
    for (const char* at = name; *at; at++) {
        bool begins = at == name || !is_letter(at[-1]) || (is_upper(*at) && !is_upper(at[-1]));
        if (begins && starts_with(at, letters)) {
            return true;
        }
    }
    return false;
}

static bool is_variation(const char* name) {
    static const char* const words[] = {"back", "left", "right", "strafe", "crouch", "land"};
    bool found = false;
    for (size_t i = 0; i < SN_COUNT_OF(words); i++) {
        found |= has_word(name, words[i]);
    }
    return found;
}

// The shortest name with the first of `words`, which ends with NULL, that any has. `taken` is passed over.
static const char* find_clip(const sn_model* model, const char* const* words, const char* taken) {
    const char* best = NULL;
    for (; *words && !best; words++) {
        for (uint32_t i = 0; i < model->clips.count; i++) {
            const char* name = model->clips.items[i].name;
            if (has_word(name, *words) && !is_variation(name) && strcmp(name, taken) != 0 &&
                (!best || strlen(name) < strlen(best))) {
                best = name;
            }
        }
    }
    return best ? best : "";
}

void sn_locomotion_find_clips(sn_locomotion* locomotion, const sn_model* model) {
    static const char* const falls[] = {"fall", "jumpidle", "jumploop", "inair", NULL};
    static const char* const jumps[] = {"jumpstart", "jump", NULL};
    static const char* const idles[] = {"idle", "standing", NULL};
    static const char* const runs[] = {"run", "jog", "sprint", NULL};
    static const char* const walks[] = {"walk", "move", NULL};
    sn_locomotion* clips = locomotion;
    clips->fall = clips->fall ? clips->fall : find_clip(model, falls, "");
    clips->jump = clips->jump ? clips->jump : find_clip(model, jumps, clips->fall);
    clips->idle = clips->idle ? clips->idle : find_clip(model, idles, clips->fall);
    clips->run = clips->run ? clips->run : find_clip(model, runs, "");
    clips->walk = clips->walk ? clips->walk : find_clip(model, walks, clips->run);
}

static float read_speed(sn_graph_reader* reader, const char* name, float given, float usual) {
    const sn_model* model = reader->graph->model;
    const sn_clip* clip = sn_model_get_clip(model, sn_graph_find_clip(model, name));
    if (given > 0.0f || !clip || !clip->extras) {
        return given > 0.0f ? given : usual;
    }
    sn_json json;
    sn_status status =
        sn_json_parse(model->context, (sn_text){clip->extras, strlen(clip->extras)}, &json, NULL);
    const sn_json_value* value = status == SN_OK ? sn_json_find(&json, json.values.items, "speed") : NULL;
    float speed = value && value->type == SN_JSON_NUMBER ? sn_json_get_float(&json, value) : 0.0f;
    sn_json_free(&json);
    if (status == SN_ERROR_OUT_OF_MEMORY) {
        sn_graph_refuse(reader, status, "out of memory");
    }
    return speed > 0.0f && isfinite(speed) ? speed : usual;
}

static void describe_moving(sn_graph_reader* reader, const sn_locomotion* clips, sn_locomotion_layer* made) {
    uint32_t count = 0;
    if (clips->walk[0]) {
        float speed = read_speed(reader, clips->walk, clips->walk_speed, USUAL_WALK_SPEED);
        made->gaits[count++] = (sn_blend_clip){.clip = clips->walk, .x = speed};
    }
    if (clips->run[0]) {
        float speed = read_speed(reader, clips->run, clips->run_speed, USUAL_RUN_SPEED);
        made->gaits[count++] = (sn_blend_clip){.clip = clips->run, .x = speed};
    }
    if (count == 0) {
        sn_graph_refuse(reader, SN_ERROR_MISSING_PROPERTY, "no clip is named like a walk or a run: give one");
    }
    made->states[0] = (sn_state){.name = "idle", .clip = clips->idle[0] ? clips->idle : NULL};
    made->states[1] = (sn_state){.name = "move",
                                 .blend_count = count,
                                 .blend = made->gaits,
                                 .x = "speed",
                                 .align = true,
                                 .paced = true};
    made->layer.state_count = 2;

    // With no decimal point, which would follow the locale.
    double millionths = fmin(made->gaits[0].x * LEAST_SPEED * 1e6, 1e15);
    snprintf(made->moving, sizeof made->moving, "grounded and speed > %.0fe-6", millionths);
    snprintf(made->still, sizeof made->still, "grounded and speed <= %.0fe-6", millionths);
}

static void add_transition(sn_locomotion_layer* made, sn_transition transition) {
    made->transitions[made->layer.transition_count++] = transition;
}

static void add_landings(sn_locomotion_layer* made, const char* from, float exit_time, float fade) {
    add_transition(made, (sn_transition){from, "move", made->moving, exit_time, .fade = fade});
    add_transition(made, (sn_transition){from, "idle", made->still, exit_time, .fade = fade});
}

// "jump" and "air" are one play of one clip. Landing ends it only once the ground has been left.
static void describe_jumping(const sn_locomotion* clips, sn_locomotion_layer* made) {
    made->states[made->layer.state_count++] = (sn_state){.name = "jump", .clip = clips->jump, .once = true};
    made->states[made->layer.state_count++] = (sn_state){.name = "air", .clip = clips->jump, .once = true};
    add_transition(
        made, (sn_transition){NULL, "jump", "jump", .fade = clips->fade / 2, .start = clips->jump_start});
    add_transition(made, (sn_transition){"jump", "air", "not grounded", .keep_phase = true});
    add_landings(made, "jump", 1.0f, clips->fade);
    add_landings(made, "air", 0.0f, clips->fade);
    if (clips->fall[0]) {
        add_transition(made, (sn_transition){"air", "fall", .exit_time = 1.0f, .fade = clips->fade});
    }
}

static void describe_falling(const sn_locomotion* clips, sn_locomotion_layer* made) {
    made->states[made->layer.state_count++] = (sn_state){.name = "fall", .clip = clips->fall};
    add_transition(made, (sn_transition){"idle", "fall", "not grounded", .fade = clips->fade});
    add_transition(made, (sn_transition){"move", "fall", "not grounded", .fade = clips->fade});
    add_landings(made, "fall", 0.0f, clips->fade);
}

void sn_locomotion_describe(sn_graph_reader* reader, const sn_locomotion* given, sn_locomotion_layer* made) {
    *made = (sn_locomotion_layer){
        .layer = {.states = made->states, .transitions = made->transitions},
        .parameters = {{.name = "speed", .ease = SPEED_EASE},
                       {.name = "grounded", .value = 1.0f},
                       {.name = "jump", .trigger = true}},
    };
    sn_locomotion clips = SN_LOCOMOTION_INIT;
    reader->status = sn_options_read(&clips, given, "sn_locomotion", reader->error);
    if (!(clips.walk_speed >= 0.0f && clips.run_speed >= 0.0f)) {
        sn_graph_refuse(reader, SN_ERROR_INVALID_VALUE, "its speeds must be 0 or more");
    }
    sn_locomotion_find_clips(&clips, reader->graph->model);
    describe_moving(reader, &clips, made);
    if (clips.jump[0]) {
        describe_jumping(&clips, made);
    }
    if (clips.fall[0]) {
        describe_falling(&clips, made);
    }
    add_transition(made, (sn_transition){"idle", "move", made->moving, .fade = clips.fade});
    add_transition(made, (sn_transition){"move", "idle", made->still, .fade = clips.fade});
}
