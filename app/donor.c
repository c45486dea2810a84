// Loading the file of --clips-from, and borrowing its clips.
#include "donor.h"

#include <sinew/retarget.h>

#include <stdlib.h>
#include <string.h>

static bool read_pair(const cli_option* option, const char* text) {
    donor* d = option->target;
    const char* equals = strchr(text, '=');
    if (!equals || !equals[1] || d->pair_count == DONOR_MAX_PAIRS) {
        return false;
    }
    d->pairs[d->pair_count++] = text;
    return true;
}

void donor_add_options(donor* d, cli* line) {
    cli_add_text(line, "clips-from", "FILE", &d->file,
                 "Use that file's clips instead, fitted to this skeleton");
    cli_add_choice(line, "retarget", "auto|copy|adapt", &d->method,
                   "Copy its transforms by name, or adapt them");
    cli_add(line,
            (cli_option){"joint", 0, "FROM=TO", "Match its joint FROM to the model's TO; may be repeated",
                         "two joints' names with '=' between them, at most 256 times", read_pair, d, 0, 0});
}

static exit_status borrow(const donor* d, const sn_model* source, sn_model** model) {
    char* texts[DONOR_MAX_PAIRS];
    sn_joint_pair pairs[DONOR_MAX_PAIRS];
    sn_retarget_options options = SN_RETARGET_OPTIONS_INIT;
    options.method = d->method;
    options.pairs = pairs;
    options.replaces_clips = true;
    for (uint32_t i = 0; i < d->pair_count && (texts[i] = strdup(d->pairs[i])); i++) {
        char* equals = strchr(texts[i], '=');
        *equals = '\0';
        pairs[options.pair_count++] = (sn_joint_pair){equals > texts[i] ? texts[i] : NULL, equals + 1};
    }
    sn_model* made = NULL;
    sn_diagnostic error;
    exit_status status =
        options.pair_count < d->pair_count
            ? report_error(EXIT_FAULT, "out of memory")
            : report_status(sn_model_borrow_clips(*model, source, &options, &made, &error), &error);
    for (uint32_t i = 0; i < options.pair_count; i++) {
        free(texts[i]);
    }
    if (made) {
        sn_model_release(*model);
        *model = made;
    }
    return status;
}

exit_status donor_give_clips(const donor* d, sn_context* context, const sn_load_options* options,
                             sn_model** model) {
    if (!d->file) {
        bool is_used = d->pair_count > 0 || d->method != SN_RETARGET_AUTO;
        return is_used ? report_error(EXIT_USAGE, "--retarget and --joint need --clips-from") : EXIT_DONE;
    }
    sn_model* source;
    sn_diagnostic error;
    exit_status status = report_status(sn_model_load(context, d->file, options, &source, &error), &error);
    if (status == EXIT_DONE) {
        status = sn_model_get_counts(source)->clips > 0
                     ? borrow(d, source, model)
                     : report_error(EXIT_FAULT, "%s has no clips", d->file);
    }
    sn_model_release(source);
    return status;
}
