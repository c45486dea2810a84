// Values between Lua and C, by their fields' declarations. Recursion is as deep as a layout's lists.
// NOLINTBEGIN(misc-no-recursion)
#include "script/script.h"

#include "base/path.h"
#include "world/assets.h"
#include "world/files/document.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_TEXT = 4095,
    LONGEST_LIST = 1024,
};

static const char* const axes[] = {"x", "y", "z", "w"};

void sn_lua_fail(lua_State* lua, const char* format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    luaL_error(lua, "%s", message);
    __builtin_unreachable();
}

void sn_lua_check_status(lua_State* lua, sn_status status, const sn_diagnostic* error) {
    if (status != SN_OK) {
        sn_lua_fail(lua, "%s%s%s", error->pointer, error->pointer[0] ? ": " : "", error->message);
    }
}

static void check_type(lua_State* lua, int index, const char* what, int type) {
    if (lua_type(lua, index) != type) {
        sn_lua_fail(lua, "%s needs a %s, not %s", what, lua_typename(lua, type), luaL_typename(lua, index));
    }
}

bool sn_lua_get(lua_State* lua, int index, const char* key) {
    index = lua_absindex(lua, index);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_pushstring(lua, key);
    return lua_rawget(lua, index) != LUA_TNIL;
}

void sn_lua_check_keys(lua_State* lua, int index, const char* const* keys) {
    luaL_checktype(lua, index, LUA_TTABLE);
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        sn_guess guess = {.typed = sn_lua_read_text(lua, -2, "a key")};
        const char* const* key = keys;
        while (*key && strcmp(*key, guess.typed) != 0) {
            key++;
        }
        if (!*key) {
            for (key = keys; *key; key++) {
                sn_guess_offer(&guess, *key);
            }
            sn_lua_fail(lua, "there is no key \"%s\"%s", guess.typed, guess.hint);
        }
    }
}

// ---- Reading

void sn_lua_read_floats(lua_State* lua, int index, const char* what, float* floats, uint32_t count) {
    index = lua_absindex(lua, index);
    check_type(lua, index, what, count == 1 ? LUA_TNUMBER : LUA_TTABLE);
    if (count == 1) {
        *floats = (float)lua_tonumber(lua, index);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!sn_lua_get(lua, index, axes[i])) {
            lua_pop(lua, 1);
            lua_rawgeti(lua, index, i + 1);
        }
        if (lua_type(lua, -1) != LUA_TNUMBER) {
            sn_lua_fail(lua, "%s needs %u numbers", what, count);
        }
        floats[i] = (float)lua_tonumber(lua, -1);
        lua_pop(lua, 1);
    }
}

sn_vec3 sn_lua_read_vec3(lua_State* lua, int index, const char* what) {
    float floats[3];
    sn_lua_read_floats(lua, index, what, floats, 3);
    return (sn_vec3){floats[0], floats[1], floats[2]};
}

bool sn_lua_read_option(lua_State* lua, int index, const char* key, float* floats, uint32_t count) {
    bool is_given = sn_lua_get(lua, index, key);
    if (is_given) {
        sn_lua_read_floats(lua, -1, key, floats, count);
    }
    lua_pop(lua, 1);
    return is_given;
}

const char* sn_lua_read_text(lua_State* lua, int index, const char* what) {
    check_type(lua, index, what, LUA_TSTRING);
    if (lua_rawlen(lua, index) > LONGEST_TEXT) {
        sn_lua_fail(lua, "%s has over %d bytes", what, LONGEST_TEXT);
    }
    return lua_tostring(lua, index);
}

// Beyond the world's folder, a script may name only what the world has named before.
sn_asset_id sn_lua_read_asset(lua_State* lua, int index, const char* what, const char* kind) {
    sn_assets* assets = sn_lua_get_world(lua)->assets;
    const char* path = sn_lua_read_text(lua, index, what);
    sn_asset_id id = sn_assets_find(assets, kind, path);
    if (id.generation != 0) {
        return id;
    }
    if (path[0] == '/' || sn_path_climbs_out(path)) {
        sn_lua_fail(lua, "%s: \"%s\" is outside the world's folder", what, path);
    }
    sn_lua_spend(lua, SN_COST_OUTPUT);
    sn_diagnostic error;
    sn_lua_check_status(lua, sn_assets_load(assets, kind, path, &id, &error), &error);
    return id;
}

