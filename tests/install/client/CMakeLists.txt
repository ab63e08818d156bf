# A user's project, built against an installed offless.
cmake_minimum_required(VERSION 3.19)
project(client C)

foreach(other 0.9 1.999 2.0)
    find_package(offless ${other} QUIET)
    if(offless_FOUND)
        message(FATAL_ERROR "offless ${offless_VERSION} was taken for ${other}")
    endif()
endforeach()
find_package(offless 1.0 REQUIRED)
find_package(offless REQUIRED)

add_executable(c-headers copied.c)
target_link_libraries(c-headers offless::headers)
add_executable(c-shared client.c)
target_link_libraries(c-shared offless::offless)
add_executable(c-static client.c)
target_link_libraries(c-static offless::static)

# The package raises these to the C++17 that the headers need.
set(CMAKE_CXX_STANDARD 14)
set(CMAKE_CUDA_STANDARD 14)

if(WITH_CXX)
    enable_language(CXX)
    configure_file(copied.c copied.cpp COPYONLY)
    add_executable(cxx-headers copied.cpp)
    target_link_libraries(cxx-headers offless::headers)
endif()

if(offless_CUDA)
    enable_language(CUDA)
    add_executable(cuda-shared client.cu)
    target_link_libraries(cuda-shared offless::shared)
    add_executable(cuda-static client.cu)
    target_link_libraries(cuda-static offless::static)
endif()
