// Recordings: runs of steps with one intent, and their TOML files.
#include <sinew/loop.h>

#include "world/files/writer.h"
#include "world/world.h"

#include <inttypes.h>
#include <math.h>

typedef struct run {
    uint64_t first_step;
    sn_intent intent; // `pressed` is for the first step only
} run;

struct sn_recording {
    sn_world* world;
    SN_ARRAY(run) runs;
    uint64_t step_count;
};

sn_status sn_recording_create(sn_world* world, sn_recording** recording, sn_diagnostic* error) {
    *recording = sn_alloc_zeroed(world->context, 1, sizeof **recording);
    if (!*recording) {
        return sn_fail_memory(error);
    }
    (*recording)->world = world;
    return SN_OK;
}

void sn_recording_destroy(sn_recording* recording) {
    if (recording) {
        sn_free(recording->world->context, recording->runs.items);
        sn_free(recording->world->context, recording);
    }
}

static bool continues(sn_intent last, sn_intent next) {
    return next.pressed == 0 && next.held == last.held && next.move.x == last.move.x &&
           next.move.y == last.move.y && next.look.x == last.look.x && next.look.y == last.look.y;
}

static sn_status append(sn_recording* recording, sn_intent intent, uint64_t count, sn_diagnostic* error) {
    uint32_t run_count = recording->runs.count;
    bool goes_on = run_count > 0 && continues(recording->runs.items[run_count - 1].intent, intent);
    if (!goes_on &&
        !SN_ARRAY_PUSH(recording->world->context, recording->runs, (run){recording->step_count, intent})) {
        return sn_fail_memory(error);
    }
    recording->step_count += count;
    return SN_OK;
}

sn_status sn_recording_append(sn_recording* recording, const sn_intent* intent, sn_diagnostic* error) {
    return append(recording, sn_world_tidy_intent(recording->world, intent), 1, error);
}

uint64_t sn_recording_get_step_count(const sn_recording* recording) {
    return recording->step_count;
}

sn_intent sn_recording_get_intent(const sn_recording* recording, uint64_t step) {
    if (step >= recording->step_count) {
        return (sn_intent){0};
    }
    const run* found = recording->runs.items;
    for (uint32_t left = recording->runs.count; left > 1; left -= left / 2) {
        found += found[left / 2].first_step <= step ? left / 2 : 0;
    }
    sn_intent intent = found->intent;
    intent.pressed = step == found->first_step ? intent.pressed : 0;
    return intent;
}

// ---- Saving

static void write_actions(sn_writer* out, const sn_world* world, const char* key, uint64_t actions) {
    for (uint64_t left = actions; left; left &= left - 1) {
        sn_write_format(out, ", %s%s", left == actions ? key : "", left == actions ? " = [" : "");
        sn_write_string(out, sn_world_get_action_name(world, (uint32_t)__builtin_ctzll(left)));
    }
    sn_write(out, actions ? "]" : "");
}

sn_status sn_recording_save(const sn_recording* recording, const char* path, sn_diagnostic* error) {
    const sn_world* world = recording->world;
    sn_writer out = {.context = world->context};
    sn_write_format(&out, "version = %d\nsteps_per_second = %u\nintents = [\n", SN_RECORDING_VERSION,
                    world->steps_per_second);
    for (uint32_t i = 0; i < recording->runs.count; i++) {
        const run* next = &recording->runs.items[i];
        const sn_intent* intent = &next->intent;
        uint64_t end = i + 1 < recording->runs.count ? next[1].first_step : recording->step_count;
        sn_write_format(&out, "    { steps = %" PRIu64, end - next->first_step);
        if (intent->move.x != 0 || intent->move.y != 0) {
            sn_write(&out, ", move = ");
            sn_write_floats(&out, (const float[]){intent->move.x, intent->move.y}, 2);
        }
        if (intent->look.x != 0 || intent->look.y != 0) {
            sn_write(&out, ", look = ");
            sn_write_numbers(
                &out,
                (const double[]){sn_angle_to_degrees(intent->look.x), sn_angle_to_degrees(intent->look.y)},
                2);
        }
        write_actions(&out, world, "held", intent->held);
        write_actions(&out, world, "pressed", intent->pressed);
        sn_write(&out, " },\n");
    }
    sn_write(&out, "]\n");
    return sn_writer_save(&out, path, error);
}

