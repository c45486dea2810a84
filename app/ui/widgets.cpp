// Text, buttons and fields.
#include "ui/adapter.h"

#include <math.h>
#include <stdio.h>

// Writes a label in the left column, and moves on to the right one.
static void show_label(const char* label) {
    ImVec2 at = ImGui::GetCursorScreenPos();
    float width = floorf(ImMin(ImGui::GetContentRegionAvail().x * 0.4f, ui_em(10)));
    float y = at.y + ImGui::GetCurrentWindow()->DC.CurrLineTextBaseOffset, end = at.x + width - ui_em(0.3f);
    ImGui::PushStyleColor(ImGuiCol_Text, UI_DIM);
    ui_label plain(label);
    ImGui::RenderTextEllipsis(ImGui::GetWindowDrawList(), {at.x, y}, {end, y + ui_em(1)}, end, end,
                              plain.text, nullptr, nullptr);
    ImGui::PopStyleColor();
    ImGui::Dummy({width, ui_em(1)});
    if (ImGui::IsItemHovered() && at.x + ImGui::CalcTextSize(plain.text).x > end) {
        ImGui::SetTooltip("%s", plain.text);
    }
    ImGui::SameLine(0, 0);
}

// Returns the name that the field itself goes by.
static ui_label begin_field(const char* label) {
    ui_state& state = ui_get_state();
    if (state.bare_width == 0) {
        ImGui::AlignTextToFramePadding();
        show_label(label);
    }
    ImGui::SetNextItemWidth(state.bare_width != 0 ? state.bare_width : -FLT_MIN);
    state.bare_width = 0;
    return ui_label(label, "##");
}

static bool end_field(const char* label, double value, bool changed) {
    ui_record_number(label, value);
    return changed;
}

void ui_next_bare(float width) {
    ui_get_state().bare_width = width != 0 ? width : -FLT_MIN;
}

static void take_focus(int offset) {
    ImGui::SetKeyboardFocusHere(offset);
    ui_hold_input();
}

void ui_focus_next(void) {
    take_focus(0);
}

void ui_text(ui_color color, const char* text) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextUnformatted(ui_label(text).text);
    ImGui::PopStyleColor();
    ui_record(text);
}

static void show_wrapped(const char* text, float width) {
    ui_want_glyphs(text);
    ImGui::PushTextWrapPos(width);
    ImGui::TextUnformatted(text);
    ImGui::PopTextWrapPos();
}

void ui_paragraph(ui_color color, const char* text) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    show_wrapped(text, 0);
    ImGui::PopStyleColor();
    ui_record(text);
}

void ui_textf(ui_color color, const char* format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ui_text(color, text);
}

void ui_fact(const char* label, const char* format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    show_label(label);
    show_wrapped(text, 0);
    ui_record(label, text);
}

void ui_progress(float fraction, const char* text) {
    ImGui::ProgressBar(fraction, {-FLT_MIN, 0}, "");
    ImGui::RenderTextClipped(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), ui_label(text).text, nullptr,
                             nullptr, {0.5f, 0.5f});
    ui_record_number(text, fraction);
}

void ui_image(sn_overlay_texture texture, sn_vec2 size) {
    ImGui::Image(reinterpret_cast<ImTextureID>(uintptr_t(texture.id)), {size.x, size.y});
}

bool ui_button(const char* label) {
    return ui_toggle(label, false);
}

bool ui_toggle(const char* label, bool on) {
    ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetStyleColorVec4(on ? ImGuiCol_Header : ImGuiCol_Button));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                          ImGui::GetStyleColorVec4(on ? ImGuiCol_SliderGrab : ImGuiCol_ButtonHovered));
    bool clicked = ImGui::Button(ui_label(label).text);
    ImGui::PopStyleColor(2);
    return end_field(label, on, clicked);
}

