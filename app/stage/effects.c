// The chain of post effects.
#include "stage/topics.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

typedef struct effect_form {
    const char* name;
    const char* keys; // that it takes, each between colons
} effect_form;

static const effect_form forms[] = {
    [SN_EFFECT_BLOOM] = {"bloom", ":strength:radius:threshold:"},
    [SN_EFFECT_OCCLUSION] = {"occlusion", ":strength:radius:"},
    [SN_EFFECT_EXPOSURE] = {"exposure", ":strength:"},
    [SN_EFFECT_TONEMAP] = {"tonemap", ""},
    [SN_EFFECT_FXAA] = {"fxaa", ":strength:"},
    [SN_EFFECT_VIGNETTE] = {"vignette", ":strength:radius:"},
    [SN_EFFECT_GRAIN] = {"grain", ":strength:"},
};

// One KEY=VALUE, or a strength alone.
static bool parse_setting(const char* field, sn_effect* effect) {
    const char* equals = strchr(field, '=');
    char key[32] = ":strength:";
    if (equals) {
        snprintf(key, sizeof key, ":%.*s:", (int)SN_MIN(equals - field, 16), field);
    }
    double number = 0;
    if (!strstr(forms[effect->kind].keys, key) ||
        !cli_parse_numbers(equals ? equals + 1 : field, ',', &number, 1)) {
        return false;
    }
    float* target = key[1] == 's' ? &effect->strength : key[1] == 'r' ? &effect->radius : &effect->threshold;
    *target = (float)number;
    return number >= 0;
}

static bool parse_name(const char* field, sn_effect* effect) {
    for (sn_effect_kind kind = 0; kind < SN_COUNT_OF(forms); kind++) {
        if (strcmp(field, forms[kind].name) == 0) {
            *effect = sn_effect_make(kind);
            return true;
        }
    }
    return false;
}

// The count goes on past the end of the list, for stage_apply_effects to refuse.
static void append(stage_look* look, sn_effect effect, stage_text shader) {
    if (look->effect_count < STAGE_MAX_EFFECTS) {
        look->effects[look->effect_count] = effect;
        look->shaders[look->effect_count] = shader;
    }
    look->effect_count++;
}

static bool read_effects(const cli_option* option, const char* text) {
    sn_effect effect = {0};
    for (char before = ','; before != '\0'; before = *text++) {
        char field[64];
        size_t length = strcspn(text, ":,");
        snprintf(field, sizeof field, "%.*s", (int)length, text);
        if (length >= sizeof field ||
            !(before == ',' ? parse_name(field, &effect) : parse_setting(field, &effect))) {
            return false;
        }
        text += length;
        if (*text != ':') {
            append(option->target, effect, (stage_text){0});
        }
    }
    return true;
}

// What follows the last colon is values if it reads as such, and else part of the file's name.
static bool read_shader(const cli_option* option, const char* text) {
    sn_effect effect = sn_effect_make(SN_EFFECT_SHADER);
    stage_text shader = {text, strlen(text)};
    const char* colon = strrchr(text, ':');
    if (colon && colon[1 + strspn(colon + 1, "0123456789+-.eE, ")] == '\0') {
        double numbers[SN_COUNT_OF(effect.values)];
        size_t count = 1;
        while (count <= SN_COUNT_OF(numbers) && !cli_parse_numbers(colon + 1, ',', numbers, (int)count)) {
            count++;
        }
        if (count > SN_COUNT_OF(numbers)) {
            return false;
        }
        for (size_t i = 0; i < count; i++) {
            effect.values[i] = (float)numbers[i];
        }
        shader.length = (size_t)(colon - text);
    }
    append(option->target, effect, shader);
    return shader.length > 0;
}

void stage_add_effect_options(stage* s, cli* line) {
    cli_add(line,
            (cli_option){"effect", 0, "NAME[:KEY=VALUE]...[,NAME...]",
                         "Add post effects, which run in the order given; may be repeated:\n"
                         "bloom:strength=0.3:radius=0.1:threshold=1, occlusion:strength=1:radius=METRES,\n"
                         "exposure:strength=1, tonemap, fxaa:strength=0.5,\n"
                         "vignette:strength=0.6:radius=0.4, grain:strength=0.15",
                         "bloom, occlusion, exposure, tonemap, fxaa, vignette or grain, with any keys that "
                         "--help lists and no negative value, as in bloom:strength=0.5,fxaa",
                         read_effects, &s->look, 0, 0});
    cli_add(line,
            (cli_option){"shader", 0, "FILE[:VALUE,...]", "Add an effect of your own, in GLSL or SPIR-V",
                         "a file, perhaps with up to 8 numbers, as in tint.glsl:1,0.5,0", read_shader,
                         &s->look, 0, 0});
}

exit_status stage_apply_effects(stage* s) {
    stage_look* look = &s->look;
    if (look->effect_count > STAGE_MAX_EFFECTS) {
        return report_error(EXIT_USAGE, "a command line can give at most %d effects", STAGE_MAX_EFFECTS);
    }
    uint32_t tonemap_count = 0;
    for (uint32_t i = 0; i < look->effect_count; i++) {
        look->effects[i].tonemap = s->view.tonemap;
        tonemap_count += look->effects[i].kind == SN_EFFECT_TONEMAP;
    }
    s->view.effects = look->effects;
    s->view.effect_count = look->effect_count;
    return tonemap_count > 1 ? report_error(EXIT_USAGE, "--effect can place the tone mapping only once")
                             : EXIT_DONE;
}

sn_status stage_load_shaders(stage* s, sn_diagnostic* error) {
    sn_status status = SN_OK;
    for (uint32_t i = 0; status == SN_OK && i < s->look.effect_count; i++) {
        if (s->look.shaders[i].start) {
            char path[SN_PATH_CAPACITY];
            stage_copy_text(s->look.shaders[i], path);
            status = sn_renderer_load_shader(s->renderer, path, &s->look.effects[i].shader, error);
        }
    }
    return status;
}
