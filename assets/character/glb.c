// Describes the packed arrays in core glTF 2.0.
#include "glb.h"

#include "base/json_writer.h"

#include <stdlib.h>

// Each mesh has a node and a material of the same name.
static const char* const mesh_names[MESH_COUNT] = {[FUR] = "Fur", [FACE] = "Face"};
static const float roughnesses[MESH_COUNT] = {[FUR] = 0.8f, [FACE] = 0.22f};
static const char* const expression_names[EXPRESSION_COUNT] = {[BLINK] = "Blink", [SMILE] = "Smile"};

static void begin_named(sn_json_writer* json, const char* name) {
    sn_json_begin_object(json, NULL);
    sn_json_write_string(json, "name", name);
}

// Opens an array that holds just one object, and that object.
static void begin_only(sn_json_writer* json, const char* key) {
    sn_json_begin_array(json, key);
    sn_json_begin_object(json, NULL);
}

static void end_only(sn_json_writer* json) {
    sn_json_end_object(json);
    sn_json_end_array(json);
}

static void write_integers(sn_json_writer* json, const char* key, const int* values, int count) {
    sn_json_begin_array(json, key);
    for (int i = 0; i < count; i++) {
        sn_json_write_integer(json, NULL, values[i]);
    }
    sn_json_end_array(json);
}

static void write_joint(sn_json_writer* json, const skeleton* bones, joint_id id) {
    int children[JOINT_COUNT];
    int child_count = 0;
    for (joint_id other = HIPS; other < JOINT_COUNT; other++) {
        if (bones->joints[other].parent == id) {
            children[child_count++] = (int)other;
        }
    }
    sn_vec3 offset = sn_skeleton_get_offset(bones, id);
    begin_named(json, bones->joints[id].name);
    sn_json_write_floats(json, "translation", (float[]){offset.x, offset.y, offset.z}, 3);
    if (child_count > 0) {
        write_integers(json, "children", children, child_count);
    }
    sn_json_end_object(json);
}

static void write_scene(sn_json_writer* json, const skeleton* bones, const pack* packed) {
    sn_json_write_integer(json, "scene", 0);
    begin_only(json, "scenes");
    write_integers(json, "nodes", (int[]){ROOT, MESH_NODE(FUR), MESH_NODE(FACE)}, 1 + MESH_COUNT);
    end_only(json);

    int joints[JOINT_COUNT];
    sn_json_begin_array(json, "nodes");
    for (joint_id id = ROOT; id < JOINT_COUNT; id++) {
        write_joint(json, bones, id);
        joints[id] = (int)id;
    }
    for (int mesh = 0; mesh < MESH_COUNT; mesh++) {
        begin_named(json, mesh_names[mesh]);
        sn_json_write_integer(json, "mesh", mesh);
        sn_json_write_integer(json, "skin", 0);
        sn_json_end_object(json);
    }
    sn_json_end_array(json);

    begin_only(json, "skins");
    write_integers(json, "joints", joints, JOINT_COUNT);
    sn_json_write_integer(json, "skeleton", ROOT);
    sn_json_write_integer(json, "inverseBindMatrices", packed->inverse_binds);
    end_only(json);
}

static void write_shape(sn_json_writer* json, packed_shape shape) {
    sn_json_write_integer(json, "POSITION", shape.positions);
    sn_json_write_integer(json, "NORMAL", shape.normals);
}

static void write_mesh(sn_json_writer* json, const packed_mesh* mesh, mesh_id id) {
    begin_named(json, mesh_names[id]);
    begin_only(json, "primitives");
    sn_json_begin_object(json, "attributes");
    write_shape(json, mesh->shape);
    sn_json_write_integer(json, "TEXCOORD_0", mesh->uvs);
    sn_json_write_integer(json, "JOINTS_0", mesh->joints);
    sn_json_write_integer(json, "WEIGHTS_0", mesh->weights);
    sn_json_end_object(json);
    sn_json_write_integer(json, "indices", mesh->indices);
    sn_json_write_integer(json, "material", id);
    if (id == FACE) {
        sn_json_begin_array(json, "targets");
        for (int target = 0; target < EXPRESSION_COUNT; target++) {
            sn_json_begin_object(json, NULL);
            write_shape(json, mesh->targets[target]);
            sn_json_end_object(json);
        }
        sn_json_end_array(json);
    }
    end_only(json);

    if (id == FACE) {
        sn_json_begin_object(json, "extras");
        sn_json_begin_array(json, "targetNames");
        for (int target = 0; target < EXPRESSION_COUNT; target++) {
            sn_json_write_string(json, NULL, expression_names[target]);
        }
        sn_json_end_array(json);
        sn_json_end_object(json);
    }
    sn_json_end_object(json);
}

static void write_materials(sn_json_writer* json, const pack* packed) {
    enum {
        LINEAR = 9729,
        LINEAR_MIPMAP_LINEAR = 9987,
        CLAMP_TO_EDGE = 33071,
    };
    sn_json_begin_array(json, "materials");
    for (int mesh = 0; mesh < MESH_COUNT; mesh++) {
        begin_named(json, mesh_names[mesh]);
        sn_json_begin_object(json, "pbrMetallicRoughness");
        sn_json_begin_object(json, "baseColorTexture");
        sn_json_write_integer(json, "index", 0);
        sn_json_end_object(json);
        sn_json_write_float(json, "metallicFactor", 0);
        sn_json_write_float(json, "roughnessFactor", roughnesses[mesh]);
        sn_json_end_object(json);
        sn_json_end_object(json);
    }
    sn_json_end_array(json);

    begin_only(json, "textures");
    sn_json_write_integer(json, "source", 0);
    sn_json_write_integer(json, "sampler", 0);
    end_only(json);

    begin_only(json, "samplers");
    sn_json_write_integer(json, "magFilter", LINEAR);
    sn_json_write_integer(json, "minFilter", LINEAR_MIPMAP_LINEAR);
    sn_json_write_integer(json, "wrapS", CLAMP_TO_EDGE);
    sn_json_write_integer(json, "wrapT", CLAMP_TO_EDGE);
    end_only(json);

    begin_only(json, "images");
    sn_json_write_string(json, "mimeType", "image/png");
    sn_json_write_integer(json, "bufferView", packed->accessor_count);
    end_only(json);
}

