cmake_minimum_required(VERSION 3.25)
project(sinew VERSION 0.1.0 DESCRIPTION "An engine for animated glTF" LANGUAGES C CXX)

option(SINEW_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(SINEW_INSTALL "Build the shared libraries, and all else that is installed" ${PROJECT_IS_TOP_LEVEL})
option(SINEW_CORE_ONLY "Build only sinew_core, which needs no graphics or sound packages" OFF)
option(SINEW_WERROR "Treat warnings as errors" OFF)
option(SINEW_FUZZ "Build the libFuzzer targets, with Clang" OFF)
set(SINEW_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_STANDARD 17) # only for adapters over libraries that have no C interface
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/compiler.cmake)

# Each folder under src/ adds its own sources and packages to one of these.
add_library(sinew_core STATIC)
target_include_directories(sinew_core PUBLIC include PRIVATE src)
add_library(sinew::core ALIAS sinew_core)

foreach(folder base image model formats anim cook frame scene)
    add_subdirectory(src/${folder})
endforeach()

if(SINEW_CORE_ONLY)
    if(SINEW_INSTALL)
        add_subdirectory(packaging)
    endif()
    return()
endif()

include(cmake/shaders.cmake)

add_library(sinew_render STATIC)
target_include_directories(sinew_render PRIVATE src)
target_link_libraries(sinew_render PUBLIC sinew_core)
add_library(sinew::render ALIAS sinew_render)

add_library(sinew_world STATIC)
target_include_directories(sinew_world PRIVATE src)
target_link_libraries(sinew_world INTERFACE sinew_render PUBLIC sinew_core) # it can be compiled without the renderer
add_library(sinew::world ALIAS sinew_world)

# volk defines a variable for each Vulkan function, under that function's name. Left visible, these would
# capture a host's own Vulkan calls.
add_custom_command(TARGET sinew_render POST_BUILD VERBATIM
    COMMAND ${CMAKE_OBJCOPY} --wildcard --localize-symbol=vk* --localize-symbol=volk* $<TARGET_FILE:sinew_render>)

if(SINEW_SANITIZE MATCHES "address")
    add_library(sinew_sanitizer OBJECT tests/support/sanitizer.c)
    target_link_libraries(sinew_render INTERFACE sinew_sanitizer $<TARGET_OBJECTS:sinew_sanitizer>)
    if(CMAKE_C_COMPILER_ID MATCHES "Clang")
        # Unless the sanitizer replaces operator new, a leak's stack ends there, short of the driver.
        target_link_libraries(sinew_render INTERFACE -fsanitize-link-c++-runtime stdc++)
    endif()
endif()

foreach(folder gpu render window audio collision world script)
    add_subdirectory(src/${folder})
endforeach()

add_subdirectory(assets)
if(PROJECT_IS_TOP_LEVEL OR SINEW_INSTALL)
    add_subdirectory(app)
else()
    add_subdirectory(app EXCLUDE_FROM_ALL)
endif()

if(SINEW_INSTALL)
    add_subdirectory(packaging)
endif()

if(SINEW_TESTS)
    enable_testing()
    add_subdirectory(examples)
    add_subdirectory(tests)
endif()