static void draw_icon(ui_icon icon, ImVec2 center, float radius) {
    ImDrawList* list = ImGui::GetWindowDrawList();
    ui_color color = ImGui::GetColorU32(ImGuiCol_Text);
    float way = icon == UI_ICON_BACK || icon == UI_ICON_KEY_BACK ? -1 : 1;
    auto at = [&](float x, float y) {
        return ImVec2(center.x + way * x * radius, center.y + way * y * radius);
    };
    auto bar = [&](float from, float to) {
        list->AddRectFilled(ImFloor(ImMin(at(from, -1), at(to, 1))), ImFloor(ImMax(at(from, -1), at(to, 1))),
                            color);
    };
    if (icon == UI_ICON_PLAY) {
        list->AddTriangleFilled(at(-0.8f, -1.1f), at(1.1f, 0), at(-0.8f, 1.1f), color);
    } else if (icon == UI_ICON_PAUSE) {
        bar(-0.8f, -0.2f);
        bar(0.4f, 1);
    } else if (icon == UI_ICON_STOP) {
        bar(-1, 1);
    } else if (icon == UI_ICON_BACK || icon == UI_ICON_FORWARD) {
        list->AddTriangleFilled(at(-1, -1), at(0.4f, 0), at(-1, 1), color);
        bar(0.6f, 1);
    } else {
        list->AddTriangleFilled(at(-1.5f, -0.8f), at(-0.4f, 0), at(-1.5f, 0.8f), color);
        list->AddQuadFilled(at(-0.2f, 0), at(0.7f, -0.9f), at(1.6f, 0), at(0.7f, 0.9f), color);
    }
}

bool ui_icon_button(const char* name, ui_icon icon) {
    bool clicked = ImGui::Button(ui_label(name, "##").text, {ui_em(1.9f), ImGui::GetFrameHeight()});
    draw_icon(icon, GImGui->LastItemData.Rect.GetCenter(), ui_em(0.33f));
    return end_field(name, icon, clicked);
}

bool ui_checkbox(const char* label, bool* value) {
    bool changed = ImGui::Checkbox(ui_label(label).text, value);
    return end_field(label, *value, changed);
}

bool ui_switch(const char* label, bool* value) {
    bool changed = ImGui::Checkbox(begin_field(label).text, value);
    return end_field(label, *value, changed);
}

bool ui_slider(const char* label, float* value, float least, float most, const char* format) {
    bool changed =
        ImGui::SliderFloat(begin_field(label).text, value, least, most, format, ImGuiSliderFlags_AlwaysClamp);
    return end_field(label, *value, changed);
}

bool ui_log_slider(const char* label, float* value, float least, float most, const char* format) {
    bool changed = ImGui::SliderFloat(begin_field(label).text, value, least, most, format,
                                      ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_Logarithmic);
    return end_field(label, *value, changed);
}

static const ImGuiSliderFlags DRAG_FLAGS = ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat;

bool ui_drag_floats(const char* label, float* values, uint32_t count, float speed, float least, float most) {
    bool changed = ImGui::DragScalarN(begin_field(label).text, ImGuiDataType_Float, values, int(count), speed,
                                      least < most ? &least : nullptr, least < most ? &most : nullptr, "%.5g",
                                      DRAG_FLAGS);
    char text[128] = "";
    for (uint32_t i = 0; i < ImMin(count, 4u); i++) {
        size_t length = strlen(text);
        snprintf(text + length, sizeof text - length, "%s%.6g", i > 0 ? " " : "", values[i]);
    }
    ui_record(label, text);
    return changed;
}

bool ui_drag_integer(const char* label, int64_t* value, int64_t least, int64_t most) {
    bool changed = ImGui::DragScalar(begin_field(label).text, ImGuiDataType_S64, value, 0.2f,
                                     least < most ? &least : nullptr, least < most ? &most : nullptr, nullptr,
                                     DRAG_FLAGS);
    return end_field(label, double(*value), changed);
}

bool ui_color_edit(const char* label, float* channels, uint32_t count) {
    ImGuiColorEditFlags flags = ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions |
                                (count == 4 ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha);
    bool changed = ImGui::ColorEdit4(begin_field(label).text, channels, flags);
    return end_field(label, channels[0], changed);
}

bool ui_begin_combo(const char* label, const char* shown) {
    bool open = ImGui::BeginCombo(begin_field(label).text, ui_label(shown).text, ImGuiComboFlags_HeightLarge);
    if (!open) {
        ui_record(label, shown);
    } else if (ui_key_pressed(SN_KEY_ESCAPE)) {
        ImGui::CloseCurrentPopup();
    }
    return ui_enter(open, "menu");
}

void ui_end_combo(void) {
    ui_leave();
    ImGui::EndCombo();
}

