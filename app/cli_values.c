// Parsing the values of options.
#include "cli.h"

#include "image/levels.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool cli_parse_numbers(const char* text, char separator, double* numbers, int count) {
    for (int i = 0; i < count; i++) {
        // Only decimals: "0x10" as a size is not sixteen.
        char digits[64];
        text += strspn(text, " ");
        size_t length = strspn(text, "0123456789+-.eE");
        if (length == 0 || length >= sizeof digits || text[length] != (i + 1 < count ? separator : '\0')) {
            return false;
        }
        snprintf(digits, sizeof digits, "%.*s", (int)length, text);
        char* end;
        numbers[i] = strtod(digits, &end);
        if (*end != '\0' || !isfinite((float)numbers[i])) {
            return false;
        }
        text += length + 1;
    }
    return true;
}

bool cli_parse_point(const char* text, sn_vec3* point) {
    double xyz[3];
    if (!cli_parse_numbers(text, ',', xyz, 3)) {
        return false;
    }
    *point = (sn_vec3){(float)xyz[0], (float)xyz[1], (float)xyz[2]};
    return true;
}

bool cli_parse_color(const char* text, sn_vec3* color) {
    const char* digits = text + (text[0] == '#');
    if (strlen(digits) != 6 || strspn(digits, "0123456789abcdefABCDEF") != 6) {
        return false;
    }
    unsigned long rgb = strtoul(digits, NULL, 16);
    *color = (sn_vec3){(float)(rgb >> 16) / 255, (float)(rgb >> 8 & 255) / 255, (float)(rgb & 255) / 255};
    return true;
}

bool cli_parse_linear_color(const char* text, sn_vec3* color) {
    sn_vec3 encoded = {0};
    bool is_read = cli_parse_color(text, &encoded);
    *color = (sn_vec3){(float)sn_decode_srgb(encoded.x), (float)sn_decode_srgb(encoded.y),
                       (float)sn_decode_srgb(encoded.z)};
    return is_read;
}

bool cli_parse_mask(const char* text, uint32_t* mask) {
    bool is_hex = strncmp(text, "0x", 2) == 0;
    const char* digits = is_hex ? text + 2 : text;
    size_t length = strspn(digits, is_hex ? "0123456789abcdefABCDEF" : "0123456789");
    unsigned long long bits = strtoull(digits, NULL, is_hex ? 16 : 10);
    *mask = (uint32_t)bits;
    return length > 0 && digits[length] == '\0' && bits <= UINT32_MAX;
}

bool cli_parse_choice(const char* text, const char* choices, uint32_t* position) {
    for (uint32_t i = 0;; i++) {
        size_t length = strcspn(choices, "|");
        if (strlen(text) == length && strncmp(text, choices, length) == 0) {
            *position = i;
            return true;
        }
        if (choices[length] == '\0') {
            return false;
        }
        choices += length + 1;
    }
}

const char* cli_find_settings(const char* text) {
    const char* start = strchr(text, '=');
    while (start && start > text && *start != ':') {
        start--;
    }
    return start && *start == ':' ? start : text + strlen(text);
}

bool cli_parse_settings(const char* text, bool (*parse)(void* user, const char* key, const char* value),
                        void* user) {
    while (*text == ':') {
        char key[CLI_SETTING_CAPACITY];
        size_t length = strcspn(++text, ":");
        snprintf(key, sizeof key, "%.*s", (int)length, text);
        char* equals = strchr(key, '=');
        if (length >= sizeof key || !equals) {
            return false;
        }
        *equals = '\0';
        if (!parse(user, key, equals + 1)) {
            return false;
        }
        text += length;
    }
    return *text == '\0';
}
