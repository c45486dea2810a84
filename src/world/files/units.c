// Degrees and sRGB colours, to and from the engine's radians and linear light.
#include "world/files/document.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define RADIANS_PER_DEGREE (M_PI / 180)

float sn_angle_from_degrees(double degrees) {
    return (float)(degrees * RADIANS_PER_DEGREE);
}

float sn_color_from_byte(int byte) {
    double encoded = byte / 255.0;
    return (float)(encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4));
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
        double linear = fmin(fmax(color[i], 0), 1);
        bytes[i] =
            (int)lround(255 * (linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055));
        if (sn_color_from_byte(bytes[i]) != color[i]) {
            return false;
        }
    }
    return true;
}
