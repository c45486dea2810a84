// sinew batch: rendering many files, with workers that a bad one cannot take the rest down with.
#include "commands/commands.h"

#include "batch/ledger.h"

#include "base/path.h"
#include "base/system.h"
#include "base/worker.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

static void add_input(batch* b, const char* path, bool is_list) {
    b->inputs[b->input_count++] = (batch_input){path, is_list};
}

static bool read_list(const cli_option* option, const char* text) {
    add_input(option->target, text, true);
    return text[0] != '\0';
}

static bool read_shard(const cli_option* option, const char* text) {
    batch* b = option->target;
    double pair[2];
    if (!cli_parse_numbers(text, '/', pair, 2) || pair[0] < 1 || pair[0] > pair[1] ||
        pair[1] > BATCH_MOST_SHARDS || pair[0] != floor(pair[0]) || pair[1] != floor(pair[1])) {
        return false;
    }
    b->shard = (uint32_t)pair[0] - 1;
    b->shard_count = (uint32_t)pair[1];
    return true;
}

static void add_options(batch* b, cli* line) {
    b->time_limit = 300;
    b->memory_limit_mib = 4096;
    cli_add(line, (cli_option){"output", 'o', "DIR", "The folder for the pictures and the report", "a path",
                               cli_read_text, &b->output, 0, 0});
    cli_add(line, (cli_option){"list", 0, "FILE", "A list of inputs, one on each line; - is standard input",
                               "a path", read_list, b, 0, 0});
    cli_add_text(line, "base", "DIR", &b->base,
                 "Name outputs by their paths below this folder\n(default: the one that holds all inputs)");
    cli_add_count(line, "workers", &b->worker_count, 1, SN_MAX_WORKERS,
                  "Processes that render (default: one a processor, up to 8)");
    subject_add_threads_option(&b->job.model, line, "Threads in each (default: its share of the processors)");
    cli_add(line, (cli_option){"time-limit", 0, "SECONDS", "For each file (default: 300)",
                               "from 0.001 to 1000000 seconds", cli_read_number, &b->time_limit, 1e-3, 1e6});
    cli_add_count(line, "memory-limit", &b->memory_limit_mib, 1, 1u << 24,
                  "MiB for each file, with the renderer's own (default: 4096)");
    cli_add_flag(line, "force", &b->force, "Also render what is up to date");
    cli_add_flag(line, "html", &b->wants_page, "Write a contact page, index.html");
    cli_add(line, (cli_option){"shard", 0, "I/N", "Do only part I of N, counted from 1",
                               "two whole numbers such as 2/8, the first from 1 to the second", read_shard, b,
                               0, 0});
    cli_add_flag(line, "merge", &b->merges, "Render nothing, and join the shards' reports");
}

// What the command line has said so far.
typedef struct hearing {
    batch* batch;
    const cli* line;
    uint32_t first_job_option;
    uint64_t hashes[CLI_MAX_OPTIONS]; // one for each option, since their order is of no matter
} hearing;

// A value may be a file's name, as for --environment, or hold some, as for --cubemap and --shader.
static uint64_t sign_named_files(uint64_t hash, const char* value) {
    for (const char* start = value; *start; start += strcspn(start, ",:"), start += *start != '\0') {
        const size_t lengths[] = {strlen(start), strcspn(start, ",:")};
        for (size_t i = 0; i < SN_COUNT_OF(lengths); i++) {
            char path[SN_PATH_CAPACITY];
            snprintf(path, sizeof path, "%.*s", (int)lengths[i], start);
            if (sn_path_get_facts(path).exists && !sn_path_is_folder(path)) {
                hash = record_sign_input(hash, path);
            }
        }
    }
    return hash;
}

// A run may be taken up on another GPU, as it may on another machine.
static bool decides_outputs(const hearing* h, const cli_option* option) {
    return option >= h->line->options + h->first_job_option && strcmp(option->name, "device") != 0;
}

static void hear_argument(void* user, const cli_option* option, const char* text) {
    hearing* h = user;
    if (!option) {
        bool is_list = strcasecmp(sn_path_get_extension(text), ".txt") == 0 && !sn_path_is_folder(text);
        add_input(h->batch, text, is_list || strcmp(text, "-") == 0);
    } else if (decides_outputs(h, option)) {
        uint64_t* hash = &h->hashes[option - h->line->options];
        *hash = sn_hash(option->name, strlen(option->name), *hash);
        *hash = text ? sign_named_files(sn_hash(text, strlen(text), *hash), text) : *hash;
    }
}

static uint64_t hash_options(const hearing* h) {
    uint64_t hash = sn_hash(SN_VERSION_STRING, strlen(SN_VERSION_STRING), 0);
    for (size_t i = 0; i < SN_COUNT_OF(h->hashes); i++) {
        hash += h->hashes[i];
    }
    return hash;
}

static exit_status check_options(batch* b) {
    if (!b->output) {
        return report_error(EXIT_USAGE, "say where the pictures go, as in '-o previews'");
    }
    if (b->merges && (b->input_count > 0 || b->shard_count > 0)) {
        return report_error(EXIT_USAGE, "--merge takes no input and no --shard, only -o DIR and --html");
    }
    if (!b->merges && b->input_count == 0) {
        return report_error(EXIT_USAGE, "no folder, file or list was given; see 'sinew batch --help'");
    }
    if (b->wants_page && b->shard_count > 0) {
        return report_error(EXIT_USAGE, "a shard writes no page; give --html to --merge, once all have run");
    }
    if (!sn_path_is_folder(b->output) && (b->merges || sn_path_get_facts(b->output).exists)) {
        return report_error(EXIT_FAULT, "'%s' is not a folder", b->output);
    }
    char as_folder[SN_PATH_CAPACITY];
    if (snprintf(as_folder, sizeof as_folder, "%s/", b->output) >= SN_PATH_CAPACITY ||
        !sn_path_follow(as_folder, b->folder)) {
        return report_error(EXIT_USAGE, "the path of the output is too long");
    }
    return job_check(&b->job);
}

