// Opening a TOML document, and saying where in it something is wrong.
#include "world/files/document.h"

#include "base/file.h"
#include "base/utf8.h"

#include <stdio.h>
#include <string.h>

typedef struct scanner {
    const char *at, *end;
    uint32_t line;
} scanner;

static bool starts_with(const scanner* scan, const char* text, size_t length) {
    return (size_t)(scan->end - scan->at) >= length && memcmp(scan->at, text, length) == 0;
}

static void skip_string(scanner* scan) {
    const char quote = *scan->at, triple[] = {quote, quote, quote};
    size_t width = starts_with(scan, triple, 3) ? 3 : 1;
    scan->at += width;
    while (scan->at < scan->end && !starts_with(scan, triple, width) && (width == 3 || *scan->at != '\n')) {
        scan->at += quote == '"' && *scan->at == '\\' && scan->at + 1 < scan->end;
        scan->line += *scan->at++ == '\n';
    }
    // A long string may end with quotes of its own.
    for (size_t left = width == 3 ? 5 : 1; left > 0 && starts_with(scan, triple, 1); left--) {
        scan->at++;
    }
}

// These mostly come with text that was copied from a web page or a word processor.
static sn_status refuse_character(const sn_document* document, const scanner* scan, const char* text) {
    sn_toml place = {.line = scan->line, .column = 1};
    for (const char* at = scan->at; at > text && at[-1] != '\n'; at--) {
        place.column += (at[-1] & 0xc0) != 0x80;
    }
    uint8_t bytes[5] = {0};
    memcpy(bytes, scan->at, SN_MIN((size_t)(scan->end - scan->at), sizeof bytes - 1));
    uint32_t code;
    if (sn_utf8_decode(bytes, &code) == 0) {
        return sn_document_fail(document, &place, SN_ERROR_SYNTAX,
                                "this is not UTF-8; save the file as UTF-8");
    }
    const char* hint = code == 0xa0                       ? "; it is a no-break space, so type a plain one"
                       : code >= 0x2018 && code <= 0x201e ? "; it is a curly quote, so type a straight one"
                       : code == 0x2013 || code == 0x2212 ? "; for a minus, type a hyphen"
                                                          : "";
    return sn_document_fail(document, &place, SN_ERROR_SYNTAX,
                            "the character U+%04X may stand only within quotes or a comment%s", code, hint);
}

// Finds the comments, which the parser drops, and what is not safe to give it: keys of so many parts that its
// tables would exhaust the stack, and bare characters beyond ASCII, for which toml++ 3.3 is undefined.
static sn_status scan_text(sn_document* document, const char* text, size_t length) {
    scanner scan = {text, text + length, 1};
    scan.at += starts_with(&scan, "\xef\xbb\xbf", 3) ? 3 : 0;
    text = scan.at;
    uint32_t content_line = 0, dot_count = 0;
    while (scan.at < scan.end) {
        char next = *scan.at;
        if (next == '#') {
            sn_comment comment = {scan.line, content_line == scan.line, scan.at, 0};
            while (scan.at < scan.end && *scan.at != '\n' && *scan.at != '\r') {
                scan.at++;
            }
            comment.length = (size_t)(scan.at - comment.text);
            if (!SN_ARRAY_PUSH(document->arena.context, document->comments, comment)) {
                return sn_fail_memory(document->error);
            }
            continue;
        }
        if (next & 0x80) {
            return refuse_character(document, &scan, text);
        }
        if (next == '"' || next == '\'') {
            skip_string(&scan);
        } else {
            scan.line += *scan.at++ == '\n';
        }
        content_line = strchr(" \t\r\n", next) ? content_line : scan.line;
        dot_count = strchr("\n=,", next) ? 0 : dot_count + (next == '.');
        if (dot_count > SN_TOML_DEEPEST) {
            return sn_document_fail(document, &(sn_toml){.line = scan.line}, SN_ERROR_LIMIT,
                                    "a key has over %d parts", SN_TOML_DEEPEST);
        }
    }
    return SN_OK;
}

static void* allocate(void* arena, size_t count, size_t size) {
    return sn_arena_alloc(arena, SN_MAX(count, 1), size);
}

// What to do about the commonest of the parser's complaints.
static const char* find_remedy(const char* complaint) {
    static const char* const remedies[][2] = {
        {"invalid utf-8", "; save the file as UTF-8"},
        {"after '\\r'", "; save the file with LF or CRLF at the ends of its lines"},
        {"unknown escape sequence", "; in a path, write / between folders"},
        {"could not determine value type", "; if it is text, put it in quotes"},
        {"expected value, saw '#'", "; a colour goes in quotes"},
        {"closing '}', saw '\\n'", "; a table in braces must stay on one line"},
        {"closing '}', saw '\\r'", "; a table in braces must stay on one line"},
    };
    for (size_t i = 0; i < SN_COUNT_OF(remedies); i++) {
        if (strstr(complaint, remedies[i][0])) {
            return remedies[i][1];
        }
    }
    return "";
}

