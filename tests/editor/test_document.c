// The editor's document: undo and redo, play, saving and recovery.
#include "support/test.h"

#include "editor/storage.h"

#include <sinew/builtin.h>

#include <linux/capability.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// A user's own component, with all that a copy must own, and a system that changes the world.
typedef struct tag {
    const char* text;
    sn_entity other;
    sn_list clips;
} tag;

typedef struct desk {
    sn_component tag;
    document document;
    storage storage;
} desk;

static void drift(const sn_visit* visit, const sn_step* step) {
    visit->transform->translation.x += (float)step->seconds;
}

static void open_desk(desk* d, sn_context* context, const char* path) {
    static const sn_field clip_fields[] = {{SN_FIELD(sn_crowd_clip, name, TEXT)}};
    static const sn_layout clip = {sizeof(sn_crowd_clip), NULL, 1, clip_fields};
    static const sn_field fields[] = {{SN_FIELD(tag, text, TEXT)},
                                      {SN_FIELD(tag, other, ENTITY)},
                                      {SN_FIELD(tag, clips, LIST), .items = &clip}};
    *d = (desk){.storage.document = &d->document};
    assert_int_equal(sn_world_create(context, NULL, &d->document.world, NULL), SN_OK);
    sn_component_type type = SN_COMPONENT_TYPE_INIT;
    type.name = "tag";
    type.layout = (sn_layout){sizeof(tag), NULL, SN_COUNT_OF(fields), fields};
    assert_int_equal(sn_world_add_type(d->document.world, &type, &d->tag, NULL), SN_OK);
    sn_system system = SN_SYSTEM_INIT;
    system.visit = drift;
    system.component = d->tag;
    system.moves = true;
    assert_int_equal(sn_world_add_system(d->document.world, &system, NULL), SN_OK);
    assert_int_equal(storage_open(&d->storage, path, NULL), SN_OK);
}

// As a crash does, this leaves the recovery copy.
static void close_desk(desk* d) {
    storage_close(&d->storage);
    document_reset(&d->document);
    sn_world_destroy(d->document.world);
}

static int set_up(void** state) {
    int failed = test_set_up(state);
    return failed || setenv("SINEW_CACHE_DIR", test_get_path(*state, "cache").text, 1);
}

// Free it with free.
static char* describe(const desk* d) {
    char* text;
    assert_int_equal(sn_world_save_text(d->document.world, "/world.toml", &text, NULL), SN_OK);
    char* copy = strdup(text);
    sn_world_free_text(d->document.world, text);
    return copy;
}

static void check_world(const desk* d, const char* expected) {
    char* text = describe(d);
    assert_string_equal(text, expected);
    free(text);
}

static sn_entity create(desk* d, const char* name) {
    document_part part = {d->tag, NULL};
    assert_int_equal(document_create(&d->document, name, (sn_entity){0}, NULL, &part, 1, NULL), SN_OK);
    return d->document.selected;
}

static uint32_t count_entities(const desk* d) {
    return sn_world_get_entity_count(d->document.world);
}

// Now and then none.
static sn_entity choose_entity(const desk* d, uint64_t* seed) {
    const sn_scene* scene = sn_world_get_scene(d->document.world);
    sn_entity at = sn_scene_get_first_child(scene, (sn_entity){0});
    for (uint32_t steps = test_random(seed) % (count_entities(d) + 1); steps > 0; steps--) {
        at = sn_scene_get_next(scene, at, (sn_entity){0});
    }
    return at;
}

static sn_status replace_first_root(void* user, sn_diagnostic* error) {
    sn_world* world = user;
    sn_world_despawn(world, sn_scene_get_first_child(sn_world_get_scene(world), (sn_entity){0}));
    return sn_world_spawn(world, "made by a command", (sn_entity){0}, NULL, NULL, error);
}

