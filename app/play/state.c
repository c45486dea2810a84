// Writing every entity, with all the fields of its components, from their declarations.
#include "play/state.h"

#include "base/file.h"
#include "base/json_writer.h"
#include "base/table.h"

#include <sinew/builtin.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct state_writer {
    sn_world* world;
    sn_json_writer json;
    sn_table places; // from handle to place in the list
} state_writer;

static void write_entity_place(state_writer* out, const char* key, sn_entity entity) {
    uint32_t place = sn_table_find(&out->places, &entity);
    if (place == SN_NONE) {
        sn_json_write_null(&out->json, key);
    } else {
        sn_json_write_integer(&out->json, key, place);
    }
}

// NOLINTBEGIN(misc-no-recursion): as deep as a layout's lists.
static void write_value(state_writer* out, const char* key, const sn_layout* layout, const char* value);

static void write_field(state_writer* out, const sn_field* field, const void* member) {
    sn_json_writer* json = &out->json;
    const char* key = field->name;
    switch (field->type) {
    case SN_FIELD_BOOL:
        sn_json_write_bool(json, key, *(const bool*)member);
        break;
    case SN_FIELD_INT:
        sn_json_write_integer(json, key, *(const int32_t*)member);
        break;
    case SN_FIELD_MASK:
        sn_json_write_integer(json, key, *(const uint32_t*)member);
        break;
    case SN_FIELD_FLOAT:
        sn_json_write_float(json, key, *(const float*)member);
        break;
    case SN_FIELD_ANGLE:
        sn_json_write_float(json, key, (float)(*(const float*)member * 180.0 / M_PI));
        break;
    case SN_FIELD_CHOICE:
        sn_json_write_string(json, key, field->choices[*(const uint32_t*)member]);
        break;
    case SN_FIELD_TEXT:
        sn_json_write_string(json, key, *(const char* const*)member);
        break;
    case SN_FIELD_ENTITY:
        write_entity_place(out, key, *(const sn_entity*)member);
        break;
    case SN_FIELD_ASSET:
        sn_json_write_string(
            json, key, sn_assets_get_info(sn_world_get_assets(out->world), *(const sn_asset_id*)member).path);
        break;
    case SN_FIELD_LIST:
        sn_json_begin_array(json, key);
        for (uint32_t i = 0; i < ((const sn_list*)member)->count; i++) {
            write_value(out, NULL, field->items,
                        (const char*)((const sn_list*)member)->items + i * field->items->byte_count);
        }
        sn_json_end_array(json);
        break;
    default:
        sn_json_write_floats(json, key, member, sn_field_get_byte_count(field->type) / sizeof(float));
    }
}

static void write_value(state_writer* out, const char* key, const sn_layout* layout, const char* value) {
    sn_json_begin_object(&out->json, key);
    for (uint32_t i = 0; i < layout->field_count; i++) {
        write_field(out, &layout->fields[i], value + layout->fields[i].offset);
    }
    sn_json_end_object(&out->json);
}
// NOLINTEND(misc-no-recursion)

// What plays, and a checksum of every joint.
static void write_animation(state_writer* out, sn_entity entity) {
    const sn_scene* scene = sn_world_get_scene(out->world);
    const sn_animation* animation = sn_scene_get_animation(scene, entity);
    const sn_animator* animator = sn_scene_get_animator(scene, entity);
    if (!animation || (!animator && animation->first.clip.index == SN_NONE)) {
        return;
    }
    const sn_model* model = sn_world_get_model(out->world, entity);
    sn_layer_status status = animator ? sn_animator_get_status(animator, 0)
                                      : (sn_layer_status){.state = "", .playback = animation->first};
    const sn_clip* clip = sn_model_get_clip(model, status.playback.clip);
    char pose[24];
    snprintf(pose, sizeof pose, "%016" PRIx64,
             sn_hash(sn_scene_get_node_matrices(scene, entity),
                     sn_model_get_counts(model)->nodes * sizeof(sn_mat4), 0));
    sn_json_begin_object(&out->json, "animation");
    sn_json_write_string(&out->json, "state", status.state);
    sn_json_write_string(&out->json, "clip", clip ? clip->name : NULL);
    sn_json_write_double(&out->json, "time", status.playback.time);
    sn_json_write_string(&out->json, "pose", pose);
    sn_json_end_object(&out->json);
}

static void write_entity(state_writer* out, sn_entity entity) {
    sn_world* world = out->world;
    sn_json_writer* json = &out->json;
    const sn_transform* own = sn_world_get_transform(world, entity);
    sn_vec3 t = own->translation, s = own->scale;
    sn_quat q = own->rotation;
    sn_json_begin_object(json, NULL);
    sn_json_write_string(json, "name", sn_world_get_name(world, entity));
    write_entity_place(out, "parent", sn_scene_get_parent(sn_world_get_scene(world), entity));
    sn_json_write_floats(json, "position", (const float[]){t.x, t.y, t.z}, 3);
    sn_json_write_floats(json, "rotation", (const float[]){q.x, q.y, q.z, q.w}, 4);
    sn_json_write_floats(json, "scale", (const float[]){s.x, s.y, s.z}, 3);
    sn_json_write_floats(json, "world", sn_world_get_matrix(world, entity)->m, 16);
    write_animation(out, entity);
    sn_json_begin_object(json, "components");
    for (sn_component component = 0; sn_world_get_type(world, component); component++) {
        const sn_component_type* type = sn_world_get_type(world, component);
        if (sn_world_get(world, entity, component)) {
            write_value(out, type->name, &type->layout, sn_world_get(world, entity, component));
        }
    }
    sn_json_end_object(json);
    sn_json_end_object(json);
}

static bool write_world(sn_world* world, FILE* stream) {
    const sn_entity none = {0};
    sn_scene* scene = sn_world_get_scene(world);
    state_writer out = {
        world, {.stream = stream}, {.context = sn_world_get_context(world), .key_size = sizeof none}};
    bool fits = true;
    for (sn_entity at = sn_scene_get_first_child(scene, none); fits && at.generation;
         at = sn_scene_get_next(scene, at, none)) {
        fits = sn_table_put(&out.places, &at, out.places.count);
    }
    sn_scene_update(scene, 0); // the last picture may have left it between two steps
    sn_json_begin_object(&out.json, NULL);
    sn_json_write_integer(&out.json, "steps", (int64_t)sn_world_get_step(world)->count);
    sn_json_write_double(&out.json, "time", sn_world_get_step(world)->time);
    sn_json_begin_array(&out.json, "entities");
    for (sn_entity at = sn_scene_get_first_child(scene, none); fits && at.generation;
         at = sn_scene_get_next(scene, at, none)) {
        write_entity(&out, at);
    }
    sn_json_end_array(&out.json);
    sn_json_end_object(&out.json);
    sn_table_free(&out.places);
    return fits;
}

exit_status write_state(sn_world* world, const char* path) {
    char* text = NULL;
    size_t size = 0;
    FILE* stream = open_memstream(&text, &size);
    bool is_whole = stream && write_world(world, stream) && !ferror(stream);
    is_whole = stream && fclose(stream) == 0 && is_whole;
    sn_diagnostic error;
    sn_status status = is_whole ? SN_OK : sn_fail_memory(&error);
    if (is_whole && strcmp(path, "-") == 0) {
        fwrite(text, 1, size, stdout);
    } else if (is_whole) {
        status = sn_file_write(path, text, size, &error);
    }
    free(text);
    return report_status(status, &error);
}
