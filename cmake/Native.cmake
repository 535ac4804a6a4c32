# The library on an operating system, and the programs built on it.
option(OCTAVO_TESTS "Build the tests" OFF)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)
add_link_options(LINKER:--as-needed)

file(GLOB native_sources CONFIGURE_DEPENDS src/native/*.cpp)
add_library(octavo SHARED ${native_sources})
add_library(octavo::octavo ALIAS octavo)
target_compile_features(octavo PUBLIC cxx_std_20)
target_include_directories(octavo PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/generated/include>"
  "$<INSTALL_INTERFACE:include>"
)
target_link_libraries(octavo PRIVATE "$<BUILD_INTERFACE:octavo_core>" ${CMAKE_DL_LIBS})

# PDFium and ONNX Runtime come in wheels: those of this Python are the last place to look.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
set_property(SOURCE src/native/libraries.cpp PROPERTY
  COMPILE_DEFINITIONS "OCTAVO_BUILD_PACKAGES=\"${Python_SITEARCH}\""
)

# For the front ends and tests in this repository, which also use the headers in src/.
add_library(octavo_internal INTERFACE)
target_include_directories(octavo_internal INTERFACE src "${PROJECT_BINARY_DIR}/generated")
target_link_libraries(octavo_internal INTERFACE octavo octavo_libraries)

# The stage structs that C++ users write pipelines with are generated from the registry.
set(stages_header "${PROJECT_BINARY_DIR}/generated/include/octavo/stages.hpp")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/generated/include/octavo")
add_executable(octavo-generate tools/generate.cpp)
target_link_libraries(octavo-generate PRIVATE octavo_internal)
add_custom_command(OUTPUT "${stages_header}"
  COMMAND octavo-generate header > stages.hpp.new
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different stages.hpp.new "${stages_header}"
  DEPENDS octavo-generate octavo
)
add_custom_target(stages_header ALL DEPENDS "${stages_header}")

# Each part that has build rules of its own.
file(GLOB parts CONFIGURE_DEPENDS
  bench/CMakeLists.txt cli/CMakeLists.txt python/CMakeLists.txt src/native/*/CMakeLists.txt
)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()

if(OCTAVO_TESTS)
  add_subdirectory(tests)
endif()

add_executable(example-entities EXCLUDE_FROM_ALL examples/cpp/entities.cpp)
target_link_libraries(example-entities PRIVATE octavo)
add_dependencies(example-entities stages_header)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(octavoConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS octavo EXPORT octavo LIBRARY DESTINATION lib)
install(TARGETS octavo_cli RUNTIME DESTINATION bin)
install(DIRECTORY include/octavo DESTINATION include)
install(FILES "${stages_header}" DESTINATION include/octavo)
install(EXPORT octavo NAMESPACE octavo:: FILE octavoConfig.cmake DESTINATION lib/cmake/octavo)
install(FILES "${PROJECT_BINARY_DIR}/octavoConfigVersion.cmake" DESTINATION lib/cmake/octavo)
