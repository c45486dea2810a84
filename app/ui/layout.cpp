// Panels, lists, menus, popups and shapes.
#include "ui/adapter.h"

#include <math.h>
#include <stdio.h>

static ImVec2 to_imgui(sn_vec2 v) {
    return {v.x, v.y};
}

bool ui_enter(bool begun, const char* name) {
    if (begun) {
        ui_get_state().panels.push_back(name);
    }
    return begun;
}

void ui_leave() {
    ui_get_state().panels.pop_back();
}

float ui_em(float count) {
    return roundf(count * ImGui::GetFontSize());
}

float ui_get_row_height(void) {
    return ImGui::GetFrameHeightWithSpacing();
}

bool ui_begin_panel(const char* name, ui_rect place, unsigned flags) {
    bool floating = flags & UI_PANEL_FLOATING;
    ImGuiWindowFlags window_flags = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                    ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;
    window_flags |= floating ? 0 : ImGuiWindowFlags_NoBringToFrontOnFocus;
    if (flags & UI_PANEL_NO_SCROLL) {
        window_flags |= ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
    }
    ImGui::SetNextWindowPos({place.x, place.y});
    ImGui::SetNextWindowSize({ImMax(place.width, 1.0f), floating ? 0 : ImMax(place.height, 1.0f)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, floating ? ui_em(0.4f) : 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, floating ? 1.0f : 0.0f);
    bool begun = ImGui::Begin(ui_label(name).text, nullptr, window_flags);
    ImGui::PopStyleVar(2);
    if (!begun) {
        ImGui::End();
    }
    return ui_enter(begun, name);
}

void ui_end_panel(void) {
    ui_leave();
    ImGui::End();
}

void ui_resize_handle(ui_side side, float* size, float least, float most) {
    ImGuiWindow* window = ImGui::GetCurrentWindow();
    ImRect whole = window->Rect(), handle = whole;
    float thickness = ui_em(0.3f);
    ImVec2 mouse = ImGui::GetMousePos();
    float wanted;
    if (side == UI_LEFT) {
        handle.Max.x = whole.Min.x + thickness;
        wanted = whole.Max.x - mouse.x;
    } else if (side == UI_RIGHT) {
        handle.Min.x = whole.Max.x - thickness;
        wanted = mouse.x - whole.Min.x;
    } else {
        handle.Max.y = whole.Min.y + thickness;
        wanted = whole.Max.y - mouse.y;
    }
    ImGui::PushClipRect(whole.Min, whole.Max, false);
    ImGuiID id = window->GetID("#resize");
    bool hovered = false, held = false;
    if (ImGui::ItemAdd(handle, id)) {
        ImGui::ButtonBehavior(handle, id, &hovered, &held);
    }
    if (hovered || held) {
        ImGui::SetMouseCursor(side == UI_TOP ? ImGuiMouseCursor_ResizeNS : ImGuiMouseCursor_ResizeEW);
        window->DrawList->AddRectFilled(handle.Min, handle.Max, ImGui::GetColorU32(ImGuiCol_Header));
    }
    ImGui::PopClipRect();
    if (held) {
        *size = ImClamp(wanted, least, most);
    }
}

bool ui_begin_region(const char* name, float height) {
    bool begun = ImGui::BeginChild(ui_label(name).text, {0, height});
    if (!begun) {
        ImGui::EndChild();
    }
    return ui_enter(begun, name);
}

void ui_end_region(void) {
    const char* name = ui_get_state().panels.back();
    ui_leave();
    ImGui::EndChild();
    ui_record(name);
}

void ui_follow_end(void) {
    if (ImGui::GetScrollY() >= ImGui::GetScrollMaxY()) {
        ImGui::SetScrollHereY(1);
    }
}

void ui_reveal(void) {
    float y = ImGui::GetCursorPosY() - ImGui::GetScrollY();
    if (y < 0 || y > ImGui::GetWindowHeight()) {
        ImGui::SetScrollHereY(1);
        ui_refresh();
    }
}

bool ui_begin_tabs(const char* name) {
    return ImGui::BeginTabBar(ui_label(name).text, ImGuiTabBarFlags_NoTooltip);
}

void ui_end_tabs(void) {
    ImGui::EndTabBar();
}

bool ui_begin_tab(const char* label, bool bring_forward) {
    bool open =
        ImGui::BeginTabItem(ui_label(label).text, nullptr, bring_forward ? ImGuiTabItemFlags_SetSelected : 0);
    ui_record_number(label, open);
    return open;
}

void ui_end_tab(void) {
    ImGui::EndTabItem();
}

bool ui_section(const char* label, bool starts_open, bool* removed) {
    bool kept = true;
    ImGui::PushStyleColor(ImGuiCol_Header, UI_RGBA(39, 42, 49, 255));
    bool open = ImGui::CollapsingHeader(ui_label(label).text, removed ? &kept : nullptr,
                                        starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    ImGui::PopStyleColor();
    ui_record_number(label, open);
    if (removed) {
        *removed = !kept;
    }
    return open;
}

bool ui_begin_table(const char* name, uint32_t column_count, const char* const* headings) {
    if (!ImGui::BeginTable(ui_label(name).text, int(column_count),
                           ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX)) {
        return false;
    }
    for (uint32_t i = 0; i < column_count; i++) {
        ImGui::TableSetupColumn(headings ? ui_label(headings[i]).text : nullptr,
                                i == 0 ? ImGuiTableColumnFlags_WidthStretch
                                       : ImGuiTableColumnFlags_WidthFixed);
    }
    if (headings) {
        ImGui::TableHeadersRow();
    }
    return true;
}

void ui_next_cell(void) {
    ImGui::TableNextColumn();
}

void ui_end_table(void) {
    ImGui::EndTable();
}

void ui_same_line(void) {
    ImGui::SameLine();
}

void ui_separator(void) {
    ImGui::Separator();
}

void ui_space(void) {
    ImGui::Spacing();
}

sn_vec2 ui_get_room(void) {
    ImVec2 room = ImGui::GetContentRegionAvail();
    return {room.x, room.y};
}

void ui_push_id(uint64_t id) {
    const char* bytes = reinterpret_cast<const char*>(&id);
    ImGui::PushOverrideID(ImHashData(bytes, sizeof id, ImGui::GetCurrentWindow()->IDStack.back()));
}

void ui_pop_id(void) {
    ImGui::PopID();
}

void ui_push_disabled(bool disabled) {
    ImGui::BeginDisabled(disabled);
}

void ui_pop_disabled(void) {
    ImGui::EndDisabled();
}

void ui_rows(uint32_t count, uint32_t reveal, void (*show)(void* user, uint32_t row), void* user) {
    float top = ImGui::GetCursorPosY(), height = ImGui::GetTextLineHeightWithSpacing();
    ImGuiListClipper clipper;
    clipper.Begin(int(count));
    while (clipper.Step()) {
        height = clipper.ItemsHeight > 0 ? clipper.ItemsHeight : height;
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; row++) {
            ImGui::PushID(row);
            show(user, uint32_t(row));
            ImGui::PopID();
        }
    }
    float y = top + float(reveal) * height, seen = ImGui::GetWindowHeight();
    if (reveal < count && (y < ImGui::GetScrollY() || y + height > ImGui::GetScrollY() + seen)) {
        ImGui::SetScrollY(ImMax(y - seen / 2, 0.0f));
        ui_refresh();
    }
}

ui_row_event ui_tree_row(const ui_row* row) {
    ImVec2 at = ImGui::GetCursorScreenPos();
    float em = ImGui::GetFontSize(), width = ImGui::GetContentRegionAvail().x;
    // However deep it lies, some of the name shows.
    float arrow = at.x + floorf(ImMin(float(row->depth) * 0.55f * em, width * 0.45f));
    ImGui::PushStyleColor(
        ImGuiCol_HeaderHovered,
        ImGui::GetStyleColorVec4(row->selected ? ImGuiCol_SliderGrab : ImGuiCol_HeaderHovered));
    bool clicked = ImGui::Selectable(ui_label(row->label, "##").text, row->selected, 0, {0, em});
    ImGui::PopStyleColor();
    ui_record_number(row->label, row->selected);
    if (!ImGui::IsItemVisible()) {
        return UI_ROW_NOTHING;
    }
    ImDrawList* list = ImGui::GetWindowDrawList();
    if (row->has_children) {
        ImGui::RenderArrow(list, {arrow, at.y + 0.15f * em}, UI_DIM,
                           row->open ? ImGuiDir_Down : ImGuiDir_Right, 0.7f);
        char name[256];
        snprintf(name, sizeof name, "arrow/%s", row->label);
        ui_note(name, {arrow, at.y, em, em}, "%d", row->open);
    }
    ui_want_glyphs(row->detail ? row->detail : "");
    float end = at.x + width - 0.3f * em;
    float spare = end - arrow - 1.4f * em - ImGui::CalcTextSize(row->label).x;
    if (spare < 0.4f * em) {
        ui_tooltip(row->label); // it is cut off
    }
    if (row->detail && ImGui::CalcTextSize(row->detail).x <= spare) {
        end -= ImGui::CalcTextSize(row->detail).x;
        list->AddText({end, at.y}, row->selected ? UI_PLAIN : UI_DIM, row->detail);
        end -= 0.4f * em;
    }
    ImGui::PushStyleColor(ImGuiCol_Text, row->color ? row->color : UI_PLAIN);
    ImGui::RenderTextEllipsis(list, {arrow + em, at.y}, {end, at.y + em}, end, end, ui_label(row->label).text,
                              nullptr, nullptr);
    ImGui::PopStyleColor();
    float x = ImGui::GetMousePos().x;
    bool on_arrow = row->has_children && x >= arrow - 0.3f * em && x < arrow + em;
    return !clicked ? UI_ROW_NOTHING : on_arrow ? UI_ROW_TOGGLED : UI_ROW_CLICKED;
}

static bool enter_popup(bool begun) {
    if (begun && ui_key_pressed(SN_KEY_ESCAPE)) {
        ImGui::CloseCurrentPopup();
    }
    return ui_enter(begun, "menu");
}

bool ui_begin_menu_bar(void) {
    return ui_enter(ImGui::BeginMainMenuBar(), "menu");
}

void ui_end_menu_bar(void) {
    ui_leave();
    ImGui::EndMainMenuBar();
}

float ui_get_menu_bar_height(void) {
    return ImGui::GetFrameHeight();
}

bool ui_begin_menu(const char* label) {
    bool open = ImGui::BeginMenu(ui_label(label).text);
    if (!open) {
        ui_record(label);
    }
    return enter_popup(open);
}

void ui_end_menu(void) {
    ui_leave();
    ImGui::EndMenu();
}

bool ui_menu_item(const char* label, const char* shortcut, bool checked) {
    bool chosen = ImGui::MenuItem(ui_label(label).text, shortcut, checked);
    ui_record_number(label, checked);
    return chosen;
}

void ui_open_popup(const char* name) {
    ImGui::OpenPopup(ui_label(name).text);
}

bool ui_begin_popup(const char* name) {
    return enter_popup(ImGui::BeginPopup(ui_label(name).text));
}

bool ui_begin_context_menu(void) {
    return enter_popup(ImGui::BeginPopupContextItem());
}

void ui_end_popup(void) {
    ui_leave();
    ImGui::EndPopup();
}

bool ui_begin_modal(const char* title, bool* open, float width) {
    ui_label label(title);
    if (*open && !ImGui::IsPopupOpen(label.text)) {
        ImGui::OpenPopup(label.text);
        ui_refresh();
    }
    ImVec2 display = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({display.x / 2, display.y / 2}, ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::SetNextWindowSize({ImMin(width, display.x), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, ui_em(0.4f));
    // It closes the popup itself once `*open` is false.
    bool begun =
        ImGui::BeginPopupModal(label.text, open, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar();
    if (begun && ui_key_pressed(SN_KEY_ESCAPE) && !ImGui::IsWindowAppearing()) {
        *open = false;
    }
    ui_get_state().modal_is_open = open;
    return ui_enter(begun, title);
}

void ui_end_modal(void) {
    if (!*ui_get_state().modal_is_open) {
        ImGui::CloseCurrentPopup(); // at once, so that the next key is not withheld
    }
    ui_end_popup();
}

static ImDrawList* get_draw_list() {
    return ui_get_state().panels.empty() ? ImGui::GetBackgroundDrawList() : ImGui::GetWindowDrawList();
}

static ImDrawList* trace(const sn_vec2* points, uint32_t count) {
    ImDrawList* list = get_draw_list();
    for (uint32_t i = 0; i < count; i++) {
        list->PathLineTo(to_imgui(points[i]));
    }
    return list;
}

void ui_draw_line(sn_vec2 from, sn_vec2 to, ui_color color, float width) {
    get_draw_list()->AddLine(to_imgui(from), to_imgui(to), color, width);
}

void ui_draw_path(const sn_vec2* points, uint32_t count, bool closed, ui_color color, float width) {
    trace(points, count)->PathStroke(color, closed ? ImDrawFlags_Closed : 0, width);
}

void ui_draw_polygon(const sn_vec2* points, uint32_t count, ui_color color) {
    trace(points, count)->PathFillConvex(color);
}

void ui_draw_rect(ui_rect rect, ui_color color, float rounding) {
    get_draw_list()->AddRectFilled({rect.x, rect.y}, {rect.x + rect.width, rect.y + rect.height}, color,
                                   rounding);
}

void ui_draw_circle(sn_vec2 center, float radius, ui_color color, float width) {
    if (width > 0) {
        get_draw_list()->AddCircle(to_imgui(center), radius, color, 0, width);
    } else {
        get_draw_list()->AddCircleFilled(to_imgui(center), radius, color);
    }
}

void ui_draw_text(sn_vec2 top_left, ui_color color, const char* text) {
    ui_want_glyphs(text);
    get_draw_list()->AddText(to_imgui(top_left), color, text);
}
