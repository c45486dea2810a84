#include "app/shell.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void write_model(test_fixture* fixture) {
    // A single quote stands for a double one.
#define HOSTILE "'\\'\\\\%s\\u001b[2J\\n\\u009b骨'"
#define CHANNEL "'channels': [{'sampler': 0, 'target': {'node': 1, 'path': 'translation'}}]"
#define FLOATS "'bufferView': 0, 'componentType': 5126"
    char text[] =
        "{'asset': {'version': '2.0', 'generator': " HOSTILE "}, 'scene': 1, 'scenes': [{}, {'nodes': [1]}],"
        "'nodes': [{'name': " HOSTILE "}, {'name': 'triangle', 'mesh': 0, 'children': [0]}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'extensions': {'KHR_materials_variants':"
        "{'mappings': [{'material': 1, 'variants': [1]}]}}}]}],"
        "'materials': [{'name': " HOSTILE ", 'emissiveTexture': {'index': 0}}, {'pbrMetallicRoughness':"
        "{'baseColorFactor': [1, 0, 0, 1]}, 'extensions': {'KHR_materials_unlit': {}}}],"
        "'extensions': {'KHR_materials_variants': {'variants': [{'name': 'Plain'}, {'name': 'Red'}]},"
        "'KHR_lights_punctual': {'lights': [{'type': 'spot', 'range': 3}]},"
        "'KHR_xmp_json_ld': {'packets': [{'dc:rights': " HOSTILE "}]}},"
        "'textures': [{'source': 0}], 'images': [{'uri': 'absent%1b.png'}],"
        "'animations': [{'name': 'Slide', 'samplers': [{'input': 1, 'output': 2}], " CHANNEL "},"
        "{'name': 'Hold', 'samplers': [{'input': 1, 'output': 3}], " CHANNEL "},"
        "{'name': " HOSTILE ", 'samplers': [{'input': 1, 'output': 3}], " CHANNEL "}],"
        "'accessors': [{" FLOATS ", 'type': 'VEC3', 'count': 3},"
        "{" FLOATS ", 'type': 'SCALAR', 'count': 2, 'byteOffset': 36},"
        "{" FLOATS ", 'type': 'VEC3', 'count': 2, 'byteOffset': 44},"
        "{" FLOATS ", 'type': 'VEC3', 'count': 2, 'byteOffset': 68}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 92}], 'buffers': [{'uri': '../data.bin', 'byteLength': "
        "92}]}";
    for (char* quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    const float data[23] = {[3] = 1, [7] = 1, [10] = 2, [14] = 4};
    assert_int_equal(mkdir("models", 0700), 0);
    assert_ok(fixture, sn_file_write("models/slide.gltf", text, strlen(text), &fixture->error));
    assert_ok(fixture, sn_file_write("data.bin", data, sizeof data, &fixture->error));
}

int shell_set_up(void** state) {
    shell* sh = test_set_up(state) == 0 ? calloc(1, sizeof *sh) : NULL;
    if (!sh) {
        return -1;
    }
    sh->fixture = *state;
    sh->json.context = sh->fixture->context;
    *state = sh;
    char path[16384];
    snprintf(path, sizeof path, "%s:%s/examples:%s", BUILD_FOLDER, BUILD_FOLDER, getenv("PATH"));
    setenv("PATH", path, 1);
    setenv("CHARACTER", BUILD_FOLDER "/character.glb", 1);
    unsetenv("WAYLAND_DISPLAY");
    assert_int_equal(chdir(sh->fixture->folder), 0);
    write_model(sh->fixture);
    return 0;
}

int shell_tear_down(void** state) {
    shell* sh = *state;
    sn_free(sh->fixture->context, sh->out.bytes);
    sn_free(sh->fixture->context, sh->err.bytes);
    sn_json_free(&sh->json);
    sn_image_free(sh->fixture->context, &sh->picture);
    *state = sh->fixture;
    free(sh);
    return chdir(BUILD_FOLDER) | test_tear_down(state);
}

