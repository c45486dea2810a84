pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

target_sources(sinew_core PRIVATE
    array.c context.c diagnostic.c euler.c file.c folder.c journal.c json.c json_number.c json_pages.c json_parse.c
    json_skim.c json_tokens.c json_writer.c library.c limit.c location.c math.c memory.c path.c pool.c process.c queue.c ranges.c
    system.c table.c worker.c)
target_link_libraries(sinew_core PUBLIC m PRIVATE Threads::Threads ${CMAKE_DL_LIBS} PkgConfig::XXHASH)
