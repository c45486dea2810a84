// Converting JSON numbers, whose syntax the parser has checked. Nearly all take one multiplication or
// division (Clinger, "How to read floating point numbers accurately", 1990); the rest go to the C library.
#include "base/json.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    LARGEST_EXACT_POWER = 22,
    // No digit after the 768th can change a double, except by being other than zero.
    DECISIVE_DIGITS = 768,
};

// The value is digits * 10^exponent, less any digits beyond the 19th.
typedef struct decimal {
    uint64_t digits;
    int64_t exponent;
    bool negative;
    const char* end; // of its text
} decimal;

static bool is_exponent_mark(char letter) {
    return letter == 'e' || letter == 'E';
}

// `mark` is at the 'e', or at `end` if there is none. Saturates far beyond any length of text.
static int64_t read_exponent(const char* mark, const char* end) {
    int64_t size = 0;
    for (const char* next = mark; next < end; next++) {
        if (*next >= '0' && *next <= '9' && size < INT64_MAX / 100) {
            size = size * 10 + (*next - '0');
        }
    }
    return mark < end && mark[1] == '-' ? -size : size;
}

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

// For more digits than 64 bits hold.
__attribute__((cold)) static void read_leading_digits(const char* next, const char* end, decimal* number) {
    const uint64_t full = UINT64_C(1000000000000000000);
    number->digits = 0;
    for (; next < end; next++) {
        if (*next != '.' && number->digits < full) {
            number->digits = number->digits * 10 + (uint64_t)(*next - '0');
        } else {
            number->exponent += *next != '.';
        }
    }
}

SN_ALWAYS_INLINE const char* append_digits(const char* next, const char* end, uint64_t* digits) {
    for (; next < end && is_digit(*next); next++) {
        *digits = *digits * 10 + (uint64_t)(*next - '0');
    }
    return next;
}

// Four at a time while there are that many, as in most fractions.
SN_ALWAYS_INLINE const char* append_many_digits(const char* next, const char* end, uint64_t* digits) {
    for (; end - next >= 4; next += 4) {
        uint32_t values;
        memcpy(&values, next, sizeof values);
        values ^= 0x30303030;
        if ((values | (values + 0x76767676)) & 0x80808080) {
            break;
        }
        uint32_t pairs = (values * 10 + (values >> 8)) & 0x00ff00ff;
        *digits = *digits * 10000 + (pairs & 0xff) * 100 + (pairs >> 16);
    }
    return append_digits(next, end, digits);
}

// Reads the number that `text` starts with.
SN_ALWAYS_INLINE decimal read_decimal(sn_text text) {
    enum {
        MOST_DIGITS = 19
    };
    const char* end = text.start + text.length;
    bool negative = *text.start == '-';
    const char* first = text.start + negative;
    uint64_t digits = 0;
    int64_t exponent = 0;
    const char* next = append_digits(first, end, &digits);
    ptrdiff_t digit_count = next - first - (*first == '0');
    if (next < end && *next == '.') {
        const char* fraction = next + 1;
        next = append_many_digits(fraction, end, &digits);
        exponent = fraction - next;
        digit_count -= exponent;
    }
    if (digit_count > MOST_DIGITS) {
        decimal leading = {.exponent = exponent};
        read_leading_digits(first, next, &leading);
        digits = leading.digits;
        exponent = leading.exponent;
    }
    if (next < end && is_exponent_mark(*next)) {
        const char* mark = next;
        next += 2; // a sign or a digit follows the mark
        while (next < end && is_digit(*next)) {
            next++;
        }
        exponent += read_exponent(mark, next);
    }
    return (decimal){digits, exponent, negative, next};
}

