// The comments of a world file, which each entity keeps by the keys that they stand at.
//
// They are kept as one text, with a line for each: its key ("" for the header, "light" or "light.range"),
// then a space if it stood above that or a tab if after it, then the comment from its #.
#pragma once

#include "world/files/writer.h"

// The keys of the comments that nothing follows, and of those about unknown tables.
#define SN_COMMENTS_AT_END "$"
#define SN_COMMENTS_AT_UNKNOWN "?"

// A key that comments can stand at.
typedef struct sn_anchor {
    uint32_t line, last_line;
    uint32_t owner;
    const char *key, *subkey; // the second may be NULL
    bool is_shared;           // other lines have this key too, so all its comments go above
} sn_anchor;

// Writes each of the document's comments to the writer of its anchor's owner, or with none to the first.
// Sorts the anchors.
void sn_comments_collect(const sn_document* document, sn_anchor* anchors, uint32_t anchor_count,
                         sn_writer* owners);

// `comments` and `subkey` may be NULL.
bool sn_comments_stand_at(const char* comments, const char* key, const char* subkey);
void sn_comments_write_above(sn_writer* writer, const char* comments, const char* key, const char* subkey);

// Ends the line, with its comment.
void sn_comments_end_line(sn_writer* writer, const char* comments, const char* key, const char* subkey);
