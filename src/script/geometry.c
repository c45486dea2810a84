// The methods that change what an entity draws: a mesh from another entity, or one built from numbers.
#include "script/script.h"

#include "world/shapes.h"

#include <inttypes.h>
#include <stdio.h>

static const sn_model* get_model(lua_State* lua, sn_entity entity) {
    const sn_model* model = sn_world_get_model(sn_lua_get_world(lua), entity);
    if (!model) {
        sn_lua_fail(lua, "swap_mesh needs entities whose models or shapes have loaded");
    }
    return model;
}

// The node that the argument names, or for nil the first that has a mesh.
static sn_node_id read_node(lua_State* lua, int index, const sn_model* model) {
    const char* name = lua_isnoneornil(lua, index) ? NULL : sn_lua_read_text(lua, index, "a node's name");
    sn_node_id id = name ? sn_model_find_node(model, name) : (sn_node_id){0};
    while (!name && sn_model_get_node(model, id) && sn_model_get_node(model, id)->mesh.index == SN_NONE) {
        id.index++;
    }
    if (!sn_model_get_node(model, id)) {
        sn_lua_fail(lua, "the model has no node \"%s\"", name ? name : "with a mesh");
    }
    return id;
}

static int swap_mesh(lua_State* lua) {
    sn_entity entity = sn_lua_read_entity(lua, 1, "swap_mesh");
    sn_node_id node = read_node(lua, 2, get_model(lua, entity));
    sn_lua_spend(lua, SN_COST_CHANGE);
    const sn_model* source = NULL;
    sn_mesh_id mesh = {SN_NONE};
    if (lua_toboolean(lua, 3)) {
        source = get_model(lua, sn_lua_read_entity(lua, 3, "swap_mesh"));
        mesh = sn_model_get_node(source, read_node(lua, 4, source))->mesh;
    } else if (lua_isboolean(lua, 3)) {
        source = get_model(lua, entity);
    }
    sn_diagnostic error;
    sn_lua_check_status(
        lua, sn_scene_override_mesh(sn_lua_get_world(lua)->scene, entity, node, source, mesh, &error),
        &error);
    return 0;
}

// Pushes an array of the mesh at index 2, and returns its length: 0 if there is none.
static uint32_t push_array(lua_State* lua, const char* key) {
    if (sn_lua_get(lua, 2, key) && !lua_istable(lua, -1)) {
        sn_lua_fail(lua, "%s needs a table, not %s", key, luaL_typename(lua, -1));
    }
    uint32_t count = (uint32_t)SN_MIN(lua_rawlen(lua, -1), UINT32_MAX);
    sn_lua_spend(lua, count);
    return count;
}

// Leaves the memory on the stack. `count` is that of the vertices, or 0 until the positions have told it.
static const void* read_attribute(lua_State* lua, const char* key, uint32_t width, uint32_t* count) {
    uint32_t given = push_array(lua, key);
    if (given == 0) {
        return NULL;
    }
    if (*count != 0 && given != *count) {
        sn_lua_fail(lua, "there are %u positions, but %u %s", *count, given, key);
    }
    *count = given;
    float* floats = lua_newuserdatauv(lua, sizeof(float) * width * given, 0);
    for (uint32_t i = 0; i < given; i++) {
        lua_rawgeti(lua, -2, (lua_Integer)i + 1);
        sn_lua_read_floats(lua, -1, key, floats + (size_t)i * width, width);
        lua_pop(lua, 1);
    }
    return floats;
}

static void read_indices(lua_State* lua, sn_primitive* primitive) {
    primitive->index_count = push_array(lua, "indices");
    uint32_t* indices = lua_newuserdatauv(lua, sizeof *indices * primitive->index_count, 0);
    for (uint32_t i = 0; i < primitive->index_count; i++) {
        lua_rawgeti(lua, -2, (lua_Integer)i + 1);
        lua_Integer vertex = lua_tointeger(lua, -1);
        if (vertex < 1 || vertex > primitive->vertex_count) {
            sn_lua_fail(lua, "indices[%u] is not from 1 to %u", i + 1, primitive->vertex_count);
        }
        indices[i] = (uint32_t)vertex - 1;
        lua_pop(lua, 1);
    }
    primitive->indices = primitive->index_count > 0 ? indices : NULL;
}