bool ui_selectable(const char* label, bool selected) {
    return end_field(label, selected, ImGui::Selectable(ui_label(label).text, selected));
}

bool ui_combo(const char* label, uint32_t* choice, const char* const* names, uint32_t count) {
    uint32_t before = *choice;
    if (ui_begin_combo(label, before < count ? names[before] : "")) {
        for (uint32_t i = 0; i < count; i++) {
            ui_push_id(i);
            *choice = ui_selectable(names[i], i == before) ? i : *choice;
            ui_pop_id();
        }
        ui_end_combo();
    }
    return *choice != before;
}

bool ui_text_input(const char* label, const char* hint, char* text, size_t capacity) {
    ui_want_glyphs(text);
    bool changed = ImGui::InputTextWithHint(begin_field(label).text, hint ? hint : "", text, capacity);
    ui_record(label, text);
    return changed;
}

struct history_lines {
    const char* const* lines;
    uint32_t count;
};

static int step_history(ImGuiInputTextCallbackData* data) {
    const history_lines* history = static_cast<const history_lines*>(data->UserData);
    if (history->count > 0) {
        uint32_t& steps = ui_get_state().history_steps;
        steps = ImMin(data->EventKey == ImGuiKey_UpArrow ? steps + 1 : ImMax(steps, 1u) - 1, history->count);
        data->DeleteChars(0, data->BufTextLen);
        data->InsertChars(0, steps > 0 ? history->lines[history->count - steps] : "");
    }
    return 0;
}

bool ui_command_input(const char* label, const char* hint, char* text, size_t capacity,
                      const char* const* history, uint32_t history_count) {
    ui_want_glyphs(text);
    history_lines lines = {history, history_count};
    bool entered = ImGui::InputTextWithHint(
        begin_field(label).text, hint ? hint : "", text, capacity,
        ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackHistory, step_history, &lines);
    ui_record(label, text);
    if (entered) {
        ui_get_state().history_steps = 0;
        take_focus(-1);
    }
    return entered;
}

bool ui_canvas(const char* name, sn_vec2 size, ui_rect* place, sn_vec2* cursor) {
    ImVec2 at = ImGui::GetCursorScreenPos(), mouse = ImGui::GetMousePos();
    *place = {at.x, at.y, ImMax(size.x, 1.0f), ImMax(size.y, 1.0f)};
    *cursor = {mouse.x, mouse.y};
    ImGui::InvisibleButton(ui_label(name).text, {place->width, place->height});
    ui_record(name);
    return ImGui::IsItemActive();
}

bool ui_is_active(void) {
    return ImGui::IsItemActive();
}

bool ui_was_activated(void) {
    return ImGui::IsItemActivated();
}

bool ui_was_deactivated(void) {
    return ImGui::IsItemDeactivated();
}

bool ui_was_double_clicked(void) {
    return ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
}

bool ui_is_any_active(void) {
    return ImGui::IsAnyItemActive();
}

void ui_tooltip(const char* text) {
    bool has_waited = GImGui->HoveredId == 0 || GImGui->HoveredIdTimer >= UI_TOOLTIP_DELAY;
    if (ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) && has_waited &&
        !ImGui::IsAnyItemActive()) {
        ImGui::BeginTooltip();
        show_wrapped(text, ui_em(28));
        ui_note("tooltip", {}, "%s", text);
        if (ImGui::IsWindowAppearing()) {
            ui_refresh();
        }
        ImGui::EndTooltip();
    }
}

void ui_drag_source(const char* kind, const void* payload, size_t size, const char* text) {
    if (ImGui::BeginDragDropSource()) {
        ImGui::SetDragDropPayload(kind, payload, size);
        ImGui::TextUnformatted(ui_label(text).text);
        ImGui::EndDragDropSource();
    }
}

bool ui_drop_target(const char* kind, void* payload, size_t size) {
    if (!ImGui::BeginDragDropTarget()) {
        return false;
    }
    const ImGuiPayload* dropped = ImGui::AcceptDragDropPayload(kind);
    bool fits = dropped && size_t(dropped->DataSize) == size;
    if (fits) {
        memcpy(payload, dropped->Data, size);
    }
    ImGui::EndDragDropTarget();
    return fits;
}
