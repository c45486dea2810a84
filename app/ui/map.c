#include "ui/map.h"

#include "base/file.h"

#include <stdio.h>
#include <string.h>

void ui_map_add(ui_map* map, const char* panel, const char* label, ui_rect place, const char* value) {
    char safe_label[512], safe_value[512], line[1400];
    snprintf(line, sizeof line, "%.100s%s%s\t%.0f %.0f %.0f %.0f\t%s\n", panel, panel[0] ? "/" : "",
             sn_text_escape(label, safe_label, sizeof safe_label), place.x, place.y, place.width,
             place.height, sn_text_escape(value, safe_value, sizeof safe_value));
    size_t start = map->text.count, length = strlen(line);
    if (SN_ARRAY_RESIZE(map->context, map->text, start + length)) {
        memcpy(map->text.items + start, line, length);
    }
}

void ui_map_write(ui_map* map) {
    uint32_t size = map->text.count;
    if (size == 0 || (size == map->written.count && memcmp(map->text.items, map->written.items, size) == 0)) {
        return;
    }
    if (sn_file_write(map->path, map->text.items, size, NULL) == SN_OK &&
        SN_ARRAY_RESIZE(map->context, map->written, size)) {
        memcpy(map->written.items, map->text.items, size);
    }
}

void ui_map_free(ui_map* map) {
    sn_free(map->context, map->text.items);
    sn_free(map->context, map->written.items);
}
