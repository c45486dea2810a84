// Parsing the command line with getopt_long, and printing help.
#include "cli.h"

#include "base/memory.h"

#include <assert.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

// getopt_long returns an option's letter, or this plus its position.
enum {
    FIRST_LONG_CODE = 256
};

static bool parse_in_range(const cli_option* option, const char* text, double* number) {
    return cli_parse_numbers(text, ',', number, 1) && *number >= option->least && *number <= option->most;
}

static bool read_flag(const cli_option* option, const char* text) {
    (void)text;
    *(bool*)option->target = true;
    return true;
}

bool cli_read_text(const cli_option* option, const char* text) {
    *(const char**)option->target = text;
    return text[0] != '\0';
}

bool cli_read_number(const cli_option* option, const char* text) {
    return parse_in_range(option, text, option->target);
}

static bool read_count(const cli_option* option, const char* text) {
    double number;
    if (!parse_in_range(option, text, &number) || number != floor(number)) {
        return false;
    }
    *(uint32_t*)option->target = (uint32_t)number;
    return true;
}

static bool read_choice(const cli_option* option, const char* text) {
    return cli_parse_choice(text, option->value_name, option->target);
}

void cli_add(cli* line, cli_option option) {
    assert(line->option_count < SN_COUNT_OF(line->options));
    line->topics[line->option_count] = line->topic;
    line->options[line->option_count++] = option;
}

