// The font. It starts with Latin-1, and is built again when other characters come into view.
#include "ui/adapter.h"

#include <math.h>

// Beyond this it starts afresh, so that building it stays quick.
static const int MOST_GLYPHS = 4096;

void ui_want_glyphs(const char* text) {
    ui_font& font = ui_get_state().font;
    while (*text) {
        unsigned code = static_cast<unsigned char>(*text);
        text += code < 0x80 ? 1 : ImMax(ImTextCharFromUtf8(&code, text, nullptr), 1);
        if (code <= 0xff || font.sought.GetBit(code)) {
            continue;
        }
        font.sought.SetBit(code);
        uint32_t face = font.has_faces ? typefaces_find(&font.faces, code) : SN_NONE;
        if (face != SN_NONE) {
            font.glyphs.push_back({ImWchar(code), face});
            font.is_stale = true;
            ui_refresh();
        }
    }
}

// `ranges` must last until the atlas is built.
static void add_face(const ui_font& font, uint32_t index, float scale, ImVector<ImWchar>& ranges) {
    // Latin-1, the ellipsis, and the mark for all that is missing.
    static const ImWchar basics[] = {0x20, 0xff, 0x2026, 0x2026, 0xfffd, 0xfffd};
    for (size_t i = 0; index == 0 && i < IM_ARRAYSIZE(basics); i++) {
        ranges.push_back(basics[i]);
    }
    for (const ui_glyph& glyph : font.glyphs) {
        if (glyph.face == index) {
            ranges.resize(ranges.Size + 2, glyph.code);
        }
    }
    ranges.push_back(0);

    // Sizes are line heights, and it is the ems that should agree.
    const typeface& face = font.faces.items[index];
    float size = roundf(15 * scale) * face.line_height / font.faces.items[0].line_height;
    ImFontConfig config;
    config.FontNo = face.index;
    config.MergeMode = index > 0;
    config.OversampleH = 2;
    config.RasterizerMultiply = 1.15f;
    ImFontAtlas* atlas = ImGui::GetIO().Fonts;
    atlas->AddFontFromMemoryTTF(face.file.content.bytes, int(face.file.content.size), size, &config,
                                ranges.Data);
    atlas->ConfigData.back().FontDataOwnedByAtlas = false; // said beforehand, it would make a copy
}

static void build_atlas(const ui_font& font, float scale) {
    ImFontAtlas* atlas = ImGui::GetIO().Fonts;
    atlas->Clear();
    ImVector<ImWchar> ranges[TYPEFACE_CAPACITY];
    for (uint32_t i = 0; i < font.faces.count; i++) {
        add_face(font, i, scale, ranges[i]);
    }
    if (!font.has_faces) {
        ImFontConfig config;
        config.SizePixels = roundf(13 * scale);
        atlas->AddFontDefault(&config);
    }
    atlas->Build();
    atlas->Fonts[0]->AddRemapChar(UI_HASH_CODE, '#');
}

void ui_build_font(ui_state& state) {
    ui_font& font = state.font;
    font.has_faces = typefaces_find(&font.faces, 'a') != SN_NONE;
    font.is_stale = false;
    if (font.glyphs.Size > MOST_GLYPHS) {
        font.glyphs.clear();
        font.sought.Clear();
    }
    build_atlas(font, state.scale);

    ImFontAtlas* atlas = ImGui::GetIO().Fonts;
    unsigned char* pixels;
    int width, height;
    atlas->GetTexDataAsRGBA32(&pixels, &width, &height);
    sn_image image = {SN_PIXEL_RGBA8, uint32_t(width), uint32_t(height), pixels, 1};
    sn_renderer_remove_overlay_texture(state.renderer, font.texture);
    font.status = sn_renderer_add_overlay_texture(state.renderer, &image, &font.texture, &font.error);
    atlas->SetTexID(reinterpret_cast<ImTextureID>(uintptr_t(font.texture.id)));
    ui_refresh();
}

void ui_note_missing_glyphs() {
    const ui_font& font = ui_get_state().font;
    int count = 0;
    for (unsigned code = 0; code <= IM_UNICODE_CODEPOINT_MAX; code++) {
        count += font.sought.GetBit(code) && !ImGui::GetFont()->FindGlyphNoFallback(ImWchar(code));
    }
    ui_note("missing glyphs", {}, "%d", count);
}
