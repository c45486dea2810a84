// Input into Dear ImGui, and its triangles out to the overlay.
#include "ui/adapter.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static_assert(sizeof(ImDrawVert) == sizeof(sn_overlay_vertex), "vertices are passed as they are");

static const int SETTLING_FRAMES = 3;

static void map_keys(ImGuiIO& io) {
    static const int keys[][2] = {
        {ImGuiKey_Tab, SN_KEY_TAB},
        {ImGuiKey_LeftArrow, SN_KEY_LEFT},
        {ImGuiKey_RightArrow, SN_KEY_RIGHT},
        {ImGuiKey_UpArrow, SN_KEY_UP},
        {ImGuiKey_DownArrow, SN_KEY_DOWN},
        {ImGuiKey_PageUp, SN_KEY_PAGE_UP},
        {ImGuiKey_PageDown, SN_KEY_PAGE_DOWN},
        {ImGuiKey_Home, SN_KEY_HOME},
        {ImGuiKey_End, SN_KEY_END},
        {ImGuiKey_Insert, SN_KEY_INSERT},
        {ImGuiKey_Delete, SN_KEY_DELETE},
        {ImGuiKey_Backspace, SN_KEY_BACKSPACE},
        {ImGuiKey_Space, SN_KEY_SPACE},
        {ImGuiKey_Enter, SN_KEY_ENTER},
        {ImGuiKey_Escape, SN_KEY_ESCAPE},
        {ImGuiKey_A, 'A'},
        {ImGuiKey_C, 'C'},
        {ImGuiKey_V, 'V'},
        {ImGuiKey_X, 'X'},
        {ImGuiKey_Y, 'Y'},
        {ImGuiKey_Z, 'Z'},
    };
    for (const auto& pair : keys) {
        io.KeyMap[pair[0]] = pair[1];
    }
}

sn_status ui_start(sn_context* context, sn_window* window, sn_renderer* renderer, sn_diagnostic* error) {
    void* memory = sn_alloc(context, 1, sizeof(ui_state));
    if (!memory) {
        return sn_fail_memory(error);
    }
    ui_state* state = IM_PLACEMENT_NEW(memory) ui_state();
    state->window = window;
    state->renderer = renderer;
    state->events.context = state->map.context = state->font.faces.context = context;
    const char* map_path = getenv("SINEW_UI_MAP");
    state->map.path = map_path && map_path[0] ? map_path : nullptr;
    state->frame_time = sn_clock_get_seconds();
    state->frames_owed = SETTLING_FRAMES;
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.UserData = state;
    io.IniFilename = io.LogFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset | ImGuiBackendFlags_HasMouseCursors;
    io.ConfigInputTextCursorBlink = false; // it would keep an idle window drawing
    io.ConfigDragClickToInputText = true;
    io.GetClipboardTextFn = [](void*) { return sn_window_get_clipboard(ui_get_state().window); };
    io.SetClipboardTextFn = [](void*, const char* text) {
        sn_window_set_clipboard(ui_get_state().window, text);
    };
    map_keys(io);
    return SN_OK;
}

void ui_stop(void) {
    if (!ImGui::GetCurrentContext()) {
        return;
    }
    ui_state& state = ui_get_state();
    ImGui::DestroyContext();
    sn_context* context = state.events.context;
    sn_renderer_remove_overlay_texture(state.renderer, state.font.texture);
    typefaces_free(&state.font.faces);
    feed_free(&state.events);
    ui_map_free(&state.map);
    state.~ui_state();
    sn_free(context, &state);
}

static void follow_scale(ui_state& state, float display_scale) {
    const char* text = getenv("SINEW_UI_SCALE");
    float asked = text ? strtof(text, nullptr) : 0;
    float scale = ImClamp(asked > 0 ? asked : display_scale, 0.5f, 4.0f);
    if (scale != state.scale) {
        state.scale = scale;
        state.font.is_stale = true;
        ui_apply_theme(scale);
    }
}

// ImGui's own WantTextInput is a frame late, which would swallow the key that follows Enter.
static bool is_typing() {
    return GImGui->ActiveId != 0 && GImGui->ActiveId == GImGui->InputTextState.ID;
}