static void write_animation(sn_json_writer* json, const clip* motion, const packed_clip* arrays) {
    begin_named(json, motion->name);
    sn_json_begin_array(json, "samplers");
    for (int i = 0; i < arrays->channel_count; i++) {
        sn_json_begin_object(json, NULL);
        sn_json_write_integer(json, "input", arrays->times);
        sn_json_write_integer(json, "output", arrays->channels[i].values);
        sn_json_end_object(json);
    }
    sn_json_end_array(json);

    sn_json_begin_array(json, "channels");
    for (int i = 0; i < arrays->channel_count; i++) {
        sn_json_begin_object(json, NULL);
        sn_json_write_integer(json, "sampler", i);
        sn_json_begin_object(json, "target");
        sn_json_write_integer(json, "node", arrays->channels[i].node);
        sn_json_write_string(json, "path", arrays->channels[i].path);
        sn_json_end_object(json);
        sn_json_end_object(json);
    }
    sn_json_end_array(json);

    sn_json_begin_object(json, "extras");
    sn_json_write_float(json, "speed", motion->speed);
    sn_json_end_object(json);
    sn_json_end_object(json);
}

static void write_view(sn_json_writer* json, size_t offset, size_t size, int target) {
    sn_json_begin_object(json, NULL);
    sn_json_write_integer(json, "buffer", 0);
    sn_json_write_integer(json, "byteOffset", (int64_t)offset);
    sn_json_write_integer(json, "byteLength", (int64_t)size);
    if (target != 0) {
        sn_json_write_integer(json, "target", target);
    }
    sn_json_end_object(json);
}

static void write_arrays(sn_json_writer* json, const pack* packed) {
    sn_json_begin_array(json, "accessors");
    for (int i = 0; i < packed->accessor_count; i++) {
        const accessor* array = &packed->accessors[i];
        sn_json_begin_object(json, NULL);
        sn_json_write_integer(json, "bufferView", i);
        sn_json_write_integer(json, "componentType", array->form->component_type);
        sn_json_write_string(json, "type", array->form->type);
        sn_json_write_integer(json, "count", array->count);
        if (array->form->is_bounded) {
            sn_json_write_floats(json, "min", array->min, (size_t)array->form->width);
            sn_json_write_floats(json, "max", array->max, (size_t)array->form->width);
        }
        sn_json_end_object(json);
    }
    sn_json_end_array(json);

    sn_json_begin_array(json, "bufferViews");
    for (const accessor* array = packed->accessors; array < packed->accessors + packed->accessor_count;
         array++) {
        write_view(json, array->offset, array->size, array->form->target);
    }
    write_view(json, packed->image_offset, packed->image_size, 0);
    sn_json_end_array(json);

    begin_only(json, "buffers");
    sn_json_write_integer(json, "byteLength", (int64_t)packed->size);
    end_only(json);
}

static void write_document(sn_json_writer* json, const character* panda, const pack* packed) {
    sn_json_begin_object(json, NULL);
    sn_json_begin_object(json, "asset");
    sn_json_write_string(json, "version", "2.0");
    sn_json_write_string(json, "generator", "Sinew " SN_VERSION_STRING);
    sn_json_end_object(json);

    write_scene(json, &panda->bones, packed);
    sn_json_begin_array(json, "meshes");
    write_mesh(json, &packed->meshes[FUR], FUR);
    write_mesh(json, &packed->meshes[FACE], FACE);
    sn_json_end_array(json);
    write_materials(json, packed);
    sn_json_begin_array(json, "animations");
    for (int i = 0; i < CLIP_COUNT; i++) {
        write_animation(json, &panda->clips[i], &packed->clips[i]);
    }
    sn_json_end_array(json);
    write_arrays(json, packed);
    sn_json_end_object(json);
}

static void write_word(FILE* stream, size_t value) {
    for (int shift = 0; shift < 32; shift += 8) {
        fputc((uint8_t)(value >> shift), stream);
    }
}

static void write_chunk(FILE* stream, const char type[4], const void* bytes, size_t size) {
    write_word(stream, size);
    fwrite(type, 1, 4, stream);
    fwrite(bytes, 1, size, stream);
}

bool sn_character_write_glb(FILE* stream, const character* panda, const pack* packed) {
    const size_t header_size = 12;
    const size_t chunk_header_size = 8;
    char* text = NULL;
    size_t text_size = 0;
    sn_json_writer json = {.stream = open_memstream(&text, &text_size)};
    if (!json.stream) {
        return false;
    }
    write_document(&json, panda, packed);
    fputs("   ", json.stream); // a chunk is padded to a multiple of 4 bytes
    bool is_whole = !ferror(json.stream);
    is_whole = fclose(json.stream) == 0 && is_whole;
    text_size -= text_size % 4;

    if (is_whole) {
        fputs("glTF", stream);
        write_word(stream, 2);
        write_word(stream, header_size + 2 * chunk_header_size + text_size + packed->size);
        write_chunk(stream, "JSON", text, text_size);
        write_chunk(stream, "BIN", packed->bytes, packed->size);
    }
    free(text);
    return is_whole && !ferror(stream);
}
