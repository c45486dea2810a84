target_sources(sinew_core PRIVATE json.c json_number.c json_parse.c json_writer.c path.c)
