// The sending side of the XDND protocol, which is how a file manager drops a file on a window.
#include "editor/user.h"

#include "base/location.h"

#include <X11/Xlib.h>
#include <ctype.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>

enum {
    XDND_VERSION = 5
};

typedef struct drag {
    Display* display;
    Window source, target;
    char uri[3 * SN_PATH_CAPACITY + 16];
} drag;

static Atom get_atom(const drag* d, const char* name) {
    return XInternAtom(d->display, name, False);
}

static void write_uri(const char* path, char* uri) {
    char absolute[SN_PATH_CAPACITY];
    assert_true(sn_path_resolve(path, absolute));
    uri += sprintf(uri, "file://");
    for (const unsigned char* at = (const unsigned char*)absolute; *at; at++) {
        uri += isalnum(*at) || strchr("/.-_", *at) ? sprintf(uri, "%c", *at) : sprintf(uri, "%%%02X", *at);
    }
    sprintf(uri, "\r\n");
}

static void tell(const drag* d, const char* message, long flags, long value, long action) {
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = d->target,
                                .message_type = get_atom(d, message),
                                .format = 32,
                                .data.l = {(long)d->source, flags, value, CurrentTime, action}}};
    XSendEvent(d->display, d->target, False, NoEventMask, &event);
}

static void hand_over(const drag* d, const XSelectionRequestEvent* request) {
    XChangeProperty(d->display, request->requestor, request->property, request->target, 8, PropModeReplace,
                    (const unsigned char*)d->uri, (int)strlen(d->uri));
    XEvent event = {.xselection = {.type = SelectionNotify,
                                   .requestor = request->requestor,
                                   .selection = request->selection,
                                   .target = request->target,
                                   .property = request->property,
                                   .time = request->time}};
    XSendEvent(d->display, request->requestor, False, NoEventMask, &event);
}

// The answer must be yes.
static void await_answer(const drag* d, const char* message) {
    XEvent event = {0};
    while (event.type != ClientMessage || event.xclient.message_type != get_atom(d, message)) {
        struct pollfd connection = {.fd = ConnectionNumber(d->display), .events = POLLIN};
        if (!XPending(d->display) && poll(&connection, 1, 1000 * USER_PATIENCE_SECONDS) <= 0) {
            fail_msg("gave up waiting for %s", message);
        }
        XNextEvent(d->display, &event);
        if (event.type == SelectionRequest) {
            hand_over(d, &event.xselectionrequest);
        }
    }
    assert_int_not_equal(event.xclient.data.l[1], 0);
}

void user_drop(user* u, const char* path, int x, int y) {
    user_do(u, "mousemove --window %lu %d %d", u->window, x, y);
    drag d = {.display = XOpenDisplay(NULL), .target = u->window};
    assert_non_null(d.display);
    write_uri(path, d.uri);
    Window root = DefaultRootWindow(d.display), child;
    d.source = XCreateSimpleWindow(d.display, root, 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(d.display, get_atom(&d, "XdndSelection"), d.source, CurrentTime);
    XTranslateCoordinates(d.display, d.target, root, x, y, &x, &y, &child);

    tell(&d, "XdndEnter", XDND_VERSION << 24, (long)get_atom(&d, "text/uri-list"), None);
    tell(&d, "XdndPosition", 0, x << 16 | y, (long)get_atom(&d, "XdndActionCopy"));
    await_answer(&d, "XdndStatus");
    tell(&d, "XdndDrop", 0, CurrentTime, None);
    await_answer(&d, "XdndFinished");
    XCloseDisplay(d.display);
}
