// Colours and spacing.
#include "ui/adapter.h"

static void set_colors(ImGuiStyle& style) {
    const ui_color panel = UI_RGBA(30, 32, 37, 255), well = UI_RGBA(23, 25, 29, 255);
    const ui_color field = UI_RGBA(46, 50, 58, 255), hovered = UI_RGBA(62, 68, 80, 255);
    const ui_color chosen = UI_RGBA(44, 88, 148, 255), line = UI_RGBA(56, 60, 69, 255);
    const struct {
        ImGuiCol slot;
        ui_color color;
    } colors[] = {
        {ImGuiCol_Text, UI_PLAIN},
        {ImGuiCol_TextDisabled, UI_DIM},
        {ImGuiCol_WindowBg, panel},
        {ImGuiCol_PopupBg, UI_RGBA(36, 39, 45, 255)},
        {ImGuiCol_MenuBarBg, well},
        {ImGuiCol_TitleBg, well},
        {ImGuiCol_TitleBgActive, well},
        {ImGuiCol_Border, line},
        {ImGuiCol_Separator, line},
        {ImGuiCol_FrameBg, field},
        {ImGuiCol_FrameBgHovered, hovered},
        {ImGuiCol_FrameBgActive, hovered},
        {ImGuiCol_Button, field},
        {ImGuiCol_ButtonHovered, hovered},
        {ImGuiCol_ButtonActive, chosen},
        {ImGuiCol_Header, chosen},
        {ImGuiCol_HeaderHovered, hovered},
        {ImGuiCol_HeaderActive, chosen},
        {ImGuiCol_Tab, panel},
        {ImGuiCol_TabHovered, hovered},
        {ImGuiCol_TabActive, chosen},
        {ImGuiCol_CheckMark, UI_ACCENT},
        {ImGuiCol_SliderGrab, UI_RGBA(54, 102, 168, 255)},
        {ImGuiCol_SliderGrabActive, UI_ACCENT},
        {ImGuiCol_PlotHistogram, chosen},
        {ImGuiCol_ScrollbarBg, 0},
        {ImGuiCol_ScrollbarGrab, hovered},
        {ImGuiCol_TableHeaderBg, well},
        {ImGuiCol_TableRowBgAlt, UI_RGBA(255, 255, 255, 7)},
        {ImGuiCol_DragDropTarget, UI_ACCENT},
        {ImGuiCol_ModalWindowDimBg, UI_RGBA(0, 0, 0, 120)},
    };
    ImGui::StyleColorsDark(&style);
    for (const auto& entry : colors) {
        style.Colors[entry.slot] = ImGui::ColorConvertU32ToFloat4(entry.color);
    }
}

void ui_apply_theme(float scale) {
    ImGuiStyle style;
    style.WindowPadding = {10, 8};
    style.FramePadding = {7, 4};
    style.ItemSpacing = {6, 5};
    style.CellPadding = {6, 2};
    style.WindowMinSize = {8, 8};
    style.WindowBorderSize = 0;
    style.ScrollbarSize = 11;
    style.GrabMinSize = 12;
    style.FrameRounding = style.GrabRounding = style.TabRounding = style.PopupRounding = 4;
    style.ScaleAllSizes(scale);
    set_colors(style);
    ImGui::GetStyle() = style;
}
