# Writes the files under PAGE_DIR into OUTPUT, a C++ file that defines PageFiles (page_files.h).

file(GLOB_RECURSE paths RELATIVE ${PAGE_DIR} ${PAGE_DIR}/*.html ${PAGE_DIR}/*.css ${PAGE_DIR}/*.js)
set(entries "")
foreach(path IN LISTS paths)
  file(READ ${PAGE_DIR}/${path} text)
  string(APPEND entries "{\"${path}\", R\"page_file(${text})page_file\"},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"analysis/html/page_files.h\"

std::span<const sampler::PageFile> sampler::PageFiles() {
  static const PageFile kFiles[] = {\n${entries}};
  return kFiles;
}
")
