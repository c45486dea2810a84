// The adapter over toml++.
#include "world/files/toml.h"

#include <toml++/toml.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <sstream>
#include <vector>

namespace {

struct refusal {
    sn_status code;
    const char* message;
    const sn_toml* node;
};

struct converter {
    sn_toml_allocator* allocate;
    void* user;

    template <typename type> type* make(size_t count) const {
        void* memory = allocate(user, count, sizeof(type));
        if (!memory) {
            throw std::bad_alloc();
        }
        return static_cast<type*>(memory);
    }

    const char* copy(std::string_view text, const sn_toml& node) const {
        if (text.find('\0') != std::string_view::npos) {
            throw refusal{SN_ERROR_INVALID_VALUE, "a text cannot hold the character U+0000", &node};
        }
        char* copied = make<char>(text.size() + 1);
        copied[text.copy(copied, text.size())] = '\0';
        return copied;
    }

    void convert_value(const toml::node& source, sn_toml& node) const {
        if (const auto* string = source.as_string()) {
            node.type = SN_TOML_STRING;
            node.text = copy(string->get(), node);
        } else if (const auto* integer = source.as_integer()) {
            node.type = SN_TOML_INTEGER;
            node.integer = integer->get();
            node.number = static_cast<double>(node.integer);
        } else if (const auto* number = source.as_floating_point()) {
            node.type = SN_TOML_FLOAT;
            node.number = number->get();
        } else if (const auto* flag = source.as_boolean()) {
            node.type = SN_TOML_BOOL;
            node.integer = flag->get();
        } else {
            std::ostringstream text;
            text << toml::toml_formatter(source);
            node.type = SN_TOML_DATE;
            node.text = copy(text.str(), node);
        }
    }

    struct member {
        const toml::key* key;
        const toml::node* value;

        toml::source_position get_position() const {
            return key ? key->source().begin : value->source().begin;
        }
    };

    static std::vector<member> list_members(const toml::node& source) {
        std::vector<member> members;
        if (const auto* table = source.as_table()) {
            for (const auto& [key, value] : *table) {
                members.push_back({&key, &value});
            }
            std::sort(members.begin(), members.end(),
                      [](const member& a, const member& b) { return a.get_position() < b.get_position(); });
        } else {
            for (const auto& value : *source.as_array()) {
                members.push_back({nullptr, &value});
            }
        }
        return members;
    }

    // NOLINTNEXTLINE(misc-no-recursion): its depth is checked.
    void convert(const toml::node& source, sn_toml& node, int depth) const {
        node.last_line = source.source().end.line;
        if (source.is_value()) {
            convert_value(source, node);
            return;
        }
        if (depth > SN_TOML_DEEPEST) {
            throw refusal{SN_ERROR_LIMIT, "tables and arrays are nested too deeply", &node};
        }
        std::vector<member> members = list_members(source);
        auto* children = make<sn_toml>(members.size());
        node.type = source.is_table() ? SN_TOML_TABLE : SN_TOML_ARRAY;
        node.children = children;
        // A table that has a header ends with its last member, and not where the next one begins.
        if (source.is_array_of_tables() || source.is_table()) {
            node.last_line = node.line;
        }
        for (const member& next : members) {
            sn_toml& child = children[node.count++] = sn_toml{};
            child.parent = &node;
            child.line = next.get_position().line;
            child.column = next.get_position().column;
            child.key = next.key ? copy(next.key->str(), child) : nullptr;
            convert(*next.value, child, depth + 1);
            node.last_line = std::max(node.last_line, child.last_line);
        }
    }
};

sn_status fail(sn_diagnostic* error, sn_status code, std::string_view message, uint32_t line,
               uint32_t column) {
    *error = sn_diagnostic{code, line, column, "", "", ""};
    message.copy(error->message, sizeof error->message - 1);
    return code;
}

} // namespace

sn_status sn_toml_parse(const char* text, size_t length, sn_toml_allocator* allocate, void* user,
                        sn_toml* root, sn_diagnostic* error) {
    *root = sn_toml{};
    try {
        converter{allocate, user}.convert(toml::parse(std::string_view(text, length)), *root, 0);
        return SN_OK;
    } catch (const toml::parse_error& fault) {
        return fail(error, SN_ERROR_SYNTAX, fault.description(), fault.source().begin.line,
                    fault.source().begin.column);
    } catch (const refusal& fault) {
        return fail(error, fault.code, fault.message, fault.node->line, fault.node->column);
    } catch (const std::exception&) {
        return fail(error, SN_ERROR_OUT_OF_MEMORY, "out of memory", 0, 0);
    }
}

void sn_toml_format_number(double number, char text[SN_TOML_NUMBER_CAPACITY]) {
    *std::to_chars(text, text + SN_TOML_NUMBER_CAPACITY - 1, number).ptr = '\0';
}