// Some are refused: a cycle, no entity, rival components.
static sn_status edit_at_random(desk* d, uint64_t* seed) {
    static const sn_component types[] = {SN_COMPONENT_SHAPE,  SN_COMPONENT_LIGHT,    SN_COMPONENT_MODEL,
                                         SN_COMPONENT_CAMERA, SN_COMPONENT_MATERIAL, SN_COMPONENT_COLLIDER};
    document* doc = &d->document;
    sn_entity entity = choose_entity(d, seed), other = choose_entity(d, seed);
    document_part part = {types[test_random(seed) % SN_COUNT_OF(types)], NULL};
    sn_transform transform = {
        {test_random_float(seed, -9, 9), 1, 2}, test_random_rotation(seed), {1, 1.5f, 1}};
    char name[16];
    snprintf(name, sizeof name, "n%u", test_random(seed) % 20);
    sn_crowd_clip clips[] = {{.name = name}, {.name = "second"}};
    tag value = {name, other, {clips, test_random(seed) % 3}};
    switch (test_random(seed) % 14) {
    case 0:
        return count_entities(d) < 40 ? document_duplicate(doc, entity, NULL) : SN_OK;
    case 1:
        return document_delete(doc, entity, NULL);
    case 2:
        return document_rename(doc, entity, name, NULL);
    case 3:
        return document_attach(doc, entity, other, (sn_entity){0}, NULL);
    case 4:
        return document_attach(doc, entity, sn_scene_get_parent(sn_world_get_scene(doc->world), other), other,
                               NULL);
    case 5:
        return document_move(doc, entity, &transform, NULL);
    case 6:
        return document_set(doc, entity, part.component, NULL, NULL);
    case 7:
        return document_set(doc, entity, d->tag, &value, NULL);
    case 8:
        return document_remove(doc, entity, test_random(seed) % 2 ? d->tag : part.component, NULL);
    case 9:
        return test_random(seed) % 4 ? SN_OK : document_run(doc, replace_first_root, doc->world, NULL);
    case 10:
        return document_undo(doc, NULL);
    default:
        return document_create(doc, name, other, &transform, &part, 1, NULL);
    }
}

static void random_edits_are_undone_and_redone(void** state) {
    enum {
        EDIT_COUNT = 250
    };
    test_fixture* fixture = *state;
    for (uint64_t round = 1; round <= 4; round++) {
        desk d;
        open_desk(&d, fixture->context, NULL);
        uint64_t seed = round;
        for (int i = 0; i < 40; i++) {
            edit_at_random(&d, &seed);
        }
        document_reset(&d.document);

        // The world after each number of edits.
        char* worlds[EDIT_COUNT + 1] = {describe(&d)};
        const history* h = &d.document.kept;
        for (int i = 0; i < EDIT_COUNT; i++) {
            uint32_t before = h->done_count;
            edit_at_random(&d, &seed);
            document_settle(&d.document);
            if (h->done_count > before) {
                free(worlds[h->done_count]);
                worlds[h->done_count] = describe(&d);
            }
            check_world(&d, worlds[h->done_count]);
        }
        uint32_t last = h->done_count;
        assert_true(last > EDIT_COUNT / 3);
        for (uint32_t i = last; i > 0; i--) {
            assert_ok(fixture, document_undo(&d.document, &fixture->error));
            check_world(&d, worlds[i - 1]);
        }
        assert_null(document_get_undo_label(&d.document));
        for (uint32_t i = 1; i <= last; i++) {
            assert_ok(fixture, document_redo(&d.document, &fixture->error));
            check_world(&d, worlds[i]);
        }
        for (int i = 0; i <= EDIT_COUNT; i++) {
            free(worlds[i]);
        }
        close_desk(&d);
    }
}

