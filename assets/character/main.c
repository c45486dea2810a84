// Makes the built-in character: sinew_make_character OUT.glb OUT.png OUT.c
#include "atlas.h"
#include "glb.h"

#include "base/diagnostic.h"
#include "base/file.h"
#include "base/memory.h"

#include <stdlib.h>

// Too large for the stack.
static character panda;
static pack packed;

static void make_figure(figure* shape, const skeleton* bones, const float expressions[EXPRESSION_COUNT]) {
    sn_figure_add_body(shape, bones);
    sn_figure_add_head(shape, expressions);
    sn_figure_compute_normals(shape);
    sn_figure_merge_details(shape);
}

// A morph target is the whole figure made again with that expression.
static void make_character(void) {
    panda.bones = sn_skeleton_make();
    make_figure(&panda.rest, &panda.bones, (float[EXPRESSION_COUNT]){0});
    sn_figure_compute_occlusion(&panda.rest);
    for (int target = 0; target < EXPRESSION_COUNT; target++) {
        float expressions[EXPRESSION_COUNT] = {0};
        expressions[target] = 1;
        make_figure(&panda.expressions[target], &panda.bones, expressions);
    }
    sn_clips_make(&panda.bones, &panda.rest, panda.clips);
}

static sn_status save_texture(sn_context* context, const figure* shape, const char* path,
                              sn_diagnostic* error) {
    sn_image image;
    sn_status status = sn_image_allocate(context, SN_PIXEL_RGBA8, ATLAS_SIZE, ATLAS_SIZE, &image, error);
    if (status == SN_OK) {
        sn_atlas_paint(shape, &image);
        status = sn_image_save_png(context, &image, path, error);
        sn_image_free(context, &image);
    }
    return status;
}

// Writes a file that holds `content` in some form.
typedef bool wrap_function(FILE* stream, const sn_file* content);

static bool wrap_texture_in_glb(FILE* stream, const sn_file* png) {
    sn_pack_character(&packed, &panda, png->bytes, png->size);
    return sn_character_write_glb(stream, &panda, &packed);
}

static bool wrap_glb_in_source(FILE* stream, const sn_file* glb) {
    fputs("#include \"character_data.h\"\n"
          "const unsigned char sn_character_glb[] = {",
          stream);
    for (size_t i = 0; i < glb->size; i++) {
        fprintf(stream, "%s%d,", i % 32 == 0 ? "\n" : "", glb->bytes[i]);
    }
    fputs("};\nconst size_t sn_character_glb_size = sizeof sn_character_glb;\n", stream);
    return !ferror(stream);
}

static sn_status wrap_file(sn_context* context, const char* from, const char* to, wrap_function* wrap,
                           sn_diagnostic* error) {
    sn_file content;
    sn_status status = sn_file_read(context, from, &content, error);
    if (status != SN_OK) {
        return status;
    }
    char* bytes = NULL;
    size_t size = 0;
    FILE* stream = open_memstream(&bytes, &size);
    bool is_whole = stream && wrap(stream, &content);
    is_whole = stream && fclose(stream) == 0 && is_whole;
    status = is_whole ? sn_file_write(to, bytes, size, error) : sn_fail_memory(error);
    free(bytes);
    sn_free(context, content.bytes);
    return status;
}

int main(int argc, char** argv) {
    if (argc != 4) {
        fputs("usage: sinew_make_character OUT.glb OUT.png OUT.c\n", stderr);
        return 2;
    }
    const char* glb_path = argv[1];
    const char* texture_path = argv[2];
    const char* source_path = argv[3];

    make_character();

    sn_context* context = NULL;
    sn_diagnostic error;
    sn_status status = sn_context_create(NULL, &context, &error);
    if (status == SN_OK) {
        status = save_texture(context, &panda.rest, texture_path, &error);
    }
    if (status == SN_OK) {
        status = wrap_file(context, texture_path, glb_path, wrap_texture_in_glb, &error);
    }
    if (status == SN_OK) {
        status = wrap_file(context, glb_path, source_path, wrap_glb_in_source, &error);
    }
    if (status != SN_OK) {
        char text[2048];
        fprintf(stderr, "sinew_make_character: %s\n", sn_diagnostic_format(&error, text, sizeof text));
    }
    sn_context_destroy(context);
    return status == SN_OK ? 0 : 1;
}