static lua_Integer read_integer(lua_State* lua, int index, const char* what, lua_Integer min,
                                lua_Integer max) {
    check_type(lua, index, what, LUA_TNUMBER);
    int is_whole;
    lua_Integer number = lua_tointegerx(lua, index, &is_whole);
    if (!is_whole || number < min || number > max) {
        sn_lua_fail(lua, "%s needs a whole number of 32 bits", what);
    }
    return number;
}

static uint32_t read_choice(lua_State* lua, int index, const sn_field* field) {
    uint32_t switched = lua_isboolean(lua, index)
                            ? sn_choices_find_switch(field->choices, lua_toboolean(lua, index))
                            : SN_NONE;
    if (switched != SN_NONE) {
        return switched;
    }
    sn_guess guess = {.typed = sn_lua_read_text(lua, index, field->name)};
    for (uint32_t i = 0; field->choices[i]; i++) {
        if (strcmp(field->choices[i], guess.typed) == 0) {
            return i;
        }
        sn_guess_offer(&guess, field->choices[i]);
    }
    sn_lua_fail(lua, "%s cannot be \"%s\"%s", field->name, guess.typed, guess.hint);
}

static sn_list read_list(lua_State* lua, int index, const sn_field* field) {
    check_type(lua, index, field->name, LUA_TTABLE);
    if (lua_rawlen(lua, index) > LONGEST_LIST) {
        sn_lua_fail(lua, "%s has over %d items", field->name, LONGEST_LIST);
    }
    const sn_layout* layout = field->items;
    sn_list list = {.count = (uint32_t)lua_rawlen(lua, index)};
    sn_lua_spend(lua, (lua_Integer)list.count * SN_COST_QUERY);
    list.items = lua_newuserdatauv(lua, list.count * layout->byte_count, 0);
    for (uint32_t i = 0; i < list.count; i++) {
        void* item = sn_list_get_item(field, &list, i);
        sn_layout_get_defaults(layout, item);
        luaL_checkstack(lua, LUA_MINSTACK, NULL);
        // As in world files, a plain value stands for an item's first field.
        if (lua_rawgeti(lua, index, i + 1) == LUA_TTABLE || layout->field_count == 0) {
            sn_lua_read_value(lua, -1, layout, item);
        } else {
            sn_lua_read_field(lua, -1, &layout->fields[0], sn_field_locate(&layout->fields[0], item));
        }
    }
    return list;
}

void sn_lua_read_field(lua_State* lua, int index, const sn_field* field, void* member) {
    index = lua_absindex(lua, index);
    const char* name = field->name;
    switch (field->type) {
    case SN_FIELD_BOOL:
        check_type(lua, index, name, LUA_TBOOLEAN);
        *(bool*)member = lua_toboolean(lua, index);
        break;
    case SN_FIELD_INT:
        *(int32_t*)member = (int32_t)read_integer(lua, index, name, INT32_MIN, INT32_MAX);
        break;
    case SN_FIELD_MASK:
        *(uint32_t*)member = (uint32_t)read_integer(lua, index, name, INT32_MIN, UINT32_MAX);
        break;
    case SN_FIELD_CHOICE:
        *(uint32_t*)member = read_choice(lua, index, field);
        break;
    case SN_FIELD_TEXT:
        *(const char**)member = sn_lua_read_text(lua, index, name);
        break;
    case SN_FIELD_ENTITY:
        *(sn_entity*)member = sn_lua_read_optional_entity(lua, index, name);
        break;
    case SN_FIELD_ASSET:
        *(sn_asset_id*)member =
            lua_isnil(lua, index) ? (sn_asset_id){0} : sn_lua_read_asset(lua, index, name, field->asset_kind);
        break;
    case SN_FIELD_LIST:
        *(sn_list*)member = read_list(lua, index, field);
        break;
    default:
        if (field->type != SN_FIELD_COLOR || lua_type(lua, index) != LUA_TSTRING) {
            sn_lua_read_floats(lua, index, name, member, sn_field_count_floats(field->type));
        } else if (!sn_color_from_text(lua_tostring(lua, index), member)) {
            sn_lua_fail(lua, "%s needs 3 numbers, or \"#rrggbb\"", name);
        }
    }
}

