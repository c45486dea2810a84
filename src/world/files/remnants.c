// Keeping what a world file says and the world has no use for: unknown tables, and comments.
#include "world/files/remnants.h"

#include "world/files/comments.h"

#include <string.h>

typedef SN_ARRAY(sn_anchor) anchor_list;

bool sn_toml_is_tables(const sn_toml* node) {
    return node->type == SN_TOML_TABLE ||
           (node->type == SN_TOML_ARRAY && node->count > 0 && node->children[0].type == SN_TOML_TABLE);
}

static bool is_entity_list(const sn_toml* node) {
    return !node->parent->parent && strcmp(node->key, "entity") == 0;
}

// Of a key of the root, or of an entity.
static bool is_unknown(const sn_world* world, const sn_toml* node) {
    return sn_toml_is_tables(node) && !is_entity_list(node) &&
           (!node->parent->parent || sn_world_find_type(world, node->key) == SN_NONE);
}

static bool add_anchor(const sn_world* world, anchor_list* anchors, sn_anchor anchor) {
    return SN_ARRAY_PUSH(world->context, *anchors, anchor);
}

static bool list_anchors(const sn_world* world, const sn_toml* table, uint32_t owner, anchor_list* anchors) {
    bool fits = owner == 0 ||
                add_anchor(world, anchors, (sn_anchor){table->line, table->line, owner, "", NULL, false});
    for (uint32_t i = 0; fits && i < table->count; i++) {
        const sn_toml* node = &table->children[i];
        sn_anchor anchor = {node->line, node->last_line, owner, node->key, NULL, false};
        if (is_entity_list(node)) {
            continue;
        }
        if (is_unknown(world, node) || strcmp(node->key, "id") == 0) {
            anchor.key = is_unknown(world, node) ? SN_COMMENTS_AT_UNKNOWN : "";
            anchor.is_shared = true;
        } else if (node->type == SN_TOML_TABLE) {
            anchor.last_line = node->line;
            SN_TOML_FOR_EACH (field, node) {
                fits = fits && add_anchor(world, anchors,
                                          (sn_anchor){field->line, field->last_line, owner, node->key,
                                                      field->key, false});
            }
        }
        fits = fits && add_anchor(world, anchors, anchor);
    }
    return fits;
}

// Hands the writer's text over. False if memory ran out.
static bool take_text(sn_writer* writer, char** text) {
    *text = writer->failed || writer->text.count == 0 ? NULL : writer->text.items;
    if (!*text) {
        sn_free(writer->context, writer->text.items);
    }
    return !writer->failed;
}

static bool keep_unknown(const sn_world* world, const sn_toml* table, sn_remnants* remnants) {
    sn_writer writer = {.context = world->context};
    SN_TOML_FOR_EACH (node, table) {
        if (is_unknown(world, node)) {
            sn_write_key(&writer, node->key);
            sn_write_toml(&writer, node);
            sn_write(&writer, "\n");
        }
    }
    return take_text(&writer, &remnants->unknown);
}

bool sn_remnants_keep(sn_world* world, const sn_document* document, const sn_toml* list,
                      const sn_entity* entities, sn_remnants* of_file) {
    uint32_t owner_count = list->count + 1;
    sn_writer* comments = sn_alloc(world->context, owner_count, sizeof *comments);
    anchor_list anchors = {0};
    bool fits = comments != NULL;
    for (uint32_t owner = 0; comments && owner < owner_count; owner++) {
        comments[owner] = (sn_writer){.context = world->context};
        const sn_toml* table = owner == 0 ? &document->root : &list->children[owner - 1];
        fits = fits && (document->comments.count == 0 || list_anchors(world, table, owner, &anchors));
    }
    if (fits && anchors.count > 0) {
        sn_comments_collect(document, anchors.items, anchors.count, comments);
    }
    for (uint32_t owner = 0; comments && owner < owner_count; owner++) {
        sn_remnants* remnants =
            owner == 0 ? of_file : &world->records.items[entities[owner - 1].index].remnants;
        fits &= take_text(&comments[owner], &remnants->comments);
        fits &= keep_unknown(world, owner == 0 ? &document->root : &list->children[owner - 1], remnants);
    }
    sn_free(world->context, anchors.items);
    sn_free(world->context, comments);
    return fits;
}
