// Reading joints' names in the common schemes: Mixamo, Unreal, Unity and VRM, Rigify, 3ds Max's Biped,
// Character Creator, Daz, SMPL and BVH. A name is cut into words, and its last words say what it is.
#include "anim/retarget/humanoid.h"

#include <string.h>

enum {
    MAX_WORDS = 12,
    MAX_LETTERS = 128,
};

typedef struct part_word {
    const char* text;
    sn_role first, last;
    bool yields;
} part_word;

#define FINGER(text, role) \
    { text, SN_ROLE_##role, SN_ROLE_##role + SN_FINGER_JOINTS - 1, false }
#define PART(text, role) \
    { text, SN_ROLE_##role, SN_ROLE_##role, false }

static const part_word part_words[] = {
    PART("clavicle", SHOULDER),
    PART("collar", SHOULDER),
    {"shoulder", SN_ROLE_SHOULDER, SN_ROLE_UPPER_ARM, false},
    PART("upperarm", UPPER_ARM),
    PART("uparm", UPPER_ARM),
    PART("shldr", UPPER_ARM),
    {"arm", SN_ROLE_UPPER_ARM, SN_ROLE_HAND, false},
    PART("lowerarm", LOWER_ARM),
    PART("lowarm", LOWER_ARM),
    PART("forearm", LOWER_ARM),
    PART("elbow", LOWER_ARM),
    {"wrist", SN_ROLE_HAND, SN_ROLE_HAND, true},
    PART("hand", HAND),
    {"hip", SN_ROLE_UPPER_LEG, SN_ROLE_UPPER_LEG, true},
    PART("upperleg", UPPER_LEG),
    PART("upleg", UPPER_LEG),
    PART("thigh", UPPER_LEG),
    {"leg", SN_ROLE_UPPER_LEG, SN_ROLE_TOES, false},
    PART("lowerleg", LOWER_LEG),
    PART("lowleg", LOWER_LEG),
    PART("calf", LOWER_LEG),
    PART("shin", LOWER_LEG),
    PART("knee", LOWER_LEG),
    PART("ankle", FOOT),
    {"foot", SN_ROLE_FOOT, SN_ROLE_TOES, false},
    PART("toe", TOES),
    PART("toes", TOES),
    PART("ball", TOES),
    FINGER("thumb", THUMB),
    FINGER("index", INDEX),
    FINGER("middle", MIDDLE),
    FINGER("mid", MIDDLE),
    FINGER("ring", RING),
    FINGER("little", LITTLE),
    FINGER("pinky", LITTLE),
};

// Words that say nothing, and those of a rig's controls and helpers. Each has a space on both sides.
static const char filler_words[] = " joint jnt bone bind def base bend proximal intermediate distal ";
static const char helper_words[] =
    " ik pole target twist roll control ctrl mch org tweak end nub top socket share ";

typedef struct words {
    char letters[MAX_LETTERS]; // of those that are kept, in lower case and joined
    uint32_t starts[MAX_WORDS];
    uint32_t count;
    uint32_t side;
    char digit; // the first after the last word, or 0
    bool is_helper, is_in_palm;
} words;

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

// Of the word at `text`: "Left" in "LeftArm", "L" in "LHip", "IK" in "IKFoot".
static size_t measure_word(const char* text) {
    size_t length = 1;
    bool is_capitals = is_upper(text[0]) && is_upper(text[1]);
    while (is_capitals ? is_upper(text[length]) && !is_lower(text[length + 1]) : is_lower(text[length])) {
        length++;
    }
    return length;
}

static void add_word(words* name, const char* text, size_t length) {
    size_t used = strlen(name->letters);
    if (used + length >= MAX_LETTERS || name->count == MAX_WORDS) {
        name->is_helper = true;
        return;
    }
    char spaced[MAX_LETTERS + 2] = " ";
    for (size_t i = 0; i < length; i++) {
        spaced[1 + i] = (char)(is_upper(text[i]) ? text[i] - 'A' + 'a' : text[i]);
    }
    spaced[1 + length] = ' ';
    if (strstr(" l left r right ", spaced)) {
        name->side = spaced[1] == 'l' ? SN_LEFT : SN_RIGHT;
    } else if (strstr(helper_words, spaced)) {
        name->is_helper = true;
    } else if (strcmp(spaced, " metacarpal ") == 0) {
        name->is_in_palm = true;
    } else if (!strstr(filler_words, spaced)) {
        name->starts[name->count++] = (uint32_t)used;
        memcpy(name->letters + used, spaced + 1, length);
        name->digit = 0;
    }
}

static words split(const char* text) {
    words name = {.side = SN_NONE};
    while (*text) {
        if (*text == ':' || *text == '|') {
            name = (words){.side = SN_NONE}; // what came before is a namespace
        } else if (*text >= '0' && *text <= '9' && !name.digit) {
            name.digit = *text;
        }
        size_t length = is_upper(*text) || is_lower(*text) ? measure_word(text) : 0;
        if (length > 0) {
            add_word(&name, text, length);
        }
        text += SN_MAX(length, 1);
    }
    return name;
}

// The longest ending that is known. Biped numbers its fingers, from the thumb.
static part_word find_part(const words* name) {
    for (uint32_t first = 0; first < name->count; first++) {
        const char* ending = name->letters + name->starts[first];
        for (size_t i = 0; i < SN_COUNT_OF(part_words); i++) {
            if (strcmp(ending, part_words[i].text) == 0) {
                return part_words[i];
            }
        }
        uint32_t finger = (uint32_t)(name->digit - '0');
        if (strcmp(ending, "finger") == 0 && finger < SN_FINGER_COUNT) {
            sn_role role = SN_ROLE_THUMB + finger * SN_FINGER_JOINTS;
            return (part_word){"finger", role, role + SN_FINGER_JOINTS - 1, false};
        }
    }
    return (part_word){0};
}

sn_joint_name sn_joint_name_read(const char* text) {
    words name = split(text);
    sn_joint_name read = {.side = SN_NONE};
    if (name.is_helper || name.count == 0) {
        return read;
    }
    if (name.side == SN_NONE) {
        const char* last = name.letters + name.starts[name.count - 1];
        bool is_spine = strcmp(last, "spine") == 0 || strcmp(last, "neck") == 0;
        read.trunk = strcmp(last, "head") == 0 ? SN_WORD_HEAD : is_spine ? SN_WORD_SPINE : SN_WORD_NONE;
        return read;
    }
    part_word part = find_part(&name);
    bool counts = part.text && (!name.is_in_palm || part.first == SN_ROLE_THUMB);
    return counts ? (sn_joint_name){SN_WORD_NONE, name.side, part.first, part.last, part.yields} : read;
}