static void a_drag_is_one_edit(void** state) {
    test_fixture* fixture = *state;
    desk d;
    open_desk(&d, fixture->context, NULL);
    sn_entity entity = create(&d, "a");
    sn_transform transform = SN_TRANSFORM_IDENTITY;
    for (int i = 1; i <= 6; i++) {
        transform.translation.x = (float)i;
        assert_ok(fixture, document_move(&d.document, entity, &transform, &fixture->error));
        if (i == 3) {
            document_settle(&d.document);
        }
    }
    for (int x = 3; x >= 0; x -= 3) {
        assert_ok(fixture, document_undo(&d.document, &fixture->error));
        assert_near(sn_world_get_transform(d.document.world, entity)->translation.x, x, 0);
    }
    close_desk(&d);
}

static void stopping_restores_the_world_and_its_history(void** state) {
    test_fixture* fixture = *state;
    desk d;
    open_desk(&d, fixture->context, NULL);
    document* doc = &d.document;
    sn_entity entity = create(&d, "a");
    char* before = describe(&d);
    assert_ok(fixture, document_step(doc, &fixture->error));
    assert_false(doc->is_running);
    assert_near(sn_world_get_transform(doc->world, entity)->translation.x, 1.0 / 60, 1e-6);
    assert_null(document_get_undo_label(doc));
    assert_int_not_equal(storage_save(&d.storage, test_get_path(fixture, "w.toml").text, NULL), SN_OK);

    assert_ok(fixture, document_rename(doc, entity, "b", &fixture->error));
    assert_ok(fixture, document_undo(doc, &fixture->error));
    assert_string_equal(sn_world_get_name(doc->world, entity), "a");
    uint64_t seed = 7;
    for (int i = 0; i < 60; i++) {
        edit_at_random(&d, &seed);
        assert_ok(fixture, document_step(doc, &fixture->error));
    }
    assert_ok(fixture, document_stop(doc, &fixture->error));
    check_world(&d, before);
    assert_int_equal(sn_world_get_step(doc->world)->count, 0);
    assert_ok(fixture, document_undo(doc, &fixture->error));
    assert_int_equal(count_entities(&d), 0);
    free(before);
    close_desk(&d);
}

static void only_a_crash_leaves_a_copy_to_offer(void** state) {
    test_fixture* fixture = *state;
    test_path path = test_get_path(fixture, "w.toml");
    desk d, second;
    open_desk(&d, fixture->context, path.text);
    create(&d, "saved");
    assert_ok(fixture, storage_save(&d.storage, NULL, &fixture->error));
    create(&d, "unsaved");
    assert_ok(fixture, storage_keep_copy(&d.storage, &fixture->error));
    char* work = describe(&d);
    open_desk(&second, fixture->context, path.text);
    assert_false(second.storage.offers_copy);
    close_desk(&d);

    open_desk(&d, fixture->context, path.text);
    assert_true(d.storage.offers_copy);
    assert_ok(fixture, storage_recover(&d.storage, &fixture->error));
    check_world(&d, work);
    assert_true(storage_has_unsaved_work(&d.storage));
    assert_ok(fixture, document_undo(&d.document, &fixture->error));
    assert_false(storage_has_unsaved_work(&d.storage));
    assert_ok(fixture, document_redo(&d.document, &fixture->error));
    assert_ok(fixture, storage_save(&d.storage, NULL, &fixture->error));
    assert_false(storage_is_outdated(&d.storage));
    assert_true(storage_is_outdated(&second.storage));
    close_desk(&d);
    close_desk(&second);

    open_desk(&d, fixture->context, path.text);
    assert_false(d.storage.offers_copy);
    check_world(&d, work);
    free(work);
    close_desk(&d);
}