// Forgets the meshes that are gone, and leaves room in the list for one more.
static void check_room(lua_State* lua, size_t byte_count) {
    sn_scripts* scripts = sn_lua_get_machine(lua)->scripts;
    sn_lua_spend(lua, SN_COST_ENTITY + (lua_Integer)scripts->meshes.count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scripts->meshes.count; i++) {
        sn_built_mesh mesh = scripts->meshes.items[i];
        if (sn_assets_get(scripts->world->assets, mesh.model)) {
            scripts->meshes.items[kept++] = mesh;
            byte_count += mesh.byte_count;
        }
    }
    scripts->meshes.count = kept;
    if (byte_count > scripts->limits.bytes ||
        !SN_ARRAY_RESERVE(scripts->world->context, scripts->meshes, (size_t)kept + 1)) {
        sn_lua_fail(lua, "out of memory, of which built meshes have up to %" PRIu64 " bytes",
                    scripts->limits.bytes);
    }
}

// The entity's model component is all that holds the model afterwards.
static sn_status show_primitive(sn_scripts* scripts, sn_entity entity, const sn_primitive* primitive,
                                sn_asset_id* id, sn_diagnostic* error) {
    sn_world* world = scripts->world;
    char path[64];
    snprintf(path, sizeof path, SN_BUILTIN "meshes/%" PRIu64, ++scripts->mesh_serial);
    sn_material clay = sn_shape_make_clay();
    sn_model* model;
    sn_status status = sn_primitive_make_model(world->context, primitive, &clay, &model, error);
    status = status == SN_OK ? sn_assets_put(world->assets, SN_ASSET_MODEL, path, model, id, error) : status;
    if (status == SN_OK) {
        sn_world_remove(world, entity, SN_COMPONENT_SHAPE);
        status = sn_world_set_field(world, entity, SN_COMPONENT_MODEL, "file", id, error);
        sn_assets_drop(world->assets, *id);
    }
    return status;
}

static int build_mesh(lua_State* lua) {
    sn_scripts* scripts = sn_lua_get_machine(lua)->scripts;
    sn_entity entity = sn_lua_read_entity(lua, 1, "build_mesh");
    sn_lua_check_keys(lua, 2,
                      (const char* const[]){"positions", "normals", "uvs", "colors", "indices", NULL});
    sn_primitive primitive = SN_PRIMITIVE_INIT;
    primitive.positions = read_attribute(lua, "positions", 3, &primitive.vertex_count);
    if (!primitive.positions) {
        sn_lua_fail(lua, "a mesh needs positions");
    }
    primitive.normals = read_attribute(lua, "normals", 3, &primitive.vertex_count);
    primitive.uvs[0] = read_attribute(lua, "uvs", 2, &primitive.vertex_count);
    primitive.colors = read_attribute(lua, "colors", 4, &primitive.vertex_count);
    read_indices(lua, &primitive);

    // At most: every attribute, and an index for each vertex.
    sn_built_mesh mesh = {.byte_count =
                              sizeof(float) * (13 * (size_t)primitive.vertex_count + primitive.index_count)};
    check_room(lua, mesh.byte_count);
    sn_diagnostic error;
    sn_lua_check_status(lua, show_primitive(scripts, entity, &primitive, &mesh.model, &error), &error);
    scripts->meshes.items[scripts->meshes.count++] = mesh;
    return 0;
}

const luaL_Reg sn_lua_geometry_methods[] = {{"build_mesh", build_mesh}, {"swap_mesh", swap_mesh}, {0}};