// ---- Loading

typedef struct written_run {
    int32_t steps;
    sn_vec2 move, look;
    sn_list held, pressed; // of names
} written_run;

static sn_status read_actions(sn_world* world, const sn_document* document, const sn_toml* names,
                              uint64_t* actions) {
    for (uint32_t i = 0; names && i < names->count; i++) {
        const sn_toml* name = &names->children[i];
        uint64_t action = name->type == SN_TOML_STRING ? sn_world_get_action(world, name->text) : 0;
        if (action == 0) {
            return sn_document_fail(document, name, SN_ERROR_INVALID_VALUE,
                                    "expected an action's name, of 1 to 31 bytes; a world has at most 64");
        }
        *actions |= action;
    }
    return SN_OK;
}

static sn_status read_run(sn_recording* recording, sn_document* document, const sn_toml* table) {
    static const sn_field name = {.name = "name", .type = SN_FIELD_TEXT};
    static const sn_layout names = {sizeof(const char*), NULL, 1, &name};
    static const sn_field fields[] = {
        {SN_FIELD(written_run, steps, INT), .min = 1, .max = INFINITY},
        {SN_FIELD(written_run, move, VEC2), .min = -1, .max = 1},
        {SN_FIELD(written_run, look, VEC2)},
        {SN_FIELD(written_run, held, LIST), .items = &names},
        {SN_FIELD(written_run, pressed, LIST), .items = &names},
    };
    written_run read = {.steps = 1};
    sn_status status = sn_document_read_value(
        document, table, &(sn_layout){sizeof read, NULL, SN_COUNT_OF(fields), fields}, &read);
    if (status != SN_OK) {
        return status;
    }
    sn_intent intent = {.move = read.move};
    const sn_toml* look = sn_toml_find(table, "look");
    if (look) {
        intent.look = (sn_vec2){sn_angle_from_degrees(look->children[0].number),
                                sn_angle_from_degrees(look->children[1].number)};
    }
    status = read_actions(recording->world, document, sn_toml_find(table, "held"), &intent.held);
    if (status == SN_OK) {
        status = read_actions(recording->world, document, sn_toml_find(table, "pressed"), &intent.pressed);
    }
    return status == SN_OK ? append(recording, intent, (uint64_t)read.steps, document->error) : status;
}

static sn_status read_recording(sn_recording* recording, sn_document* document) {
    static const char* const keys[] = {"version", "steps_per_second", "intents", NULL};
    const sn_toml* rate = sn_toml_find(&document->root, "steps_per_second");
    const sn_toml* runs = sn_toml_find(&document->root, "intents");
    sn_status status = sn_document_check_version(document, SN_RECORDING_VERSION, "recording");
    status = status == SN_OK ? sn_document_check_keys(document, &document->root, keys) : status;
    status = status == SN_OK && rate ? sn_document_expect(document, rate, SN_TOML_FLOAT, "a number") : status;
    if (status == SN_OK && rate && rate->number != recording->world->steps_per_second) {
        return sn_document_fail(
            document, rate, SN_ERROR_INVALID_VALUE,
            "the world takes %u steps a second, so this would not replay as it was recorded",
            recording->world->steps_per_second);
    }
    if (status == SN_OK && runs) {
        status = sn_document_expect(document, runs, SN_TOML_ARRAY, "an array of tables");
    }
    for (uint32_t i = 0; status == SN_OK && runs && i < runs->count; i++) {
        status = read_run(recording, document, &runs->children[i]);
    }
    return status;
}

sn_status sn_recording_load(sn_world* world, const char* path, sn_recording** recording,
                            sn_diagnostic* error) {
    *recording = NULL;
    sn_document document;
    sn_status status = sn_document_open(&document, world->context, path, NULL, 0, error);
    status = status == SN_OK ? sn_recording_create(world, recording, error) : status;
    status = status == SN_OK ? read_recording(*recording, &document) : status;
    sn_document_close(&document);
    if (status != SN_OK) {
        sn_recording_destroy(*recording);
        *recording = NULL;
    }
    return status;
}
