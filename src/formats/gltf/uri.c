// Following a URI: to its own data, or to a file that the path rules allow.
#include "formats/gltf/uri.h"

#include <stdio.h>

typedef struct uri_request {
    sn_gltf* gltf;
    const sn_json_value* place;
    sn_text text;
    sn_gltf_source* source;
    sn_diagnostic* problem;
} uri_request;

void sn_gltf_close_source(sn_gltf* gltf, sn_gltf_source* source) {
    const sn_reader* reader = &gltf->options.reader;
    if (source->owner == SN_GLTF_FROM_CONTEXT) {
        sn_free(gltf->context, (void*)source->bytes.start);
    } else if (source->owner == SN_GLTF_FROM_READER && reader->close) {
        reader->close(reader->user, source->bytes.start, source->bytes.size);
    } else if (source->owner == SN_GLTF_OVER_TEXT) {
        memset((void*)source->bytes.start, 'A', source->bytes.size); // the JSON may be parsed again
    }
    *source = (sn_gltf_source){0};
}

// `word` is in lower case.
static bool spells(const char* text, const char* word) {
    while (*word && (*text | 0x20) == *word) {
        text++;
        word++;
    }
    return *word == '\0';
}

bool sn_uri_is_data(sn_text uri) {
    return sn_uri_get_scheme_length(uri) == strlen("data:") && spells(uri.start, "data:");
}

// For a fault that has failed the load already.
static sn_status give_up(const uri_request* request) {
    return SN_FAIL(request->problem, request->gltf->status, "the load has failed");
}

static sn_status open_data(const uri_request* request) {
    static const char base64_mark[] = ";base64,";
    const char* comma = memchr(request->text.start, ',', request->text.length);
    if (!comma) {
        return SN_FAIL(request->problem, SN_ERROR_INVALID_VALUE, "the data URI has no comma before its data");
    }
    size_t header_length = (size_t)(comma + 1 - request->text.start);
    sn_text data = {comma + 1, request->text.length - header_length};
    bool is_base64 =
        header_length >= strlen(base64_mark) && spells(data.start - strlen(base64_mark), base64_mark);
    bool is_escaped = !is_base64 || memchr(data.start, '%', data.length);
    size_t capacity = is_escaped ? data.length : data.length / 4 * 3 + 4;
    if (!sn_gltf_charge(request->gltf, request->place, capacity)) {
        return give_up(request);
    }
    bool is_in_place = request->gltf->is_text_expendable && !is_escaped &&
                       !(request->place->flags & SN_JSON_STRING_UNESCAPED);
    uint8_t* bytes = is_in_place ? (uint8_t*)data.start : sn_alloc(request->gltf->context, capacity, 1);
    if (!bytes) {
        return sn_fail_memory(request->problem);
    }
    if (is_escaped) {
        data = (sn_text){(char*)bytes, sn_uri_decode_percents(data, (char*)bytes)};
    }
    *request->source =
        (sn_gltf_source){{bytes, data.length}, is_in_place ? SN_GLTF_OVER_TEXT : SN_GLTF_FROM_CONTEXT};
    if (is_base64 && !sn_uri_decode_base64(data, bytes, &request->source->bytes.size)) {
        return SN_FAIL(request->problem, SN_ERROR_INVALID_VALUE,
                       "character %zu of the data URI's data is not base64", request->source->bytes.size + 1);
    }
    return SN_OK;
}

static sn_status ask_reader(const uri_request* request, const char* path) {
    const sn_load_options* options = &request->gltf->options;
    if (!options->root && sn_path_climbs_out(path)) {
        return SN_FAIL(request->problem, SN_ERROR_PATH_REFUSED, "'%s' leads outside the document's folder",
                       path);
    }
    const void* bytes = NULL;
    size_t size = 0;
    sn_status status = options->reader.open(options->reader.user, path, &bytes, &size);
    if (status != SN_OK) {
        return SN_FAIL(request->problem, status, "the reader could not supply '%s' (%s)", path,
                       sn_status_get_name(status));
    }
    *request->source = (sn_gltf_source){{bytes, size}, SN_GLTF_FROM_READER};
    return sn_gltf_charge(request->gltf, request->place, size) ? SN_OK : give_up(request);
}

static bool make_scope(sn_gltf* gltf) {
    if (!gltf->scope && (gltf->scope = sn_gltf_alloc_scratch(gltf, 1, sizeof *gltf->scope))) {
        gltf->status =
            sn_path_scope_init(gltf->scope, gltf->options.base_folder, gltf->options.root, gltf->error);
    }
    return sn_gltf_is_sound(gltf);
}

static sn_status find_file(const uri_request* request, const char* path, sn_found_file* found) {
    sn_gltf* gltf = request->gltf;
    bool root_holds_folder = !gltf->options.root || strcmp(gltf->options.root, "/") == 0;
    if (root_holds_folder && sn_path_find_beside(gltf->options.base_folder, path, found)) {
        return SN_OK;
    }
    return make_scope(gltf) ? sn_path_find(gltf->scope, path, found, request->problem) : give_up(request);
}