typedef struct tally {
    uint32_t rendered, blank, empty, failed, kept;
} tally;

static void count_record(tally* t, const record* r) {
    t->rendered += r->status == RECORD_RENDERED;
    t->blank += r->status == RECORD_RENDERED && r->blank_count > 0;
    t->empty += r->status == RECORD_EMPTY;
    t->failed += r->status >= RECORD_FAILED;
}

// Leaves only the entries that this run must render, and counts those of its shard that it need not.
static exit_status choose_entries(batch* b, const ledger* book, tally* t) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < b->entries.count; i++) {
        batch_entry entry = b->entries.items[i];
        const record* known = b->force ? NULL : ledger_find(book, entry.name);
        if (known && record_is_current(b, known, &entry)) {
            count_record(t, known);
            t->kept++;
        } else if (known && record_has_files(known) && strcmp(known->entry.file, entry.file) != 0 &&
                   sn_path_get_facts(known->entry.file).exists) {
            return report_error(EXIT_FAULT,
                                "the outputs of '%s' would replace those of '%s'; choose another folder or a "
                                "--base above both, or add --force",
                                entry.file, known->entry.file);
        } else if (batch_is_in_shard(b, entry.name)) {
            b->entries.items[count++] = entry;
        }
    }
    b->entries.count = count;
    return EXIT_DONE;
}

static exit_status render_all(batch* b, ledger* book, tally* t, int argc, char** argv) {
    exit_status status = batch_find_files(b);
    status = status == EXIT_DONE ? ledger_open(book, b) : status;
    status = status == EXIT_DONE ? choose_entries(b, book, t) : status;
    status = status == EXIT_DONE ? batch_render_entries(b, book, argc, argv) : status;
    for (uint32_t i = 0; status == EXIT_DONE && i < b->entries.count; i++) {
        count_record(t, ledger_find(book, b->entries.items[i].name));
    }
    return status;
}

static exit_status merge_all(const batch* b, ledger* book, tally* t) {
    exit_status status = ledger_open(book, b);
    for (uint32_t i = 0; i < book->items.count; i++) {
        count_record(t, &book->items.items[i].record);
    }
    return status == EXIT_DONE && book->items.count == 0
               ? report_error(EXIT_FAULT, "there is no report to merge in '%s'", b->output)
               : status;
}

static exit_status lead(batch* b, int argc, char** argv) {
    double start = sn_clock_get_seconds();
    ledger book = {0};
    tally t = {0};
    exit_status status = b->merges ? merge_all(b, &book, &t) : render_all(b, &book, &t, argc, argv);
    status = status == EXIT_DONE ? ledger_finish(&book) : status;
    status = status == EXIT_DONE && b->wants_page ? batch_write_page(b, &book) : status;
    if (status == EXIT_DONE) {
        printf("%u rendered (%u blank), %u empty, %u failed\n", t.rendered, t.blank, t.empty, t.failed);
        if (!b->merges) {
            printf("%u tried in %.2f s, %u known from before\n", b->entries.count,
                   sn_clock_get_seconds() - start, t.kept);
        }
        printf("Report: %s\n", make_safe(book.path.text).text);
        status = b->merges ? ledger_check_shards(&book) : EXIT_DONE;
    }
    ledger_close(&book);
    return status == EXIT_DONE && t.failed > 0 ? EXIT_FAULT : status;
}

static exit_status run(batch* b, bool is_worker, int argc, char** argv) {
    b->job.needs_geometry = true;
    b->job.model.is_confined = true;
    b->job.model.thread_count = is_worker ? b->job.model.thread_count : 1;
    exit_status status = check_options(b);
    status = status == EXIT_DONE ? subject_start(&b->job.model) : status;
    if (status != EXIT_DONE) {
        return status;
    }
    b->context = b->arena.context = b->job.model.context;
    status = is_worker ? batch_serve(b) : lead(b, argc, argv);
    sn_free(b->context, b->entries.items);
    sn_arena_free(&b->arena);
    job_close(&b->job);
    return status;
}

exit_status run_batch(int argc, char** argv) {
    bool is_worker = argc > 1 && strcmp(argv[1], BATCH_WORKER_MARK) == 0;
    batch b = {.inputs = calloc((size_t)argc, sizeof *b.inputs)};
    if (!b.inputs) {
        return batch_fail_memory();
    }
    cli line = {
        .command = "batch",
        .operands = "INPUT... -o DIR",
        .about = "Renders many files as 'render' would, and writes a report. An INPUT is a model, a folder\n"
                 "of them, or a list whose name ends in .txt. A file that crashes or hangs costs only\n"
                 "itself. Run again, it does only what is missing or has changed.",
        .examples = "sinew batch models -o previews --size 256x256 --html\n"
                    "sinew batch files.txt -o data --shard 3/16 --time-limit 60\n"
                    "sinew batch --merge -o data --html",
    };
    add_options(&b, &line);
    hearing heard = {.batch = &b, .line = &line, .first_job_option = line.option_count};
    line.listener = (cli_listener){hear_argument, &heard};
    job_add_options(&b.job, &line);
    exit_status status;
    if (cli_parse(&line, argc - is_worker, argv + is_worker, &status)) {
        b.options_hash = hash_options(&heard);
        status = run(&b, is_worker, argc, argv);
    }
    free(b.inputs);
    return status;
}
