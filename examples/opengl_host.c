// A program with an OpenGL context of its own has Sinew draw a model into one of its framebuffers, and shows
// that in the middle of its window, until it is closed or FRAMES have been shown.
#include "check.h"

#include <epoxy/gl.h>

#include <GLFW/glfw3.h>
#include <limits.h>

enum {
    SIDE = 400,
    MARGIN = 60,
};

static void get_size(void* user, uint32_t* width, uint32_t* height) {
    (void)user;
    *width = *height = SIDE;
}

static uint32_t get_framebuffer(void* user) {
    return *(GLuint*)user;
}

static GLFWwindow* open_window(void) {
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow* window = glfwCreateWindow(SIDE + 2 * MARGIN, SIDE + 2 * MARGIN, "Host", NULL, NULL);
    if (!window) {
        fputs("no window with OpenGL 4.5 can be opened\n", stderr);
        exit(1);
    }
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    return window;
}

static GLuint make_framebuffer(void) {
    GLuint texture, framebuffer;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_RGBA8, SIDE, SIDE);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
    return framebuffer;
}

int main(int argc, char** argv) {
    check_usage(argc == 2 || argc == 3, "opengl_host MODEL [FRAMES]");
    long frame_limit = argc == 3 ? strtol(argv[2], NULL, 10) : LONG_MAX;

    sn_context* context;
    sn_scene* scene;
    sn_entity entity;
    sn_model* model;
    check(sn_context_create(NULL, &context, &error));
    check(sn_model_load(context, argv[1], NULL, &model, &error));
    sn_entity_options placing = SN_ENTITY_OPTIONS_INIT;
    placing.model = model;
    placing.animation.first.clip.index = sn_model_get_counts(model)->clips > 0 ? 0 : SN_NONE;
    check(sn_scene_create(context, &scene, &error));
    check(sn_scene_add(scene, &placing, &entity, &error));
    sn_model_release(model);
    sn_scene_update(scene, 0);
    sn_view view = SN_VIEW_INIT;
    view.width = view.height = SIDE;
    sn_view_fit(&view, sn_scene_get_bounds(scene, entity));

    // A surface with only these two functions stands for the context that is current.
    GLFWwindow* window = open_window();
    GLuint framebuffer = make_framebuffer();
    sn_surface surface = SN_SURFACE_INIT;
    surface.user = &framebuffer;
    surface.get_size = get_size;
    surface.get_opengl_framebuffer = get_framebuffer;
    sn_renderer_options drawing = SN_RENDERER_OPTIONS_INIT;
    drawing.surface = &surface;
    sn_renderer* renderer;
    sn_frame* frame;
    check(sn_renderer_create(context, &drawing, &renderer, &error));
    check(sn_frame_create(context, &frame, &error));

    glClearColor(0.1f, 0.3f, 0.4f, 1);
    double drawn_at = glfwGetTime();
    for (long i = 0; i < frame_limit && !glfwWindowShouldClose(window); i++) {
        double now = glfwGetTime();
        sn_scene_update(scene, now - drawn_at);
        drawn_at = now;
        check(sn_scene_extract(scene, &view, frame, &error));
        check(sn_renderer_draw(renderer, frame, &error));

        // The window's framebuffer is still the one that is bound.
        glClear(GL_COLOR_BUFFER_BIT);
        glBlitNamedFramebuffer(framebuffer, 0, 0, 0, SIDE, SIDE, MARGIN, MARGIN, MARGIN + SIDE, MARGIN + SIDE,
                               GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    const sn_renderer_stats* stats = sn_renderer_get_stats(renderer);
    printf("%llu frames shown by %s\n", (unsigned long long)stats->presented_count, stats->backend);

    sn_frame_destroy(frame);
    sn_renderer_destroy(renderer);
    glfwTerminate();
    sn_scene_destroy(scene);
    sn_context_destroy(context);
    return 0;
}