sn_status sn_document_open(sn_document* document, sn_context* context, const char* path, const char* text,
                           size_t length, sn_diagnostic* error) {
    *document = (sn_document){.arena = {.context = context}, .path = path, .error = error};
    if (!text) {
        sn_file file;
        sn_status status = sn_file_read(context, path, &file, error);
        if (status != SN_OK) {
            return status;
        }
        document->file_bytes = file.bytes;
        text = (const char*)file.bytes;
        length = file.size;
    }
    if (memchr(text, '\0', length)) {
        return sn_document_fail(
            document, &document->root, SN_ERROR_UNKNOWN_FORMAT,
            "this is not TOML, which is text in UTF-8; if it is UTF-16, save it again as UTF-8");
    }
    sn_status status = scan_text(document, text, length);
    if (status != SN_OK) {
        return status;
    }
    sn_diagnostic fault;
    status = sn_toml_parse(text, length, allocate, &document->arena, &document->root, &fault);
    if (status != SN_OK) {
        // The parser's sentences read "Error while parsing key: ...".
        bool has_prefix = strncmp(fault.message, "Error ", 6) == 0;
        return sn_document_fail(document, &(sn_toml){.line = fault.line, .column = fault.column}, status,
                                "%s%s", fault.message + (has_prefix ? 6 : 0), find_remedy(fault.message));
    }
    return SN_OK;
}

void sn_document_close(sn_document* document) {
    sn_free(document->arena.context, document->file_bytes);
    sn_free(document->arena.context, document->comments.items);
    sn_arena_free(&document->arena);
}

const sn_toml* sn_toml_find(const sn_toml* table, const char* key) {
    for (uint32_t i = 0; table->type == SN_TOML_TABLE && i < table->count; i++) {
        if (strcmp(table->children[i].key, key) == 0) {
            return &table->children[i];
        }
    }
    return NULL;
}

void sn_document_place(const sn_document* document, const sn_toml* node, sn_diagnostic* diagnostic) {
    if (!diagnostic) {
        return;
    }
    sn_diagnostic_set_file(diagnostic, document->path);
    diagnostic->line = node->line;
    diagnostic->column = node->column;
    diagnostic->pointer[0] = '\0';
    for (const sn_toml* at = node; at->parent; at = at->parent) {
        char below[sizeof diagnostic->pointer];
        memcpy(below, diagnostic->pointer, sizeof below);
        if (at->key) {
            sn_diagnostic_set_pointer(diagnostic, "%s%s%s", at->parent->parent ? "." : "", at->key, below);
        } else {
            sn_diagnostic_set_pointer(diagnostic, "[%td]%s", at - at->parent->children, below);
        }
    }
}

sn_status sn_document_fail(const sn_document* document, const sn_toml* node, sn_status code,
                           const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sn_diagnostic_set_list(document->error, code, format, arguments);
    va_end(arguments);
    sn_document_place(document, node, document->error);
    return code;
}

sn_status sn_document_expect(const sn_document* document, const sn_toml* node, sn_toml_type type,
                             const char* wanted) {
    static const char* const names[] = {
        [SN_TOML_TABLE] = "a table",    [SN_TOML_ARRAY] = "an array", [SN_TOML_STRING] = "a string",
        [SN_TOML_INTEGER] = "a number", [SN_TOML_FLOAT] = "a number", [SN_TOML_BOOL] = "true or false",
        [SN_TOML_DATE] = "a date"};
    if (node->type == type || (type == SN_TOML_FLOAT && node->type == SN_TOML_INTEGER)) {
        return SN_OK;
    }
    return sn_document_fail(document, node, SN_ERROR_INVALID_VALUE, "expected %s, not %s", wanted,
                            names[node->type]);
}

sn_status sn_document_check_keys(const sn_document* document, const sn_toml* table,
                                 const char* const* names) {
    SN_TOML_FOR_EACH (child, table) {
        const char* const* name = names;
        while (*name && strcmp(*name, child->key) != 0) {
            name++;
        }
        if (!*name) {
            sn_guess guess = {.typed = child->key};
            for (name = names; *name; name++) {
                sn_guess_offer(&guess, *name);
            }
            return sn_document_fail(document, child, SN_ERROR_UNKNOWN_KEY, "unknown key%s", guess.hint);
        }
    }
    return SN_OK;
}

sn_status sn_document_check_version(const sn_document* document, int newest, const char* what) {
    const sn_toml* version = sn_toml_find(&document->root, "version");
    if (!version) {
        return sn_document_fail(document, &(sn_toml){.line = 1}, SN_ERROR_MISSING_PROPERTY,
                                "a %s must begin with \"version = %d\"", what, newest);
    }
    sn_status status = sn_document_expect(document, version, SN_TOML_FLOAT, "a number");
    for (int known = 1; status == SN_OK && version->number != known; known++) {
        if (known == newest) {
            return sn_document_fail(document, version, SN_ERROR_UNSUPPORTED_VERSION,
                                    "this is a %s of version %g, and this Sinew reads up to %d", what,
                                    version->number, newest);
        }
    }
    return status;
}