static double scale(double value, int64_t exponent) {
    static const double powers[LARGEST_EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                           1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                           1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    return exponent < 0 ? value / powers[-exponent] : value * powers[exponent];
}

// The number with no decimal point, which is the only part of it that strtod reads by the locale.
typedef struct pointless_text {
    char text[DECISIVE_DIGITS + 32];
} pointless_text;

static pointless_text remove_point(sn_text text) {
    const char *next = text.start, *end = text.start + text.length;
    pointless_text result = {{*next == '-' ? '-' : '+', '0'}};
    char* digits = result.text + 2;
    size_t count = 0;
    int64_t exponent = 0;
    bool in_fraction = false, has_more = false;
    for (next += *next == '-'; next < end && !is_exponent_mark(*next); next++) {
        if (*next == '.') {
            in_fraction = true;
        } else if (count < DECISIVE_DIGITS) {
            digits[count] = *next;
            count += count > 0 || *next != '0';
            exponent -= in_fraction;
        } else {
            has_more |= *next != '0';
            exponent += !in_fraction;
        }
    }
    exponent += read_exponent(next, end);
    snprintf(digits + count, sizeof result.text - 2 - count, "%de%lld", has_more, (long long)exponent - 1);
    return result;
}

static sn_text get_text(const sn_json* json, const sn_json_value* value) {
    return (sn_text){json->text.start + value->offset, value->extent};
}

double sn_json_get_double(const sn_json* json, const sn_json_value* value) {
    decimal number = read_decimal(get_text(json, value));
    if (number.digits > SN_JSON_LARGEST_INTEGER || llabs(number.exponent) > LARGEST_EXACT_POWER) {
        pointless_text exact = remove_point(get_text(json, value));
        return strtod(exact.text, NULL);
    }
    double size = scale((double)number.digits, number.exponent);
    return number.negative ? -size : size;
}

// A double that is a few units off still rounds to the right float, unless it lies that close to halfway.
static bool is_near_float_tie(double value) {
    enum {
        DROPPED_BITS = 29,
        HALF = 1 << (DROPPED_BITS - 1),
        MARGIN = 8
    };
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return abs((int)(bits % (1u << DROPPED_BITS)) - HALF) <= MARGIN;
}

// `start` is that of the number's text.
SN_ALWAYS_INLINE float convert_to_float(const char* start, decimal number) {
    // Within these exponents, any 19 digits give a normal, finite float.
    if (number.exponent >= -37 && number.exponent <= 19) {
        double size = scale((double)number.digits, SN_MAX(number.exponent, -LARGEST_EXACT_POWER));
        if (number.exponent < -LARGEST_EXACT_POWER) {
            size = scale(size, number.exponent + LARGEST_EXACT_POWER);
        }
        if (!is_near_float_tie(size)) {
            return (float)(number.negative ? -size : size);
        }
    }
    pointless_text exact = remove_point((sn_text){start, (size_t)(number.end - start)});
    return strtof(exact.text, NULL);
}

float sn_json_get_float(const sn_json* json, const sn_json_value* value) {
    sn_text text = get_text(json, value);
    return convert_to_float(text.start, read_decimal(text));
}

uint32_t sn_json_get_floats(const sn_json* json, const sn_json_value* array, float* floats,
                            uint32_t capacity) {
    const char* end = json->text.start + json->text.length;
    uint32_t count = 0;
    for (const char* next = json->text.start + array->offset + 1; *next != ']';) {
        if (*next <= ',') { // or white space
            next += end - next >= 4 && memcmp(next, "    ", 4) == 0 ? 4 : 1;
            continue;
        }
        decimal number = read_decimal((sn_text){next, (size_t)(end - next)});
        if (count < capacity) {
            floats[count] = convert_to_float(next, number);
        }
        count++;
        next = number.end;
    }
    return count;
}

bool sn_json_get_unsigned(const sn_json* json, const sn_json_value* value, uint64_t* result) {
    if (sn_json_get_digits(json, value, result)) {
        return true;
    }
    // As a double, it would pass.
    bool is_rounded_down = read_decimal(get_text(json, value)).digits == SN_JSON_LARGEST_INTEGER + 1;
    double real = sn_json_get_double(json, value);
    bool in_range = !is_rounded_down && real >= 0 && real <= (double)SN_JSON_LARGEST_INTEGER;
    *result = in_range ? (uint64_t)real : 0;
    return in_range && (double)*result == real;
}