// A key is down for the one frame of each press or repeat, so that a slow frame does not repeat it.
static void pass_keys(ui_state& state, ImGuiIO& io, const sn_input& input) {
    for (int key = 0; key < SN_KEY_COUNT; key++) {
        state.struck[key] = io.KeysDown[key] = false;
        io.KeysDownDuration[key] = -1;
    }
    for (uint32_t i = 0; i < input.event_count; i++) {
        const sn_input_event& event = input.events[i];
        if (event.kind == SN_INPUT_TEXT) {
            io.AddInputCharactersUTF8(event.text);
        } else if (event.kind == SN_INPUT_SCROLL) {
            io.MouseWheelH += event.scroll.x;
        } else if (event.kind == SN_INPUT_PRESS || event.kind == SN_INPUT_REPEAT) {
            bool is_letter = event.text[0] >= 'a' && event.text[0] <= 'z';
            int key = is_letter ? event.text[0] - 'a' + 'A' : event.key;
            state.struck[key] = io.KeysDown[key] = true;
        }
    }
    io.KeysDown[SN_KEY_TAB] &= is_typing(); // it moves between fields, but enters none
    io.KeyCtrl = input.down[SN_KEY_CONTROL];
    io.KeyShift = input.down[SN_KEY_SHIFT];
    io.KeyAlt = input.down[SN_KEY_ALT];
    io.KeySuper = input.down[SN_KEY_SUPER];
}

const sn_input* ui_begin_frame(const sn_input* polled) {
    ui_state& state = ui_get_state();
    ImGuiIO& io = ImGui::GetIO();
    follow_scale(state, polled->scale);
    if (state.font.is_stale) {
        ui_build_font(state);
    }
    feed_deal(&state.events, polled, is_typing(), state.frames_held > 0);
    state.frames_held = ImMax(state.frames_held - 1, 0);
    const sn_input& input = state.events.input;
    bool resized = io.DisplaySize.x != float(input.width) || io.DisplaySize.y != float(input.height);
    if (input.event_count > 0 || resized) {
        ui_refresh();
        state.frames_quiet = 0;
    }
    io.DisplaySize = {float(input.width), float(input.height)};
    // Events that came together stay close in time, as a double click needs.
    double now = sn_clock_get_seconds();
    io.DeltaTime = state.events.was_behind ? 0.001f : ImMax(float(now - state.frame_time), 0.001f);
    state.frame_time = now;
    io.MousePos = {input.cursor.x, input.cursor.y};
    io.MouseWheel = input.scroll;
    for (int button = 0; button < 3; button++) {
        io.MouseDown[button] = input.down[SN_KEY_MOUSE_LEFT + button];
    }
    pass_keys(state, io, input);
    ImGui::NewFrame();
    GImGui->DimBgRatio = 1; // no fading, which would need frames
    state.cursor = SN_CURSOR_ARROW;
    feed_withhold(&state.events, io.WantCaptureMouse, is_typing() || GImGui->OpenPopupStack.Size > 0);
    return &input;
}

static sn_cursor choose_cursor(const ui_state& state) {
    switch (ImGui::GetMouseCursor()) {
    case ImGuiMouseCursor_TextInput:
        return SN_CURSOR_TEXT;
    case ImGuiMouseCursor_ResizeEW:
        return SN_CURSOR_RESIZE_X;
    case ImGuiMouseCursor_ResizeNS:
        return SN_CURSOR_RESIZE_Y;
    default:
        return state.cursor;
    }
}

void ui_end_frame(void) {
    ui_state& state = ui_get_state();
    sn_window_set_cursor(state.window, choose_cursor(state));
    if (state.map.path) {
        ui_note_missing_glyphs();
    }
    ImGui::Render();
    state.frames_owed = ImMax(state.frames_owed - 1, 0);
    state.frames_quiet = feed_has_more(&state.events) ? 0 : ImMin(state.frames_quiet + 1, SETTLING_FRAMES);
    if (state.frames_quiet == SETTLING_FRAMES) {
        ui_map_write(&state.map);
    }
    state.map.text.count = 0;
}

