// Reading the rests of long arrays a page at a time.
#include "base/diagnostic.h"
#include "base/json_parse.h"

// The link to the page that ends with `rest`, or else the link at the end of the list.
static sn_json_page** find_page(sn_json* json, const sn_json_value* rest) {
    sn_json_page** link = &json->pages;
    while (*link &&
           ((*link)->values.count == 0 || rest != &(*link)->values.items[(*link)->values.count - 1])) {
        link = &(*link)->next;
    }
    return link;
}

static void free_page(sn_json* json, sn_json_page** link) {
    sn_json_page* page = *link;
    *link = page->next;
    sn_free(json->context, page->values.items);
    sn_free(json->context, page);
}

// False if memory ran out.
static bool mark_as_read(sn_json* json, uint32_t offset) {
    json->unread_count -= sn_table_find(&json->rests, &offset) == false;
    return sn_table_put(&json->rests, &offset, true);
}

sn_status sn_json_turn_page(sn_json* json, const sn_json_value* array, const sn_json_value** item,
                            sn_diagnostic* error) {
    sn_json_value rest = **item;
    sn_json_page** link = find_page(json, *item);
    *item = NULL;
    if (!*link) {
        *link = sn_alloc(json->context, 1, sizeof **link);
        if (!*link) {
            return sn_fail_memory(error);
        }
        **link = (sn_json_page){.array = array, .first_rest_offset = rest.offset};
    }
    sn_json_page* page = *link;
    if (rest.extent == 0) {
        bool marked = mark_as_read(json, page->first_rest_offset);
        free_page(json, link);
        return marked ? SN_OK : sn_fail_memory(error);
    }
    page->count_left = rest.extent;
    sn_status status = sn_json_parse_page(json, rest, page, error);
    *item = status == SN_OK ? &page->values.items[1] : NULL;
    return status;
}

sn_status sn_json_check_rests(const sn_json* json, sn_diagnostic* error) {
    if (json->unread_count == 0) {
        return SN_OK;
    }
    sn_json_options options = json->options;
    options.pages = NULL;
    sn_json whole;
    sn_status status = sn_json_parse_with(json->context, json->text, &options, &whole, error);
    sn_json_free(&whole);
    return status;
}

void sn_json_free(sn_json* json) {
    while (json->pages) {
        free_page(json, &json->pages);
    }
    sn_table_free(&json->rests);
    sn_free(json->context, json->values.items);
    sn_free(json->context, json->unescaped.items);
    *json = (sn_json){.context = json->context};
}
