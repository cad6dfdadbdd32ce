# Builds the library with cargo. In your own project:
#
#     add_subdirectory(path/to/clawfin/crates/ffi clawfin)
#     target_link_libraries(game PRIVATE clawfin::static)   # or clawfin::shared
cmake_minimum_required(VERSION 3.21)
project(clawfin C)

set(CLAWFIN_PROFILE release CACHE STRING "Cargo's profile: release or dev")
set(CLAWFIN_TARGET "" CACHE STRING "Rust's target, when cross-compiling")
set(CLAWFIN_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
find_program(CLAWFIN_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)

string(REGEX REPLACE "^dev$" debug folder "${CLAWFIN_PROFILE}")
get_filename_component(folder "${CLAWFIN_TARGET_DIR}/${CLAWFIN_TARGET}/${folder}" ABSOLUTE)
set(static "${folder}/${CMAKE_STATIC_LIBRARY_PREFIX}clawfin_ffi${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(WIN32)
  set(shared "${folder}/clawfin_ffi.dll")
  set(import "${folder}/${CMAKE_IMPORT_LIBRARY_PREFIX}clawfin_ffi.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
  set(system ntdll userenv ws2_32)
else()
  set(shared "${folder}/libclawfin_ffi${CMAKE_SHARED_LIBRARY_SUFFIX}")
  find_package(Threads REQUIRED)
  set(system Threads::Threads m ${CMAKE_DL_LIBS})
endif()

set(arguments --profile "${CLAWFIN_PROFILE}" --target-dir "${CLAWFIN_TARGET_DIR}")
if(CLAWFIN_TARGET)
  list(APPEND arguments --target "${CLAWFIN_TARGET}")
endif()
add_custom_target(clawfin_cargo
  COMMAND "${CLAWFIN_CARGO}" build --package clawfin-ffi ${arguments}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  BYPRODUCTS "${static}" "${shared}" ${import}
  USES_TERMINAL VERBATIM)

add_library(clawfin::static STATIC IMPORTED GLOBAL)
set_target_properties(clawfin::static PROPERTIES IMPORTED_LOCATION "${static}" INTERFACE_LINK_LIBRARIES "${system}")
add_library(clawfin::shared SHARED IMPORTED GLOBAL)
set_target_properties(clawfin::shared PROPERTIES
  IMPORTED_LOCATION "${shared}" IMPORTED_IMPLIB "${import}" IMPORTED_NO_SONAME TRUE)
foreach(library clawfin::static clawfin::shared)
  target_include_directories(${library} INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")
  add_dependencies(${library} clawfin_cargo)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  enable_language(CXX)
  enable_testing()
  set(CMAKE_C_STANDARD 99)
  set(CMAKE_CXX_STANDARD 11)
  if(NOT MSVC)
    add_compile_options(-Wall -Wextra -Wpedantic -Werror)
  endif()

  add_executable(swarm examples/swarm.c)
  target_link_libraries(swarm PRIVATE clawfin::static)
  add_test(NAME swarm COMMAND swarm 3000)

  add_executable(api tests/api.c tests/engine.c tests/pins.c)
  target_link_libraries(api PRIVATE clawfin::static)
  add_test(NAME api COMMAND api "${CMAKE_CURRENT_SOURCE_DIR}/../../tests/data/pins.txt")

  if(UNIX)
    add_executable(fork tests/fork.c)
    target_link_libraries(fork PRIVATE clawfin::static)
    add_test(NAME fork COMMAND fork)
  endif()

  add_executable(from_cpp tests/from_cpp.cpp)
  target_link_libraries(from_cpp PRIVATE clawfin::shared)
  add_test(NAME from_cpp COMMAND from_cpp)
endif()
