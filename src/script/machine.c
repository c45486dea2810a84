// A Lua state, and the limits on what runs in it.
#include "script/script.h"

#include "base/path.h"
#include "base/system.h"
#include "base/table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    INSTRUCTIONS_PER_HOOK = 200,
    BYTES_PER_INSTRUCTION = 64, // of a long string that is made, or a heap that is collected in a hurry
    LONG_STRING = 1024,
};

void* sn_lua_reallocate(void* user, void* block, size_t old_size, size_t size) {
    void* moved = size > 0 ? sn_alloc(user, 1, size) : NULL;
    if (moved && block) {
        memcpy(moved, block, SN_MIN(old_size, size));
    }
    if (moved || size == 0) {
        sn_free(user, block);
    }
    return moved;
}

// With the heap's own header.
static uint64_t get_footprint(size_t size) {
    return size > 0 ? (uint64_t)size + SN_ALIGNMENT : 0;
}

// Lua answers most refusals by collecting garbage and asking again at once. Any other is final.
static void* allocate(void* user, void* block, size_t old_size, size_t size) {
    sn_machine* machine = user;
    uint64_t others = machine->byte_count - get_footprint(block ? old_size : 0);
    bool grows = size > (block ? old_size : 0);
    bool fits = !grows || others + get_footprint(size) <= machine->scripts->limits.bytes;
    void* moved = fits ? sn_lua_reallocate(machine->scripts->world->context, block, old_size, size) : NULL;
    if (size > 0 && machine->refused_bytes > 0 && (!moved || size != machine->refused_bytes)) {
        machine->excess = SN_EXCESS_MEMORY;
    }
    if (size > 0) {
        machine->refused_bytes = moved ? 0 : size;
    }
    if (size > 0 && !moved) {
        machine->instructions_left -= (int64_t)(machine->byte_count / BYTES_PER_INSTRUCTION);
        return NULL;
    }
    if (!block && old_size == LUA_TSTRING && size >= LONG_STRING) {
        machine->instructions_left -= (int64_t)(size / BYTES_PER_INSTRUCTION);
    }
    machine->byte_count = others + get_footprint(size);
    return moved;
}

static sn_excess find_excess(const sn_machine* machine) {
    if (machine->excess != SN_EXCESS_NONE) {
        return machine->excess;
    }
    if (machine->refused_bytes > 0) {
        return SN_EXCESS_MEMORY;
    }
    if (machine->instructions_left < 0) {
        return SN_EXCESS_INSTRUCTIONS;
    }
    return sn_clock_get_seconds() > machine->deadline ? SN_EXCESS_SECONDS : SN_EXCESS_NONE;
}

static void count_instructions(lua_State* lua, lua_Debug* record) {
    (void)record;
    sn_lua_spend(lua, INSTRUCTIONS_PER_HOOK);
}

void sn_lua_spend(lua_State* lua, lua_Integer instructions) {
    sn_machine* machine = sn_lua_get_machine(lua);
    if (machine->instructions_left >= 0) {
        machine->instructions_left -= SN_MAX(instructions, 0);
    }
    machine->excess = find_excess(machine);
    if (machine->excess != SN_EXCESS_NONE) {
        machine->excess_line = machine->excess_line > 0 ? machine->excess_line : sn_lua_find_line(lua);
        // From now on every instruction fails, so catching the error leads nowhere.
        lua_sethook(lua, count_instructions, LUA_MASKCOUNT, 1);
        lua_pushliteral(lua, "the script is beyond its limits");
        lua_error(lua);
    }
}

uint32_t sn_lua_find_line(lua_State* lua) {
    enum {
        DEEPEST_SEARCH = 200
    };
    lua_Debug record;
    for (int level = 0; level < DEEPEST_SEARCH && lua_getstack(lua, level, &record); level++) {
        if (lua_getinfo(lua, "Sl", &record) && strcmp(record.source, "=" SN_SCRIPT_CHUNK) == 0) {
            return (uint32_t)SN_MAX(record.currentline, 0);
        }
    }
    return 0;
}

// Steps over "chunk:line: " if the text starts so, and returns the line, or else 0.
static uint32_t skip_place(const char** text, const char* chunk) {
    char* end = NULL;
    unsigned long line =
        strncmp(*text, chunk, strlen(chunk)) == 0 ? strtoul(*text + strlen(chunk), &end, 10) : 0;
    if (line == 0 || strncmp(end, ": ", 2) != 0) {
        return 0;
    }
    *text = end + 2;
    return (uint32_t)line;
}

void sn_lua_describe_failure(lua_State* lua, sn_diagnostic* error) {
    const char* text = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "an error that is not text";
    // Each coroutine that an error passes through adds a place, and the last is where it began.
    uint32_t line = sn_lua_find_line(lua);
    for (const char* before = NULL; before != text;) {
        before = text;
        uint32_t named = skip_place(&text, SN_SCRIPT_CHUNK ":");
        line = named > 0 ? named : line;
        skip_place(&text, "sinew:");
    }
    sn_diagnostic_set(error, SN_ERROR_SCRIPT, "%s", text);
    error->line = line;
}

