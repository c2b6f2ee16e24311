file(GLOB_RECURSE page_files CONFIGURE_DEPENDS page/*.html page/*.css page/*.js)
add_custom_command(
  OUTPUT page_files.cpp
  COMMAND ${CMAKE_COMMAND} -DPAGE_DIR=${CMAKE_CURRENT_SOURCE_DIR}/page -DOUTPUT=page_files.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_page.cmake
  DEPENDS embed_page.cmake ${page_files}
  COMMENT "Embedding the HTML page"
  VERBATIM)

# A library of its own, so that a change to the page recompiles nothing else.
add_library(sampler_page_files STATIC page_files.cpp)
sampler_configure_target(sampler_page_files)

sampler_folder_library(sampler_html DEPENDS
  sampler_page_files sampler_call_views sampler_diff sampler_export sampler_filter sampler_path
  sampler_run_views sampler_render)
