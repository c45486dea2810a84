// How the picture is made: overlays, debug views, the environment, shadows and effects.
#include "viewer/viewer.h"

#include <math.h>
#include <string.h>

#define DEGREE (SN_PI / 180)

// Returns the choice. It takes any enumeration.
static uint32_t choose(const char* label, uint32_t choice, const char* const* names, uint32_t count) {
    ui_combo(label, &choice, names, count);
    return choice;
}

static void show_overlays(viewer* v) {
    static const char* const views[SN_DEBUG_VIEW_COUNT] = {
        "Lit",          "Normals",   "Materials", "N dot L",    "Depth",     "Base colour",
        "Metallic",     "Roughness", "UVs",       "Weights",    "Wireframe", "OIT colour",
        "OIT coverage", "Bloom",     "Occlusion", "Shadow maps"};
    v->stage.view.debug = choose("View", v->stage.view.debug, views, SN_COUNT_OF(views));
    ui_checkbox("Skeleton", &v->stage.look.shows_skeleton);
    ui_same_line();
    ui_checkbox("Bounds", &v->stage.look.shows_bounds);
    ui_same_line();
    ui_checkbox("Grid", &v->shows_grid);
}

static void show_environment(viewer* v) {
    sn_view* view = &v->stage.view;
    if (ui_button("Open...")) {
        actions_choose_file(v, LOAD_ENVIRONMENT);
    }
    ui_same_line();
    if (ui_button("Use the studio")) {
        sn_diagnostic error;
        viewer_check(v, sn_renderer_set_environment(v->stage.renderer, NULL, &error), &error);
    }
    float degrees = remainderf(view->environment_rotation / DEGREE, 360);
    if (ui_slider("Rotation", &degrees, -180, 180, "%.0f°")) {
        view->environment_rotation = degrees * DEGREE;
    }
    ui_slider("Intensity", &view->environment_intensity, 0, 4, "%.2f");
    bool shows_sky = view->background == SN_BACKGROUND_SKY;
    if (ui_switch("Show the sky", &shows_sky)) {
        view->background = shows_sky ? SN_BACKGROUND_SKY : SN_BACKGROUND_COLOR;
    }
    float color[3] = {view->background_color.x, view->background_color.y, view->background_color.z};
    if (shows_sky) {
        ui_slider("Blur", &view->sky_blur, 0, 1, "%.2f");
    } else if (ui_color_edit("Background", color, 3)) {
        view->background_color = (sn_vec3){color[0], color[1], color[2]};
    }
}

static void show_light(viewer* v) {
    static const char* const tonemaps[] = {"Neutral", "ACES", "AgX", "None"};
    stage* s = &v->stage;
    ui_log_slider("Exposure", &s->view.exposure, 0.05f, 20, "%.2f");
    s->view.tonemap = choose("Tone mapping", s->view.tonemap, tonemaps, SN_COUNT_OF(tonemaps));
    for (uint32_t i = 0; i < s->look.effect_count; i++) {
        s->look.effects[i].tonemap = s->view.tonemap;
    }
    bool changed = ui_checkbox("Sun", &s->lighting.wants_shadows);
    ui_tooltip("Adds a sun, unless some light casts shadows already");
    ui_same_line();
    changed |= ui_checkbox("Ground", &s->lighting.has_ground);
    ui_tooltip("Shows shadows on an unseen floor");
    ui_same_line();
    ui_checkbox("Shadows", &s->view.shadows);
    ui_tooltip("Of the sun, and of the file's own directional lights");
    if (changed) {
        loader_ask(v, LOAD_ARRANGEMENT, "");
    }
}

// A new effect goes where docs/rendering.md would have it: those on linear light first.
static void switch_effect(stage* s, sn_effect_kind kind, uint32_t found) {
    stage_look* look = &s->look;
    if (found < look->effect_count) {
        memmove(&look->effects[found], &look->effects[found + 1],
                (--look->effect_count - found) * sizeof(sn_effect));
    } else if (look->effect_count < STAGE_MAX_EFFECTS) {
        uint32_t at = 0;
        while (kind != SN_EFFECT_OCCLUSION && at < look->effect_count &&
               look->effects[at].kind <= SN_MAX(kind, SN_EFFECT_OCCLUSION)) {
            at++;
        }
        memmove(&look->effects[at + 1], &look->effects[at], (look->effect_count++ - at) * sizeof(sn_effect));
        look->effects[at] = sn_effect_make(kind);
    }
    s->view.effect_count = look->effect_count;
}

static void show_effect(stage* s, const char* label, sn_effect_kind kind, float strongest) {
    uint32_t found = 0;
    while (found < s->look.effect_count && s->look.effects[found].kind != kind) {
        found++;
    }
    bool is_on = found < s->look.effect_count;
    ui_push_id(kind);
    if (ui_switch(label, &is_on)) {
        switch_effect(s, kind, found);
    } else if (is_on) {
        ui_same_line();
        ui_next_bare(0);
        ui_slider("Strength", &s->look.effects[found].strength, 0, strongest, "%.2f");
    }
    ui_pop_id();
}

void show_look(viewer* v) {
    show_overlays(v);
    if (ui_section("Light", true, NULL)) {
        show_light(v);
    }
    if (ui_section("Environment", true, NULL)) {
        show_environment(v);
    }
    if (ui_section("Effects", true, NULL)) {
        show_effect(&v->stage, "Occlusion", SN_EFFECT_OCCLUSION, 2);
        show_effect(&v->stage, "Bloom", SN_EFFECT_BLOOM, 2);
        show_effect(&v->stage, "FXAA", SN_EFFECT_FXAA, 1);
        show_effect(&v->stage, "Vignette", SN_EFFECT_VIGNETTE, 1);
        show_effect(&v->stage, "Grain", SN_EFFECT_GRAIN, 1);
    }
}
