// Degrees and sRGB colours, to and from the engine's radians and linear light.
#include "world/files/document.h"

#include "base/json.h"
#include "image/levels.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RADIANS_PER_DEGREE (M_PI / 180)

float sn_angle_from_degrees(double degrees) {
    return (float)(degrees * RADIANS_PER_DEGREE);
}

static float decode_byte(int byte) {
    return (float)sn_decode_srgb(byte / 255.0);
}

bool sn_color_from_text(const char* text, float color[3]) {
    bool is_hex = text[0] == '#' && strlen(text) == strlen("#rrggbb");
    for (size_t i = 0; is_hex && i < 3; i++) {
        int byte = sn_text_read_hex_byte(text + 1 + 2 * i);
        color[i] = decode_byte(byte);
        is_hex = byte >= 0;
    }
    return is_hex;
}

// The plainest decimal that, times `unit`, rounds to `number`.
static double find_decimal(float number, double unit) {
    double exact = number / unit, decimal = round(exact);
    for (int digits = FLT_DIG; (float)(decimal * unit) != number && digits <= DBL_DECIMAL_DIG; digits++) {
        char text[48];
        snprintf(text, sizeof text, "%.*g", digits, exact);
        decimal = strtod(text, NULL);
    }
    return decimal;
}

double sn_float_to_decimal(float number) {
    return find_decimal(number, 1);
}

double sn_angle_to_degrees(float angle) {
    return find_decimal(angle, RADIANS_PER_DEGREE);
}

bool sn_color_to_bytes(const float color[3], int bytes[3]) {
    for (int i = 0; i < 3; i++) {
        bytes[i] = (int)lround(255 * sn_encode_srgb(fmin(fmax(color[i], 0), 1)));
        if (decode_byte(bytes[i]) != color[i]) {
            return false;
        }
    }
    return true;
}
