# Compiles shaders with hlslc, and again when they or their includes change. Copy this file into your project.
#
#   hlslc_add_shaders(<target> SOURCES <file>... [SPIRV] [PROFILE <profile>] [ENTRY <name>]
#                     [OUTPUT_DIRECTORY <folder>] [INCLUDE_DIRECTORIES <folder>...] [DEFINES <name[=value]>...]
#                     [FLAGS <flag>...])
#
# `lit.hlsl` becomes `lit.dxil`, or `lit.spv` with SPIRV, in OUTPUT_DIRECTORY, which is `<target>` in the build folder by
# default. `<target>_OUTPUTS` is set to the files. HLSLC_EXECUTABLE names the compiler if it is not on the PATH.

cmake_policy(VERSION 3.21)
find_program(HLSLC_EXECUTABLE hlslc REQUIRED)

function(hlslc_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SPIRV" "PROFILE;ENTRY;OUTPUT_DIRECTORY"
                        "SOURCES;INCLUDE_DIRECTORIES;DEFINES;FLAGS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "hlslc_add_shaders needs SOURCES, and does not take: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY "${target}")
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)

  # With this, debug information is the same wherever the project is checked out.
  set(flags "-fdebug-prefix-map=${CMAKE_SOURCE_DIR}=." "-fdebug-prefix-map=${CMAKE_BINARY_DIR}=build")
  set(extension dxil)
  if(arg_SPIRV)
    set(extension spv)
  endif()
  if(arg_PROFILE)
    list(APPEND flags -T "${arg_PROFILE}")
  endif()
  if(arg_ENTRY)
    list(APPEND flags -E "${arg_ENTRY}")
  endif()
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND flags -I "${folder}")
  endforeach()
  foreach(definition IN LISTS arg_DEFINES)
    list(APPEND flags -D "${definition}")
  endforeach()
  if(CMAKE_GENERATOR MATCHES "Visual Studio")
    list(APPEND flags -fdiagnostics-format=msvc)
  endif()

  set(outputs)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME name)
    string(REGEX REPLACE "\\.(hlsl|fx)$" "" name "${name}")
    cmake_path(APPEND arg_OUTPUT_DIRECTORY "${name}.${extension}" OUTPUT_VARIABLE output)
    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${arg_OUTPUT_DIRECTORY}"
      COMMAND "${HLSLC_EXECUTABLE}" ${flags} ${arg_FLAGS} -o "${output}" -MF "${output}.d" -- "${source}"
      DEPENDS "${source}" "${HLSLC_EXECUTABLE}"
      DEPFILE "${output}.d"
      COMMENT "Compiling shader ${name}.${extension}"
      VERBATIM)
    list(APPEND outputs "${output}")
  endforeach()
  add_custom_target(${target} ALL DEPENDS ${outputs})
  set(${target}_OUTPUTS ${outputs} PARENT_SCOPE)
endfunction()
