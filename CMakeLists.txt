# The same C++ builds natively (tests, sanitizers, profiling) and, under Emscripten, to the wasm module that ships.
cmake_minimum_required(VERSION 3.20)
project(passlens LANGUAGES CXX)

option(PASSLENS_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(PASSLENS_FUZZ "Build the fuzzers, with clang's libFuzzer" OFF)
option(PASSLENS_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Contraction would let the host's fused multiply-add change folded constants and block frequencies.
# libstdc++ 12 trips its own deprecation warning in std::stable_sort.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-deprecated-declarations -ffp-contract=off)
if(PASSLENS_WERROR)
  add_compile_options(-Werror)
endif()
if(PASSLENS_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(PASSLENS_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
endif()
if(EMSCRIPTEN)
  add_compile_options(-fwasm-exceptions -msimd128 -fno-rtti)
  add_link_options(-fwasm-exceptions -msimd128 -fno-rtti)
  # An engine compiles each function whole when it is first called, so a cold start pays for all that was inlined into
  # it. LLVM gives a function with one caller a fixed bonus; scaling every other cost by 40 makes that bonus small.
  set(inlining -inline-instr-cost=200 -inline-call-penalty=1000 -inlinedefault-threshold=4800 -inlinehint-threshold=6000
               -inline-cold-callsite-threshold=400 -inlinecold-threshold=400)
  list(TRANSFORM inlining PREPEND "-mllvm " OUTPUT_VARIABLE compiler_inlining)
  list(TRANSFORM inlining PREPEND "-Wl,-mllvm," OUTPUT_VARIABLE linker_inlining)
  string(JOIN " " CMAKE_CXX_FLAGS_RELEASE -O2 -DNDEBUG -flto -fno-unroll-loops -fno-vectorize ${compiler_inlining})
  string(JOIN " " CMAKE_EXE_LINKER_FLAGS_RELEASE ${linker_inlining}
         -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=40,-O3)
endif()

set(generated ${CMAKE_BINARY_DIR}/generated)
file(GLOB runtime_sources CONFIGURE_DEPENDS core/legalize/runtime/*.ll)
# The list is a file too, so that removing a source also regenerates the header.
file(CONFIGURE OUTPUT ${generated}/runtime_sources.list CONTENT "${runtime_sources}")
add_custom_command(
  OUTPUT ${generated}/runtime_sources.h
  COMMAND ${CMAKE_COMMAND} -DLIST=${generated}/runtime_sources.list -DOUTPUT=${generated}/runtime_sources.h
          -P ${PROJECT_SOURCE_DIR}/build-scripts/embed-runtime.cmake
  DEPENDS ${runtime_sources} ${generated}/runtime_sources.list build-scripts/embed-runtime.cmake
  COMMENT "Embedding the runtime's IR")
find_program(NODE node REQUIRED NO_CMAKE_FIND_ROOT_PATH)
file(GLOB schema_sources core/schema/*.json build-scripts/schema/*.mjs)
set(schema_outputs ${generated}/schema_options.h ${generated}/schema_results.h ${generated}/schema_results.cpp)
add_custom_command(
  OUTPUT ${schema_outputs}
  COMMAND ${NODE} ${PROJECT_SOURCE_DIR}/build-scripts/schema/generate.mjs ${generated}
  DEPENDS ${schema_sources}
  COMMENT "Making the options and the results from their schema")
file(GLOB_RECURSE c_headers CONFIGURE_DEPENDS core/c/headers/*.h include/*.cuh)
file(CONFIGURE OUTPUT ${generated}/c_headers.list CONTENT "${c_headers}")
add_custom_command(
  OUTPUT ${generated}/c_headers.h
  COMMAND ${NODE} ${PROJECT_SOURCE_DIR}/build-scripts/embed-headers.mjs ${generated}/c_headers.h
  DEPENDS ${c_headers} ${generated}/c_headers.list build-scripts/embed-headers.mjs
  COMMENT "Embedding the C headers")
add_custom_target(passlens-generated DEPENDS ${generated}/runtime_sources.h ${generated}/c_headers.h ${schema_outputs})

# The reader of rules also makes the tables of the built-in ones. Under Emscripten, Node runs it.
file(GLOB notation_sources CONFIGURE_DEPENDS core/rules/notation/*.cpp core/ir/opcodes.cpp core/support/diagnostics.cpp)
add_library(passlens-notation OBJECT ${notation_sources})
target_include_directories(passlens-notation PUBLIC ${PROJECT_SOURCE_DIR})
add_executable(passlens-rule-tables build-scripts/rule_tables.cpp)
target_link_libraries(passlens-rule-tables PRIVATE passlens-notation)
if(EMSCRIPTEN)
  set_target_properties(passlens-rule-tables PROPERTIES SUFFIX .cjs CROSSCOMPILING_EMULATOR ${NODE})
  target_link_options(passlens-rule-tables PRIVATE -Wno-version-check -O1 -sNODERAWFS -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)
endif()
file(GLOB rule_files CONFIGURE_DEPENDS core/rules/identities/*.rules)
add_custom_command(
  OUTPUT ${generated}/built_in_rules.cpp
  COMMAND passlens-rule-tables ${generated}/built_in_rules.cpp ${rule_files}
  DEPENDS passlens-rule-tables ${rule_files}
  COMMENT "Making the tables of the built-in rules")

file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS core/*.cpp targets/*.cpp)
set(front_end_sources ${compiler_sources})
list(FILTER front_end_sources INCLUDE REGEX "/core/(c|translation)/|/c_abi[^/]*$")
list(REMOVE_ITEM compiler_sources ${notation_sources} ${front_end_sources})
set(often_run_sources ${compiler_sources})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS build-scripts/seldom-run.txt)
file(STRINGS build-scripts/seldom-run.txt seldom_run_patterns REGEX "^[^#]")
foreach(pattern IN LISTS seldom_run_patterns)
  list(FILTER often_run_sources EXCLUDE REGEX "${pattern}")
endforeach()
set(seldom_run_sources ${compiler_sources})
list(REMOVE_ITEM seldom_run_sources ${often_run_sources})
add_library(passlens-seldom-run OBJECT ${seldom_run_sources} ${generated}/schema_results.cpp)
add_library(passlens-often-run OBJECT ${often_run_sources} ${generated}/built_in_rules.cpp)
add_library(passlens-core STATIC $<TARGET_OBJECTS:passlens-often-run> $<TARGET_OBJECTS:passlens-seldom-run>
            $<TARGET_OBJECTS:passlens-notation>)
target_include_directories(passlens-core PUBLIC ${PROJECT_SOURCE_DIR} ${generated})
foreach(library passlens-often-run passlens-seldom-run)
  add_dependencies(${library} passlens-generated)
  target_include_directories(${library} PUBLIC ${PROJECT_SOURCE_DIR} ${generated})
  # Reading these takes most of the time of compiling a file. clang-tidy runs without them, and so finds a missing include.
  target_precompile_headers(${library} PRIVATE <algorithm> <array> <optional> core/ir/builder.h)
endforeach()

# The C front end stands apart, so that a change to it leaves the compiler's own wasm module alone.
add_library(passlens-front-end STATIC ${front_end_sources})
target_link_libraries(passlens-front-end PUBLIC passlens-core)
target_precompile_headers(passlens-front-end PRIVATE <algorithm> <array> <deque> <optional> <span> <string> <vector>)

if(EMSCRIPTEN)
  add_library(passlens-runtime OBJECT wasm/bindings/heap.cpp wasm/bindings/search_bytes.cpp)
  # The stack lies below the data, so that overflowing it traps.
  target_link_options(passlens-runtime INTERFACE
    -Wno-version-check -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=4MB -sMAXIMUM_MEMORY=768MB -sSTACK_SIZE=1MB
    -Wl,--stack-first -sFILESYSTEM=0)

  foreach(library passlens-notation passlens-seldom-run)
    target_compile_options(${library} PRIVATE "$<$<CONFIG:Release>:-Oz>")
  endforeach()

  # The front end takes a small part of a compile's time, and all of it is downloaded before the first.
  set(for_size -Os "SHELL:-mllvm -inline-threshold=1200" "SHELL:-mllvm -inlinehint-threshold=1200")
  set(for_size_in_link -Os -Wl,-mllvm,-inline-threshold=1200 -Wl,-mllvm,-inlinehint-threshold=1200)
  target_compile_options(passlens-front-end PRIVATE "$<$<CONFIG:Release>:${for_size}>")
  add_executable(passlens-c-wasm wasm/bindings/front_end.cpp)
  target_link_libraries(passlens-c-wasm PRIVATE passlens-front-end passlens-runtime)
  set_target_properties(passlens-c-wasm PROPERTIES OUTPUT_NAME passlens-c SUFFIX .wasm)
  target_link_options(passlens-c-wasm PRIVATE -sSTANDALONE_WASM --no-entry "$<$<CONFIG:Release>:${for_size_in_link}>")

  # The linker keeps the first copy of an inline function that it meets, which must not be one that was compiled for size.
  add_executable(passlens-wasm $<TARGET_OBJECTS:passlens-often-run> wasm/bindings/bindings.cpp)
  target_link_libraries(passlens-wasm PRIVATE passlens-core passlens-runtime embind)
  target_compile_definitions(passlens-wasm PRIVATE EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)
  set_target_properties(passlens-wasm PROPERTIES OUTPUT_NAME passlens SUFFIX .mjs)
  # The API hands the glue the wasm file's bytes, so the glue needs no loader and imports nothing from Node.
  target_link_options(passlens-wasm PRIVATE
    -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sINCOMING_MODULE_JS_API=wasmBinary,printErr -sWASM_ASYNC_COMPILATION=0
    -sDYNAMIC_EXECUTION=0 -sTEXTDECODER=2 -sPOLYFILL=0)
  return()
endif()

if(PASSLENS_FUZZ)
  foreach(fuzzer ir ptx)
    add_executable(${fuzzer}-fuzzer tests/fuzz/${fuzzer}_fuzzer.cpp tests/fuzz/mutator.cpp)
    target_link_libraries(${fuzzer}-fuzzer PRIVATE passlens-front-end)
    target_link_options(${fuzzer}-fuzzer PRIVATE -fsanitize=fuzzer)
  endforeach()
  file(GLOB_RECURSE c_fuzzer_sources CONFIGURE_DEPENDS core/c/*.cpp core/support/*.cpp targets/c_abi*.cpp)
  list(APPEND c_fuzzer_sources targets/x86_64/features.cpp core/description/cpu.cpp core/schema/options.cpp)
  add_executable(c-fuzzer tests/fuzz/c_fuzzer.cpp tests/fuzz/mutator.cpp ${c_fuzzer_sources})
  add_dependencies(c-fuzzer passlens-generated)
  target_include_directories(c-fuzzer PRIVATE ${PROJECT_SOURCE_DIR} ${generated})
  target_precompile_headers(c-fuzzer PRIVATE <algorithm> <array> <deque> <optional> <span> <string> <vector>)
  target_link_options(c-fuzzer PRIVATE -fsanitize=fuzzer)
  return()
endif()

file(GLOB native_sources CONFIGURE_DEPENDS tests/native/*.cpp)
if(native_sources)
  add_executable(passlens-native ${native_sources})
  target_link_libraries(passlens-native PRIVATE passlens-front-end)
endif()

add_executable(passlens-c-tokens tests/preprocess/print_tokens.cpp tests/native/disk_files.cpp)
target_link_libraries(passlens-c-tokens PRIVATE passlens-front-end)

find_package(Catch2 3 QUIET)
file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS tests/unit/*.cpp)
if(Catch2_FOUND AND unit_sources)
  add_executable(passlens-unit ${unit_sources})
  target_link_libraries(passlens-unit PRIVATE passlens-front-end Catch2::Catch2WithMain)
  # A Catch2 from conda-forge needs the newer C++ library that lies beside it.
  target_link_directories(passlens-unit PRIVATE $<TARGET_FILE_DIR:Catch2::Catch2>)
endif()
