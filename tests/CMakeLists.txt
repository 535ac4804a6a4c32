find_package(GTest REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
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
