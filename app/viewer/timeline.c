// The timeline: a ruler to scrub on, and the buttons under it.
#include "viewer/viewer.h"

#include <math.h>
#include <stdio.h>

static void draw_ruler(const viewer* v, ui_rect track, float duration) {
    // A step of 1, 2 or 5 times a power of ten, with room for its number.
    float least = duration * ui_em(5) / track.width, power = powf(10, floorf(log10f(least)));
    float step = power * (least <= 2 * power ? 2.0f : least <= 5 * power ? 5.0f : 10.0f);
    for (int i = 0; step > 0 && (float)i * step < duration - step / 2; i++) {
        float x = floorf(track.x + track.width * (float)i * step / duration);
        char text[32];
        snprintf(text, sizeof text, "%g", (float)i * step);
        ui_draw_rect((ui_rect){x, track.y, 1, ui_em(1)}, UI_RGBA(90, 96, 108, 255), 0);
        ui_draw_text((sn_vec2){x + ui_em(0.25f), track.y}, UI_DIM, text);
    }
    for (int i = 0; i < TIMELINE_MARK_COUNT; i++) {
        if (v->panels.marks[i]) {
            float x = floorf(track.x + track.width * (float)i / (TIMELINE_MARK_COUNT - 1));
            ui_draw_rect((ui_rect){x - 1, track.y + track.height - ui_em(0.6f), 2, ui_em(0.4f)},
                         UI_RGBA(200, 165, 85, 255), 0);
        }
    }
    float head = floorf(track.x + track.width * (float)v->transport.now.time / duration);
    ui_draw_rect((ui_rect){head - ui_em(0.1f), track.y, ui_em(0.2f), track.height}, UI_ACCENT, 1);
}

static void show_track(viewer* v) {
    ui_rect place;
    sn_vec2 cursor;
    float duration = transport_get_duration(v);
    v->transport.is_scrubbing = ui_canvas("Track", (sn_vec2){ui_get_room().x, ui_em(2)}, &place, &cursor);
    ui_draw_rect(place, UI_RGBA(21, 23, 27, 255), ui_em(0.25f));
    ui_rect track = {place.x + ui_em(0.4f), place.y, place.width - 2 * ui_em(0.4f), place.height};
    if (duration <= 0) {
        return;
    }
    double time = fmin(fmax((cursor.x - track.x) / track.width, 0), 1) * duration;
    if (v->transport.is_scrubbing && time != v->transport.now.time) {
        v->transport.paused = true;
        transport_seek(v, time);
    }
    if (!v->panels.has_marks) {
        transport_mark_keys(v);
    }
    draw_ruler(v, track, duration);
}

static bool show_button(const char* name, ui_icon icon, const char* tip) {
    bool clicked = ui_icon_button(name, icon);
    ui_tooltip(tip);
    ui_same_line();
    return clicked;
}

static void show_buttons(viewer* v) {
    if (show_button("Previous key", UI_ICON_KEY_BACK, "Previous key (Shift+Comma)")) {
        transport_step_key(v, -1);
    }
    if (show_button("Previous frame", UI_ICON_BACK, "Previous frame (Comma)")) {
        transport_step_frame(v, -1);
    }
    if (show_button("Play", v->transport.paused ? UI_ICON_PLAY : UI_ICON_PAUSE, "Play or pause (Space)")) {
        transport_toggle(v);
    }
    if (show_button("Next frame", UI_ICON_FORWARD, "Next frame (Period)")) {
        transport_step_frame(v, 1);
    }
    if (show_button("Next key", UI_ICON_KEY_FORWARD,
                    "Next key, of the selected node if it has any (Shift+Period)")) {
        transport_step_key(v, 1);
    }
}

static void show_frame_rate(transport* t) {
    static const uint32_t rates[] = {24, 25, 30, 50, 60, 120};
    char text[32];
    snprintf(text, sizeof text, "%u fps", t->frame_rate);
    ui_next_bare(ui_em(5.6f));
    if (ui_begin_combo("Frame rate", text)) {
        for (size_t i = 0; i < SN_COUNT_OF(rates); i++) {
            snprintf(text, sizeof text, "%u fps", rates[i]);
            t->frame_rate = ui_selectable(text, rates[i] == t->frame_rate) ? rates[i] : t->frame_rate;
        }
        ui_end_combo();
    }
}

void show_timeline(viewer* v) {
    transport* t = &v->transport;
    ui_push_disabled(sn_model_get_counts(v->shown->model.model)->clips == 0);
    show_track(v);
    show_buttons(v);
    t->now.loop ^= ui_toggle("Loop", t->now.loop);
    ui_same_line();
    ui_next_bare(ui_em(8));
    ui_log_slider("Speed", &t->now.speed, 0.05f, 4, "Speed %.2f");
    ui_tooltip("Ctrl and a click types a value");
    ui_same_line();
    ui_next_bare(ui_em(9));
    ui_slider("Crossfade", &t->fade_seconds, 0, 2, "Crossfade %.2f s");
    ui_same_line();
    show_frame_rate(t);
    ui_same_line();
    float duration = transport_get_duration(v);
    ui_textf(UI_PLAIN, "  %.3f of %.3f s    frame %.0f of %.0f", t->now.time, duration,
             floor(t->now.time * t->frame_rate + 0.01), floor((double)duration * t->frame_rate + 0.01));
    if (t->fade > 0) {
        ui_same_line();
        ui_textf(UI_ACCENT, "   fading in, %.0f%%", 100 * (1 - t->fade));
    }
    ui_note("fade", v->viewport, "%.4f", t->fade);
    ui_note("time", v->viewport, "%.3f", t->now.time);
    ui_pop_disabled();
}
