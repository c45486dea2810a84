// Listing a model's XMP packets.
#include "commands/metadata.h"

#include "report.h"

static void write_packet(sn_json_writer* json, const sn_packet* packet) {
    sn_json_begin_object(json, NULL);
    sn_json_begin_array(json, "subjects");
    for (uint32_t i = 0; i < packet->subject_count; i++) {
        sn_json_write_string(json, NULL, packet->subjects[i]);
    }
    sn_json_end_array(json);
    sn_json_begin_array(json, "fields");
    for (uint32_t i = 0; i < packet->field_count; i++) {
        sn_json_begin_object(json, NULL);
        sn_json_write_string(json, "name", packet->fields[i].name);
        sn_json_write_string(json, "value", packet->fields[i].value);
        sn_json_end_object(json);
    }
    sn_json_end_array(json);
    sn_json_end_object(json);
}

void write_metadata(sn_json_writer* json, const sn_model* model) {
    sn_json_begin_array(json, "metadata");
    for (sn_packet_id id = {0}; id.index < sn_model_get_counts(model)->packets; id.index++) {
        write_packet(json, sn_model_get_packet(model, id));
    }
    sn_json_end_array(json);
}

void print_metadata(const sn_model* model) {
    for (sn_packet_id id = {0}; id.index < sn_model_get_counts(model)->packets; id.index++) {
        const sn_packet* packet = sn_model_get_packet(model, id);
        printf("\nmetadata of %s",
               packet->subject_count > 0 ? make_safe(packet->subjects[0]).text : "nothing");
        if (packet->subject_count > 1) {
            printf(" and %u more", packet->subject_count - 1);
        }
        printf("\n");
        for (uint32_t i = 0; i < packet->field_count; i++) {
            printf("      %-24s  %s\n", make_safe(packet->fields[i].name).text,
                   make_safe(packet->fields[i].value).text);
        }
    }
}
