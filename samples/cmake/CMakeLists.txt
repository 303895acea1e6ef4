# cmake -S samples/cmake -B build -G Ninja && cmake --build build

cmake_minimum_required(VERSION 3.21)
project(Shaders LANGUAGES NONE)
include(Hlslc.cmake)

set(shaders shaders/fullscreen.hlsl shaders/tonemap.hlsl shaders/luminance.hlsl)
hlslc_add_shaders(vulkan SPIRV SOURCES ${shaders} DEFINES EXPOSURE=1.5 FLAGS -Zi)
hlslc_add_shaders(direct3d SOURCES ${shaders} DEFINES EXPOSURE=1.5)
