# Provides GTest::gtest. An installed GoogleTest serves a native build. Other
# builds compile its sources: Debian's copy, or else a download.
if(NOT CMAKE_CROSSCOMPILING)
  find_package(GTest QUIET)
endif()

if(NOT GTest_FOUND)
  include(FetchContent)
  if(NOT FETCHCONTENT_SOURCE_DIR_GOOGLETEST AND EXISTS /usr/src/googletest/CMakeLists.txt)
    set(FETCHCONTENT_SOURCE_DIR_GOOGLETEST /usr/src/googletest)
  endif()
  FetchContent_Declare(
    googletest
    URL https://github.com/google/googletest/archive/refs/tags/v1.14.0.tar.gz
    URL_HASH SHA256=8ad598c73ad796e0d8280b082cebd82a630d73e73cd3c70057938a6501bba5d7
    SYSTEM)
  set(BUILD_GMOCK OFF)
  set(INSTALL_GTEST OFF)
  set(gtest_force_shared_crt ON)
  set(gtest_disable_pthreads ${EMSCRIPTEN})
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  FetchContent_MakeAvailable(googletest)
  set_target_properties(gtest_main PROPERTIES EXCLUDE_FROM_ALL ON)
  if(NOT MSVC)
    # Optimising the framework takes longer than it ever saves.
    target_compile_options(gtest PRIVATE -O0 -w)
  endif()
endif()
