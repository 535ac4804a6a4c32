find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(octavo_cli ${sources})
set_target_properties(octavo_cli PROPERTIES OUTPUT_NAME octavo INSTALL_RPATH "$ORIGIN/../lib")
target_link_libraries(octavo_cli PRIVATE octavo_internal CLI11::CLI11)
target_compile_definitions(octavo_cli PRIVATE "OCTAVO_VERSION=\"${PROJECT_VERSION}\"")
# Parsing arguments takes no time, but optimising CLI11 does.
set_property(SOURCE main.cpp PROPERTY COMPILE_OPTIONS -O1 -fno-inline-functions)

add_subdirectory(builder_server)