static sn_status describe_excess(const sn_machine* machine, sn_diagnostic* error) {
    const sn_script_limits* limits = &machine->scripts->limits;
    switch (machine->excess) {
    case SN_EXCESS_INSTRUCTIONS:
        return SN_FAIL(error, SN_ERROR_LIMIT, "one call ran over %" PRIu64 " instructions",
                       limits->instructions);
    case SN_EXCESS_SECONDS:
        return SN_FAIL(error, SN_ERROR_LIMIT, "one call ran over %g seconds", limits->seconds);
    default:
        return SN_FAIL(error, SN_ERROR_LIMIT, "out of memory, of which a script has up to %" PRIu64 " bytes",
                       limits->bytes);
    }
}

static int make_thread(lua_State* lua) {
    lua_newthread(lua);
    return 1;
}

static sn_status abandon_thread(sn_machine* machine, sn_diagnostic* error) {
    sn_status status = SN_ERROR_SCRIPT;
    if (machine->excess != SN_EXCESS_NONE) {
        status = describe_excess(machine, error);
    }
    if (error && status == SN_ERROR_LIMIT) {
        error->line = machine->excess_line > 0 ? machine->excess_line : sn_lua_find_line(machine->thread);
    } else if (error) {
        sn_lua_describe_failure(machine->thread, error);
    }
    machine->thread = NULL;
    lua_settop(machine->lua, 0);
    return status;
}

sn_status sn_machine_run(sn_machine* machine, sn_entity caller, lua_CFunction function, void* data,
                         sn_diagnostic* error) {
    if (machine->excess == SN_EXCESS_MEMORY) {
        lua_gc(machine->lua, LUA_GCCOLLECT); // what the last caller held
    }
    if (!machine->thread) {
        lua_pushcfunction(machine->lua, make_thread);
        if (lua_pcall(machine->lua, 0, 1, 0) != LUA_OK) {
            lua_settop(machine->lua, 0);
            return sn_fail_memory(error);
        }
        machine->thread = lua_tothread(machine->lua, -1);
    }
    machine->caller = caller;
    machine->instructions_left = (int64_t)machine->scripts->limits.instructions;
    machine->deadline = sn_clock_get_seconds() + machine->scripts->limits.seconds;
    machine->excess = SN_EXCESS_NONE;
    machine->excess_line = 0;
    machine->refused_bytes = 0;

    lua_State* thread = machine->thread;
    lua_sethook(thread, count_instructions, LUA_MASKCOUNT, INSTRUCTIONS_PER_HOOK);
    lua_pushcfunction(thread, function);
    lua_pushlightuserdata(thread, data);
    int result_count;
    int outcome = lua_resume(thread, NULL, 1, &result_count);
    if (outcome == LUA_ERRMEM || machine->refused_bytes > 0) {
        machine->excess = SN_EXCESS_MEMORY;
    }
    return outcome == LUA_OK && machine->excess == SN_EXCESS_NONE ? SN_OK : abandon_thread(machine, error);
}

// Random numbers follow from the file's name and the step in which it first ran, and from nothing else.
static void seed_random(lua_State* lua, const char* path) {
    const char* name = sn_path_get_name(path);
    lua_getglobal(lua, "math");
    lua_getfield(lua, -1, "randomseed");
    lua_pushinteger(lua, (lua_Integer)sn_hash(name, strlen(name), sn_lua_get_world(lua)->step.count));
    lua_call(lua, 1, 0);
}

static int set_up(lua_State* lua) {
    sn_machine* machine = sn_lua_get_machine(lua);
    const sn_assets* assets = machine->scripts->world->assets;
    sn_lua_open(lua);
    seed_random(lua, sn_assets_get_info(assets, machine->file).path);
    const sn_script_source* source = sn_assets_get(assets, machine->file);
    if (source) {
        if (luaL_loadbufferx(lua, source->text, source->length, "=" SN_SCRIPT_CHUNK, "t") != LUA_OK) {
            lua_error(lua);
        }
        machine->chunk = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    return 0;
}

sn_status sn_machine_create(sn_scripts* scripts, sn_asset_id file, sn_machine** machine,
                            sn_diagnostic* error) {
    *machine = NULL;
    sn_machine* made = sn_alloc_zeroed(scripts->world->context, 1, sizeof *made);
    if (!made) {
        return sn_fail_memory(error);
    }
    made->scripts = scripts;
    made->file = file;
    made->revision = sn_assets_get_info(scripts->world->assets, file).revision;
    made->lua = lua_newstate(allocate, made);
    if (made->lua) {
        *(sn_machine**)lua_getextraspace(made->lua) = made;
    }
    sn_status status =
        made->lua ? sn_machine_run(made, (sn_entity){0}, set_up, NULL, error) : sn_fail_memory(error);
    if (status != SN_OK) {
        sn_machine_destroy(made);
        return status;
    }
    *machine = made;
    return SN_OK;
}

void sn_machine_destroy(sn_machine* machine) {
    if (machine && machine->lua) {
        lua_close(machine->lua);
    }
    if (machine) {
        sn_free(machine->scripts->world->context, machine);
    }
}
