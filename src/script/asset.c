// Scripts as assets. Loading compiles one, so that a file saved with a mistake leaves the old one running.
#include "script/script.h"

#include "base/file.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

// It shares the script's first line, which keeps the numbers of all lines.
#define PROLOGUE "local _ENV = ...; "

enum {
    LONGEST_SCRIPT = 4 << 20
};

static sn_status compile(sn_context* context, const sn_script_source* script, sn_diagnostic* error) {
    lua_State* lua = lua_newstate(sn_lua_reallocate, context);
    int outcome =
        lua ? luaL_loadbufferx(lua, script->text, script->length, "=" SN_SCRIPT_CHUNK, "t") : LUA_ERRMEM;
    sn_status status = outcome == LUA_OK ? SN_OK : SN_ERROR_SYNTAX;
    if (outcome == LUA_ERRMEM) {
        status = sn_fail_memory(error);
    } else if (outcome != LUA_OK && error) {
        sn_lua_describe_failure(lua, error);
        error->code = status;
    }
    if (lua) {
        lua_close(lua);
    }
    return status;
}

static sn_status make_script(sn_context* context, const char* text, size_t length, void** object,
                             sn_diagnostic* error) {
    const size_t mark = sizeof BYTE_ORDER_MARK - 1, prologue = sizeof PROLOGUE - 1;
    if (length > LONGEST_SCRIPT) {
        return SN_FAIL(error, SN_ERROR_LIMIT, "a script has at most %d bytes", LONGEST_SCRIPT);
    }
    if (length > 0 && text[0] == LUA_SIGNATURE[0]) {
        return SN_FAIL(error, SN_ERROR_UNKNOWN_FORMAT, "a script must be source, and this is bytecode");
    }
    if (length >= mark && memcmp(text, BYTE_ORDER_MARK, mark) == 0) {
        text += mark;
        length -= mark;
    }
    sn_script_source* script = sn_alloc(context, 1, sizeof *script + prologue + length);
    if (!script) {
        return sn_fail_memory(error);
    }
    script->length = prologue + length;
    memcpy(script->text, PROLOGUE, prologue);
    memcpy(script->text + prologue, text, length);
    sn_status status = compile(context, script, error);
    if (status != SN_OK) {
        sn_free(context, script);
        return status;
    }
    *object = script;
    return SN_OK;
}

static sn_status load(void* user, const sn_asset_source* source, void** object, sn_diagnostic* error) {
    (void)user;
    if (source->bytes) {
        return make_script(source->context, source->bytes, source->byte_count, object, error);
    }
    sn_file file;
    sn_status status = sn_file_read(source->context, source->path, &file, error);
    if (status == SN_OK) {
        status = make_script(source->context, (const char*)file.bytes, file.size, object, error);
        sn_free(source->context, file.bytes);
    }
    return status;
}

static void destroy(void* user, sn_context* context, void* object) {
    (void)user;
    sn_free(context, object);
}

const sn_asset_kind sn_script_asset_kind = {
    sizeof(sn_asset_kind), SN_ASSET_SCRIPT, load, NULL, destroy, NULL};