static sn_status read_file(const uri_request* request, const char* path) {
    sn_gltf* gltf = request->gltf;
    if (!gltf->options.base_folder) {
        return SN_FAIL(request->problem, SN_ERROR_FILE_NOT_FOUND,
                       "'%s' is a separate file, and the document was given no base folder or reader", path);
    }
    sn_found_file found = {0};
    sn_status status = find_file(request, path, &found);
    if (status != SN_OK) {
        return status;
    }
    if (!sn_gltf_charge(gltf, request->place, found.size)) {
        return give_up(request);
    }
    if (found.case_differs) {
        sn_gltf_warn(gltf, request->place, SN_GLTF_PATH_CASE,
                     "'%s' was found only in other letter case, as '%s'", path, found.path);
    }
    if (gltf->options.observer.note) {
        gltf->options.observer.note(gltf->options.observer.user, found.path);
    }
    sn_file file;
    status = sn_file_read(gltf->context, found.path, &file, request->problem);
    *request->source = (sn_gltf_source){{file.bytes, file.size}, SN_GLTF_FROM_CONTEXT};
    return status;
}

static sn_status open_path(const uri_request* request, const char* path) {
    return request->gltf->options.reader.open ? ask_reader(request, path) : read_file(request, path);
}

// Only the last component is tried, beside the document.
static sn_status open_foreign(const uri_request* request, const char* path, size_t scheme_length) {
    bool is_drive = scheme_length == 2;
    const char* fault = scheme_length == 0 || is_drive ? "is an absolute path" : "has a URI scheme";
    const char* name = sn_path_get_name(path + scheme_length);
    sn_status status = *name ? open_path(request, name) : SN_ERROR_FILE_NOT_FOUND;
    if (status == SN_OK) {
        sn_gltf_warn(request->gltf, request->place, SN_GLTF_PATH_NOT_RELATIVE,
                     "'%.*s' %s; '%s' beside the model was used", SN_GLTF_QUOTE(request->text), fault, name);
    } else if (status == SN_ERROR_FILE_NOT_FOUND) {
        status = SN_FAIL(request->problem, SN_ERROR_PATH_REFUSED,
                         "'%.*s' %s, which is never followed, and there is no '%s' beside the model",
                         SN_GLTF_QUOTE(request->text), fault, name);
    }
    return status;
}

// Returns whether there were any.
static bool replace_backslashes(char* path) {
    bool found = false;
    for (char* next = path; (next = strchr(next, '\\')) != NULL; found = true) {
        *next = '/';
    }
    return found;
}

// Some exporters write a file's name as it is, even where part of it reads as a percent code.
static sn_status open_unencoded(const uri_request* request) {
    char path[SN_PATH_CAPACITY];
    snprintf(path, sizeof path, "%.*s", (int)request->text.length, request->text.start);
    replace_backslashes(path);
    sn_diagnostic problem;
    uri_request retry = *request;
    retry.problem = &problem;
    sn_status status = open_path(&retry, path);
    if (status == SN_OK) {
        sn_gltf_warn(request->gltf, request->place, SN_GLTF_PATH_NOT_ENCODED,
                     "'%s' was found only with its percent signs taken literally", path);
    } else if (status != SN_ERROR_FILE_NOT_FOUND) {
        *request->problem = problem;
    }
    return status;
}

static sn_status open_file(const uri_request* request) {
    sn_text text = request->text;
    size_t scheme_length = sn_uri_get_scheme_length(text);
    if (text.length == 0 || text.length >= SN_PATH_CAPACITY) {
        return SN_FAIL(request->problem, SN_ERROR_INVALID_VALUE, "the URI is %s",
                       text.length == 0 ? "empty" : "too long for a path");
    }
    // A query or a fragment is no part of a remote file's name.
    for (size_t i = scheme_length; scheme_length > 2 && i < text.length; i++) {
        text.length = text.start[i] == '?' || text.start[i] == '#' ? i : text.length;
    }
    char path[SN_PATH_CAPACITY];
    size_t length = sn_uri_decode_percents(text, path);
    path[length] = '\0';
    if (strlen(path) != length) {
        return SN_FAIL(request->problem, SN_ERROR_PATH_REFUSED, "the URI has a zero byte after '%s'", path);
    }
    bool had_backslashes = replace_backslashes(path);
    if (scheme_length > 0 || path[0] == '/') {
        return open_foreign(request, path, scheme_length);
    }
    sn_status status = open_path(request, path);
    if (status == SN_ERROR_FILE_NOT_FOUND && length != text.length) {
        status = open_unencoded(request);
    }
    if (status == SN_OK && had_backslashes) {
        sn_gltf_warn(request->gltf, request->place, SN_GLTF_PATH_BACKSLASHES,
                     "the backslashes in '%.*s' were read as slashes", SN_GLTF_QUOTE(text));
    }
    return status;
}

sn_status sn_gltf_open_uri(sn_gltf* gltf, const sn_json_value* uri, sn_gltf_source* source,
                           sn_diagnostic* problem) {
    uri_request request = {gltf, uri, sn_json_get_string(&gltf->json, uri), source, problem};
    sn_status status = sn_uri_is_data(request.text) ? open_data(&request) : open_file(&request);
    if (status == SN_ERROR_OUT_OF_MEMORY) {
        sn_gltf_fail(gltf, uri, status, "%s", problem->message);
    }
    return status;
}
