cmake_minimum_required(VERSION 3.25)
project(entities CXX)

find_package(octavo REQUIRED)
add_executable(entities entities.cpp)
target_link_libraries(entities PRIVATE octavo::octavo)