sn_status ui_draw(sn_frame* frame, sn_diagnostic* error) {
    ui_state& state = ui_get_state();
    sn_status status = state.font.status;
    if (status != SN_OK && error) {
        *error = state.font.error;
    }
    const ImDrawData* data = ImGui::GetDrawData();
    for (int i = 0; data && i < data->CmdListsCount && status == SN_OK; i++) {
        const ImDrawList* list = data->CmdLists[i];
        state.indices.resize(0);
        state.parts.resize(0);
        for (const ImDrawCmd& command : list->CmdBuffer) {
            const ImVec4& clip = command.ClipRect;
            sn_overlay_texture texture = {uint32_t(reinterpret_cast<uintptr_t>(command.TextureId))};
            state.parts.push_back({uint32_t(state.indices.Size),
                                   command.ElemCount,
                                   texture,
                                   true,
                                   {clip.x, clip.y},
                                   {clip.z, clip.w}});
            for (uint32_t k = 0; k < command.ElemCount; k++) {
                state.indices.push_back(command.VtxOffset + list->IdxBuffer.Data[command.IdxOffset + k]);
            }
        }
        sn_overlay overlay = SN_OVERLAY_INIT;
        overlay.vertices = reinterpret_cast<const sn_overlay_vertex*>(list->VtxBuffer.Data);
        overlay.vertex_count = uint32_t(list->VtxBuffer.Size);
        overlay.indices = state.indices.Data;
        overlay.index_count = uint32_t(state.indices.Size);
        overlay.parts = state.parts.Data;
        overlay.part_count = uint32_t(state.parts.Size);
        status = sn_frame_add_overlay(frame, &overlay, error);
    }
    return status;
}

double ui_get_patience(void) {
    const ui_state& state = ui_get_state();
    if (state.frames_owed > 0 || state.frames_quiet < SETTLING_FRAMES) {
        return 0;
    }
    bool awaits_tooltip = GImGui->HoveredId != 0 && GImGui->HoveredIdTimer < 2 * UI_TOOLTIP_DELAY;
    return awaits_tooltip ? fmax(state.frame_time + UI_TOOLTIP_DELAY - sn_clock_get_seconds(), 0) : INFINITY;
}

void ui_refresh(void) {
    ui_get_state().frames_owed = SETTLING_FRAMES;
}

void ui_hold_input(void) {
    ui_get_state().frames_held = 2;
    ui_refresh();
}

void ui_set_cursor(sn_cursor cursor) {
    ui_get_state().cursor = cursor;
}

bool ui_key_pressed(sn_key key) {
    return ui_get_state().struck[key];
}

bool ui_shortcut_pressed(sn_key key) {
    return ImGui::GetIO().KeyCtrl && ui_key_pressed(key);
}

void ui_note(const char* name, ui_rect place, const char* format, ...) {
    ui_map& map = ui_get_state().map;
    if (map.path) {
        char value[512];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(value, sizeof value, format, arguments);
        va_end(arguments);
        ui_map_add(&map, "", name, place, value);
    }
}

void ui_record(const char* label, const char* value) {
    ui_state& state = ui_get_state();
    const ImGuiWindow* window = GImGui->CurrentWindow;
    // A window that is appearing has not yet found its place.
    if (!state.map.path || window->SkipItems || window->RootWindow->Hidden || window->RootWindow->Appearing) {
        return;
    }
    ImRect seen = GImGui->LastItemData.Rect;
    seen.ClipWithFull(window->ClipRect);
    if (seen.GetWidth() >= 2 && seen.GetHeight() >= 2) {
        ui_map_add(&state.map, state.panels.empty() ? "" : state.panels.back(), label,
                   {seen.Min.x, seen.Min.y, seen.GetWidth(), seen.GetHeight()}, value);
    }
}

void ui_record_number(const char* label, double value) {
    char text[32];
    snprintf(text, sizeof text, "%.6g", value);
    ui_record(label, text);
}

ui_label::ui_label(const char* label, const char* prefix) {
    ui_want_glyphs(label);
    size_t length = size_t(snprintf(text, sizeof text, "%s", prefix));
    for (; *label && length + sizeof UI_HASH_TEXT < sizeof text; label++) {
        if (*label == '#') {
            memcpy(text + length, UI_HASH_TEXT, sizeof UI_HASH_TEXT);
            length += strlen(UI_HASH_TEXT);
        } else {
            text[length++] = static_cast<unsigned char>(*label) < ' ' ? ' ' : *label;
        }
    }
    text[length] = 0;
}
