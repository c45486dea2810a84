#include "ui/typefaces.h"

#include "base/library.h"
#include "base/memory.h"

#include <stb_truetype.h>
#include <stdio.h>

// What is used of libfontconfig.so.1, so that neither it nor its header is needed. A result of 0 is a match.
typedef struct fontconfig {
    void* (*load_config)(void);
    void (*destroy_config)(void* config);
    void* (*parse)(const char* name);
    int (*substitute)(void* config, void* pattern, int kind);
    void (*substitute_defaults)(void* pattern);
    void* (*match)(void* config, void* pattern, int* result);
    int (*get_string)(const void* pattern, const char* key, int position, const char** value);
    int (*get_integer)(const void* pattern, const char* key, int position, int* value);
    void (*destroy_pattern)(void* pattern);
    void* config;
} fontconfig;

static const char* const function_names[] = {"FcInitLoadConfigAndFonts",
                                             "FcConfigDestroy",
                                             "FcNameParse",
                                             "FcConfigSubstitute",
                                             "FcDefaultSubstitute",
                                             "FcFontMatch",
                                             "FcPatternGetString",
                                             "FcPatternGetInteger",
                                             "FcPatternDestroy",
                                             NULL};

static bool maps_all(const void* bytes, size_t size) {
    (void)bytes;
    (void)size;
    return true;
}

// False for a file that Dear ImGui, which uses the same reader, could not draw with.
static bool has_character(const typeface* face, uint32_t code, stbtt_fontinfo* info) {
    const size_t header_size = 16;
    sn_file file = face->file.content;
    int offset = file.size >= header_size ? stbtt_GetFontOffsetForIndex(file.bytes, face->index) : -1;
    return offset >= 0 && stbtt_InitFont(info, file.bytes, offset) &&
           stbtt_FindGlyphIndex(info, (int)code) != 0;
}

static bool open_face(typefaces* all, const char* path, int index, uint32_t code) {
    typeface face = {.index = index};
    stbtt_fontinfo info;
    if (sn_file_hold(all->context, path, maps_all, &face.file, NULL) != SN_OK) {
        return false;
    }
    if (!has_character(&face, code, &info)) {
        sn_file_let_go(all->context, &face.file);
        return false;
    }
    face.line_height = stbtt_ScaleForMappingEmToPixels(&info, 1) / stbtt_ScaleForPixelHeight(&info, 1);
    all->items[all->count++] = face;
    return true;
}

static bool open_usual_face(typefaces* all, uint32_t code) {
    static const char* const paths[] = {
        "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",   // Debian
        "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf", // Fedora
        "/usr/share/fonts/TTF/DejaVuSans.ttf",               // Arch
    };
    for (size_t i = 0; i < SN_COUNT_OF(paths); i++) {
        if (open_face(all, paths[i], 0, code)) {
            return true;
        }
    }
    return false;
}

static const fontconfig* get_fontconfig(typefaces* all) {
    if (!all->has_sought_fontconfig) {
        all->has_sought_fontconfig = true;
        fontconfig* made = sn_alloc(all->context, 1, sizeof *made);
        if (made && sn_library_load("libfontconfig.so.1", function_names, made, NULL) == SN_OK &&
            (made->config = made->load_config()) != NULL) {
            all->fontconfig = made;
        } else {
            sn_free(all->context, made);
        }
    }
    return all->fontconfig;
}

static bool open_best_face(typefaces* all, uint32_t code) {
    const fontconfig* fc = get_fontconfig(all);
    char name[96];
    snprintf(name, sizeof name, "sans-serif:outline=true:color=false:variable=false:charset=%x", code);
    void* pattern = fc ? fc->parse(name) : NULL;
    if (!pattern) {
        return false;
    }
    fc->substitute(fc->config, pattern, 0);
    fc->substitute_defaults(pattern);
    int result, index = 0;
    void* found = fc->match(fc->config, pattern, &result);
    fc->destroy_pattern(pattern);
    if (!found) {
        return false;
    }
    const char* path;
    fc->get_integer(found, "index", 0, &index);
    // The upper half of the index chooses a variation, which cannot be drawn.
    bool is_open = fc->get_string(found, "file", 0, &path) == 0 && open_face(all, path, index & 0xffff, code);
    fc->destroy_pattern(found);
    return is_open;
}

uint32_t typefaces_find(typefaces* all, uint32_t code) {
    for (uint32_t i = 0; i < all->count; i++) {
        stbtt_fontinfo info;
        if (has_character(&all->items[i], code, &info)) {
            return i;
        }
    }
    bool is_open = (all->count == 0 && open_usual_face(all, code)) ||
                   (all->count < TYPEFACE_CAPACITY && open_best_face(all, code));
    return is_open ? all->count - 1 : SN_NONE;
}

void typefaces_free(typefaces* all) {
    for (uint32_t i = 0; i < all->count; i++) {
        sn_file_let_go(all->context, &all->items[i].file);
    }
    if (all->fontconfig) {
        all->fontconfig->destroy_config(all->fontconfig->config);
        sn_free(all->context, all->fontconfig);
    }
}
