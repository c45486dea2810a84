// The parts of sinew cook.
#pragma once

#include "commands/commands.h"
#include "subject.h"

#include <sinew/cook.h>

typedef struct cook_request {
    subject subject;
    sn_cook_options options;
    const char* output;
    bool as_json;
} cook_request;

// ".sinew" or ".fscene".
const char* get_cooked_extension(sn_cook_format format);

// Whether the name ends as that of a model in a format that is cooked from.
bool is_source_name(const char* name);

// Writes the path in `folder` for a source's relative path. False if it is too long.
bool name_output(const cook_request* request, const char* folder, const char* source, char* path,
                 size_t capacity);

exit_status cook_folder(cook_request* request, const char* folder);

// "12.3 MiB" and the like.
typedef struct size_text {
    char text[24];
} size_text;
size_text format_size(uint64_t bytes);

void print_cook_report(const cook_request* request, const char* output, const sn_cook_report* report);

// The members of an object.
void write_cook_report(sn_json_writer* json, const sn_cook_report* report);
