find_package(GTest REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp fuzz/*.cpp)
list(FILTER sources EXCLUDE REGEX "/fuzz/main\\.cpp$")
add_executable(octavo-tests ${sources})
target_include_directories(octavo-tests PRIVATE .)
target_link_libraries(octavo-tests PRIVATE octavo_internal GTest::gmock_main)
add_dependencies(octavo-tests stages_header)
# Optimising the tests would cost more time than it saves.
target_compile_options(octavo-tests PRIVATE -O0)
target_precompile_headers(octavo-tests PRIVATE <gmock/gmock.h> <filesystem> <random>)
set_property(SOURCE support/files.cpp PROPERTY
  COMPILE_DEFINITIONS "OCTAVO_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\""
)

add_executable(octavo-tokenize parity/tokenize.cpp)
target_link_libraries(octavo-tokenize PRIVATE octavo_internal)

add_executable(octavo-tiny-models write_tiny_models.cpp support/tiny_models.cpp support/tiny_detectors.cpp)
target_include_directories(octavo-tiny-models PRIVATE .)
target_link_libraries(octavo-tiny-models PRIVATE octavo_internal)
target_compile_options(octavo-tiny-models PRIVATE -O0)

# For fuzz/, which is a project of its own.
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/objects.txt"
  CONTENT "$<JOIN:$<TARGET_OBJECTS:octavo_core>;$<TARGET_OBJECTS:octavo>,\n>\n"
)
