# A user's project. It takes Sinew from the git URL in SINEW_URL, or else from an installation.
cmake_minimum_required(VERSION 3.25)
project(consumer C)

if(SINEW_URL)
    include(FetchContent)
    FetchContent_Declare(sinew GIT_REPOSITORY ${SINEW_URL} GIT_TAG main)
    FetchContent_MakeAvailable(sinew)
else()
    find_package(sinew 0.1 REQUIRED)
endif()

add_executable(skeleton skeleton.c)
target_link_libraries(skeleton PRIVATE sinew::core)

if(TARGET sinew::render)
    add_executable(picture picture.c)
    target_link_libraries(picture PRIVATE sinew::render)
endif()
