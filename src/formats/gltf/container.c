// The outside of a file: GLB's chunks, plain JSON, and the things that people mistake for either.
#include "formats/gltf/gltf.h"

enum {
    GLB_HEADER_SIZE = 12,
    GLB_CHUNK_HEADER_SIZE = 8,
    GLB_VERSION = 2
};

static bool starts_with(sn_gltf_bytes bytes, const char* text) {
    return bytes.size >= strlen(text) && memcmp(bytes.start, text, strlen(text)) == 0;
}

static sn_gltf_bytes skip(sn_gltf_bytes bytes, size_t count) {
    return (sn_gltf_bytes){bytes.start + count, bytes.size - count};
}

static uint32_t read_u32(const uint8_t* bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static void refuse_other_format(sn_gltf* gltf, sn_gltf_bytes content) {
    static const struct {
        const char* signature;
        const char* description;
    } formats[] = {
        {"version https://git-lfs", "a Git LFS pointer; fetch the real file with 'git lfs pull'"},
        {"<?xml", "an XML document, such as COLLADA or a server's error page"},
        {"<", "an HTML page; download the raw file instead"},
        {"//", "text that begins with a comment, which JSON does not allow"},
        {"PK\x03\x04", "a zip archive; unpack it first"},
        {"\x1f\x8b", "a gzip archive; unpack it first"},
        {"Rar!", "a RAR archive; unpack it first"},
        {"7z\xbc\xaf", "a 7-Zip archive; unpack it first"},
        {"Kaydara FBX", "an FBX model; convert it first"},
        {"; FBX", "an FBX model; convert it first"},
        {"BLENDER", "a Blender project; export it first"},
        {"\x89PNG", "a PNG image"},
        {"\xff\xd8\xff", "a JPEG image"},
        {"\xff\xfe", "UTF-16 text; save it as UTF-8"},
        {"\xfe\xff", "UTF-16 text; save it as UTF-8"},
    };
    for (size_t i = 0; i < SN_COUNT_OF(formats); i++) {
        if (starts_with(content, formats[i].signature)) {
            sn_gltf_fail(gltf, NULL, SN_ERROR_UNKNOWN_FORMAT, "this is not glTF but %s",
                         formats[i].description);
            return;
        }
    }
    sn_gltf_fail(gltf, NULL, SN_ERROR_UNKNOWN_FORMAT, "%s",
                 content.size == 0
                     ? "the file is empty"
                     : "this is not glTF: it starts with neither a GLB header nor a JSON object");
}

// Returns the JSON chunk. Some exporters declare too short a length, so chunks may run on to the file's end.
static sn_gltf_bytes read_chunks(sn_gltf* gltf, sn_gltf_bytes file, size_t declared_size) {
    sn_gltf_bytes json = {0};
    size_t offset = GLB_HEADER_SIZE;
    while (offset + GLB_CHUNK_HEADER_SIZE <= declared_size && !gltf->binary_chunk.start) {
        const uint8_t* type = file.start + offset + 4;
        sn_gltf_bytes chunk = {type + 4, read_u32(file.start + offset)};
        offset += GLB_CHUNK_HEADER_SIZE;
        if (chunk.size > file.size - offset) {
            sn_gltf_fail(gltf, NULL, SN_ERROR_TRUNCATED,
                         "the GLB's %s chunk claims %zu bytes, but only %zu are left in the file",
                         json.start ? "binary" : "JSON", chunk.size, file.size - offset);
            return json;
        }
        if (!json.start && memcmp(type, "JSON", 4) == 0) {
            json = chunk;
        } else if (memcmp(type, "BIN", 4) == 0) {
            gltf->binary_chunk = chunk;
        }
        offset += chunk.size;
    }
    if (!json.start) {
        sn_gltf_fail(gltf, NULL, SN_ERROR_UNKNOWN_FORMAT, "the GLB does not start with a JSON chunk");
    } else if (file.size > SN_MAX(offset, declared_size)) {
        sn_gltf_warn(gltf, NULL, SN_GLTF_TRAILING_BYTES,
                     "%zu bytes of padding after the GLB's end were ignored",
                     file.size - SN_MAX(offset, declared_size));
    }
    return json;
}

static sn_gltf_bytes read_glb(sn_gltf* gltf, sn_gltf_bytes file) {
    if (file.size < GLB_HEADER_SIZE) {
        sn_gltf_fail(gltf, NULL, SN_ERROR_TRUNCATED, "the file is cut short inside its GLB header");
        return file;
    }
    uint32_t version = read_u32(file.start + 4), declared_size = read_u32(file.start + 8);
    if (version != GLB_VERSION) {
        sn_gltf_fail(gltf, NULL, SN_ERROR_UNSUPPORTED_VERSION,
                     "this is GLB version %u, and only glTF 2.0 can be read", version);
    } else if (declared_size > file.size) {
        sn_gltf_fail(gltf, NULL, SN_ERROR_TRUNCATED,
                     "the file is cut short, as by an incomplete download: it has %zu of its %u bytes",
                     file.size, declared_size);
    }
    return sn_gltf_is_sound(gltf) ? read_chunks(gltf, file, declared_size) : file;
}

static sn_gltf_bytes skip_space(sn_gltf_bytes text) {
    while (text.size > 0 && text.start[0] != '\0' && strchr(" \t\r\n", text.start[0])) {
        text = skip(text, 1);
    }
    return text;
}

// The arrays that hold most of a large document's values. Only sn_gltf_get_floats reads them.
static bool is_vector(sn_text key) {
    return sn_text_equals(key, "translation") || sn_text_equals(key, "rotation") ||
           sn_text_equals(key, "scale") || sn_text_equals(key, "matrix") || sn_text_equals(key, "min") ||
           sn_text_equals(key, "max");
}

// The arrays that can be long, and that only SN_GLTF_FOR_EACH_IN reads.
static bool is_long(sn_text key) {
    static const char* const keys[] = {"accessors", "animations", "bufferViews", "cameras",    "channels",
                                       "children",  "joints",     "lights",      "materials",  "meshes",
                                       "nodes",     "samplers",   "skins",       "primitives", "targets",
                                       "textures",  "weights"};
    for (size_t i = 0; i < SN_COUNT_OF(keys); i++) {
        if (key.length > 0 && key.start[0] == keys[i][0] && sn_text_equals(key, keys[i])) {
            return true;
        }
    }
    return false;
}

void sn_gltf_open_container(sn_gltf* gltf, sn_gltf_bytes file, uint32_t page_size) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    bool is_glb = starts_with(file, "glTF");
    sn_gltf_bytes text = is_glb ? read_glb(gltf, file) : file;
    if (!sn_gltf_is_sound(gltf)) {
        return;
    }
    bool has_mark = starts_with(text, byte_order_mark);
    if (has_mark) {
        text = skip(text, strlen(byte_order_mark));
    }
    if (!is_glb && !starts_with(skip_space(text), "{")) {
        refuse_other_format(gltf, skip_space(text));
        return;
    }
    if (has_mark) {
        sn_gltf_warn(gltf, NULL, SN_GLTF_BYTE_ORDER_MARK,
                     "the byte order mark (BOM) before the JSON was ignored");
    }
    // Some exporters pad with zeros in place of spaces.
    while (text.size > 0 && text.start[text.size - 1] == '\0') {
        text.size--;
        sn_gltf_warn(gltf, NULL, SN_GLTF_ZERO_PADDING, "zero bytes of padding after the JSON were ignored");
    }
    gltf->status = sn_json_parse_with(gltf->context, (sn_text){(const char*)text.start, text.size},
                                      &(sn_json_options){gltf->options.limits, is_vector, is_long, page_size},
                                      &gltf->json, gltf->error);
    gltf->root = gltf->json.values.items;
}

void sn_gltf_check_syntax(sn_gltf* gltf) {
    if (gltf->status != SN_ERROR_OUT_OF_MEMORY) {
        sn_status status = sn_json_check_rests(&gltf->json, gltf->error);
        gltf->status = status == SN_OK ? gltf->status : status;
    }
}