static void limit_file_size(rlim_t byte_count) {
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = SN_MIN(byte_count, limit.rlim_max);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

// Without its capabilities root is refused as anyone is. Other users have none to set aside.
static void use_capabilities(bool uses) {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[2] = {0};
    assert_int_equal(syscall(SYS_capget, &header, sets), 0);
    sets[0].effective = uses ? sets[0].permitted : 0;
    assert_int_equal(syscall(SYS_capset, &header, sets), 0);
}

static void save_while_read_only(test_fixture* fixture, desk* d, const char* path, const char* cause) {
    assert_int_equal(chmod(path, 0500), 0);
    use_capabilities(false);
    sn_status status = storage_save(&d->storage, NULL, &fixture->error);
    use_capabilities(true);
    assert_int_equal(chmod(path, 0700), 0);
    assert_int_equal(status, SN_ERROR_FILE_WRITE);
    assert_non_null(strstr(fixture->error.message, cause));
}

static void a_failed_save_says_so_and_leaves_the_old_file(void** state) {
    test_fixture* fixture = *state;
    test_path path = test_get_path(fixture, "w.toml");
    desk d;
    open_desk(&d, fixture->context, path.text);
    create(&d, "old");
    assert_ok(fixture, storage_save(&d.storage, NULL, &fixture->error));
    char* old = describe(&d);
    create(&d, "new");

    signal(SIGXFSZ, SIG_IGN);
    limit_file_size(20); // as a disk that fills up on the way
    sn_status status = storage_save(&d.storage, NULL, &fixture->error);
    limit_file_size(RLIM_INFINITY);
    assert_int_equal(status, SN_ERROR_FILE_WRITE);
    assert_non_null(strstr(fixture->error.file, "w.toml"));
    save_while_read_only(fixture, &d, fixture->folder, "ermission denied");
    save_while_read_only(fixture, &d, path.text, "read-only");
    assert_false(storage_is_outdated(&d.storage));
    assert_int_not_equal(storage_save(&d.storage, test_get_path(fixture, "absent/w.toml").text, NULL), SN_OK);
    assert_true(storage_has_unsaved_work(&d.storage));
    assert_non_null(strstr(d.storage.path, "w.toml"));
    assert_null(strstr(d.storage.path, "absent"));
    close_desk(&d);

    open_desk(&d, fixture->context, path.text);
    check_world(&d, old);
    free(old);
    close_desk(&d);
}

static void die(int number) {
    (void)number;
    raise(SIGKILL);
}

// Adds an entity, and is killed when its save has written that many bytes.
static void die_in_saving(const char* path, rlim_t byte_count) {
    sn_context_options options = SN_CONTEXT_OPTIONS_INIT;
    options.thread_count = 1;
    sn_context* context;
    sn_context_create(&options, &context, NULL);
    desk d;
    open_desk(&d, context, path);
    create(&d, "new");
    storage_keep_copy(&d.storage, NULL);
    signal(SIGXFSZ, die);
    limit_file_size(byte_count);
    storage_save(&d.storage, NULL, NULL);
    _exit(0);
}

static void being_killed_in_a_save_loses_nothing(void** state) {
    test_fixture* fixture = *state;
    test_path path = test_get_path(fixture, "w.toml");
    for (uint32_t round = 0; round < 5; round++) {
        pid_t child = fork();
        if (child == 0) {
            die_in_saving(path.text, 30 * round);
        }
        int ending;
        assert_int_equal(waitpid(child, &ending, 0), child);
        assert_true(WIFSIGNALED(ending) && WTERMSIG(ending) == SIGKILL);

        desk d;
        open_desk(&d, fixture->context, path.text);
        assert_int_equal(count_entities(&d), round);
        assert_true(d.storage.offers_copy);
        assert_ok(fixture, storage_recover(&d.storage, &fixture->error));
        assert_int_equal(count_entities(&d), round + 1);
        assert_ok(fixture, storage_save(&d.storage, NULL, &fixture->error));
        close_desk(&d);
    }
}

#define desk_test(function) cmocka_unit_test_setup_teardown(function, set_up, test_tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        desk_test(being_killed_in_a_save_loses_nothing),
        desk_test(random_edits_are_undone_and_redone),
        desk_test(a_drag_is_one_edit),
        desk_test(stopping_restores_the_world_and_its_history),
        desk_test(only_a_crash_leaves_a_copy_to_offer),
        desk_test(a_failed_save_says_so_and_leaves_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
