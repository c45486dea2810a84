add_library(sinew_test_document STATIC document.c)
target_link_libraries(sinew_test_document PUBLIC sinew_test_support)

sinew_add_test(accessor)
sinew_add_test(content LIBRARIES sinew_test_document)
sinew_add_test(extensions LIBRARIES sinew_test_document)
sinew_add_test(materials LIBRARIES sinew_test_document)
sinew_add_test(pointers LIBRARIES sinew_test_document)
sinew_add_test(faults LIBRARIES sinew_test_document)
sinew_add_test(files LIBRARIES sinew_test_document LABELS threads)
sinew_add_test(frozen LIBRARIES sinew_test_world)
sinew_add_test(geometry LIBRARIES sinew_test_document)
sinew_add_test(limits LIBRARIES sinew_test_document)
sinew_add_test(memory LIBRARIES sinew_test_document PkgConfig::TURBOJPEG)
sinew_add_test(repairs LIBRARIES sinew_test_document)

sinew_add_test(draco SOURCES draco_encoder.cpp LIBRARIES sinew_test_document PkgConfig::DRACO LABELS threads)
sinew_add_test(meshopt LIBRARIES sinew_test_document meshoptimizer::meshoptimizer)
sinew_add_test(meshopt_streams)
sinew_add_test(sources LIBRARIES sinew_test_document sinew_test_ktx2)

sinew_add_test(allocations SOURCES draco_encoder.cpp
    LIBRARIES sinew_test_document sinew_test_ktx2 PkgConfig::DRACO meshoptimizer::meshoptimizer)