void sn_lua_read_value(lua_State* lua, int index, const sn_layout* layout, void* value) {
    index = lua_absindex(lua, index);
    check_type(lua, index, "a component or an item", LUA_TTABLE);
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        const char* key = sn_lua_read_text(lua, -2, "a field's name");
        if (!sn_layout_find_field(layout, key)) {
            sn_lua_fail(lua, "there is no field \"%s\"%s", key, sn_layout_guess_field(layout, key).hint);
        }
    }
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const sn_field* field = &layout->fields[i];
        if (sn_lua_get(lua, index, field->name)) {
            sn_lua_read_field(lua, -1, field, sn_field_locate(field, value));
        } else {
            lua_pop(lua, 1);
        }
    }
}

// ---- Pushing

void sn_lua_push_floats(lua_State* lua, const float* floats, uint32_t count) {
    if (count == 1) {
        lua_pushnumber(lua, *floats);
        return;
    }
    lua_createtable(lua, 0, (int)count);
    for (uint32_t i = 0; i < count; i++) {
        lua_pushnumber(lua, floats[i]);
        lua_setfield(lua, -2, axes[i]);
    }
    if (count == 3) {
        luaL_setmetatable(lua, "vec3");
    }
}

void sn_lua_push_vec3(lua_State* lua, sn_vec3 vector) {
    sn_lua_push_floats(lua, (const float[]){vector.x, vector.y, vector.z}, 3);
}

// From the world's folder if it lies there, so that a script sees the same wherever that is.
static void push_path(lua_State* lua, sn_asset_id id) {
    const sn_assets* assets = sn_lua_get_world(lua)->assets;
    const char* path = sn_assets_get_info(assets, id).path;
    size_t length = strlen(assets->folder);
    bool is_inside = strncmp(path, assets->folder, length) == 0 && path[length] == '/';
    lua_pushstring(lua, !path[0] ? NULL : is_inside ? path + length + 1 : path);
}

static void push_list(lua_State* lua, const sn_field* field, const sn_list* list) {
    const sn_layout* layout = field->items;
    sn_lua_spend(lua, (lua_Integer)list->count * SN_COST_QUERY);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_newtable(lua);
    for (uint32_t i = 0; i < list->count; i++) {
        lua_newtable(lua);
        for (uint32_t f = 0; f < layout->field_count; f++) {
            const sn_field* inner = &layout->fields[f];
            sn_lua_push_field(lua, inner, sn_field_locate(inner, sn_list_get_item(field, list, i)));
            lua_setfield(lua, -2, inner->name);
        }
        lua_rawseti(lua, -2, i + 1);
    }
}

void sn_lua_push_field(lua_State* lua, const sn_field* field, const void* member) {
    switch (field->type) {
    case SN_FIELD_BOOL:
        lua_pushboolean(lua, *(const bool*)member);
        break;
    case SN_FIELD_INT:
        lua_pushinteger(lua, *(const int32_t*)member);
        break;
    case SN_FIELD_MASK:
        lua_pushinteger(lua, *(const uint32_t*)member);
        break;
    case SN_FIELD_CHOICE:
        lua_pushstring(lua, field->choices[*(const uint32_t*)member]);
        break;
    case SN_FIELD_TEXT:
        lua_pushstring(lua, *(const char* const*)member);
        break;
    case SN_FIELD_ENTITY:
        sn_lua_push_entity(lua, *(const sn_entity*)member);
        break;
    case SN_FIELD_ASSET:
        push_path(lua, *(const sn_asset_id*)member);
        break;
    case SN_FIELD_LIST:
        push_list(lua, field, member);
        break;
    default:
        sn_lua_push_floats(lua, member, sn_field_count_floats(field->type));
    }
}
// NOLINTEND(misc-no-recursion)
