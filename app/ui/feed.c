#include "ui/feed.h"

#include <stdio.h>
#include <string.h>

static bool is_mouse_key(sn_key key) {
    return key >= SN_KEY_MOUSE_LEFT && key < SN_KEY_PAD_A;
}

static bool is_of_mouse(const sn_input_event* event) {
    return event->kind == SN_INPUT_MOVE || event->kind == SN_INPUT_SCROLL || is_mouse_key(event->key);
}

// Drops and gamepads do not wait their turn.
static bool is_direct(const sn_input_event* event) {
    return event->kind == SN_INPUT_DROP || event->key >= SN_KEY_PAD_A;
}

static bool is_stroke(const sn_input_event* event) {
    return event->kind == SN_INPUT_PRESS || event->kind == SN_INPUT_REPEAT;
}

// Whether it needs a frame to itself.
static bool stands_alone(const sn_input_event* event, bool typing) {
    if (is_mouse_key(event->key)) {
        return true;
    }
    bool types = event->key >= SN_KEY_SPACE && event->key < SN_KEY_F1 && !event->control;
    bool modifies = event->key >= SN_KEY_LEFT_SHIFT;
    return is_stroke(event) && !modifies && !(typing && types);
}

static void enqueue(feed* f, const sn_input* polled) {
    f->waiting.count -= f->dealt_count;
    if (f->waiting.count > 0) {
        memmove(f->waiting.items, f->waiting.items + f->dealt_count, f->waiting.count * sizeof(feed_event));
    }
    f->dealt_count = 0;
    f->was_behind = f->waiting.count > 0;
    for (uint32_t i = 0; i < polled->event_count; i++) {
        feed_event entry = {.event = polled->events[i]};
        // Repeats that piled up would go on after the key is let go.
        if (is_direct(&entry.event) || (entry.event.kind == SN_INPUT_REPEAT && f->waiting.count > 0)) {
            continue;
        }
        snprintf(entry.text, sizeof entry.text, "%s", entry.event.text);
        f->input.events_lost |= !SN_ARRAY_PUSH(f->context, f->waiting, entry);
    }
}

// What is dragged finds its target only in the frame after it has moved there.
static bool drops_too_soon(const feed* f) {
    const sn_input_event* next = f->waiting.count > 0 ? &f->waiting.items[0].event : NULL;
    return f->has_moved && next && next->kind == SN_INPUT_RELEASE && next->key == SN_KEY_MOUSE_LEFT;
}

static uint32_t count_share(const feed* f, bool typing) {
    bool must_come_first = false;
    for (uint32_t i = 0; i < f->waiting.count; i++) {
        const sn_input_event* event = &f->waiting.items[i].event;
        // Ctrl in the same frame would make a shortcut of what came before it.
        if (must_come_first && (event->key == SN_KEY_LEFT_CONTROL || event->key == SN_KEY_RIGHT_CONTROL)) {
            return i;
        }
        if (stands_alone(event, typing)) {
            bool has_text = i + 1 < f->waiting.count && f->waiting.items[i + 1].event.kind == SN_INPUT_TEXT;
            return must_come_first ? i : i + 1 + has_text;
        }
        must_come_first |= event->kind == SN_INPUT_TEXT || is_of_mouse(event);
    }
    return f->waiting.count;
}

static void apply(feed* f, const sn_input_event* event) {
    sn_input* input = &f->input;
    if (event->kind == SN_INPUT_PRESS || event->kind == SN_INPUT_RELEASE) {
        f->held[event->key] = event->kind == SN_INPUT_PRESS;
        (f->held[event->key] ? input->pressed : input->released)[event->key] = true;
    } else if (event->kind == SN_INPUT_SCROLL) {
        input->scroll += event->scroll.y;
    }
    f->has_moved |= event->kind == SN_INPUT_MOVE;
    if (is_of_mouse(event)) {
        f->cursor = event->cursor;
    }
}

static void set_levels(feed* f) {
    for (int i = 0; i < 4; i++) {
        f->held[SN_KEY_SHIFT + i] = f->held[SN_KEY_LEFT_SHIFT + i] || f->held[SN_KEY_RIGHT_SHIFT + i];
    }
    for (int key = 0; key < SN_KEY_PAD_A; key++) {
        f->input.down[key] = f->held[key];
        f->input.amount[key] = f->held[key] ? 1.0f : 0.0f;
    }
    f->input.pressed[SN_KEY_WHEEL_UP] = f->input.scroll > 0;
    f->input.pressed[SN_KEY_WHEEL_DOWN] = f->input.scroll < 0;
}

void feed_deal(feed* f, const sn_input* polled, bool typing, bool hold) {
    sn_input* input = &f->input;
    sn_vec2 from = f->cursor;
    *input = *polled;
    memset(input->pressed, 0, SN_KEY_PAD_A * sizeof(bool));
    memset(input->released, 0, SN_KEY_PAD_A * sizeof(bool));
    input->scroll = 0;
    enqueue(f, polled);
    f->dealt_count = hold || drops_too_soon(f) ? 0 : count_share(f, typing);
    f->has_moved = false;
    f->events.count = 0;
    for (uint32_t i = 0; i < f->dealt_count; i++) {
        sn_input_event event = f->waiting.items[i].event;
        event.text = f->waiting.items[i].text;
        apply(f, &event);
        input->events_lost |= !SN_ARRAY_PUSH(f->context, f->events, event);
    }
    for (uint32_t i = 0; i < polled->event_count; i++) {
        if (is_direct(&polled->events[i])) {
            input->events_lost |= !SN_ARRAY_PUSH(f->context, f->events, polled->events[i]);
        }
    }
    if (f->was_behind || feed_has_more(f)) {
        input->motion = (sn_vec2){f->cursor.x - from.x, f->cursor.y - from.y};
        bool dragging =
            f->held[SN_KEY_MOUSE_LEFT] || f->held[SN_KEY_MOUSE_RIGHT] || f->held[SN_KEY_MOUSE_MIDDLE];
        input->drag = dragging ? input->motion : (sn_vec2){0, 0};
    } else {
        f->cursor = polled->cursor;
    }
    set_levels(f);
    input->cursor = f->cursor;
    input->events = f->events.items;
    input->event_count = f->events.count;
}

void feed_withhold(feed* f, bool mouse, bool keyboard) {
    sn_input* input = &f->input;
    for (int key = 0; key < SN_KEY_PAD_A; key++) {
        bool modifies = key >= SN_KEY_LEFT_SHIFT && key <= SN_KEY_SUPER;
        if (is_mouse_key((sn_key)key) ? mouse : keyboard && !modifies) {
            input->down[key] = input->pressed[key] = input->released[key] = false;
            input->amount[key] = 0;
        }
    }
    if (mouse) {
        input->motion = input->drag = (sn_vec2){0, 0};
        input->scroll = 0;
        input->hovered = false;
    }
    input->event_count = 0;
    for (uint32_t i = 0; i < f->events.count; i++) {
        const sn_input_event* event = &f->events.items[i];
        if (is_direct(event) || !(is_of_mouse(event) ? mouse : keyboard)) {
            f->events.items[input->event_count++] = *event;
        }
    }
    f->events.count = input->event_count;
}

bool feed_has_more(const feed* f) {
    return f->waiting.count > f->dealt_count;
}

void feed_free(feed* f) {
    sn_free(f->context, f->waiting.items);
    sn_free(f->context, f->events.items);
}
