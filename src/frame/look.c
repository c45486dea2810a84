// From a view's list of effects to the chain that runs.
#include "frame/frame.h"

#include "base/diagnostic.h"

#include <math.h>

sn_effect sn_effect_make(sn_effect_kind kind) {
    static const sn_effect defaults[SN_EFFECT_SHADER + 1] = {
        [SN_EFFECT_BLOOM] = {.strength = 0.3f, .radius = 0.1f, .threshold = 1},
        [SN_EFFECT_OCCLUSION] = {.strength = 1},
        [SN_EFFECT_EXPOSURE] = {.strength = 1},
        [SN_EFFECT_FXAA] = {.strength = 0.5f},
        [SN_EFFECT_VIGNETTE] = {.strength = 0.6f, .radius = 0.4f},
        [SN_EFFECT_GRAIN] = {.strength = 0.15f},
    };
    sn_effect effect = (uint32_t)kind < SN_COUNT_OF(defaults) ? defaults[kind] : (sn_effect){0};
    effect.kind = kind;
    return effect;
}

void sn_frame_look_clear(sn_frame_look* look) {
    look->effects.count = look->lines.count = 0;
    look->vertices.count = look->indices.count = look->parts.count = 0;
    look->has_lines = look->tests_lines = false;
}

void sn_frame_look_free(sn_context* context, sn_frame_look* look) {
    sn_free(context, look->effects.items);
    sn_free(context, look->lines.items);
    sn_free(context, look->vertices.items);
    sn_free(context, look->indices.items);
    sn_free(context, look->parts.items);
}

sn_status sn_frame_check_filled(const sn_frame* frame, sn_diagnostic* error) {
    return frame->view.width > 0 ? SN_OK
                                 : SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT,
                                           "the frame is empty: extract a scene into it first");
}

static bool is_amount(float value) {
    return value >= 0 && isfinite(value);
}

static const char* find_view_fault(const sn_view* view) {
    if (!isfinite(view->environment_rotation) || !is_amount(view->environment_intensity)) {
        return "the environment's rotation and intensity must be finite, and the intensity not negative";
    }
    if (!(view->sky_blur >= 0 && view->sky_blur <= 1)) {
        return "the sky's blur must lie between 0 and 1";
    }
    if ((uint32_t)view->transparency > SN_TRANSPARENCY_ORDER_INDEPENDENT ||
        (uint32_t)view->debug >= SN_DEBUG_VIEW_COUNT) {
        return "the view's transparency or debug view is not a known one";
    }
    return view->effect_count > 0 && !view->effects ? "the view counts effects, but points to none" : NULL;
}

static const char* find_effect_fault(const sn_effect* effect) {
    if ((uint32_t)effect->kind > SN_EFFECT_SHADER || (uint32_t)effect->tonemap > SN_TONEMAP_NONE) {
        return "is of an unknown kind";
    }
    if (!is_amount(effect->strength) || !is_amount(effect->radius) || !is_amount(effect->threshold)) {
        return "has a strength, radius or threshold that is negative or not finite";
    }
    for (size_t i = 0; i < SN_COUNT_OF(effect->values); i++) {
        if (!isfinite(effect->values[i])) {
            return "has a value that is not finite";
        }
    }
    return effect->kind == SN_EFFECT_SHADER && effect->shader.id == 0 ? "has no shader" : NULL;
}

// The position of the first effect of that kind; the count if there is none.
static uint32_t find_effect(const sn_view* view, sn_effect_kind kind) {
    uint32_t i = 0;
    while (i < view->effect_count && view->effects[i].kind != kind) {
        i++;
    }
    return i;
}

static sn_status check_effects(const sn_view* view, sn_diagnostic* error) {
    uint32_t tonemap_at = find_effect(view, SN_EFFECT_TONEMAP);
    for (uint32_t i = 0; i < view->effect_count; i++) {
        const char* fault = view->effects[i].kind == SN_EFFECT_TONEMAP && i > tonemap_at
                                ? "is a second tone mapping"
                                : find_effect_fault(&view->effects[i]);
        if (fault) {
            return SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "effect %u %s", i, fault);
        }
    }
    return SN_OK;
}

static void append(sn_frame_look* look, const sn_view* view, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++) {
        look->effects.items[look->effects.count++] = view->effects[i];
    }
}

static void chain_all(sn_frame_look* look, sn_view* view) {
    uint32_t tonemap_at = find_effect(view, SN_EFFECT_TONEMAP);
    if (tonemap_at < view->effect_count) {
        view->tonemap = view->effects[tonemap_at].tonemap;
        append(look, view, 0, view->effect_count);
    } else {
        while (tonemap_at > 0 && view->effects[tonemap_at - 1].kind > SN_EFFECT_EXPOSURE) {
            tonemap_at--;
        }
        append(look, view, 0, tonemap_at);
        look->effects.items[look->effects.count++] =
            (sn_effect){.kind = SN_EFFECT_TONEMAP, .tonemap = view->tonemap};
        append(look, view, tonemap_at, view->effect_count);
    }
    look->effects.count = look->effects.count > 1 ? look->effects.count : 0;
}

static void chain_up_to(sn_frame_look* look, const sn_view* view, sn_effect_kind kind) {
    uint32_t last = find_effect(view, kind);
    if (last < view->effect_count) {
        append(look, view, 0, last + 1);
    } else {
        look->effects.items[look->effects.count++] = sn_effect_make(kind);
    }
}

sn_status sn_frame_set_look(sn_frame* frame, sn_view* view, sn_diagnostic* error) {
    const char* fault = find_view_fault(view);
    sn_status status =
        fault ? SN_FAIL(error, SN_ERROR_INVALID_ARGUMENT, "%s", fault) : check_effects(view, error);
    if (status != SN_OK || (view->effect_count == 0 && view->debug == SN_DEBUG_NONE)) {
        return status;
    }
    if (!SN_ARRAY_RESERVE(frame->context, frame->look.effects, (size_t)view->effect_count + 1)) {
        return sn_fail_memory(error);
    }
    if (view->debug == SN_DEBUG_NONE) {
        chain_all(&frame->look, view);
    } else if (view->debug == SN_DEBUG_BLOOM || view->debug == SN_DEBUG_OCCLUSION) {
        chain_up_to(&frame->look, view,
                    view->debug == SN_DEBUG_BLOOM ? SN_EFFECT_BLOOM : SN_EFFECT_OCCLUSION);
    } else {
        view->tonemap = SN_TONEMAP_NONE;
    }
    view->effects = NULL;
    view->effect_count = 0;
    return SN_OK;
}
