// Finding the key that each comment is about, and writing it there again.
#include "world/files/comments.h"

#include <stdlib.h>
#include <string.h>

static int compare_anchors(const void* left, const void* right) {
    const sn_anchor *a = left, *b = right;
    return a->line != b->line ? (a->line > b->line) - (a->line < b->line)
                              : (a->subkey != NULL) - (b->subkey != NULL);
}

void sn_comments_collect(const sn_document* document, sn_anchor* anchors, uint32_t anchor_count,
                         sn_writer* owners) {
    static const sn_anchor end = {.key = SN_COMMENTS_AT_END};
    qsort(anchors, anchor_count, sizeof *anchors, compare_anchors);
    const sn_anchor* above = NULL; // the first on the latest line that has any
    uint32_t next = 0;
    for (uint32_t i = 0; i < document->comments.count; i++) {
        const sn_comment* comment = &document->comments.items[i];
        for (; next < anchor_count && anchors[next].line <= comment->line; next++) {
            above = above && above->line == anchors[next].line ? above : &anchors[next];
        }
        const sn_anchor* anchor = next < anchor_count ? &anchors[next] : &end;
        if (above && (comment->trails || comment->line <= above->last_line)) {
            anchor = above;
        }
        sn_writer* writer = &owners[anchor->owner];
        sn_write(writer, anchor->key);
        sn_write(writer, anchor->subkey ? "." : "");
        sn_write(writer, anchor->subkey ? anchor->subkey : "");
        sn_write(writer, anchor->line == comment->line && !anchor->is_shared ? "\t" : " ");
        sn_write_bytes(writer, comment->text, comment->length);
        sn_write(writer, "\n");
    }
}

// NULL unless `text` begins with `start`.
static const char* skip(const char* text, const char* start) {
    return text && strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

// The # of the next comment at that key, from the line that `lines` starts. NULL if there is none.
static const char* find(const char* lines, const char* key, const char* subkey, const char* separator) {
    for (const char* line = lines; line && *line; line = strchr(line, '\n') + 1) {
        const char* rest = subkey ? skip(skip(skip(line, key), "."), subkey) : skip(line, key);
        if (skip(skip(rest, separator), "#")) {
            return rest + 1;
        }
    }
    return NULL;
}

bool sn_comments_stand_at(const char* comments, const char* key, const char* subkey) {
    return find(comments, key, subkey, " ") || find(comments, key, subkey, "\t");
}

void sn_comments_write_above(sn_writer* writer, const char* comments, const char* key, const char* subkey) {
    for (const char* at = find(comments, key, subkey, " "); at;
         at = find(strchr(at, '\n') + 1, key, subkey, " ")) {
        sn_write_bytes(writer, at, strcspn(at, "\n") + 1);
    }
}

void sn_comments_end_line(sn_writer* writer, const char* comments, const char* key, const char* subkey) {
    const char* comment = find(comments, key, subkey, "\t");
    if (comment) {
        sn_write(writer, " ");
        sn_write_bytes(writer, comment, strcspn(comment, "\n"));
    }
    sn_write(writer, "\n");
}