bool cli_has_option(const cli* line, const char* name) {
    for (uint32_t i = 0; i < line->option_count; i++) {
        if (strcmp(line->options[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

void cli_add_flag(cli* line, const char* name, bool* target, const char* help) {
    cli_add(line, (cli_option){.name = name, .help = help, .read = read_flag, .target = target});
}

void cli_add_text(cli* line, const char* name, const char* value_name, const char** target,
                  const char* help) {
    cli_add(line, (cli_option){name, 0, value_name, help, "some text", cli_read_text, target, 0, 0});
}

void cli_add_count(cli* line, const char* name, uint32_t* target, uint32_t least, uint32_t most,
                   const char* help) {
    cli_add(line, (cli_option){name, 0, "N", help, NULL, read_count, target, least, most});
}

void cli_add_choice(cli* line, const char* name, const char* choices, uint32_t* target, const char* help) {
    cli_add(line, (cli_option){name, 0, choices, help, choices, read_choice, target, 0, 0});
}

static void print_examples(const char* examples) {
    printf("\nExamples:\n");
    while (*examples) {
        int length = (int)strcspn(examples, "\n");
        printf("  %.*s\n", length, examples);
        examples += length + (examples[length] == '\n');
    }
}

static void print_option(const cli_option* option) {
    enum {
        COLUMN = 26
    };
    int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    width += printf("--%s%s%s", option->name, option->value_name ? " " : "",
                    option->value_name ? option->value_name : "");
    if (width >= COLUMN - 1) {
        printf("\n");
        width = 0;
    }
    for (const char* rest = option->help; *rest; width = 0) {
        int length = (int)strcspn(rest, "\n");
        printf("%*s%.*s\n", COLUMN - width, "", length, rest);
        rest += length + (rest[length] == '\n');
    }
}

static void print_help(const cli* line) {
    printf("Usage: sinew %s %s%s[OPTIONS]\n\n%s\n\nOptions:\n", line->command,
           line->operands ? line->operands : "", line->operands ? " " : "", line->about);
    for (uint32_t i = 0; i < line->option_count; i++) {
        if (!line->topics[i]) {
            print_option(&line->options[i]);
        }
    }
    const char* heading = "";
    for (uint32_t i = 0; i < line->option_count; i++) {
        if (!line->topics[i]) {
            continue;
        }
        if (strcmp(line->topics[i], heading) != 0) {
            heading = line->topics[i];
            printf("\n%s:\n", heading);
        }
        print_option(&line->options[i]);
    }
    print_examples(line->examples);
}

static exit_status print_version(void) {
    printf("sinew %s\n", SN_VERSION_STRING);
    return EXIT_DONE;
}

static const cli_option* find_option(const cli* line, int code) {
    for (uint32_t i = 0; i < line->option_count; i++) {
        if (code == FIRST_LONG_CODE + (int)i || (code != 0 && code == line->options[i].letter)) {
            return &line->options[i];
        }
    }
    return NULL;
}

static exit_status refuse_option(const cli* line, int code, const char* argument) {
    const cli_option* option = find_option(line, optopt);
    if (option) {
        return report_error(EXIT_USAGE, code == ':' ? "--%s needs a value" : "--%s takes no value",
                            option->name);
    }
    char letter[] = {'-', (char)optopt, '\0'};
    return report_error(EXIT_USAGE, "'%s' is not an option of this command; see 'sinew %s --help'",
                        optopt ? letter : argument, line->command);
}

static exit_status read_value(const cli_option* option, const char* text) {
    if (option->read(option, text)) {
        return EXIT_DONE;
    }
    return option->expected
               ? report_error(EXIT_USAGE, "--%s '%s': expected %s", option->name, text, option->expected)
               : report_error(EXIT_USAGE, "--%s '%s': expected a whole number from %.0f to %.0f",
                              option->name, text, option->least, option->most);
}

static exit_status read_file(cli* line, const char* text) {
    if (!line->operands) {
        return report_error(EXIT_USAGE, "this command takes no file, but was given '%s'", text);
    }
    if (line->listener.hear) {
        line->listener.hear(line->listener.user, NULL, text);
        return EXIT_DONE;
    }
    if (line->file) {
        return report_error(EXIT_USAGE, "this command takes one file, but was given '%s' and '%s'",
                            line->file, text);
    }
    line->file = text;
    return EXIT_DONE;
}

static exit_status read_arguments(cli* line, int argc, char** argv) {
    struct option long_options[SN_COUNT_OF(line->options) + 1] = {{0}};
    char letters[2 * SN_COUNT_OF(line->options) + 3] = "-:"; // operands in order; errors are ours to print
    size_t letter_count = strlen(letters);
    for (uint32_t i = 0; i < line->option_count; i++) {
        const cli_option* option = &line->options[i];
        long_options[i] = (struct option){option->name, option->value_name ? required_argument : no_argument,
                                          NULL, FIRST_LONG_CODE + (int)i};
        if (option->letter) {
            letters[letter_count++] = option->letter;
        }
        if (option->letter && option->value_name) {
            letters[letter_count++] = ':';
        }
    }

    exit_status status = EXIT_DONE;
    for (int code;
         status == EXIT_DONE && (code = getopt_long(argc, argv, letters, long_options, NULL)) != -1;) {
        const cli_option* option = find_option(line, code);
        status = option      ? read_value(option, optarg)
                 : code == 1 ? read_file(line, optarg)
                             : refuse_option(line, code, argv[optind - 1]);
        if (status == EXIT_DONE && option && line->listener.hear) {
            line->listener.hear(line->listener.user, option, option->value_name ? optarg : NULL);
        }
    }
    for (int i = optind; status == EXIT_DONE && i < argc; i++) {
        status = read_file(line, argv[i]);
    }
    return status;
}

bool cli_parse(cli* line, int argc, char** argv, exit_status* status) {
    bool help = false, version = false;
    cli_add(line,
            (cli_option){
                .name = "help", .letter = 'h', .help = "Show this help", .read = read_flag, .target = &help});
    cli_add_flag(line, "version", &version, "Show the version");
    *status = read_arguments(line, argc, argv);
    if (*status == EXIT_DONE && help) {
        print_help(line);
    } else if (*status == EXIT_DONE && version) {
        print_version();
    } else if (*status == EXIT_DONE && line->needs_file && !line->file) {
        *status = report_error(EXIT_USAGE, "no file was given; see 'sinew %s --help'", line->command);
    }
    line->option_count -= 2;
    return *status == EXIT_DONE && !help && !version;
}

static exit_status print_menu(const cli_menu* menu) {
    printf("Usage: %s COMMAND [FILE] [OPTIONS]\n\n%s\n\nCommands:\n", menu->prefix, menu->about);
    for (size_t i = 0; i < menu->command_count; i++) {
        printf("  %-8s %s\n", menu->commands[i].name, menu->commands[i].about);
    }
    printf("\n'%s COMMAND --help' lists a command's options.\n", menu->prefix);
    print_examples(menu->examples);
    return EXIT_DONE;
}

exit_status cli_dispatch(const cli_menu* menu, int argc, char** argv) {
    static char help_option[] = "--help";
    if (argc > 1 && strcmp(argv[1], "help") == 0) {
        argv[1] = help_option;
    }
    for (int i = 1; i < argc; i++) {
        for (size_t c = 0; c < menu->command_count; c++) {
            if (strcmp(argv[i], menu->commands[c].name) == 0) {
                // Options may come before the command, so move its name in front of them.
                char* name = argv[i];
                memmove(argv + 2, argv + 1, (size_t)(i - 1) * sizeof *argv);
                argv[1] = name;
                return menu->commands[c].run(argc - 1, argv + 1);
            }
        }
    }
    if (argc < 2) {
        return report_error(EXIT_USAGE, "no command was given; see '%s --help'", menu->prefix);
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        return print_menu(menu);
    }
    if (strcmp(argv[1], "--version") == 0) {
        return print_version();
    }
    return report_error(EXIT_USAGE, "'%s' is not a command; see '%s --help'", argv[1], menu->prefix);
}
