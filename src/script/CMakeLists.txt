pkg_check_modules(LUA REQUIRED IMPORTED_TARGET GLOBAL lua5.4)
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

target_sources(sinew_world PRIVATE
    animation.c asset.c components.c console.c entity.c geometry.c libraries.c machine.c sandbox.c system.c values.c)
sinew_embed(sinew_world sn_lua_prelude ${CMAKE_CURRENT_SOURCE_DIR}/lua tables.lua strings.lua vectors.lua)
target_link_libraries(sinew_world PRIVATE PkgConfig::LUA)
