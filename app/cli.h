// A command's options: declared once, for both parsing and --help.
#pragma once

#include "report.h"

#include <sinew/math.h>

typedef struct cli_option cli_option;

// Stores `text` in the option's target. False if it is not what the option expects.
typedef bool cli_reader(const cli_option* option, const char* text);

struct cli_option {
    const char* name;
    char letter;            // 0 for none
    const char* value_name; // NULL for a flag
    const char* help;
    const char* expected; // completes "expected ...", for a reader whose range does not say it all
    cli_reader* read;
    void* target;
    double least, most;
};

enum {
    CLI_MAX_OPTIONS = 128,
    CLI_SETTING_CAPACITY = 256, // of one KEY=VALUE
};

// Hears each option that was read, with its value or NULL, and each operand, with a NULL option.
typedef struct cli_listener {
    void (*hear)(void* user, const cli_option* option, const char* text);
    void* user;
} cli_listener;

typedef struct cli {
    const char* command;  // as typed after "sinew"
    const char* operands; // for the usage line; NULL if it takes none
    const char* about;
    const char* examples; // one a line
    bool needs_file;
    cli_listener listener; // with one, any number of operands is taken, and `file` is not set
    const char* topic; // the heading in --help of the options added from now on; NULL for the command's own
    cli_option options[CLI_MAX_OPTIONS];
    const char* topics[CLI_MAX_OPTIONS];
    uint32_t option_count;
    const char* file; // set by parsing; NULL if none was given
} cli;

// Each target holds its default, and is written only if its option is given.
void cli_add(cli* line, cli_option option);
void cli_add_flag(cli* line, const char* name, bool* target, const char* help);
void cli_add_text(cli* line, const char* name, const char* value_name, const char** target, const char* help);
void cli_add_count(cli* line, const char* name, uint32_t* target, uint32_t least, uint32_t most,
                   const char* help);

// `choices` is "first|second|..."; the target gets the position of the one given.
void cli_add_choice(cli* line, const char* name, const char* choices, uint32_t* target, const char* help);

// Readers for cli_add. Their targets are a `const char*` and a `double` within the option's range.
bool cli_read_text(const cli_option* option, const char* text);
bool cli_read_number(const cli_option* option, const char* text);

// Reads `count` finite numbers with `separator` between them.
bool cli_parse_numbers(const char* text, char separator, double* numbers, int count);

// "X,Y,Z".
bool cli_parse_point(const char* text, sn_vec3* point);

// "#RRGGBB", with or without the #, as sRGB from 0 to 1.
bool cli_parse_color(const char* text, sn_vec3* color);
bool cli_parse_linear_color(const char* text, sn_vec3* color); // the same, decoded

// Decimal, or hexadecimal after 0x.
bool cli_parse_mask(const char* text, uint32_t* mask);

// `choices` is "first|second|...".
bool cli_parse_choice(const char* text, const char* choices, uint32_t* position);

// Where NAME ends in "NAME[:KEY=VALUE]...". The name may have colons of its own.
const char* cli_find_settings(const char* text);

// Calls `parse` for each ":KEY=VALUE" of the text, which has nothing else.
bool cli_parse_settings(const char* text, bool (*parse)(void* user, const char* key, const char* value),
                        void* user);

bool cli_has_option(const cli* line, const char* name);

// `argv[0]` is the command's name. False if the command should end at once with `*status`, because help or an
// error was printed.
bool cli_parse(cli* line, int argc, char** argv, exit_status* status);

// A command, or a part of one such as "bench pose".
typedef struct cli_command {
    const char* name;
    const char* about;
    exit_status (*run)(int argc, char** argv);
} cli_command;

typedef struct cli_menu {
    const char* prefix; // what is typed before the command
    const char* about;
    const char* examples;
    const cli_command* commands;
    size_t command_count;
} cli_menu;

// Runs the first command named among the arguments, with all the others.
exit_status cli_dispatch(const cli_menu* menu, int argc, char** argv);
