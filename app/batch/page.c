// The contact page: a picture or a reason for every file of the report, with no script.
#include "batch/ledger.h"

#include "base/path.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static const char page_head[] =
    "<!DOCTYPE html>\n"
    "<html lang=\"en\">\n"
    "<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n"
    "<title>Contact page</title>\n"
    "<style>\n"
    "body { margin: 16px; background: #1b1c1f; color: #ddd; font: 14px sans-serif; }\n"
    "main { display: grid; grid-template-columns: repeat(auto-fill, minmax(220px, 1fr)); gap: 16px; }\n"
    "figure { margin: 0; padding: 8px; background: #27292d; overflow-wrap: anywhere; }\n"
    "img, video { width: 100%; aspect-ratio: 1; object-fit: contain; }\n"
    "p { margin: 6px 0 0; color: #f2a35e; }\n"
    "h1 { margin: 0 0 16px; font-size: 18px; font-weight: normal; }\n"
    "</style>\n";

static void put_text(FILE* page, const char* text) {
    for (; *text; text++) {
        if (strchr("&<>\"'", *text)) {
            fprintf(page, "&#%d;", *text);
        } else {
            fputc(*text, page);
        }
    }
}

// It starts with "./", so that no name is taken for a scheme or a host.
static void put_address(FILE* page, const char* attribute, const char* path) {
    fprintf(page, " %s=\"./", attribute);
    for (const uint8_t* at = (const uint8_t*)path; *at; at++) {
        if (isalnum(*at) || strchr("/._-", *at)) {
            fputc(*at, page);
        } else {
            fprintf(page, "%%%02X", *at);
        }
    }
    fputc('"', page);
}

static bool has_extension(const char* path, const char* extension) {
    return strcmp(sn_path_get_extension(path), extension) == 0;
}

// False if it is not for the eye. A video's masks are listed before it.
static bool put_output(FILE* page, const char* output, const char* name) {
    const char* ending = output + strnlen(output, strlen(name));
    if (strstr(ending, ".instances.") || strstr(ending, ".materials.")) {
        return false;
    }
    if (has_extension(output, ".mp4") || has_extension(output, ".webm")) {
        fputs("<video controls loop muted preload=\"metadata\"", page);
        put_address(page, "src", output);
        fputs("></video>", page);
        return true;
    }
    if (has_extension(output, ".png") || has_extension(output, ".webp") || has_extension(output, ".gif")) {
        fputs("<a", page);
        put_address(page, "href", output);
        fputs("><img loading=\"lazy\" alt=\"\"", page);
        put_address(page, "src", output);
        fputs("></a>", page);
        return true;
    }
    return false;
}

static void put_record(FILE* page, const record* r) {
    fputs("<figure>", page);
    bool is_shown = false;
    for (uint32_t i = 0; !is_shown && i < r->output_count; i++) {
        is_shown = put_output(page, r->outputs[i], r->entry.name);
    }
    fputs("<figcaption>", page);
    put_text(page, r->entry.name);
    if (r->reason.text) {
        fprintf(page, "<p>%s: ", record_get_status_name(r->status));
        put_text(page, r->reason.text);
        fputs("</p>", page);
    } else if (r->blank_count > 0) {
        fprintf(page, "<p>blank: %u of %u</p>", r->blank_count, r->picture_count);
    }
    fputs("</figcaption></figure>\n", page);
}

// Such as "12 files: 10 rendered, 2 failed".
static void put_totals(FILE* page, const ledger* book) {
    uint32_t counts[RECORD_STATUS_COUNT] = {0};
    for (uint32_t i = 0; i < book->items.count; i++) {
        counts[book->items.items[i].record.status]++;
    }
    fprintf(page, "<h1>%u %s", book->items.count, book->items.count == 1 ? "file" : "files");
    const char* separator = ": ";
    for (record_status status = 0; status < RECORD_STATUS_COUNT; status++) {
        if (counts[status] > 0) {
            fprintf(page, "%s%u %s", separator, counts[status], record_get_status_name(status));
            separator = ", ";
        }
    }
    fputs("</h1>\n", page);
}

exit_status batch_write_page(const batch* b, const ledger* book) {
    char* text = NULL;
    size_t size = 0;
    FILE* page = open_memstream(&text, &size);
    if (!page) {
        return batch_fail_memory();
    }
    fputs(page_head, page);
    put_totals(page, book);
    fputs("<main>\n", page);
    for (uint32_t i = 0; i < book->items.count; i++) {
        put_record(page, &book->items.items[i].record);
    }
    fputs("</main>\n</html>\n", page);
    bool has_failed = ferror(page);
    has_failed |= fclose(page) != 0;

    // It is moved into place, which follows no link.
    batch_path draft = batch_get_output_path(b, ".draft-index.html");
    sn_diagnostic error;
    sn_status status = has_failed ? sn_fail_memory(&error) : sn_file_remove(draft.text, &error);
    status = status == SN_OK ? sn_file_write(draft.text, text, size, &error) : status;
    status = status == SN_OK ? sn_path_move(draft.text, batch_get_output_path(b, "index.html").text, &error)
                             : status;
    free(text);
    return report_status(status, &error);
}
