// Opening, saving and quitting, and the questions on the way.
#include "editor/editor.h"

#include "base/path.h"

#include <stdio.h>

static bool succeeds(editor* e, const char* failure_title, sn_status status) {
    dialogs* d = &e->dialogs;
    if (!editor_check(e, status)) {
        sn_diagnostic_format(&e->error, d->failure, sizeof d->failure);
        d->failure_title = failure_title;
        d->shows_failure = true;
        d->departure = DEPART_NOT;
    }
    return status == SN_OK;
}

void dialogs_choose_file(editor* e, file_purpose purpose, const char* title, const char* extensions) {
    dialogs* d = &e->dialogs;
    bool starts_at_world = e->storage.path[0] && (purpose <= FILE_TO_SAVE || !d->chooser.folder[0]);
    d->purpose = purpose;
    chooser_open(&d->chooser, title, extensions, starts_at_world ? e->storage.path : NULL,
                 purpose == FILE_TO_SAVE);
}

static void open_world(editor* e, const char* path) {
    if (succeeds(e, "Cannot open", storage_open(&e->storage, path, &e->error))) {
        camera_frame(e, (sn_entity){0});
    }
}

// The work is saved, or the user has given it up.
static void leave(editor* e) {
    dialogs* d = &e->dialogs;
    departure where = d->departure;
    d->departure = DEPART_NOT;
    if (where == DEPART_QUIT) {
        if (!e->storage.offers_copy) {
            storage_drop_copy(&e->storage);
        }
        e->has_quit = true;
    } else if (where == DEPART_OPEN && !d->next_path[0]) {
        dialogs_choose_file(e, FILE_TO_OPEN, "Open a world", ".toml");
    } else if (where != DEPART_NOT) {
        open_world(e, where == DEPART_OPEN ? d->next_path : NULL);
    }
}

void dialogs_depart(editor* e, departure where, const char* path) {
    dialogs* d = &e->dialogs;
    d->chooser.open = d->shows_keys = d->shows_failure = d->asks_to_overwrite = false;
    d->departure = where;
    snprintf(d->next_path, sizeof d->next_path, "%s", path ? path : "");
    d->asks_to_save = storage_has_unsaved_work(&e->storage);
    if (!d->asks_to_save) {
        leave(e);
    }
}

static void save(editor* e, const char* path) {
    if (succeeds(e, "Not saved", storage_save(&e->storage, path, &e->error))) {
        char line[SN_PATH_CAPACITY + 16];
        snprintf(line, sizeof line, "Saved %s", sn_path_get_name(e->storage.path));
        journal_write(&e->journal, JOURNAL_INFO, line);
        leave(e);
    }
}

void dialogs_save(editor* e, bool asks_for_name) {
    bool may_save = !e->document.before_play; // if not, saving says why
    if (may_save && (asks_for_name || !e->storage.path[0])) {
        dialogs_choose_file(e, FILE_TO_SAVE, "Save the world", ".toml");
    } else if (may_save && storage_is_outdated(&e->storage)) {
        e->dialogs.asks_to_overwrite = true;
    } else {
        save(e, NULL);
    }
}

// Returns the answer that was clicked, from 1, and then closes; else 0. The answers end with NULL.
static int ask(const char* title, bool* open, const char* question, const char* const* answers) {
    if (!ui_begin_modal(title, open, ui_em(28))) {
        return 0;
    }
    ui_paragraph(UI_PLAIN, question);
    ui_space();
    int answer = 0;
    for (int i = 0; answers[i]; i++) {
        answer = ui_button(answers[i]) ? i + 1 : answer;
        ui_same_line();
    }
    *open &= answer == 0;
    ui_end_modal();
    return answer;
}

static void ask_about_saving(editor* e) {
    dialogs* d = &e->dialogs;
    int answer = ask("Unsaved work", &d->asks_to_save, "This world has changes that are not saved.",
                     (const char* const[]){"Save", "Discard", "Cancel", NULL});
    if (answer == 1 && editor_check(e, document_stop(&e->document, &e->error))) {
        dialogs_save(e, false);
    } else if (answer == 2) {
        leave(e);
    }
    answer = ask("Changed elsewhere", &d->asks_to_overwrite,
                 "Something else has written this file since it was opened. Saving over it loses that.",
                 (const char* const[]){"Overwrite", "Save as...", "Cancel", NULL});
    if (answer == 1) {
        save(e, NULL);
    } else if (answer == 2) {
        dialogs_save(e, true);
    }
}

// It stays until it is answered, since there is no new copy meanwhile.
static void offer_copy(editor* e) {
    bool open = e->storage.offers_copy && !e->dialogs.shows_failure;
    int answer = ask("Recovery", &open, "The editor did not end well last time, and kept your unsaved work.",
                     (const char* const[]){"Recover", "Discard", NULL});
    if (answer == 1 && succeeds(e, "Cannot recover", storage_recover(&e->storage, &e->error))) {
        camera_frame(e, (sn_entity){0});
    } else if (answer == 2) {
        storage_drop_copy(&e->storage);
    }
}

static void use_chosen_file(editor* e, const char* path) {
    switch (e->dialogs.purpose) {
    case FILE_TO_OPEN:
        open_world(e, path);
        break;
    case FILE_TO_SAVE:
        save(e, path);
        break;
    case FILE_TO_PLACE:
        create_from_file(e, path, viewport_get_center(&e->viewport));
        break;
    case FILE_FOR_FIELD:
        e->inspector.chosen = path;
        break;
    }
}

void dialogs_show(editor* e) {
    dialogs* d = &e->dialogs;
    offer_copy(e);
    ask_about_saving(e);
    const char* path = chooser_show(&d->chooser);
    if (path) {
        use_chosen_file(e, path);
    }
    if (d->failure_title) {
        ask(d->failure_title, &d->shows_failure, d->failure, (const char* const[]){"OK", NULL});
    }
    if (ui_begin_modal("Keys", &d->shows_keys, ui_em(32))) {
        commands_list_keys();
        ui_end_modal();
    }
    if (!d->asks_to_save && !d->asks_to_overwrite && !d->chooser.open) {
        d->departure = DEPART_NOT; // it was cancelled
    }
}