static void read_output(test_fixture* fixture, const char* name, sn_file* output) {
    sn_free(fixture->context, output->bytes);
    assert_ok(fixture, sn_file_read(fixture->context, name, output, &fixture->error));
    assert_null(strchr((const char*)output->bytes, '\x1b'));
}

void shell_run(shell* sh, int status, const char* format, ...) {
    char command[1024], line[sizeof command + 64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    snprintf(line, sizeof line, "(%s) >stdout.txt 2>stderr.txt", command);
    int outcome = system(line);
    read_output(sh->fixture, "stdout.txt", &sh->out);
    read_output(sh->fixture, "stderr.txt", &sh->err);
    // A sanitizer's exit status is also 1.
    const char* said = (const char*)sh->err.bytes;
    if (!WIFEXITED(outcome) || WEXITSTATUS(outcome) != status || strstr(said, "Sanitizer")) {
        fail_msg("%s\nexited with %d, expected %d:\n%s", command, WEXITSTATUS(outcome), status, said);
    }
}

void shell_refuse(shell* sh, int status, const char* command, const char* cause) {
    shell_run(sh, status, "%s", command);
    assert_string_equal((const char*)sh->out.bytes, "");
    check_contains(sh->err, "sinew: error: ");
    check_contains(sh->err, cause);
}

const sn_json_value* shell_find(shell* sh, const char* path) {
    test_fixture* fixture = sh->fixture;
    sn_json_free(&sh->json);
    sn_text text = {(const char*)sh->out.bytes, sh->out.size};
    assert_ok(fixture, sn_json_parse(fixture->context, text, &sh->json, &fixture->error));
    const sn_json_value* value = sh->json.values.items;
    for (const char* at = path; value && *at;) {
        sn_text key = {at, strcspn(at, "/")};
        if (value->type == SN_JSON_ARRAY) {
            const sn_json_value* array = value;
            value = sn_json_get_first(array);
            for (long i = strtol(at, NULL, 10); value && i > 0; i--) {
                value = sn_json_get_next(array, value);
            }
        } else {
            value = sn_json_find_text(&sh->json, value, key);
        }
        at += key.length + (at[key.length] == '/');
    }
    if (!value) {
        fail_msg("there is no %s in %s", path, text.start);
        return sh->json.values.items;
    }
    return value;
}

double shell_get_number(shell* sh, const char* path) {
    const sn_json_value* value = shell_find(sh, path);
    assert_int_equal(value->type, SN_JSON_NUMBER);
    return sn_json_get_double(&sh->json, value);
}

void shell_check_string(shell* sh, const char* path, const char* expected) {
    const sn_json_value* value = shell_find(sh, path);
    assert_int_equal(value->type, SN_JSON_STRING);
    assert_true(sn_text_equals(sn_json_get_string(&sh->json, value), expected));
}

const uint32_t* shell_load_picture(shell* sh, const char* name, uint32_t width, uint32_t height) {
    sn_image_free(sh->fixture->context, &sh->picture);
    assert_ok(sh->fixture, sn_image_load(sh->fixture->context, name, &sh->picture, &sh->fixture->error));
    assert_int_equal(sh->picture.width, width);
    assert_int_equal(sh->picture.height, height);
    return sh->picture.pixels;
}

double shell_get_coverage(const shell* sh) {
    const uint32_t* pixels = sh->picture.pixels;
    uint32_t count = sh->picture.width * sh->picture.height, covered = 0;
    for (uint32_t i = 0; i < count; i++) {
        covered += pixels[i] != pixels[0];
    }
    return (double)covered / count;
}

double shell_get_psnr(const shell* sh, const void* pixels) {
    const uint8_t *a = sh->picture.pixels, *b = pixels;
    size_t count = (size_t)sh->picture.width * sh->picture.height;
    double squares = 0;
    for (size_t i = 0; i < 4 * count; i++) {
        squares += i % 4 < 3 ? (a[i] - b[i]) * (a[i] - b[i]) : 0;
    }
    return 10 * log10(255.0 * 255.0 * 3 * (double)count / squares);
}

void check_contains(sn_file output, const char* part) {
    if (!strstr((const char*)output.bytes, part)) {
        fail_msg("there is no '%s' in:\n%s", part, (const char*)output.bytes);
    }
}
